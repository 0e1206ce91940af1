"""Claims checked under other readings of a paper: the grid of verdicts, as a table, a plot and words."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy import seaborn
lazy from matplotlib.patches import Rectangle

from ..plot import Chart
from .study import Study
from .verdicts import INCONCLUSIVE, REPRODUCED, VERDICTS, Claim

# For each of the VERDICTS.
WORDS = ("holds", "partly", "fails", "inconclusive")
SYMBOLS = ("✓", "◐", "✗", "?")
COLOURS = ["#b5dcf2", "#fbe7a8", "#f3b48c", "#e4e4e4"]


def check(
    readings: Mapping[str, dict[str, Any]], runs: Mapping[Claim, int], seed: int, common: dict[str, Any]
) -> pd.DataFrame:
    """The verdict on each claim, with its number of runs, under each reading. The first reading is ours."""
    rows: list[tuple[Any, ...]] = []
    our_studies: dict[int, Study] = {}
    for name, reading in readings.items():
        studies = {count: Study(count, seed, **common | reading) for count in runs.values()}
        our_studies = our_studies or studies
        for count, study in studies.items():
            study.tables |= our_studies[count].tables  # an agent that a reading leaves alone need not run again
        for claim, count in runs.items():
            found = claim.check(studies[count])
            rows.append((name, claim.id, count, found["grade"], found["verdict"], found["claim"]))
    table = pd.DataFrame(rows, columns=["reading", "claim", "runs", "grade", "verdict", "words"])
    return table.sort_values("claim", kind="stable")


def draw(table: pd.DataFrame, title: str) -> Chart:
    """Readings against claims. A verdict that differs from the first row's is boxed."""
    grades = table.pivot(index="reading", columns="claim", values="grade").loc[table["reading"].unique()]
    codes = grades.map(VERDICTS.index)
    (panel,) = chart = Chart(title, height=1.3 + 0.3 * len(grades))
    look = {"fmt": "", "cbar": False, "linewidths": 1, "annot_kws": {"color": "black"}, "xticklabels": True}
    seaborn.heatmap(codes, vmin=-0.5, vmax=3.5, cmap=COLOURS, annot=codes.map(SYMBOLS.__getitem__), ax=panel.ax, **look)
    for row, column in np.argwhere(grades != grades.iloc[0]):
        panel.ax.add_patch(Rectangle((column + 0.08, row + 0.08), 0.84, 0.84, fill=False, linewidth=1.2))
    panel.ax.tick_params(length=0, labelsize=9, labeltop=True, labelbottom=False)
    panel.ax.tick_params(axis="x", rotation=90 if grades.shape[1] > 8 else 0)
    panel.label()
    chart.figure.supxlabel("     ".join(map(" ".join, zip(SYMBOLS, WORDS, strict=True))), size=9)
    panel.keep("verdict", table[["reading", "claim", "runs", "verdict"]])
    return chart


def _link(id: str) -> str:
    return f"[{id}](#claim-{id.lower()})"


def key(table: pd.DataFrame) -> pd.DataFrame:
    """Each column's claim, in words."""
    words = table.groupby("claim")["words"].first()
    return words.rename(index=_link).rename_axis("Column").to_frame("Claim")


def _firm_changes(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(ours=table.groupby("claim")["verdict"].transform("first"))
    settles = (table["ours"] == INCONCLUSIVE) & (table["grade"] == REPRODUCED)
    return table[(table["verdict"] != table["ours"]) & (table["grade"] != INCONCLUSIVE) & ~settles].sort_index()


def changes(table: pd.DataFrame) -> pd.DataFrame:
    """For each reading, the firm verdicts that differ from ours."""
    lines: dict[str, list[str]] = {}
    for row in _firm_changes(table).itertuples():
        line = f"“{row.words.rstrip('.')}” ({_link(row.claim)}): from *{row.ours}* to *{row.verdict}*."
        lines.setdefault(row.reading, []).append(line)
    joined = pd.Series({reading: "<br>".join(found) for reading, found in lines.items()}, dtype=str)
    return joined.rename_axis("Reading").to_frame("What changes")


def unchanged(table: pd.DataFrame) -> str:
    """A sentence on the readings that change no firm verdict."""
    changed = set(_firm_changes(table)["reading"])
    quiet = [f"“{name}”" for name in table["reading"].unique()[1:] if name not in changed]
    return (
        f"These readings make no such change: {', '.join(quiet)}."
        if quiet
        else "Every other reading changes a verdict."
    )
