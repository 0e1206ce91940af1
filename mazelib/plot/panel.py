"""One plot, which keeps the numbers drawn on it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullFormatter

from .. import checks
from ..stats import Estimate
from . import looks
from .looks import BLUE, GREY, RED
from .style import SETTINGS, as_typed, font_size, is_changed, styled

MAX_POINTS = 4000  # in a curve as it is drawn; many more would take gigabytes to fill
ALIASES = {"c": "color", "ls": "linestyle", "lw": "linewidth", "ms": "markersize"}


def _thinned(curve: pd.DataFrame, x: str) -> pd.DataFrame:
    """A curve that looks the same with at most `MAX_POINTS`: each block keeps its lowest and highest mean."""
    if len(curve) <= MAX_POINTS:
        return curve
    blocks = curve.groupby(np.arange(len(curve)) * (MAX_POINTS // 2) // len(curve))
    ends = [blocks.agg({x: end, "mean": end, "low": "min", "high": "max"}) for end in ("min", "max")]
    return pd.concat(ends).sort_index(kind="stable")


class Panel:
    """One plot of a :class:`Chart`. Its attribute ``ax`` is its Matplotlib axes.

    A series whose name begins with a built-in agent's label has that agent's colour. Any other takes a colour that
    the panel does not use yet. Series also differ in dashes or markers, for black-and-white print.
    """

    def __init__(self, ax: Axes) -> None:
        self.ax, self.tables = ax, list[pd.DataFrame]()
        self.named: dict[str, Any] = {}  # the legend; Matplotlib's own would drop a name that begins with _
        self.marked: list[Any] = []  # the tasks and measures whose levels are drawn
        self._looks: list[tuple[str, dict[str, Any]]] = []
        self._shaded: list[tuple[str, str]] = []
        self._movable: list[tuple[str, dict[str, Any], list[Any]]] = []  # series that may be given another colour
        vars(ax)["_mazelib_panel"] = self

    @classmethod
    def of(cls, ax: Axes) -> Panel:
        """The panel of these Matplotlib axes, with whatever it has kept so far."""
        return vars(ax).get("_mazelib_panel") or cls(ax)

    def keep(self, series: str, columns: Any) -> None:
        """Add numbers to the chart's ``data`` without drawing them. `columns` is a table, or a dictionary of lists."""
        table = pd.DataFrame(columns)
        table.insert(0, "series", series)
        self.tables.append(table)

    def numbers(self) -> list[pd.DataFrame]:
        """A table for each series that was kept, and for each labelled line drawn with plain Matplotlib."""
        kept = {name for name, _ in self._looks} | {name for table in self.tables for name in table["series"][:1]}
        tables = list(self.tables)
        for line in self.ax.lines:
            name = str(line.get_label())
            if name and not name.startswith("_") and name not in kept:
                columns = {"x": np.asarray(line.get_xdata()), "y": np.asarray(line.get_ydata())}
                if line.get_transform() is self.ax.get_yaxis_transform():  # axhline has no x, and axvline no y
                    columns = {"y": columns["y"][:1]}
                elif line.get_transform() is self.ax.get_xaxis_transform():
                    columns = {"x": columns["x"][:1]}
                tables.append(pd.DataFrame({"series": name, **columns}))
        return tables

    @styled()
    def label(self, title: str = "", x: str = "", y: str = "", **settings: Any) -> None:
        """Set the title and the labels of the axes, once the panel is drawn.

        A label with "(%)" shows shares as percentages. `settings` go to Matplotlib's ``Axes.set``: ``yscale="log"``.
        """
        as_typed(self.ax.set_title(title), self.ax.set_xlabel(x), self.ax.set_ylabel(y))
        self.ax.set(**settings)
        for axis, name in ((self.ax.xaxis, x), (self.ax.yaxis, y)):
            if axis.get_scale() != "linear":
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
                axis.set_minor_formatter(NullFormatter())
            if "(%)" in name:
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:.4g}"))

    def _colours(self) -> list[Any]:
        return [line.get_color() for line in self.ax.lines if line.get_color() != GREY]

    def _make_way(self, colour: str, panels: list[Panel]) -> None:
        """An agent needs its colour, so a series that only happened to take it gets another, in every panel."""
        for name, look, _ in self._movable:
            if looks.alike(look["color"], colour):
                moved = [(panel, *series) for panel in panels for series in panel._movable if series[0] == name]
                other = looks.unused("color", [colour, *(used for panel, *_ in moved for used in panel._colours())])
                for _, _, its_look, artists in moved:
                    its_look["color"] = other
                    for artist in artists:
                        artist.set_color(other)

    def _look(self, series: str, agent: str | None, given: dict[str, Any]) -> tuple[dict[str, Any], list[Any]]:
        """The next series' colour, dashes and marker; and a list for its artists, in case its colour must change."""
        # A name looks the same in every panel, so that one legend serves them all.
        figure: Any = self.ax.get_figure(root=True)
        others = [Panel.of(ax) for ax in figure.axes if ax is not self.ax]
        before = next((look for panel in others for name, look in panel._looks if name == series), {})
        look = {}
        for name in ("color", "linestyle", "marker"):
            used = self._colours() if name == "color" else [look[name] for _, look in self._looks]
            look[name] = before[name] if before and before[name] not in used else looks.unused(name, used)
        colour = looks.agent_colour(str(series) if agent is None else checks.text("agent", agent))
        if agent and not colour:
            colour = looks.variant_colour(agent, vars(figure).setdefault("_mazelib_variants", []))
        artists: list[Any] = []
        if "color" in given:
            look["color"] = given["color"]
        elif colour:
            self._make_way(colour, [self, *others])
            # With `agent`, each name has its own shade, counted through the whole figure.
            names = [name for panel in (*others, self) for name, its in panel._shaded if its == colour]
            look["color"] = looks.shade(colour, [*dict.fromkeys(names), series].index(series)) if agent else colour
            self._shaded += [(series, colour)] if agent else []
        else:
            self._movable.append((series, look, artists))
        self._looks.append((series, look))
        return look, artists

    @styled()
    def curve(self, series: str, table: pd.DataFrame, x: str, *, agent: str | None = None, **look: Any) -> None:
        """Draw a table's ``mean`` against its column `x`, with a band from ``low`` to ``high``.

        :param series: the curve's name in the legend and in the chart's ``data``.
        :param table: a summary, as from :func:`mazelib.summarize` or :func:`mazelib.sweep`.
        :param agent: an agent's label. The curve takes a shade of its colour, whatever its name.
        :param look: settings of a Matplotlib line, such as ``color``.
        """
        given = {ALIASES.get(name, name): value for name, value in look.items()}
        usual, artists = self._look(series, agent, given)
        look = {**usual, "markersize": 4, **({"marker": ""} if len(table) > 15 else {}), **given}
        if len(table) > 300:
            look.setdefault("linewidth", SETTINGS["lines.linewidth"] / 1.4)
        self.keep(series, table[[x, "mean", "low", "high"]])
        table = _thinned(table[[x, "mean", "low", "high"]], x)
        (self.named[series],) = self.ax.plot(table[x], table["mean"], label=series, **look)
        known = table.assign(low=table["low"].where(table["mean"].notna()))
        band = self.ax.fill_between(known[x], known["low"], known["high"], color=look["color"], alpha=0.2, linewidth=0)
        artists += [self.named[series], band]
        for bound, other, marker, words in (("low", "high", "^", "at least"), ("high", "low", "v", "at most")):
            if len(rows := table[np.isinf(table[other])]):
                style: Any = {"color": look["color"], "markersize": 4, "fillstyle": "none", "markeredgewidth": 0.7}
                (marks,) = self.ax.plot(rows[x], rows[bound], marker, **style)
                self.named[f"{series}{': ' * bool(series)}cut off, so {words} this"] = marks
                artists.append(marks)

    @styled()
    def points(
        self, series: str, table: pd.DataFrame, x: str, y: str, *, agent: str | None = None, **look: Any
    ) -> None:
        """Draw a marker for each row of a table, at its columns `x` and `y`. The rest is as for :meth:`curve`."""
        given = {ALIASES.get(name, name): value for name, value in look.items()}
        usual, artists = self._look(series, agent, given)
        look = {**usual, "markersize": 3, "linestyle": "", **given}
        (self.named[series],) = self.ax.plot(table[x], table[y], label=series, **look)
        artists.append(self.named[series])
        self.keep(series, table[[x, y]])

    @styled()
    def whiskers(self, series: str, estimates: Mapping[str, Estimate]) -> None:
        """Draw a row for each name, with its mean and interval. A row that names an agent has that agent's colour."""
        own = [looks.agent_colour(str(name)) for name in estimates]
        plain = looks.agent_colour(str(series)) or looks.unused("color", [*self._colours(), *filter(None, own)])
        look, _ = self._look(series, None, {"color": plain})
        colours = [colour or plain for colour in own]
        centre, low, high = np.array(list(estimates.values())).T
        rows = np.arange(len(estimates))
        self.ax.hlines(rows, low, high, colours)
        dot: Any = {"marker": look["marker"], "markersize": 5, "linestyle": ""}
        for colour in dict.fromkeys(colours):
            chosen = [other == colour for other in colours]
            self.ax.plot(centre[chosen], rows[chosen], color=colour, **dot)
        (self.named[series],) = self.ax.plot([], [], color=GREY if all(own) else plain, label=series, **dot)
        self.ax.set_yticks(rows, list(estimates))
        as_typed(*self.ax.get_yticklabels())
        self.ax.set_ylim(len(rows) - 0.5, -0.5)
        self.keep(series, {"row": list(estimates), "mean": centre, "low": low, "high": high})

    @styled()
    def strip(self, series: str, row: int, values: Any, target: float, *, agent: str = "") -> None:
        """Draw a dot for each value, spread over the height of a row, and a bar at the row's target."""
        dots, bar = [*looks.cycle("color"), RED][:2] if is_changed("axes.prop_cycle") else (BLUE, RED)
        heights = row + np.linspace(-0.3, 0.3, len(values))
        self.ax.plot(
            values, heights, "o", color=looks.agent_colour(agent) or dots, markersize=3, alpha=0.6, markeredgewidth=0
        )
        self.keep(series, {"task": np.arange(len(values)), "mean": np.asarray(values)})
        self.named["target"] = self.ax.vlines(target, row - 0.42, row + 0.42, bar, label="target")
        self.keep(f"target, {series}", {"mean": [target]})

    def level(self, name: str, value: float) -> None:
        """Draw a horizontal line, named in the right margin."""
        self.ax.axhline(value, color=GREY, linewidth=0.8, linestyle=":", zorder=1)
        self._name_level(name, value)
        self.keep(name, {"mean": [value]})

    def _name_level(self, name: str, value: float) -> None:
        place: Any = {"xycoords": ("axes fraction", "data"), "textcoords": "offset points"}
        as_typed(self.ax.annotate(name, (1, value), (3, 0), va="center", size=font_size(0.8), color=GREY, **place))

    def level_by_phase(self, name: str, x: str, edges: np.ndarray, values: list[float]) -> None:
        """Draw a level that has its own value between each two edges. `x` names the edges' column in ``data``."""
        if np.allclose(values, values[-1], rtol=1e-9):
            self.level(name, values[-1])
            return
        self.ax.hlines(values, edges[:-1], edges[1:], GREY, ":", linewidth=0.8, zorder=1)
        self._name_level(name, values[-1])
        self.keep(name, {x: np.repeat(edges, 2)[1:-1], "mean": np.repeat(values, 2)})

    def mark(self, name: str, x: str, value: float, height: float = 1) -> None:
        """Draw a vertical line, named at this share of its height. `x` names the value's column in ``data``."""
        self.ax.axvline(value, color=GREY, linewidth=0.8, linestyle=":", zorder=1)
        place: Any = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
        as_typed(self.ax.annotate(name, (value, height), (3, -1), va="top", size=font_size(0.8), color=GREY, **place))
        self.keep(name, {x: [value]})
