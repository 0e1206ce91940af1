"""Maps, and what happens on them."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patheffects import withStroke

from ..basics.moves import RETURN
from ..tasks import ChoiceTask, Task
from ..tasks.maps import Grid
from .looks import BLUE, RED
from .options import draw_options
from .panel import Panel
from .style import as_typed, checked_axes, font_size, is_changed, styled

FLOOR, WALL, CLIFF = "#f0f0f0", "none", "#444444"
HEAT = LinearSegmentedColormap.from_list("heat", ["white", RED])
LARGE = 900  # cells; a larger map is drawn as an image, without lines between its cells


def _corners(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(grid.width + 1) - 0.5, np.arange(grid.height + 1) - 0.5


def draw_grid(ax: Axes, grid: Grid, cliffs: bool = False) -> None:
    """Draw a map on Matplotlib axes. Floor is grey and walls are blank. With `cliffs`, each X is a dark cliff."""
    shades = {"#": WALL, "X": CLIFF if cliffs else FLOOR}
    colours = {tile: to_rgba(shades.get(tile, FLOOR)) for tile in set(grid.tiles)}
    image = np.array([colours[tile] for tile in grid.tiles]).reshape(grid.height, grid.width, 4)
    if len(grid.tiles) > LARGE:
        ax.imshow(image * (0.85, 0.85, 0.85, 1), interpolation="nearest")
    else:
        edges = [("none" if tile == "#" else "#b0b0b0") for tile in grid.tiles]
        ax.pcolormesh(*_corners(grid), image, edgecolors=edges, linewidth=0.5)
    for cell, tile in enumerate(grid.tiles):
        if tile not in (".#X" if cliffs else ".#"):
            y, x = divmod(cell, grid.width)
            ax.text(x, y, tile, ha="center", va="center", weight="bold", size=font_size(0.9), zorder=5)
    ax.set(xlim=(-0.55, grid.width - 0.45), ylim=(grid.height - 0.45, -0.55), aspect="equal", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)


def name_of(grid: Grid) -> str:
    """The map's name, unless it is a file's that the plot's fonts cannot write."""
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in plt.rcParams["font.family"]]
    writable = all(any(font.get_char_index(ord(letter)) for font in fonts) for letter in grid.name)
    return grid.name if writable else "own map"


def title_of(task: Task) -> str:
    """The task's title, with its map named as by :func:`name_of`."""
    return task.title.replace(task.grid.name, name_of(task.grid), 1) if task.has_map else task.title


def draw_task(task: Task, ax: Axes | None = None) -> Axes:
    """Draw a task's map under its title, on `ax` or in a new figure. Returns Matplotlib axes."""
    if isinstance(task, ChoiceTask):
        return draw_options(task, ax)
    grid = task.grid
    with styled():
        scale = min(0.5, 8 / max(grid.width, grid.height))
        size = None if is_changed("figure.figsize") else (max(3, scale * grid.width), scale * grid.height + 0.5)
        ax = plt.subplots(figsize=size, layout="constrained")[1] if ax is None else checked_axes(ax)
        draw_grid(ax, grid, bool(task.cliffs))
        as_typed(ax.set_title(title_of(task), loc="center"))
    return ax


def picture(task: Task) -> bytes:
    """The task's map, as the bytes of a PNG file."""
    figure: Any = draw_task(task).figure
    png = BytesIO()
    figure.savefig(png, format="png", dpi=100)
    plt.close(figure)
    return png.getvalue()


def draw_path(panel: Panel, grid: Grid, cells: Sequence[int], paid: bool = True, aside: float = 0) -> None:
    """Draw an arrow through these cells: solid if it ends in a reward, and dashed if not."""
    row, column = np.divmod(cells, grid.width)
    y, x = row.astype(float), column.astype(float)
    for axis in (x, y):  # leave the letters at both ends clear
        axis[[0, -1]] += 0.45 * (axis[[1, -2]] - axis[[0, -1]])
    x[:-1] += aside * np.sign(x[-1] - x[0])
    colour = BLUE if paid else RED
    heading = np.degrees(np.arctan2(x[-2] - x[-1], y[-2] - y[-1]))
    panel.ax.plot(x, y, color=colour, linestyle="-" if paid else (0, (2, 1)), linewidth=1.6)
    panel.ax.plot(x[-1], y[-1], marker=(3, 0, heading), color=colour, markersize=7)
    panel.keep("rewarded path" if paid else "unrewarded path", {"row": row, "column": column})


def draw_route(ax: Axes, grid: Grid, cells: Sequence[int]) -> None:
    """Draw a thin line through these cells, over whatever shades them."""
    row, column = np.add(np.divmod(cells, grid.width), 0.27)  # beside the letters
    halo = withStroke(linewidth=2.4, foreground="white")
    ax.plot(column, row, color=BLUE, linewidth=1.2, zorder=4, path_effects=[halo])


def draw_walk(panel: Panel, grid: Grid, steps: pd.DataFrame) -> None:
    """Draw a corridor maze, with each distinct attempt among these recorded steps."""
    draw_grid(panel.ax, grid)
    steps = steps[steps["move"] != RETURN]
    attempts = [rows for _, rows in steps.groupby((steps["cell"] == grid.start).cumsum())]
    distinct = {(*rows["cell"], rows["next_cell"].iloc[-1]): rows["reward"].iloc[-1] > 0 for rows in attempts}
    for cells, paid in distinct.items():
        draw_path(panel, grid, cells, paid, aside=0.15 if len(distinct) > 1 else 0)


def draw_arrows(
    panel: Panel, grid: Grid, series: str, arrows: Iterable[tuple[int, int]], colour: str = BLUE, shift: float = 0
) -> None:
    """Draw an arrow from the first cell of each pair to the second, moved `shift` cells down and to the right."""
    for source, target in arrows:
        (y, x), (to_y, to_x) = divmod(source, grid.width), divmod(target, grid.width)
        look = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.5, "shrinkA": 4, "shrinkB": 4}
        panel.ax.annotate("", (to_x + shift, to_y + shift), (x + shift, y + shift), arrowprops=look)
        panel.keep(series, {"row": [y], "column": [x], "to_row": [to_y], "to_column": [to_x]})


def draw_heat(panel: Panel, grid: Grid, shares: np.ndarray, **intervals: np.ndarray) -> Any:
    """Shade each cell of a cliff walk by a share from 0 to 1. Returns the mesh, for a colour bar."""
    draw_grid(panel.ax, grid, cliffs=True)
    hidden = np.array([tile in "#X" for tile in grid.tiles])
    shown = np.ma.masked_array(shares, hidden).reshape(grid.height, grid.width)
    row, column = np.divmod(np.arange(len(shares)), grid.width)
    panel.keep("share", pd.DataFrame({"row": row, "column": column, "mean": shares, **intervals})[~hidden])
    return panel.ax.pcolormesh(*_corners(grid), shown, cmap=HEAT, vmin=0, vmax=1, edgecolors="#b0b0b0", linewidth=0.5)
