"""Making text, ticks and legends fit the room that they have. Lengths are in inches."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

SMALLEST = 7  # points
TICK_GAP = 0.04
SLACK = 1.02  # text is not quite as long in every file format
LONG_WORD = 20  # letters


class Edits(ExitStack):
    """Changes to a figure, which `close` takes back."""

    def set(self, artist: Any, name: str, value: Any) -> None:
        read, write = getattr(artist, f"get_{name}"), getattr(artist, f"set_{name}")
        old = read()
        write(value)
        new = read()
        self.callback(lambda: write(old) if read() == new else None)  # what the reader has set since then stays

    def set_ticks(self, axis: Any, name: str, value: Any, old: Any) -> None:
        axis.set_tick_params(**{name: value})
        self.callback(axis.set_tick_params, **{name: old})


@cache
def ruler(dpi: float) -> RendererAgg:
    """What text is measured with. A text would otherwise use that of the last file saved, at another resolution."""
    return RendererAgg(1, 1, dpi)


def inches_of(artist: Any) -> Bbox:
    """The box that an artist covers."""
    figure = artist.get_figure(root=True)
    return artist.get_window_extent(ruler(figure.dpi)).transformed(figure.dpi_scale_trans.inverted())


def title_texts(figure: Figure) -> list[Text]:
    """The figure's title, if it has one."""
    return [text for text in figure.texts if text.get_text() and text.get_text() == figure.get_suptitle()][:1]


def titles_of(ax: Axes) -> list[Text]:
    """The titles of these axes: left, centre and right."""
    return [text for text in ax.get_children() if isinstance(text, Text) and text.get_text() and text not in ax.texts]


def _lines(paragraph: str, fits: Callable[[str], bool]) -> list[str]:
    """Break at wide gaps if there are any, or else at spaces, or else inside a word."""
    if len(paragraph) < 2 or fits(paragraph):
        return [paragraph]
    gap = "    " if "    " in paragraph else " " if " " in paragraph else ""
    lines: list[str] = []
    # "k = 5" stays together
    pieces = re.split(r"(?<!=) (?!=)", paragraph) if gap == " " else paragraph.split(gap) if gap else list(paragraph)
    for piece in pieces if len(pieces) > 1 else paragraph.split(gap):
        if lines and fits(lines[-1] + gap + piece):
            lines[-1] += gap + piece
        else:
            lines += _lines(piece.strip(), fits)
    return lines


def wrapped(text: Text, room: float, whole_words: bool = False) -> str:
    """A text's words, in lines no longer than `room`."""
    words = text.get_text()
    if not words or (text.get_parse_math() and words.count("$") > 1):
        return words
    probe = Text(fontproperties=text.get_fontproperties(), parse_math=False, figure=text.get_figure(root=True))

    @cache
    def length(line: str) -> float:
        probe.set_text(line)
        return inches_of(probe).width * SLACK

    def within(paragraph: str, limit: float) -> list[str]:
        longest_word = np.inf if whole_words and max(map(len, paragraph.split(" "))) < LONG_WORD else room
        return _lines(paragraph, lambda line: length(line) <= (limit if " " in line else longest_word))

    def balanced(paragraph: str) -> list[str]:
        """As few lines as possible, and then as even as possible."""
        fewest = within(paragraph, room)
        narrower = (within(paragraph, share * room) for share in (0.6, 0.7, 0.8, 0.9) if len(fewest) > 1)
        return next((lines for lines in narrower if len(lines) == len(fewest)), fewest)

    return "\n".join(line for paragraph in words.split("\n") for line in balanced(paragraph))


def wrap(text: Text, room: float, edits: Edits) -> None:
    """Break a text into lines no longer than `room`."""
    edits.set(text, "text", wrapped(text, room))


def tick_labels(axis: Any) -> dict[float, Text]:
    """The labels that an axis shows, by position."""
    if not (axis.axes.axison and axis.get_visible()):
        return {}
    low, high = sorted(axis.get_view_interval())
    slack = 1e-9 * (high - low)
    axis.get_majorticklabels()  # brings them up to date
    return {
        tick.get_loc(): label
        for tick in axis.get_major_ticks()
        for label in (tick.label2, tick.label1)
        if label.get_visible() and label.get_text() and low - slack <= tick.get_loc() <= high + slack
    }


def has_names(axis: Any) -> bool:
    """Whether the ticks are names, none of which may be dropped, and not numbers."""
    return any(not re.fullmatch(r"[-−+\d.,%e ]+|\$.*\$", text.get_text()) for text in tick_labels(axis).values())


def scale_text(figure: Figure, scale: float, edits: Edits) -> None:
    """Resize all text, but keep it legible."""

    def scaled(text: Any) -> float:
        return max(scale * text.get_fontsize(), SMALLEST)

    axes = [axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)]
    ticks = {text for axis in axes for tick in (*axis.majorTicks, *axis.minorTicks) for text in tick.findobj(Text)}
    sizes = {text: scaled(text) for text in figure.findobj(Text) if text not in ticks and text.get_text()}
    for axis in axes:
        label = axis.majorTicks[0].label1
        edits.callback(axis.offsetText.set_fontsize, axis.offsetText.get_fontsize())
        edits.set_ticks(axis, "labelsize", scaled(label), label.get_fontsize())
    for text, size in sizes.items():
        edits.set(text, "fontsize", size)


def scale_marks(ax: Axes, scale: float, edits: Edits) -> None:
    """Resize markers and arrows, which would otherwise swamp a smaller plot."""
    for line in ax.lines:
        edits.set(line, "markersize", scale * line.get_markersize())
    for arrow in (text.arrow_patch for text in ax.texts if isinstance(text, Annotation) and text.arrow_patch):
        edits.set(arrow, "linewidth", scale * arrow.get_linewidth())


def name_ticks(axis: Any, names: dict[float, str], edits: Edits) -> None:
    """Label the ticks at these positions."""
    edits.set(axis, "major_formatter", lambda place, _: names.get(place, ""))


def wrap_names(axis: Any, room: float, edits: Edits) -> None:
    """Wrap the names along an axis."""
    labels = tick_labels(axis)
    names = {place: wrapped(text, room, whole_words=True) for place, text in labels.items()}
    if any(names[place] != text.get_text() for place, text in labels.items()):
        name_ticks(axis, names, edits)


def _crowded(boxes: list[Bbox]) -> bool:
    return any(first.overlaps(second) for first, second in pairwise(boxes))


def thin_ticks(axis: Any, edits: Edits) -> None:
    """Where labels collide, drop some numbers; names are turned upright or made smaller."""
    labels = tick_labels(axis)
    gap = TICK_GAP if axis.axis_name == "x" else 0
    boxes = {place: inches_of(text).padded(gap / 2, 0) for place, text in sorted(labels.items())}
    if not _crowded(list(boxes.values())):
        return
    if has_names(axis):
        first = next(iter(labels.values()))
        if axis.axis_name == "x" and first.get_rotation() != 90:
            edits.set_ticks(axis, "labelrotation", 90, first.get_rotation())
        elif axis.axis_name == "x":
            edits.set_ticks(axis, "labelsize", SMALLEST, first.get_fontsize())
        return
    places = list(boxes)
    if isinstance(axis.get_major_locator(), FixedLocator):  # these may be unevenly spaced
        kept = places[:1]
        for place in places[1:]:
            if not boxes[place].overlaps(boxes[kept[-1]]):
                kept.append(place)
    else:
        choices = (places[::step] for step in range(2, len(places) + 1))
        kept = next(choice for choice in choices if not _crowded([boxes[place] for place in choice]))
    edits.set(axis, "major_locator", FixedLocator(kept))


def part_texts(ax: Axes, edits: Edits) -> None:
    """Move the names of levels and marks off one another, and shrink boxes of text that touch."""
    names = [text for text in ax.texts if isinstance(text, Annotation) and text.anncoords == "offset points"]
    placed: list[Bbox] = []
    for name in sorted((name for name in names if name.get_text()), key=lambda name: -round(inches_of(name).y1, 3)):
        for other in placed:
            if (box := inches_of(name)).overlaps(other):
                across, up = name.get_position()
                edits.set(name, "position", (across, up - 72 * (box.y1 - other.y0) - 0.5))
        placed.append(inches_of(name))
    boxed = [text for text in ax.texts if text.get_bbox_patch()]
    for room in (None, inches_of(ax).width / max(len(boxed), 1) - 0.15):
        if any(inches_of(one).padded(0.12, 0).overlaps(inches_of(other)) for one, other in combinations(boxed, 2)):
            for text in boxed:
                edits.set(text, "fontsize", SMALLEST)
                if room:
                    edits.set(text, "text", wrapped(text, room, whole_words=True))


def reflow(old: Legend, room: float, edits: Edits) -> Legend:
    """Replace a legend by one with as few rows as fit in `room`. The caller anchors it by the middle of its top."""
    owner: Any = old.parent
    size: Any = old.texts[0].get_fontsize()
    names = [wrapped(text, room - 4 * size / 72) for text in old.texts]
    look: Any = {"loc": "upper center", "fontsize": size, "frameon": old.get_frame_on(), "borderaxespad": 0}
    look |= {"handlelength": 2.6, "columnspacing": 1.2, "handletextpad": 0.5, "borderpad": 0.2, "labelspacing": 0.35}
    look |= {"title": old.get_title().get_text(), "title_fontsize": size}
    handles: Any = old.legend_handles
    for columns in dict.fromkeys(-(-len(names) // rows) for rows in range(1, len(names) + 1)):
        new = Legend(owner, handles, names, ncols=columns, **look)
        for text, before in zip(new.texts, old.texts, strict=True):
            text.set_parse_math(before.get_parse_math())
        if inches_of(new).width * SLACK <= room:
            break
    if isinstance(owner, Axes):
        owner.legend_ = new
        edits.callback(setattr, owner, "legend_", old)
    else:
        index = owner.legends.index(old)
        owner.legends[index] = new
        edits.callback(owner.legends.__setitem__, index, old)
    return new
