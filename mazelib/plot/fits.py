"""Pictures of fits: which agent forecasts best, and whether the fitted agents learn as the subjects do."""

from collections.abc import Mapping
from itertools import count
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ..checks import InputError
from ..choices.comparing import compare_fits, learning_curve
from ..choices.reading import as_choices
from ..stats import Estimate
from ..tasks import Task
from .chart import Chart
from .curves import mark_task
from .panel import Panel
from .style import as_typed, checked_axes, styled

MAX_ROWS, POINTS = 60, 30


def _round_size(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is at least this."""
    sizes = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(size for size in sizes if size >= least)


def plot_fits(fits: pd.DataFrame, by: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot how much worse each agent forecasts than the best, with 95% intervals paired by subject.

    :param fits: a table from :func:`fit`.
    :param by: a column that groups the subjects, such as ``lesion``.
    """
    overall = compare_fits(fits)
    table = overall if by is None else compare_fits(fits, by)
    if len(table) > MAX_ROWS:
        raise InputError(f"that is {len(table):,} groups and agents, and a plot holds {MAX_ROWS}; use compare_fits")
    best = table["agent"].iloc[0]
    subjects = table.loc[table["agent"] == best, "subjects"].sum()
    names = table["agent"]
    if by is not None:
        table = table.sort_values("agent", key=lambda agents: pd.Series(pd.factorize(agents)[0]), kind="stable")
        groups = table[by].astype(str).fillna("none given")
        names = table["agent"] + ", " + groups + " (" + table["subjects"].astype(str) + ")"
    panel = Chart(height=1.3 + 0.3 * len(table))[0] if ax is None else Panel.of(checked_axes(ax))
    estimates = [Estimate(*row) for row in table[["difference", "low", "high"]].to_numpy()]
    panel.whiskers("held-out bits", dict(zip(names, estimates, strict=True)))
    panel.mark("", "mean", 0)
    is_clear = (overall["low"].iloc[1:] > 0).all()  # each rival's interval excludes 0
    finding = "forecasts best" if is_clear else "leads, but not clearly"
    title = f"{best} {finding}, over {subjects:,} subject{'s' if subjects > 1 else ''}"
    if table["agent"].nunique() == 1:
        title = f"{best}: {fits['held_out_bits'].mean():.3f} bits, with no rival"
    panel.label(title, "Held-out bits per choice beyond the best")
    return panel.ax


@styled()
def plot_learning(
    choices: Any,
    simulated: Mapping[str, pd.DataFrame] | pd.DataFrame | None = None,
    task: Task | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the subjects' mean reward in blocks of choices, with 95% intervals across subjects.

    :param choices: a table from :func:`read_choices`.
    :param simulated: tables from :func:`simulate_fitted` or :func:`simulate`, by label, to draw beside it.
    :param task: if given, its optimum and random level are drawn.
    """
    choices = as_choices(choices)
    block = _round_size(choices.groupby("subject").size().median() / POINTS)
    panel = Chart()[0] if ax is None else Panel.of(checked_axes(ax))
    others = {"Simulated": simulated} if isinstance(simulated, pd.DataFrame) else simulated or {}
    for name, table in [("Subjects", choices), *others.items()]:
        curve = learning_curve(table, block)
        curve[["low", "high"]] = curve[["low", "high"]].clip(table["reward"].min(), table["reward"].max())
        look: Any = {"color": "black", "linewidth": 2} if table is choices else {}
        panel.curve(str(name), curve, "trial", **look)
    if task:
        mark_task(panel, task, "reward")
    panel.label(x=f"Choice, in blocks of {block}", y="Reward per choice")
    below: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.18), "ncols": 2, "handlelength": 2.6}
    as_typed(*panel.ax.legend(panel.named.values(), panel.named, **below).texts)
    return panel.ax
