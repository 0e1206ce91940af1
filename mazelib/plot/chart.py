"""A figure that keeps the numbers drawn on it, so that its CSV file is exactly what was plotted."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from .. import checks
from .layout import Layout, is_colour_bar
from .lettering import Edits, inches_of, title_texts, wrap
from .panel import Panel
from .style import HEIGHT, SETTINGS, WIDTH, as_typed, font_size, is_changed, styled

UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
LEGEND_LETTERS, KEY_LETTERS = 85, 8  # of 9 pt: across the usual width, and beside each name for its line
PRINT_SCALE = 0.8  # makes Matplotlib's 10 pt the 8 pt of a journal's figures


class Chart:
    """A figure that keeps the numbers drawn on it. It is a grid of :class:`Panel`: index it, or unpack it.

    Its attribute ``figure`` is its Matplotlib figure. Matplotlib settings that you have changed win over its style.

    :param title: written above all the panels.
    :param rows: of panels.
    :param columns: of panels.
    :param height: in inches, for a width of 6.4. If you have set ``figure.figsize``, the usual height gives that size.
    :param grid: goes to Matplotlib's ``subplots``, such as ``sharey=True``.
    """

    @styled()
    def __init__(self, title: str = "", rows: int = 1, columns: int = 1, height: float = HEIGHT, **grid: Any) -> None:
        size = (WIDTH, height)
        if is_changed("figure.figsize"):
            size = (SETTINGS["figure.figsize"][0], SETTINGS["figure.figsize"][1] * height / HEIGHT)
        figure, axes = plt.subplots(rows, columns, figsize=size, squeeze=False, **{"layout": "constrained", **grid})
        self._adopt(figure)
        self.panels = [Panel(ax) for ax in axes.flat]
        if title:
            self.set_title(title)

    @styled()
    def set_title(self, title: str) -> None:
        """Write this above all the panels, in place of any earlier title."""
        as_typed(self.figure.suptitle(title, x=0.01, ha="left"))

    def _adopt(self, figure: Figure) -> None:
        self.figure, self.panels = figure, list[Panel]()
        self._layout: Layout | None = None
        self._notes: list[Text] = []
        self._scale = 1.0
        self._constrained = isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine)
        vars(figure)["_mazelib_chart"] = self

    @classmethod
    def of(cls, thing: Chart | Axes | Figure | SubFigure) -> Chart:
        """The chart of a Matplotlib figure, or of the figure that these axes are in. A chart is returned as it is.

        Its ``data`` holds what mazelib drew there, and each line that you drew and labelled, as ``x`` and ``y``.
        """
        if isinstance(thing, Chart):
            return thing
        if not isinstance(thing, Axes | Figure | SubFigure):
            raise checks.InputError(
                f"a figure must be a Chart, or Matplotlib axes or a figure, not {type(thing).__name__}"
            )
        figure: Any = thing.get_figure(root=True)
        chart = vars(figure).get("_mazelib_chart")
        if chart is None:
            chart = cls.__new__(cls)
            chart._adopt(figure)
        found = [Panel.of(ax) for ax in figure.axes if not is_colour_bar(ax)]
        chart.panels += [panel for panel in found if panel not in chart.panels]
        return chart

    @classmethod
    def stacked(cls, title: str, counts: list[int], heights: list[float], height: float) -> Chart:
        """A chart whose rows hold different numbers of panels.

        :param counts: the number of panels in each row.
        :param heights: the rows' heights, relative to one another.
        :param height: the whole chart's, in inches.
        """
        chart = cls(title, height=height)
        chart[0].ax.remove()
        blocks = [  # rows in turn that have the same number of panels share a grid
            (count, [row_height for _, row_height in rows])
            for count, rows in groupby(zip(counts, heights, strict=True), itemgetter(0))
        ]
        block_heights = [sum(row_heights) for _, row_heights in blocks]
        with styled():
            parts = chart.figure.subfigures(len(blocks), squeeze=False, height_ratios=block_heights)[:, 0]
            chart.panels = [
                Panel(ax)
                for part, (count, row_heights) in zip(parts, blocks, strict=True)
                if count
                for ax in part.subplots(len(row_heights), count, squeeze=False, height_ratios=row_heights).flat
            ]
        return chart

    def __getitem__(self, index: int) -> Panel:
        return self.panels[index]

    def __iter__(self) -> Iterator[Panel]:
        return iter(self.panels)

    @styled()
    def legend(self) -> None:
        """Add one legend below all the panels, once they are drawn."""
        entries = {name: handle for panel in self.panels for name, handle in panel.named.items() if name}
        letters_across = LEGEND_LETTERS * self.figure.get_figwidth() / WIDTH * 9 / font_size(0.9)
        lengths = [len(name) + KEY_LETTERS for name in entries]
        columns = len(entries) if sum(lengths) < letters_across else 2
        if columns == 2 and 2 * max(lengths) > 1.15 * letters_across:
            columns = 1
        place: Any = {"loc": "outside lower center", "ncols": columns, "handlelength": 2.6}
        as_typed(*self.figure.legend(entries.values(), entries, **place).texts)

    @styled()
    def add_note(self, text: str) -> None:
        """Add a line of plain text under the title, such as "L = 10". It is wrapped, and the chart grows to hold it."""
        figure = self.figure
        note = figure.text(0.01, 1, checks.text("a note", text), va="top", size=font_size(0.9), parse_math=False)
        self._notes.append(note)
        if self._layout or not self._constrained:
            self._fit(figure.get_figwidth())
            return
        wrap(note, 0.98 * figure.get_figwidth(), Edits())
        height = figure.get_figheight() + inches_of(note).height + 0.04
        figure.set_figheight(height)
        top = title_top = height - sum(inches_of(title).height + 0.04 for title in title_texts(figure)) - 0.04
        for note in self._notes:
            note.set_y(top / height)
            top -= inches_of(note).height + 0.04
        figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - (title_top - top) / height))

    def set_width(self, inches: float) -> None:
        """Lay the finished chart out again for this width, such as a phone's or a journal's column.

        Text becomes about 8 pt, unless you have set ``font.size``. Titles and labels are wrapped, legends are
        re-flowed, and crowded ticks are thinned. Plots with no room side by side go one above another. The height
        follows from all that. You may call it again with another width.
        """
        checks.number("width in inches", inches, 2, 40)
        self._scale = 1 if is_changed("font.size") else PRINT_SCALE
        self._fit(inches)

    @styled()
    def _fit(self, inches: float) -> None:
        self._layout = self._layout or Layout(self.figure)
        self._layout.fit(inches, self._scale, self._notes)

    @property
    def data(self) -> pd.DataFrame:
        """Every plotted number, as a table. Its column ``panel`` counts from 1, and ``series`` names what was drawn."""
        tables = {number: pd.concat(found) for number, panel in enumerate(self, 1) if (found := panel.numbers())}
        if not tables:
            return pd.DataFrame(columns=["panel", "series"])
        return pd.concat(tables, names=["panel"]).reset_index("panel").reset_index(drop=True)

    @styled()
    def save(self, path: str | Path) -> None:
        """Write a picture in the format of the path's suffix. The same chart always gives the same bytes."""
        self.figure.savefig(path, metadata=UNDATED.get(Path(path).suffix.lower()))
        self.figure.set_layout_engine("none")  # it is laid out now, and doing so again is slow
