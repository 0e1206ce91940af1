"""Our own targets, which are met or missed. Each is a criterion on the results of its page's experiment."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..stats import Estimate, mean, ratio
from ..tasks import MazeTask, levels
from .verdicts import ABOUT, INCONCLUSIVE, MUCH, PARTLY, REPRODUCED, Test, above, at_least, at_most, claim

# By family of mazes: the table of `excess_by_task` for the fresh tasks, and `excess_steps` on the paper's own.
Excess = tuple[Mapping[str, pd.DataFrame], Mapping[str, Sequence[Estimate]]]
# By family of cliff walks: each map's `share` of the optimum, and its `difficulty`.
Shares = Mapping[str, pd.DataFrame]


@claim("X01", "beyond §1", REPRODUCED)
def window_must_fit(needed_and_misses: Mapping[str, tuple[int, Mapping[int, np.ndarray]]]) -> list[Test]:
    """A fixed window learns a pattern if it is as long as the history needed, and not if it is shorter."""
    tests = []
    for name, (k, by_window) in needed_and_misses.items():
        enough, short = mean(by_window[k]), mean(by_window[k - 1])
        tests.append(at_most(f"misses a trial in periods 101–200 on {name}, k = {k}", enough, 0.001, ".3f"))
        tests.append(above(f"the same with k = {k - 1}", short, 0.001, ".3f"))
    return tests


@claim("X02", "beyond §1", REPRODUCED)
def suffix_wins(mistakes: Mapping[str, Mapping[str, pd.DataFrame]]) -> list[Test]:
    """A longest-suffix memory mispredicts far fewer trials than the paper's agent."""
    return [
        at_most(
            f"mispredicted trials in 200 periods on {name}, as a ratio to the paper's agent",
            ratio(counts["mispredicted"], mistakes["Episodic"][name]["mispredicted"]),
            1 / MUCH,
            ".3f",
        )
        for name, counts in mistakes["Longest suffix"].items()
    ]


@claim("X03", "beyond §3.1", REPRODUCED)
def fixed_order_wins(late_steps: Mapping[str, np.ndarray]) -> list[Test]:
    """On AAB, always trying A and then B takes fewer steps than the paper's agent."""
    fixed_order = levels.fixed_order_steps(MazeTask("t", "AAB"))
    return [
        above(f"the paper's agent's steps in periods 101–200, {name}", mean(steps), fixed_order)
        for name, steps in late_steps.items()
    ]


def _near_optimum(results: Excess, family: str, limit: float, condition: str = "") -> list[Test]:
    fresh, papers = results
    tests = []
    for shortest, longest in ((1, 5), (6, 64), (65, 128)):
        rows = fresh[family][fresh[family]["period"].between(shortest, longest)]
        if not rows.empty:
            worst = Estimate(*rows.loc[rows["value"].idxmax(), ["value", "low", "high"]])
            what = f"excess steps on the worst of {len(rows)} fresh tasks with a period of {shortest}–{longest}"
            tests.append(at_most(what + condition, worst, limit, ".2%"))
    if family in papers:
        tests.append(at_most(f"on the worst of the paper's four tasks{condition}", max(papers[family]), limit, ".2%"))
    return tests


@claim("X04", "beyond §4.3", PARTLY)
def shortcut_is_optimal(results: Excess) -> list[Test]:
    """In mazes without loops Episodic-shortcut comes within 1% of the optimum, after 6 periods and 150 trials."""
    return _near_optimum(results, "exact", 0.01)


@claim("X05", "beyond §4.2", PARTLY)
def shortcut_bears_chance(results: Excess) -> list[Test]:
    """With slip or noise of 0.1 Episodic-shortcut comes within 5% of an informed agent, in periods 51–100."""
    return _near_optimum(results, "slip", 0.05, ", with slip") + _near_optimum(results, "noise", 0.05, ", with noise")


@claim("X06", "beyond §4.3", PARTLY)
def shortcut_solves_loops(results: Excess) -> list[Test]:
    """In mazes with loops Episodic-shortcut takes only the shortest routes in period 100."""
    return _near_optimum(results, "loops", 0.0)


@claim("X07", "beyond §4.2", REPRODUCED)
def shortcut_is_bounded(size_by_trials: Mapping[int, int]) -> list[Test]:
    """Episodic-shortcut's memory stays bounded over 100,000 trials with slip and noise."""
    growth = size_by_trials[100_000] / size_by_trials[10_000]
    return [at_most("its size after 100,000 trials ÷ after 10,000", Estimate.exact(growth), 1 + ABOUT)]


@claim("X08", "beyond §4.1", INCONCLUSIVE)
def earlier_tasks_help(saved: Mapping[str, np.ndarray]) -> list[Test]:
    """Earlier tasks speed up later ones for Episodic-shortcut."""
    return [
        above(f"steps saved by pre-training in the first 6 periods, {name}", mean(steps), 0, ".1f")
        for name, steps in saved.items()
    ]


@claim("X09", "beyond §7.1", REPRODUCED)
def subgoal_is_optimal(shares: Sequence[float]) -> list[Test]:
    """Habit-subgoal earns at least 95% of the optimum on both of the paper's tasks, under each reading that we try."""
    what = f"share of the optimum in episodes 951–1000, on the worst of {len(shares)} maps and rules"
    return [at_least(what, Estimate.exact(min(shares)), 0.95, ".1%")]


@claim("X10", "beyond §7.2", REPRODUCED)
def subgoal_acts_by_habit(habitual: Mapping[str, float]) -> list[Test]:
    """At least half of Habit-subgoal's moves are fixed by a habit that is already running."""
    return [at_least(f"such moves, {name} task", Estimate.exact(share), 0.5, ".1%") for name, share in habitual.items()]


def _worst_maps(results: Shares, families: tuple[str, ...], episodes: str, target: float) -> list[Test]:
    found = pd.concat(results[family] for family in families)
    return [
        at_least(
            f"share of the optimum in episodes {episodes}, "
            f"on the worst of {len(shares)} maps at the level “{difficulty}”",
            Estimate.exact(shares.min()),
            target,
            ".1%",
        )
        for difficulty, shares in found.groupby("difficulty", sort=False)["share"]
    ]


@claim("X11", "beyond §7.2", REPRODUCED)
def subgoal_generalises(results: Shares) -> list[Test]:
    """Habit-subgoal earns at least 95% of the optimum on unseen maps, also where C lies in a dead end."""
    return _worst_maps(results, ("plain", "conditional", "dead end"), "951–1000", 0.95)


@claim("X12", "beyond §7.1", REPRODUCED)
def subgoal_recovers(results: Shares) -> list[Test]:
    """Within 200 episodes of a wall opening or closing, Habit-subgoal is back above 90% of the new optimum."""
    return _worst_maps(results, ("opened", "blocked"), "681–700", 0.9)
