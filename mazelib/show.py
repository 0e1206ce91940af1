"""What `mazelib show` prints and draws."""

from pathlib import Path
from typing import Any

from . import checks
from .files import replacing
from .outputs import check_picture
from .tasks import CliffTask, MazeTask, maps


def show_map(source: str, out: Path | None) -> str:
    """The map as text. With no task to say what it is for, its letters decide."""
    grid = maps.load(source)
    letters = "".join(sorted(set(grid.tiles) - set("S.#")))
    on_cliff = "G" in letters and set(letters) <= set("CGX") or grid.tiles.count("X") > 1
    if not letters:
        raise checks.InputError(f"{grid.name}: the map has no goal; mark one with a letter")
    task = CliffTask(grid) if on_cliff else MazeTask(grid, letters)
    if out:
        from .plot import draw_task, name_of

        check_picture(out)
        with replacing(out) as partial:
            axes: Any = draw_task(task)
            axes.set_title(name_of(grid), loc="center", parse_math=False)
            axes.figure.savefig(partial, dpi=200)
    return (
        "\n".join(" ".join(row) for row in str(grid).split())
        + f"\n{grid.height}×{grid.width}, as a {task.kind}; {task.facts}"
    )
