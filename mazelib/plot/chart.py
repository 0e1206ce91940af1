"""A figure that keeps the numbers drawn on it, so that its CSV file is exactly what was plotted."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullFormatter

from ..stats import Estimate

# Okabe and Ito's colours. Series also differ in dashes or markers, for black-and-white print.
BLUE, RED, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#555555"
COLOURS = (BLUE, RED, GREEN, "#CC79A7", "#E69F00", "#56B4E9")
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))
MARKERS = "osD^vP"
WIDTH = 6.4
MAX_POINTS = 4000  # in a curve as it is drawn; many more would take gigabytes to fill
STYLE: Any = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "figure.titlesize": 11,
    "figure.titleweight": "bold",
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,  # titles may hold a reader's text
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "svg.hashsalt": "mazelib",
}
UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


@contextmanager
def styled() -> Iterator[None]:
    """Our style, for a while. `rc_context` would also undo what Jupyter sets up for a kernel's first plot."""
    usual: Any = {name: plt.rcParams[name] for name in STYLE}
    plt.rcParams.update(STYLE)
    try:
        yield
    finally:
        plt.rcParams.update(usual)


def _thinned(curve: pd.DataFrame, x: str) -> pd.DataFrame:
    """A curve that looks the same with at most `MAX_POINTS`: each block keeps its lowest and highest mean."""
    if len(curve) <= MAX_POINTS:
        return curve
    blocks = curve.groupby(np.arange(len(curve)) * (MAX_POINTS // 2) // len(curve))
    ends = [blocks.agg({x: end, "mean": end, "low": "min", "high": "max"}) for end in ("min", "max")]
    return pd.concat(ends).sort_index(kind="stable")


class Panel:
    """One plot. `ax` is its Matplotlib axes."""

    def __init__(self, ax: Axes) -> None:
        self.ax, self.tables, self._series = ax, list[pd.DataFrame](), 0
        self.named: dict[str, Any] = {}  # the legend; Matplotlib's own would drop a name that begins with _

    def keep(self, series: str, columns: Any) -> None:
        table = pd.DataFrame(columns)
        table.insert(0, "series", series)
        self.tables.append(table)

    def label(self, title: str = "", x: str = "", y: str = "", **settings: Any) -> None:
        """Titles and axes, once the panel is drawn. A label with "(%)" shows shares as percentages."""
        self.ax.set(title=title, xlabel=x, ylabel=y, **settings)
        for axis, name in ((self.ax.xaxis, x), (self.ax.yaxis, y)):
            if axis.get_scale() != "linear":
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
                axis.set_minor_formatter(NullFormatter())
            if "(%)" in name:
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:.4g}"))

    def _look(self) -> list[Any]:
        """The next series' colour, dashes and marker."""
        self._series += 1
        return [kinds[(self._series - 1) % len(kinds)] for kinds in (COLOURS, DASHES, MARKERS)]

    def curve(self, series: str, table: pd.DataFrame, x: str, **look: Any) -> None:
        """A table's `mean` against `x`, with the band from `low` to `high`."""
        colour, dashes, marker = self._look()
        look = {"color": colour, "linestyle": dashes, "marker": marker if len(table) <= 15 else "", **look}
        look.setdefault("linewidth", 1.4 if len(table) <= 300 else 1)
        self.keep(series, table[[x, "mean", "low", "high"]])
        table = _thinned(table[[x, "mean", "low", "high"]], x)
        (self.named[series],) = self.ax.plot(table[x], table["mean"], label=series, markersize=4, **look)
        known = table.assign(low=table["low"].where(table["mean"].notna()))
        self.ax.fill_between(known[x], known["low"], known["high"], color=look["color"], alpha=0.2, linewidth=0)
        for bound, other, marker, words in (("low", "high", "^", "at least"), ("high", "low", "v", "at most")):
            if len(rows := table[np.isinf(table[other])]):
                style: Any = {"color": look["color"], "markersize": 4, "fillstyle": "none", "markeredgewidth": 0.7}
                (marks,) = self.ax.plot(rows[x], rows[bound], marker, **style)
                self.named[f"{series}{': ' * bool(series)}cut off, so {words} this"] = marks

    def points(self, series: str, table: pd.DataFrame, x: str, y: str, **look: Any) -> None:
        colour, _, marker = self._look()
        look = {"color": colour, "marker": marker, "markersize": 3, "linestyle": "", **look}
        (self.named[series],) = self.ax.plot(table[x], table[y], label=series, **look)
        self.keep(series, table[[x, y]])

    def whiskers(self, series: str, estimates: Mapping[str, Estimate]) -> None:
        """A row for each name, with its mean and interval."""
        colour, _, marker = self._look()
        centre, low, high = np.array(list(estimates.values())).T
        rows = np.arange(len(estimates))
        self.ax.hlines(rows, low, high, colour)
        (self.named[series],) = self.ax.plot(centre, rows, marker, color=colour, markersize=5, label=series)
        self.ax.set_yticks(rows, list(estimates))
        self.ax.set_ylim(len(rows) - 0.5, -0.5)
        self.keep(series, {"row": list(estimates), "mean": centre, "low": low, "high": high})

    def strip(self, series: str, row: int, values: Any, target: float) -> None:
        """A dot for each value, spread over the height of a row, and a bar at the row's target."""
        heights = row + np.linspace(-0.3, 0.3, len(values))
        self.ax.plot(values, heights, "o", color=BLUE, markersize=3, alpha=0.6, markeredgewidth=0)
        self.keep(series, {"task": np.arange(len(values)), "mean": np.asarray(values)})
        self.named["target"] = self.ax.vlines(target, row - 0.42, row + 0.42, RED, label="target")
        self.keep(f"target, {series}", {"mean": [target]})

    def level(self, name: str, value: float) -> None:
        """A horizontal line, named in the right margin."""
        self.ax.axhline(value, color=GREY, linewidth=0.8, linestyle=":", zorder=1)
        self._name_level(name, value)
        self.keep(name, {"mean": [value]})

    def _name_level(self, name: str, value: float) -> None:
        place: Any = {"xycoords": ("axes fraction", "data"), "textcoords": "offset points"}
        self.ax.annotate(name, (1, value), (3, 0), va="center", fontsize=8, color=GREY, **place)

    def level_by_phase(self, name: str, x: str, edges: np.ndarray, values: list[float]) -> None:
        """A level that has its own value between each two edges."""
        if np.allclose(values, values[-1], rtol=1e-9):
            self.level(name, values[-1])
            return
        self.ax.hlines(values, edges[:-1], edges[1:], GREY, ":", linewidth=0.8, zorder=1)
        self._name_level(name, values[-1])
        self.keep(name, {x: np.repeat(edges, 2)[1:-1], "mean": np.repeat(values, 2)})

    def mark(self, name: str, x: str, value: float, height: float = 1) -> None:
        """A vertical line, named at this share of its height."""
        self.ax.axvline(value, color=GREY, linewidth=0.8, linestyle=":", zorder=1)
        place: Any = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
        self.ax.annotate(name, (value, height), (3, -1), va="top", fontsize=8, color=GREY, **place)
        self.keep(name, {x: [value]})


class Chart:
    """A grid of panels. Index it, or unpack it."""

    def __init__(self, title: str = "", rows: int = 1, columns: int = 1, height: float = 3.6, **grid: Any) -> None:
        self.figure, axes = plt.subplots(rows, columns, figsize=(WIDTH, height), squeeze=False, **grid)
        self.panels = [Panel(ax) for ax in axes.flat]
        if title:
            self.figure.suptitle(title, x=0.01, ha="left")

    @classmethod
    def stacked(cls, title: str, counts: list[int], heights: list[float], height: float) -> "Chart":
        """Rows that hold different numbers of panels."""
        chart = cls(title, height=height)
        chart[0].ax.remove()
        alike = [
            (count, [h for _, h in rows]) for count, rows in groupby(zip(counts, heights, strict=True), itemgetter(0))
        ]
        parts = chart.figure.subfigures(len(alike), squeeze=False, height_ratios=[sum(h) for _, h in alike])[:, 0]
        chart.panels = [
            Panel(ax)
            for part, (count, ratios) in zip(parts, alike, strict=True)
            if count
            for ax in part.subplots(len(ratios), count, squeeze=False, height_ratios=ratios).flat
        ]
        return chart

    def __getitem__(self, index: int) -> Panel:
        return self.panels[index]

    def __iter__(self) -> Iterator[Panel]:
        return iter(self.panels)

    def legend(self) -> None:
        """One legend below all the panels."""
        entries = {name: handle for panel in self.panels for name, handle in panel.named.items() if name}
        columns = len(entries) if sum(len(name) + 8 for name in entries) < 85 else 2
        self.figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns, handlelength=2.6)

    @property
    def data(self) -> pd.DataFrame:
        """Every plotted number. Panels count from 1, in reading order."""
        tables = {number: pd.concat(panel.tables) for number, panel in enumerate(self, 1) if panel.tables}
        return pd.concat(tables, names=["panel"]).reset_index("panel").reset_index(drop=True)

    def save(self, path: Path) -> None:
        """The same chart always gives the same bytes."""
        with styled():
            self.figure.savefig(path, metadata=UNDATED.get(path.suffix.lower()))
        self.figure.set_layout_engine("none")  # it is laid out now, and doing so again is slow
