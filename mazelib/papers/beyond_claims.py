"""Our own targets, which are met or missed."""

import pandas as pd

from ..agents import Episodic, EpisodicShortcut, HabitSubgoal, LongestSuffix, WindowQ
from ..stats import Estimate, mean, ratio, window
from ..tasks import MazeTask, levels
from . import beyond_experiments as ex
from . import habit_claims, readings
from .beyond_experiments import PATTERNS
from .episodic_experiments import CROSS_PRETRAINED, LATE, T_PRETRAINED, T, conditions
from .habit_experiments import habit_use
from .study import Study
from .verdicts import ABOUT, INCONCLUSIVE, MUCH, PARTLY, REPRODUCED, Test, above, at_least, at_most, claim

CONDITIONS = {"exact": "", "slip": ", with slip", "noise": ", with noise", "loops": ""}


@claim("X01", "beyond §1", REPRODUCED)
def window_must_fit(study: Study) -> list[Test]:
    """A fixed window learns a pattern if it is as long as the history needed, and not if it is shorter."""
    tests = []
    for name, task in PATTERNS.items():
        k = ex.history_needed(task.pattern)
        enough, short = (window(study.table(task, WindowQ, k=size), "misses", *LATE) for size in (k, k - 1))
        tests.append(at_most(f"misses a trial in periods 101–200 on {name}, k = {k}", mean(enough), 0.001, ".3f"))
        tests.append(above(f"the same with k = {k - 1}", mean(short), 0.001, ".3f"))
    return tests


@claim("X02", "beyond §1", REPRODUCED)
def suffix_wins(study: Study) -> list[Test]:
    """A longest-suffix memory mispredicts far fewer trials than the paper's agent."""
    return [
        at_most(
            f"mispredicted trials in 200 periods on {name}, as a ratio to the paper's agent",
            ratio(*(ex.mistakes(study, task, study.agent(kind))["mispredicted"] for kind in (LongestSuffix, Episodic))),
            1 / MUCH,
            ".3f",
        )
        for name, task in PATTERNS.items()
    ]


@claim("X03", "beyond §3.1", REPRODUCED)
def fixed_order_wins(study: Study) -> list[Test]:
    """On AAB, always trying A and then B takes fewer steps than the paper's agent."""
    return [
        above(
            f"the paper's agent's steps in periods 101–200, {name}",
            mean(window(study.table(task, Episodic), "steps", *LATE)),
            levels.fixed_order_steps(T),
        )
        for name, task in conditions(T_PRETRAINED).items()
    ]


def _near_optimum(study: Study, family: str) -> list[Test]:
    agent, limit = study.agent(EpisodicShortcut), ex.TARGETS[family]
    fresh = ex.maze_results(study, family, agent, study.runs)
    tests = []
    for periods, group in {"1–5": ["1–5"], "6–64": ["6–20", "21–42", "43–64"], "65–128": ["65–128"]}.items():
        if len(rows := fresh[fresh["period"].isin(group)]):
            worst = Estimate(*rows.loc[rows["value"].idxmax(), ["value", "low", "high"]])
            what = (
                f"excess steps on the worst of {len(rows)} fresh tasks with a period of {periods}{CONDITIONS[family]}"
            )
            tests.append(at_most(what, worst, limit, ".2%"))
    if family != "loops":
        papers = [*conditions(T_PRETRAINED).values(), *conditions(CROSS_PRETRAINED).values()]
        worst = max(ex.excess(task, family, agent, study.seed) for task in papers)
        tests.append(at_most(f"on the worst of the paper's four tasks{CONDITIONS[family]}", worst, limit, ".2%"))
    return tests


@claim("X04", "beyond §4.3", PARTLY)
def shortcut_is_optimal(study: Study) -> list[Test]:
    """In mazes without loops Episodic-shortcut comes within 1% of the optimum, after 6 periods and 150 trials."""
    return _near_optimum(study, "exact")


@claim("X05", "beyond §4.2", PARTLY)
def shortcut_bears_chance(study: Study) -> list[Test]:
    """With slip or noise of 0.1 Episodic-shortcut comes within 5% of an informed agent, in periods 51–100."""
    return _near_optimum(study, "slip") + _near_optimum(study, "noise")


@claim("X06", "beyond §4.3", PARTLY)
def shortcut_solves_loops(study: Study) -> list[Test]:
    """In mazes with loops Episodic-shortcut takes only the shortest routes in period 100."""
    return _near_optimum(study, "loops")


@claim("X07", "beyond §4.2", REPRODUCED)
def shortcut_is_bounded(study: Study) -> list[Test]:
    """Episodic-shortcut's memory stays bounded over 100,000 trials with slip and noise."""
    tasks = [MazeTask("t", "AABB", trials // 4, slip=0.1, noise=0.1) for trials in (10_000, 100_000)]
    short, long = (ex.memory_in_use(task, study.agent(EpisodicShortcut), study.seed) for task in tasks)
    return [at_most("its size after 100,000 trials ÷ after 10,000", Estimate.exact(long / short), 1 + ABOUT)]


@claim("X08", "beyond §4.1", INCONCLUSIVE)
def earlier_tasks_help(study: Study) -> list[Test]:
    """Earlier tasks speed up later ones for Episodic-shortcut."""
    costs = ex.learning_costs(study, EpisodicShortcut)
    return [
        above(
            f"steps saved by pre-training in the first 6 periods, {task}",
            mean(costs[task, "no pre-training"] - costs[task, "pre-trained"]),
            0,
            ".1f",
        )
        for task in ("random mazes", "§4.1's task")
    ]


@claim("X09", "beyond §7.1", REPRODUCED)
def subgoal_is_optimal(study: Study) -> list[Test]:
    """Habit-subgoal earns at least 95% of the optimum on both of the paper's tasks, under each reading that we try."""
    agent, tasks = study.agent(HabitSubgoal), readings.cliff_tasks()
    worst = min(ex.share_of_optimum(task, agent, study.seed) for task in tasks.values())
    what = f"share of the optimum in episodes 951–1000, on the worst of {len(tasks)} maps and rules"
    return [at_least(what, Estimate.exact(worst), 0.95, ".1%")]


@claim("X10", "beyond §7.2", REPRODUCED)
def subgoal_acts_by_habit(study: Study) -> list[Test]:
    """At least half of Habit-subgoal's moves are fixed by a habit that is already running."""
    one = Study(1, study.seed, **study.settings)
    return [
        at_least(f"such moves, {name}", Estimate.exact(habit_use(one, task, HabitSubgoal).habitual[0]), 0.5, ".1%")
        for name, task in habit_claims.tasks(study)
    ]


def _worst_maps(study: Study, families: tuple[str, ...], episodes: str) -> list[Test]:
    agent = study.agent(HabitSubgoal)
    found = pd.concat(ex.cliff_results(study, family, agent, study.runs) for family in families)
    return [
        at_least(
            f"share of the optimum in episodes {episodes}, "
            f"on the worst of {len(shares)} maps at the level “{difficulty}”",
            Estimate.exact(shares.min()),
            ex.CLIFF_TARGETS[families[0]],
            ".1%",
        )
        for difficulty, shares in found.groupby("difficulty", sort=False)["share"]
    ]


@claim("X11", "beyond §7.2", REPRODUCED)
def subgoal_generalises(study: Study) -> list[Test]:
    """Habit-subgoal earns at least 95% of the optimum on unseen maps, also where C lies in a dead end."""
    return _worst_maps(study, ("plain", "conditional", "dead end"), "951–1000")


@claim("X12", "beyond §7.1", REPRODUCED)
def subgoal_recovers(study: Study) -> list[Test]:
    """Within 200 episodes of a wall opening or closing, Habit-subgoal is back above 90% of the new optimum."""
    return _worst_maps(study, ("opened", "blocked"), "681–700")
