"""`mazelib show`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..checks import InputError
from ..files import replacing
from .arguments import Commands, add_command, file_path
lazy from ..plot import draw_task, name_of
lazy from ..tasks import CliffTask, MazeTask, Task, maps
lazy from ..tasks.maps import Grid
lazy from .outputs import check_picture


def add_show(commands: Commands) -> None:
    add = add_command(commands, show).add_argument
    add("maze", metavar="MAZE", help="a built-in name or a map file")
    add("--out", type=file_path, metavar="FILE", help="also draw it: .png, .svg or .pdf")


def show(args: Namespace) -> None:
    """Draw a map."""
    grid = maps.load(args.maze)
    task = _task_on(grid)
    if args.out:
        _draw(task, args.out)
    size_and_facts = f"{grid.height}×{grid.width}, as a {task.kind}; {task.facts}"
    rows = [" ".join(row) for row in str(grid).split()]
    print(*rows, size_and_facts, sep="\n")


def _task_on(grid: Grid) -> Task:
    """With no task to say what a map is for, its letters decide."""
    letters = set(grid.tiles) - set("S.#")
    if not letters:
        raise InputError(f"{grid.name}: the map has no goal; mark one with a letter")
    has_cliff_letters = "G" in letters and letters <= set("CGX")
    if has_cliff_letters or grid.tiles.count("X") > 1:
        return CliffTask(grid)
    return MazeTask(grid, "".join(sorted(letters)))


def _draw(task: Task, path: Path) -> None:
    check_picture(path)
    with replacing(path) as partial:
        axes: Any = draw_task(task)
        axes.set_title(name_of(task.grid), loc="center", parse_math=False)
        axes.figure.savefig(partial, dpi=200)
