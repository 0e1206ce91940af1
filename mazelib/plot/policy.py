"""What a trained agent does in each cell."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..agents import Agent
from ..agents.own import label_of
from ..basics.moves import RETURN
from ..checks import InputError
from ..recording import watch
from ..tasks import ChoiceTask, Task
from ..tasks.maps import OFFSETS
from .looks import BLUE
from .mazes import draw_task
from .options import draw_shares
from .panel import Panel
from .style import as_typed, styled


def _preferred(task: Task, scores: np.ndarray) -> np.ndarray:
    """An equal share for each of a cell's best moves; none where it has several moves that are all alike."""
    if scores.shape != (task.cells, task.moves):
        raise InputError(
            f"policy() must give {task.cells} cells × {task.moves} moves for this task, not {scores.shape}"
        )
    is_open = np.zeros(scores.shape, bool)
    for cell in range(task.cells):
        is_open[cell, task.open_moves(cell)] = True
    is_best = is_open & (scores == np.where(is_open, scores, -np.inf).max(axis=1, keepdims=True))
    options, ties = is_open.sum(axis=1, keepdims=True), is_best.sum(axis=1, keepdims=True)
    has_preference = (ties < options) | (options == 1)
    return (is_best & has_preference) / np.maximum(ties, 1)


def _observed(task: Task, agent: Any) -> np.ndarray:
    steps, counts = watch(task, agent), np.zeros((task.cells, task.moves))
    np.add.at(counts, (steps["cell"], steps["move"]), 1)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


@styled()
def draw_policy(task: Task, agent: Any, ax: Axes | None = None) -> Axes:
    """Draw what an agent from :func:`train` does in each cell, on `ax` or in a new figure. Returns Matplotlib axes.

    If the agent has a method ``policy()`` that scores cells × moves, the arrows are each cell's best moves. Otherwise
    a copy of it goes on in the task for a while, and an arrow's length is how often it made that move there.
    """
    if isinstance(agent, Agent) and (agent.cells, agent.moves) != (task.cells, task.moves):
        raise InputError(f"{agent.label} has not been trained on this task; give what train(task, agent) returns")
    scored = callable(getattr(agent, "policy", None))
    shares = _preferred(task, np.asarray(agent.policy(), float)) if scored else _observed(task, agent)
    title = f"{label_of(agent)}: {'best moves' if scored else 'moves made'}"
    if isinstance(task, ChoiceTask):
        return draw_shares(task, shares, title, ax)
    ax = draw_task(task.encore(), ax)
    cells, moves = np.nonzero(shares[:, :RETURN])
    row, column = np.divmod(cells, task.grid.width)
    down, right = np.array(OFFSETS)[moves].T
    lettered = np.array([task.grid.tiles[cell] != "." for cell in cells])
    begin = np.where(lettered, 0.2, np.where(shares[cells, moves] == 1, -0.3, 0.0))
    length = np.where(lettered, 0.35, 0.6) * np.maximum(shares[cells, moves], 0.2)
    look: Any = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "xy", "width": 0.06, "color": BLUE}
    ax.quiver(column + begin * right, row + begin * down, length * right, length * down, headwidth=4, **look)
    as_typed(ax.set_title(title, loc="center"))
    arrows = {"row": row, "column": column, "to_row": row + down, "to_column": column + right}
    Panel.of(ax).keep(title, {**arrows, "share": shares[cells, moves]})
    return ax
