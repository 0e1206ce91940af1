"""Other ways to read the papers, and departures from them: each is a setting or a map."""

from typing import Any

import pandas as pd

from ..tasks import CliffTask
from .study import Study
from .verdicts import INCONCLUSIVE, REPRODUCED, Claim

OURS = "Our reading"


def _cliffs(*rows: str, **rules: Any) -> dict[str, Any]:
    """Both cliff tasks from one map: the plain one has floor in place of C."""
    text = "\n".join(rows or ("...C...", ".......", ".......", ".XXXXX.", "SXXXXXG"))
    return {"cliffs": (CliffTask(text.replace("C", "."), **rules), CliffTask(text, **rules))}


EPISODIC: dict[str, dict[str, Any]] = {
    OURS: {},
    "One random number per plan": {"shared_draw": True},
    "No inhibition in stage 2": {"inhibition": False},
    "Last failure is the chosen unit": {"blame_chosen": True},
    "Plan before the return step": {"plan_at_site": True},
    "Departure: merge cap 100": {"merge_cap": 100},
    "Departure: no merging": {"merge_cap": 0},
    "Departure: go on from the failure": {"continue_from_merge": False},
}
HABIT: dict[str, dict[str, Any]] = {
    OURS: {},
    **{f"L = {length}": {"L": length} for length in (5, 10, 20, 100)},
    "Cliffs in rows 0 and 4": _cliffs(".XXXXX.", "...C...", ".......", ".......", "SXXXXXG"),
    "Cliffs in rows 2 and 4": _cliffs("...C...", ".......", ".XXXXX.", ".......", "SXXXXXG"),
    "C one row lower": _cliffs(".......", "...C...", ".......", ".XXXXX.", "SXXXXXG"),
    "C two rows lower": _cliffs(".......", ".......", "...C...", ".XXXXX.", "SXXXXXG"),
    "A fall ends the episode": _cliffs(fall_ends=True),
    "G waits for C": _cliffs(goal_waits=True),
    "Exploratory moves form habits": {"exploration_forms_habits": True},
    "Departure: no credits": {"credits": False},
    "Departure: no exploration in a habit": {"explore_in_habit": False},
}


def cliff_tasks() -> dict[str, CliffTask]:
    """Both cliff tasks, under every reading of their map and rules."""
    return {
        f"{name}, {which}": task
        for name, reading in (HABIT | {OURS: _cliffs()}).items()
        for which, task in zip(("plain", "conditional"), reading.get("cliffs", ()), strict=False)
    }


def grid(readings: dict[str, dict[str, Any]], runs: dict[Claim, int], seed: int) -> pd.DataFrame:
    """The verdict on each claim under each reading, with this many runs for each claim."""
    rows: list[tuple[Any, ...]] = []
    ours: dict[int, Study] = {}
    for name, reading in readings.items():
        studies = {count: Study(count, seed, **reading) for count in runs.values()}
        for count, study in studies.items():  # an agent that a reading leaves alone need not run again
            study.tables |= ours.setdefault(count, study).tables
        for claim, count in runs.items():
            found = claim.check(studies[count])
            rows.append((name, claim.id, count, found["grade"], found["verdict"], found["claim"]))
    return pd.DataFrame(rows, columns=["reading", "claim", "runs", "grade", "verdict", "words"]).sort_values(
        "claim", kind="stable"
    )


def summary(table: pd.DataFrame) -> dict[str, Any]:
    """Each firm verdict that differs from ours, and the claims that have none. Holding where ours is open is none."""
    table = table.assign(ours=table["claim"].map(table[table["reading"] == OURS].set_index("claim")["verdict"]))
    settles = (table["ours"] == INCONCLUSIVE) & (table["grade"] == REPRODUCED)
    changes = table[(table["verdict"] != table["ours"]) & (table["grade"] != INCONCLUSIVE) & ~settles]
    return {"unchanged": sorted({*table["claim"]} - {*changes["claim"]}), "changes": changes.to_dict("records")}
