"""The grid that a map describes, and finding a map by its name."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from ..checks import InputError, brief
from ..files import read_text
from .map_text import read_rows

OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # of the row and the column, for each direction
NO_CELL = -1

CORRIDOR_MAPS = {"t": "A...B ##.## ##S##", "cross": "##B## ##.## A...C ##.## ##S##"}
CLIFF_MAPS = {
    "cliff": "....... ....... ....... .XXXXX. SXXXXXG",
    "cliff-conditional": "...C... ....... ....... .XXXXX. SXXXXXG",
}
BUILT_IN = CORRIDOR_MAPS | CLIFF_MAPS


@lru_cache(maxsize=8)  # random maps come by the thousand, in a few sizes
def _adjacent(height: int, width: int) -> np.ndarray:
    """For each cell of a rectangle and each direction: the next cell, or NO_CELL past the edge."""
    framed = np.pad(np.arange(height * width).reshape(height, width), 1, constant_values=NO_CELL)
    shifted = [framed[1 + down :, 1 + right :][:height, :width] for down, right in OFFSETS]
    return np.stack(shifted, axis=-1).reshape(-1, len(OFFSETS))


@dataclass(frozen=True)
class Grid:
    """A rectangle of tiles. Cell `row * width + column` counts from 0 at the top left."""

    tiles: str
    width: int
    name: str = field(default="own map", compare=False)
    origins: tuple[tuple[int, int], ...] = field(default=(), compare=False)  # where each row was typed

    @property
    def height(self) -> int:
        return len(self.tiles) // self.width

    @property
    def start(self) -> int:
        return self.tiles.index("S")

    def __str__(self) -> str:
        return "".join(self.tiles[first : first + self.width] + "\n" for first in range(0, len(self.tiles), self.width))

    def find(self, tile: str) -> list[int]:
        return [cell for cell, here in enumerate(self.tiles) if here == tile]

    def holds(self, tile: str) -> np.ndarray:
        """For each cell, whether it is this tile."""
        return np.frombuffer(self.tiles.encode("ascii", "replace"), np.uint8) == ord(tile)

    @cached_property
    def neighbours(self) -> np.ndarray:
        """For each cell and direction: the cell that the move enters, or NO_CELL at a wall or the edge."""
        adjacent = _adjacent(self.height, self.width)
        return np.where(self.holds("#")[adjacent], NO_CELL, adjacent)

    def error(self, cell: int, cause: str) -> InputError:
        row, column = divmod(cell, self.width)
        line, indent = self.origins[row] if self.origins else (row + 1, 0)
        return InputError(f"{self.name}, line {line}, column {indent + column + 1}: {cause}")

    def at_most_one(self, tile: str, role: str) -> None:
        if len(cells := self.find(tile)) > 1:
            raise self.error(cells[1], f"a second {role} {tile}; a map has only one")


MapSource = str | os.PathLike[str] | Grid


def load(source: MapSource) -> Grid:
    """A map from a built-in name, a file, or the map's own text."""
    if isinstance(source, Grid):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a maze must be a name, a file or a map's text, not {brief(source)}")
    if isinstance(source, str):
        if (name := source.strip().lower()) in BUILT_IN:
            return parse(BUILT_IN[name].replace(" ", "\n"), name)
        one_row = re.fullmatch(r"[A-Za-z.#]*[.#][A-Za-z.#]?", source) and "S" in source.upper()
        if "\n" in source or (one_row and not os.path.isfile(source)):  # noqa: PTH113
            return parse(source, "own map")
    if not os.path.exists(source):  # noqa: PTH110 - unlike Path's, this takes any text
        raise InputError(f"no maze or map file {brief(str(source))}; built in are: {', '.join(BUILT_IN)}")
    return parse(read_text(Path(source)), Path(source).name)


def parse(text: str, name: str) -> Grid:
    rows = read_rows(text, name)
    tiles = "".join(tile for row in rows for tile in row.cells).upper()
    grid = Grid(tiles, len(rows[0].cells), name, tuple((row.line, row.indent) for row in rows))
    if "S" not in grid.tiles:
        raise InputError(f"{name}: the map has no start S")
    grid.at_most_one("S", "start")
    return grid
