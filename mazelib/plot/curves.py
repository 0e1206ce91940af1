"""Learning curves."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import stats
from ..checks import InputError
from ..tables import kind_of
from ..tasks import Task
from .chart import Chart
from .lettering import titles_of
from .mazes import title_of
from .panel import Panel
from .style import SETTINGS, as_typed, checked_axes, styled

Y_LABELS = {"steps": "Steps per {}", "misses": "Misses per {}", "predicted": "Predicted (%)", "reward": "Reward per {}"}
SPIKE = 10  # a curve that rises this many times above its median gets a logarithmic axis
MAX_MARKS = 6


def _before_main(curve: pd.DataFrame) -> int:
    return int((curve["phase"] != "main").sum()) if "phase" in curve else 0


def timeline(curve: pd.DataFrame, main_after: int) -> pd.DataFrame:
    """A summary whose periods run on through the phases, with the main one after period `main_after`."""
    if "phase" not in curve:
        return curve
    from_main = np.where(curve["phase"] == "main", curve["period"], curve.index + 1 - _before_main(curve))
    return curve.assign(period=from_main + main_after)


def mark_task(panel: Panel, task: Task, measure: str) -> None:
    """Mark where the task's phases begin, and draw the optimum and random level of each."""
    stretches = task.stretches
    edges = np.cumsum([0] + [stretch.length for stretch in stretches]) + 0.5
    levels = [task.levels(index) for index in range(len(stretches))] if measure == task.measure else [{}]
    for name in levels[-1]:
        panel.level_by_phase(name, task.clock, edges, [found.get(name, np.nan) for found in levels])
    if 1 < len(stretches) <= MAX_MARKS:
        for stretch, edge in zip(stretches, edges, strict=False):
            panel.mark(stretch.label, task.clock, edge)


def _draw_curves(panel: Panel, curves: Mapping[str, pd.DataFrame], measure: str, task: Task | None, title: str) -> None:
    kind = kind_of(next(iter(curves.values())))
    earlier_phases = sum(stretch.length for stretch in task.stretches[:-1]) if task else 0
    main_after = max(earlier_phases, *map(_before_main, curves.values()))
    for name, curve in curves.items():
        panel.curve(str(name), timeline(curve, main_after), kind.clock)
    means = pd.concat(curves.values())["mean"].dropna()
    if task and (task, measure) not in panel.marked:  # a second call on the same axes adds only its curves
        mark_task(panel, task, measure)
        panel.marked.append((task, measure))
    if measure == "steps" and means.max() > SPIKE * means.median():
        panel.ax.set_yscale("log")
    panel.label(title, kind.clock.capitalize(), Y_LABELS.get(measure, measure.capitalize()).format(kind.unit))


def curve_chart(curves: Mapping[str, pd.DataFrame], measure: str, task: Task | None) -> Chart:
    """A chart of summaries from :func:`mazelib.summarize`, by label, with their main phases aligned."""
    chart = Chart(title_of(task) if task else "")
    panel = chart[0]
    _draw_curves(panel, curves, measure, task, "")
    if panel.named.keys() - {""}:
        chart.legend()
    return chart


@styled()
def _add_curves(ax: Axes, curves: Mapping[str, pd.DataFrame], measure: str, task: Task | None) -> None:
    """Draw on the reader's axes. Their title stays, and their labelled lines join the legend."""
    panel = Panel.of(ax)
    title = ax.get_title(SETTINGS["axes.titlelocation"]) if titles_of(ax) or not task else title_of(task)
    _draw_curves(panel, curves, measure, task, title)
    handles, names = ax.get_legend_handles_labels()
    entries = {name: handle for name, handle in zip(names, handles, strict=True) if name not in panel.named}
    entries |= {name: line for name, line in panel.named.items() if name}
    if entries:
        legend = ax.legend(entries.values(), entries, handlelength=2.6)
        as_typed(*(text for text in legend.texts if text.get_text() in panel.named))


def plot_curves(
    results: pd.DataFrame | Mapping[str, pd.DataFrame],
    measure: str | None = None,
    task: Task | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the mean over runs against the period or episode, with 95% intervals. Returns Matplotlib axes.

    Where a cut-off hides the mean, a triangle marks its bound in place of the curve.

    :param results: a table from :func:`simulate`, or a dictionary of them by label.
    :param measure: a column; by default ``steps`` in a corridor maze and ``reward`` on a cliff.
    :param task: if given, its title, phases, optimum and random level are drawn.
    :param ax: Matplotlib axes to draw on, legend and all; by default, those of a new figure.
    """
    tables = dict(results) if isinstance(results, Mapping) else {"": results}
    if not tables or not all(isinstance(table, pd.DataFrame) and "run" in table for table in tables.values()):
        raise InputError("results must be a table from simulate, or a dictionary of them by label")
    kinds = {kind_of(table) for table in tables.values()} | ({type(task)} if task else set())
    if len({kind.kind for kind in kinds}) > 1:
        raise InputError("two kinds of task, such as a corridor maze and a cliff walk, cannot share a plot")
    measure = measure or kinds.pop().measure
    curves = {name: stats.summarize(table, measure) for name, table in tables.items()}
    if ax is None:
        return curve_chart(curves, measure, task)[0].ax
    _add_curves(checked_axes(ax), curves, measure, task)
    return ax
