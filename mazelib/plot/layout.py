"""Laying a finished figure out again for another width. Lengths are in inches, and depths count from the top.

Matplotlib's layout engines fill a figure of a given size and grid. Here the grid and the height are the unknowns.
"""

from dataclasses import dataclass, field
from itertools import groupby
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from . import lettering
from .lettering import Edits, inches_of, tick_labels, wrap

EDGE, GAP = 0.05, 0.1  # round the figure, and between its parts
NARROWEST_PLOT = 2.1  # with its labels
MAP_CELL, NARROWEST_MAP, ROOMY_MAP = 0.115, 0.7, 1.0
NAMES_SHARE = 0.33  # of the width, for the names of rows
BAR = 0.11  # a colour bar's thickness
PASSES = 3  # labels depend on the size of a plot, and its size on them


def is_colour_bar(ax: Axes) -> bool:
    """Whether Matplotlib made these axes for a colour bar."""
    return ax.get_label() == "<colorbar>"


@dataclass(eq=False)
class Plot:
    """Axes, with any twins, and the box that they had at first."""

    axes: list[Axes]
    first: Bbox
    margins: Any = field(default_factory=lambda: np.zeros(4))  # left, bottom, right, top
    left: float = 0
    depth: float = 0
    width: float = 1
    height: float = 1
    span: tuple[float, float] = (0, 1)  # from left to right, with its labels
    legends: list[Legend] = field(default_factory=list)

    @property
    def ax(self) -> Axes:
        return self.axes[0]

    @property
    def is_map(self) -> bool:
        return self.ax.get_aspect() != "auto"

    @property
    def kind(self) -> str:
        return "map" if self.is_map else "plot" if self.ax.axison else "drawing"

    def narrowest(self) -> float:
        if not self.is_map:
            return NARROWEST_PLOT
        return float(np.clip(MAP_CELL * np.ptp(self.ax.get_xlim()), NARROWEST_MAP, ROOMY_MAP))

    def wanted_height(self) -> float:
        change = self.width / self.first.width
        if is_colour_bar(self.ax):
            return BAR
        if self.is_map:
            return min(self.width * self.ax.get_data_ratio(), self.first.height * max(1.3, change))
        # A tall plot that leaves its row would make the figure too long.
        figure: Any = self.ax.get_figure(root=True)
        height = min(
            self.first.height * min(change, 1.3) ** 0.5, 0.5 * figure.get_figwidth() * max(1, self.first.height / 3)
        )
        height = max(height, min(self.first.height, 0.6))
        if lettering.has_names(self.ax.yaxis):
            names = tick_labels(self.ax.yaxis).values()
            height = max(height, (len(names) + 0.3) * (max(inches_of(name).height for name in names) + 0.04))
        return height

    def measure(self) -> None:
        """Find how far its labels reach beyond it."""
        to_inches = self.ax.figure.dpi_scale_trans.inverted()
        boxes: Any = [ax.get_tightbbox(lettering.ruler(ax.figure.dpi), for_layout_only=True) for ax in self.axes]
        outer, inner = Bbox.union(boxes).transformed(to_inches), inches_of(self.ax)
        self.margins = np.maximum(np.subtract(outer.extents, inner.extents) * (-1, -1, 1, 1), 0).round(3)

    def move(self, figure_height: float) -> None:
        box = Bbox.from_bounds(self.left, figure_height - self.depth - self.height, self.width, self.height)
        for ax in self.axes:
            ax.set_position(box.transformed(ax.figure.dpi_scale_trans - ax.figure.transSubfigure))
            ax.set_in_layout(True)
            ax.apply_aspect()

    def fit_labels(self, edits: Edits) -> None:
        """Fit its titles, labels and ticks to its present size."""
        box, (left, right) = inches_of(self.ax), self.span
        middle = (box.x0 + box.x1) / 2
        rooms = {"left": right - box.x0, "center": 2 * min(middle - left, right - middle), "right": box.x1 - left}
        for ax in self.axes:
            for text in (*lettering.titles_of(ax), ax.xaxis.label):
                wrap(text, rooms[text.get_horizontalalignment()], edits)
            wrap(ax.yaxis.label, max(box.height + 0.1, 0.7), edits)
            lettering.thin_ticks(ax.xaxis, edits)
            lettering.thin_ticks(ax.yaxis, edits)
            lettering.part_texts(ax, edits)
            lettering.scale_marks(
                ax, float(np.clip(self.width / self.first.width, 0.6 if self.is_map else 0.8, 1)), edits
            )


def _label_like(plot: Plot, leader: Plot, edits: Edits) -> None:
    """A plot that leaves its row needs the labels that it borrowed from the row's first plot."""
    ax, first = plot.ax, leader.ax
    if ax.get_ylim() == first.get_ylim() and not tick_labels(ax.yaxis) and tick_labels(first.yaxis):
        edits.set_ticks(ax.yaxis, "labelleft", True, ax.yaxis.majorTicks[0].label1.get_visible())
        if not tick_labels(ax.yaxis):
            names = {place: text.get_text() for place, text in tick_labels(first.yaxis).items()}
            lettering.name_ticks(ax.yaxis, names, edits)
        if not ax.get_ylabel():
            edits.set(ax.yaxis.label, "text", first.get_ylabel())
            edits.set(ax.yaxis.label, "fontsize", first.yaxis.label.get_fontsize())
            edits.set(ax.yaxis.label, "parse_math", first.yaxis.label.get_parse_math())


class Layout:
    """Remembers how a figure was first laid out, so that each new width starts from there."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.edits = figure, Edits()
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        self.first_width = figure.get_figwidth()
        places: dict[tuple[float, ...], Plot] = {}
        for ax in filter(Axes.get_visible, figure.axes):
            box = ax.get_position(original=True).transformed(ax.figure.transSubfigure - figure.dpi_scale_trans)
            places.setdefault(tuple(np.round(box.extents, 2)), Plot([], box.frozen())).axes.append(ax)
        plots = sorted(places.values(), key=lambda plot: -plot.first.y1)
        self.bars = [plot for plot in plots if is_colour_bar(plot.ax) and plot.first.height > plot.first.width]
        self.rows: list[list[Plot]] = []
        for plot in plots:
            if plot not in self.bars:
                if not self.rows or self.rows[-1][0].first.y1 - plot.first.y1 > 0.3 * self.rows[-1][0].first.height:
                    self.rows.append([])
                self.rows[-1].append(plot)
        self.rows = [sorted(row, key=lambda plot: plot.first.x0) for row in self.rows]
        self.plots = plots
        self.legend_outside = [ax for ax in figure.axes if (legend := ax.get_legend()) and _sticks_out(legend, ax)]

    def fit(self, width: float, scale: float, notes: list[Text]) -> None:
        """Lay the figure out for this width, with its text scaled, and with these notes under its title."""
        figure, edits = self.figure, self.edits
        edits.close()
        figure.set_layout_engine("none")
        figure.set_size_inches(width, figure.get_figheight())
        lettering.scale_text(figure, scale, edits)
        room = width - 2 * EDGE
        above = [*lettering.title_texts(figure), *notes]
        below: list[Any] = [text for text in figure.texts if text.get_text() == figure.get_supxlabel() != ""]
        beside = [text for text in figure.texts if text.get_text() == figure.get_supylabel() != ""]
        for text in (*above, *below):
            wrap(text, room, edits)
        below += [lettering.reflow(legend, room, edits) for legend in list(figure.legends) if legend.texts]
        left = EDGE + sum(inches_of(text).width + GAP for text in beside)
        lines = self._lines(width, room - 0.6 * len(self.bars))
        for line in lines:
            for plot in line:
                self._prepare(plot, room / len(line), room * NAMES_SHARE)
        top = EDGE + sum(inches_of(text).height + 0.04 for text in above) + 0.03 * bool(above)
        bottom = EDGE + sum(inches_of(part).height + 0.06 for part in below)

        # Start from the same place every time, so that the result does not depend on earlier widths.
        for plot in self.plots:
            plot.margins = np.zeros(4)
        height = self._place(lines, left, width - EDGE, top, bottom)
        with Edits() as trial:
            for _ in range(PASSES):
                for plot in self.plots:
                    plot.measure()
                height = self._place(lines, left, width - EDGE, top, bottom)
                trial.close()
                for plot in self.plots:
                    plot.fit_labels(trial)
            for plot in self.plots:
                plot.measure()
            height = self._place(lines, left, width - EDGE, top, bottom, resize=False)
            edits.push(trial.pop_all())
        self._place_words(above, below, height)
        for text in beside:
            text.set_x(EDGE / width)

    def _lines(self, width: float, room: float) -> list[list[Plot]]:
        """The rows, broken where they no longer fit. Rows of maps flow on from one to the next."""
        lines: list[list[Plot]] = []
        for (maps, count), group in groupby(self.rows, lambda row: (all(plot.is_map for plot in row), len(row))):
            rows = list(group)
            if maps:
                rows = [[plot for row in rows for plot in row]]
            for row in rows:
                fit = int((room + GAP) / (max(plot.narrowest() for plot in row) + GAP))
                most = count if width >= self.first_width else min(count, max(fit, 1))
                if most < count:
                    most = ceil(len(row) / ceil(len(row) / most)) if maps else 1
                if most < count and not maps:
                    for plot in row[1:]:
                        _label_like(plot, row[0], self.edits)
                    for axis in (plot.ax.xaxis for plot in row if not tick_labels(plot.ax.xaxis)):
                        self.edits.set_ticks(axis, "labelbottom", True, axis.majorTicks[0].label1.get_visible())
                lines += [row[start : start + most] for start in range(0, len(row), most)]
        return lines

    def _prepare(self, plot: Plot, room: float, names_room: float) -> None:
        """Wrap the names of its rows, and take out the legends that go below it."""
        plot.legends = []
        for ax in plot.axes:
            if lettering.has_names(ax.yaxis):
                lettering.wrap_names(ax.yaxis, min(names_room, 0.5 * room), self.edits)
            # In a narrower plot, a legend inside would hide the data.
            goes_below = ax in self.legend_outside or self.figure.get_figwidth() < self.first_width
            if goes_below and (legend := ax.get_legend()) and legend.texts:
                plot.legends.append(lettering.reflow(legend, room - GAP, self.edits))
                plot.legends[-1].set_in_layout(False)

    def _place(
        self, lines: list[list[Plot]], left: float, right: float, top: float, bottom: float, resize: bool = True
    ) -> float:
        """Put each plot where its present margins allow. Returns the figure's height."""
        for bar in self.bars:
            bar.width, bar.left = BAR, right - bar.margins[2] - BAR
            bar.span = (bar.left - bar.margins[0], right)
            right = bar.span[0] - GAP
            top, bottom = top + bar.margins[3], bottom + bar.margins[1]  # its end labels reach beyond it
        depth = top
        for number, line in enumerate(lines):
            # Lines of one kind share their margins, so that their plots line up.
            kin = [other for other in lines if len(other) == len(line) and other[0].kind == line[0].kind]
            sides = np.max([[plot.margins[[0, 2]] for plot in other] for other in kin], axis=0)
            columns = len(line)
            if number and line[0].is_map and lines[number - 1][0].is_map:  # a short last line keeps the maps' size
                columns = max(columns, len(lines[number - 1]))
            free = max(right - left - sides.sum() - GAP * (columns - 1), 0.3 * columns) * len(line) / columns
            start = left
            for plot, (before, after) in zip(line, sides, strict=True):
                plot.width = free * plot.first.width / sum(other.first.width for other in line)
                plot.left = start + before
                plot.span = (start, plot.left + plot.width + after)
                start = plot.span[1] + GAP
            height = max(plot.wanted_height() if resize else plot.height for plot in line)
            depth += max(plot.margins[3] for plot in line)
            for plot in line:
                plot.depth, plot.height = depth, height
            depth += height + GAP
            depth += max(plot.margins[1] + sum(inches_of(key).height + 0.04 for key in plot.legends) for plot in line)
        for bar in self.bars:
            others = [plot for line in lines for plot in line]
            beside = [
                plot for plot in others if plot.first.y0 < bar.first.y1 and bar.first.y0 < plot.first.y1
            ] or others
            bar.depth = min(plot.depth for plot in beside)
            bar.height = max(plot.depth + plot.height for plot in beside) - bar.depth
        total = round(depth - GAP + bottom + 0.02, 2)
        self.figure.set_size_inches(self.figure.get_figwidth(), total)
        for plot in self.plots:
            if is_colour_bar(plot.ax):
                plot.ax.set_box_aspect(None)
            plot.move(total)
        return total

    def _place_words(self, above: list[Text], below: list[Any], height: float) -> None:
        """Put the title and notes at the top, and each legend below what it explains."""
        width = self.figure.get_figwidth()

        def hang(part: Any, x: float, top: float) -> None:
            if isinstance(part, Legend):
                part.set_bbox_to_anchor((x / width, top / height), self.figure.transFigure)
                part.set_in_layout(True)
            else:
                part.set(x=x / width, y=top / height, verticalalignment="top")

        top = height - EDGE
        for text in above:
            hang(text, {"left": EDGE, "center": width / 2, "right": width - EDGE}[text.get_horizontalalignment()], top)
            top -= inches_of(text).height + 0.04
        top = EDGE - 0.06
        for part in reversed(below):
            top += inches_of(part).height + 0.06
            hang(part, width / 2, top)
        for plot in self.plots:
            top = height - plot.depth - plot.height - plot.margins[1] - 0.04
            for legend in plot.legends:
                hang(legend, sum(plot.span) / 2, top)
                top -= inches_of(legend).height + 0.04


def _sticks_out(legend: Legend, ax: Axes) -> bool:
    return inches_of(ax).padded(0.03).count_contains(inches_of(legend).corners()) < 4
