"""Which units an episodic agent makes and uses, read from its recordings."""

from typing import Any

import numpy as np
import pandas as pd

from .. import checks, stats
from ..recording import Recording, record
from ..tasks import MazeTask

TRIALS_AT_ONCE = 1_000_000
RUNS_SEARCHED = 10_000


def unit_routes(recording: Recording) -> pd.DataFrame:
    """The ``units`` of one whole run, each with the ``first`` and ``last`` step that it was cut from, and a ``route``.

    A route lists the sites visited: a capital for a reward, and a small letter for a miss.
    """
    steps, made, tiles = recording.steps, recording.units, recording.task.grid.tiles
    cells, paid, missed = steps["next_cell"].to_numpy(), steps["reward"] > 0, steps["error"]
    capitals, small = np.array(list(tiles)), np.array(list(tiles.lower()))
    letters = np.select([paid, missed], [capitals[cells], small[cells]], "")
    last_reward = steps["step"].where(steps["reward"] > 0, 0).cummax().to_numpy()
    last = np.where(made["source"] == "merge", last_reward[made["step"] - 1], made["step"])
    first = last - made["t"] - made["t_fail"] + 1
    routes = ["".join(letters[begin - 1 : end].tolist()) for begin, end in zip(first, last, strict=True)]
    return made.assign(first=first, last=last, route=routes)


def steps_before_main(recording: Recording) -> pd.Series:
    """The steps that each run took in its pre-training."""
    results = recording.results
    return results["steps"].where(results["phase"] != "main", 0).groupby(results["run"]).sum()


def walks(recording: Recording) -> pd.DataFrame:
    """Each plan, with its unit's rewards ``b`` and ``source``, its walk's ``ending``, and the step at its ``end``.

    ``streak`` numbers the streaks of successes, and ``is_part`` says that the walk added a reward to its streak.
    """
    endings = recording.endings.reset_index(drop=True)
    rows = recording.plans.merge(recording.units[["run", "unit", "b", "source"]], how="left", on=["run", "unit"])
    rows = rows.fillna({"b": 0})
    begins = endings["ending"].isin(["failure", "interrupted"]).shift(fill_value=True) | (rows["run"].diff() != 0)
    gained = endings["streak"] - endings["streak"].shift().mask(begins, 0)
    return rows.assign(ending=endings["ending"], end=endings["step"], streak=begins.cumsum(), is_part=gained > 0)


def merges(recording: Recording, walked: pd.DataFrame) -> pd.DataFrame:
    """Each merged unit, with the number of walks that are its ``parts``, and their ``first_trial``.

    ``reused`` counts the parts that began as a replay of a pre-trained unit, and ``planned`` those that also ended so.

    :param walked: the recording's :func:`walks`.
    """
    units = recording.units
    pretrained = units[units["step"] <= units["run"].map(steps_before_main(recording))]
    newest_pretrained = pretrained.groupby("run")["unit"].max()
    parts = walked[walked["is_part"]]
    reused = parts["unit"].between(1, parts["run"].map(newest_pretrained))
    parts = parts.assign(reused=reused, planned=reused & (parts["ending"] == "as planned"))
    streaks = parts.groupby("streak").agg(
        parts=("reused", "size"), reused=("reused", "sum"), planned=("planned", "sum"), first_trial=("trial", "min")
    )
    made = units.query("source == 'merge'")[["run", "unit", "step"]]
    made = made.merge(walked[["run", "end", "streak"]], left_on=["run", "step"], right_on=["run", "end"])
    return made.join(streaks, "streak")


def run_outcomes(task: MazeTask, agent: Any, runs: int, seed: int = 0) -> pd.DataFrame:
    """A row for each run of an episodic agent: how it learned, and what it uses in its last 20 periods.

    - ``units``: how many it chooses among in the end. ``unit`` is the last, and ``rewards`` the most that one holds.
    - ``merged``: they all come from merges. ``one_period``: there is one, merged, and exactly a period long.
    - ``parts``, ``reused`` and ``planned``: as in :func:`merges`, for the last unit.
    - ``steps_before_main``, and ``first_merge_reuses``: the main task's first merge has a ``reused`` part.
    - ``converged_at``: the period from which all, at least 20, are predicted. It is infinite unless ``converged``.
    - ``recent``: of the main task's replays up to its last error, the share that use the newer half of the units.
      ``three_trials`` is the share that use a unit of three rewards.
    """
    checks.whole("runs", runs, 1, checks.MAX_RUNS)
    size = max(1, TRIALS_AT_ONCE // task.length)
    batches = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
    tables = ("plans", "endings", "units")
    return pd.concat(_outcomes(task, record(task, agent, batch, seed, only=tables)) for batch in batches)


def _outcomes(task: MazeTask, recording: Recording) -> pd.DataFrame:
    results, walked = recording.results, walks(recording)
    late = walked[walked["trial"] > task.length - min(stats.SETTLED, task.periods) * len(task.pattern)]
    found = (
        late.assign(merged=late["source"] == "merge")
        .groupby("run")
        .agg(units=("unit", "nunique"), unit=("unit", "last"), rewards=("b", "max"), merged=("merged", "all"))
    )
    found = found.reindex(results["run"].unique(), fill_value=0).rename_axis("run")
    found["one_period"] = (found["units"] == 1) & (found["rewards"] == len(task.pattern)) & found["merged"].astype(bool)
    found["steps_before_main"] = steps_before_main(recording)

    merged = merges(recording, walked)
    found = found.join(merged.set_index(["run", "unit"])[["parts", "reused", "planned"]], ["run", "unit"])
    first_merge = merged[merged["first_trial"] >= task.main_begins].groupby("run")["reused"].first()
    found["first_merge_reuses"] = first_merge.reindex(found.index) > 0

    found["converged_at"] = stats.convergence(results)
    found["converged"] = np.isfinite(found["converged_at"])
    last_error = results["trial"].mask(results["predicted"], 0).groupby(results["run"]).max()
    learning = walked[walked["trial"].between(task.main_begins, walked["run"].map(last_error)) & (walked["unit"] > 0)]
    found["recent"] = (learning["unit"] > learning["stored"] / 2).groupby(learning["run"]).mean()
    found["three_trials"] = (learning["b"] == 3).groupby(learning["run"]).mean()
    return found


def run_like_the_papers(task: MazeTask, outcomes: pd.DataFrame) -> int:
    """The first run that ends as the example in §3.3 of Aota and Yamaguchi does, or run 0 if none does.

    Without pre-training, that is on one unit longer than a period. With it, that is on one merged unit of one
    period; if there is such a run, one whose every trial began as a replay of a pre-trained unit.

    :param outcomes: the task's :func:`run_outcomes`.
    """
    if len(task.phases) == 1:
        likeness = (outcomes["units"] == 1) & (outcomes["rewards"] > len(task.pattern))
    else:
        likeness = outcomes["one_period"] * (1 + (outcomes["reused"] == len(task.pattern)))
    return int(likeness.idxmax())


def record_worked_example(agent: Any, seed: int = 0) -> Recording | None:
    """The first run that follows §2.5 of Aota and Yamaguchi, or None if none of 10,000 does.

    In the T-maze with the goals AB, it explores B and then A, replays that and is rewarded at B, and replays that
    and fails. Its third walk ends at step 17.
    """
    task = MazeTask("t", "AB", 2)
    endings = record(task, agent, range(RUNS_SEARCHED), seed, only="endings").endings.groupby("run").head(3)
    wanted = {9: "explored", 13: "unexpected reward", 17: "failure"}
    matches = (endings["step"].map(wanted) == endings["ending"].astype(str)).groupby(endings["run"]).sum() == 3
    return record(task, agent, int(matches.idxmax()), seed) if matches.any() else None
