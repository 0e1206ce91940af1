"""Random maps and patterns, to test agents on tasks that nobody chose."""

from contextlib import suppress
from itertools import cycle
from typing import NamedTuple

import numpy as np

from .. import checks
from ..checks import InputError
from .cliff import CliffTask
from .corridor import MazeTask
from .maps import NO_CELL, Grid


class Size(NamedTuple):
    height: int
    width: int
    shortest: int  # steps on the best route
    longest: int


SITES = "ABCDE"
MAZE_FAMILIES = ("exact", "slip", "noise", "loops")
PERIODS = {"1–5": (1, 5), "6–20": (6, 20), "21–42": (21, 42), "43–64": (43, 64), "65–128": (65, 128)}
CHANGING = ("opened", "blocked")
CLIFF_FAMILIES = ("plain", "conditional", "dead end", *CHANGING)
CLIFF_SIZES = {"easier": Size(5, 7, 4, 9), "like our cliffs": Size(5, 7, 10, 14), "harder": Size(9, 13, 20, 99)}


Room = tuple[int, int]  # a row and a column, both even; doors lie between rooms


def _rooms_beside(row: int, column: int) -> tuple[Room, Room]:
    """The two rooms that a door joins."""
    return (row - row % 2, column - column % 2), (row + row % 2, column + column % 2)


def _random_tree(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, list[tuple[int, int]]]:
    """By Kruskal's algorithm: the tiles, each room's number of open doors, and the doors that stay shut."""
    height, width = 2 * rng.integers(3, 7, 2) - 1
    tiles = np.full((height, width), "#")
    tiles[::2, ::2] = "."
    doors = [(row, column) for row in range(height) for column in range(width) if (row + column) % 2]
    region = np.arange(height * width).reshape(height, width)  # rooms that are joined share a number
    degree, shut = np.zeros_like(region), []
    for row, column in rng.permutation(doors).tolist():
        one, other = _rooms_beside(row, column)
        if region[one] == region[other]:
            shut.append((row, column))
            continue
        region[region == region[one]] = region[other]
        tiles[row, column] = "."
        degree[one] += 1
        degree[other] += 1
    return tiles, degree, shut


def random_maze(rng: np.random.Generator, loops: bool = False) -> str:
    """A random tree on a lattice of 3 to 6 rooms a side, with 2 to 5 of its leaves as sites; or with loops too."""
    while True:
        tiles, degree, shut = _random_tree(rng)
        leaves = rng.permutation(np.argwhere(degree == 1))[: rng.integers(2, 6)]
        for letter, (row, column) in zip(SITES, leaves, strict=False):
            tiles[row, column] = letter
        free_rooms = np.argwhere((tiles == ".") & (degree > 0))
        tiles[tuple(free_rooms[rng.choice(len(free_rooms))])] = "S"
        spare = [door for door in shut if all(tiles[room] in ".S" for room in _rooms_beside(*door))]
        opened = spare[: rng.integers(1, 6)]  # drawn even without loops, as the later draws depend on it
        if loops:
            for door in opened:
                tiles[door] = "."
        if opened or not loops:
            return "".join("".join(row) + "\n" for row in tiles)


def period_of(pattern: str) -> int:
    """The length of the shortest pattern that repeats to give this one."""
    return (pattern * 2).index(pattern, 1)


def random_pattern(rng: np.random.Generator, sites: str, shortest: int, longest: int) -> str:
    """A pattern with a period in this range.

    Half are uniform; half repeat a short motif with a few changes, which is harder to see.
    """
    length, has_motif = rng.integers(shortest, longest + 1), rng.random() < 0.5
    while True:
        pattern = rng.choice(list(sites), length)
        if has_motif:
            pattern = np.resize(pattern[: rng.integers(1, 7)], length)
            changes = rng.integers(length, size=rng.integers(1, 4))
            pattern[changes] = rng.choice(list(sites), len(changes))
        if period_of("".join(pattern)) == length:
            return "".join(pattern)


def _streams(count: int, family: str, seed: int) -> list[np.random.Generator]:
    """One for each task, so that a task does not depend on how many are drawn."""
    checks.whole("count", count, 1, checks.MAX_RUNS)
    checks.whole("seed", seed, 0, checks.MAX_SEED)
    code = (*MAZE_FAMILIES, *CLIFF_FAMILIES).index(family)
    return [np.random.default_rng([seed, code, index]) for index in range(count)]


def fresh_mazes(count: int, family: str = "exact", seed: int = 0) -> list[MazeTask]:
    """Random mazes with random patterns, whose periods take turns: 1–5, 6–20, 21–42, 43–64 and 65–128.

    Every second round of five is pre-trained, with 200 trials at each site.

    :param family: ``exact``, ``slip``, ``noise`` or ``loops``. Each has its own tasks, and only the last has loops.
        The amount of slip or noise is for the caller to set.
    """
    checks.choice("family", family, MAZE_FAMILIES)
    spans, tasks = list(PERIODS.values()), []
    for index, rng in enumerate(_streams(count, family, seed)):
        maze = random_maze(rng, loops=family == "loops")
        sites = "".join(sorted(set(maze) & set(SITES)))
        pretrain = " ".join(f"{site}*200" for site in sites) if index // len(spans) % 2 else ""
        tasks.append(MazeTask(maze, random_pattern(rng, sites, *spans[index % len(spans)]), pretrain=pretrain))
    return tasks


def _solvable_cliff(rng: np.random.Generator, family: str, size: Size) -> CliffTask:
    conditional = family in ("conditional", "dead end") or (family in CHANGING and rng.random() < 0.5)
    cells = size.height * size.width
    while True:
        cliffs, walls = rng.integers(cells * 2 // 7 + 1, size=2)
        pieces = "SG" + "C" * conditional + "X" * cliffs + "#" * walls
        grid = Grid("".join(rng.permutation(list(pieces.ljust(cells, ".")))), size.width)
        if family == "dead end":
            around = grid.neighbours[grid.tiles.index("C")].tolist()
            if sum(cell != NO_CELL and grid.tiles[cell] != "X" for cell in around) != 1:
                continue
        with suppress(InputError):  # unsolvable
            task = CliffTask(grid)
            if size.shortest <= round(100 / task.optimum) <= size.longest:
                return task


def random_cliff(rng: np.random.Generator, family: str, difficulty: str = "easier") -> CliffTask:
    """A solvable walk in which up to two cells in seven are cliffs, and as many are walls.

    In a `dead end` map C has one way in. In an `opened` or `blocked` one, a single wall goes or comes after
    episode 500, and changes the optimum; the difficulty is that of the map without it.
    """
    checks.choice("family", family, CLIFF_FAMILIES)
    size = CLIFF_SIZES[checks.choice("difficulty", difficulty, CLIFF_SIZES)]
    while True:
        task = _solvable_cliff(rng, family, size)
        if family not in CHANGING:
            return task
        for cell in rng.permutation(task.grid.find(".")):
            walled = Grid(task.grid.tiles[:cell] + "#" + task.grid.tiles[cell + 1 :], size.width)
            with suppress(InputError):
                if CliffTask(walled).optimum < task.optimum:
                    before, after = (walled, task.grid) if family == "opened" else (task.grid, walled)
                    return CliffTask(before, changed=after)


def fresh_cliffs(count: int, family: str = "plain", seed: int = 0) -> list[CliffTask]:
    """Maps from :func:`random_cliff`, whose difficulties take turns: ``easier``, ``like our cliffs`` and ``harder``.

    :param family: ``plain``, ``conditional``, ``dead end``, ``opened`` or ``blocked``.
    """
    checks.choice("family", family, CLIFF_FAMILIES)
    streams = _streams(count, family, seed)
    return [random_cliff(rng, family, difficulty) for rng, difficulty in zip(streams, cycle(CLIFF_SIZES))]
