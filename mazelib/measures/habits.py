"""Where an agent's habits start, and the routes that it settles on, in a cliff walk."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.stats import mode

from .. import stats
from ..agents import Agent
from ..recording import record
from ..tasks import CliffTask
from ..tasks.cliff import outcomes_on
from ..tasks.cliff_world import LEADS
from ..tasks.maps import Grid

LAST_EPISODES = 50
RUNS_AT_ONCE = 25  # a lost run can take 10,000 moves an episode


class HabitUse(NamedTuple):
    """Each run's last 50 episodes."""

    triggered: np.ndarray  #: (runs, cells): the share of episodes in which a habit starts at the cell
    usual_move: np.ndarray  #: (runs, cells): the move that is made most often from the cell
    habitual: np.ndarray  #: (runs,): the share of moves fixed by a habit that was already running


def habit_use(task: CliffTask, agent: Agent, runs: int, seed: int = 0) -> HabitUse:
    """Run an agent that has habits, and count how it uses them in the last 50 episodes."""
    episodes, cells = min(LAST_EPISODES, task.episodes), task.cells
    triggered, moves, habitual = np.zeros((runs, cells)), np.zeros((runs, cells, task.moves)), np.zeros(runs)
    since = task.episodes - episodes + 1
    for first in range(0, runs, RUNS_AT_ONCE):
        batch = range(first, min(first + RUNS_AT_ONCE, runs))
        choices = record(task, agent, batch, seed, only="choices", since=since).choices
        starts = choices[choices["triggered"]].drop_duplicates(["run", "episode", "cell"])
        np.add.at(triggered, (starts["run"], starts["cell"]), 1)
        np.add.at(moves, (choices["run"], choices["cell"], choices["move"]), 1)
        fixed = (choices["habit"] >= 0) & ~choices["triggered"] & ~choices["explored"]
        np.add.at(habitual, choices["run"][fixed], 1)
    return HabitUse(triggered / episodes, moves.argmax(axis=2), habitual / moves.sum(axis=(1, 2)))


def usual_routes(use: HabitUse, grid: Grid) -> list[list[int]]:
    """For each run, the cells that its usual moves lead through, from the start until the goal or a repeat."""
    leads = outcomes_on(grid)[:, :, LEADS]
    return [_route(grid, leads, moves) for moves in use.usual_move]


def _route(grid: Grid, leads: np.ndarray, usual_move: np.ndarray) -> list[int]:
    cells = [grid.start]
    while grid.tiles[cells[-1]] != "G":
        after = int(leads[cells[-1], usual_move[cells[-1]]])
        if after in cells:
            break
        cells.append(after)
    return cells


def commonest(routes: list[list[int]]) -> list[int]:
    """The route that most runs take."""
    return list(Counter(map(tuple, routes)).most_common(1)[0][0])


def turns_of(route: list[int]) -> np.ndarray:
    """For each cell of a route but its last, whether the route turns there. The start counts as a turn."""
    return np.diff(np.diff(route), prepend=0) != 0


def use_along_routes(use: HabitUse, grid: Grid, shared: bool = False) -> np.ndarray:
    """Two rows, with a value for each run: its mean habit use at the turns of its usual route, and between them.

    :param shared: measure every run along the commonest route, as one would on a map of the mean.
    """
    routes = usual_routes(use, grid)
    if shared:
        routes = [commonest(routes)] * len(routes)
    found = []
    for triggered, cells in zip(use.triggered, routes, strict=True):
        shares, turn = triggered[cells[:-1]], turns_of(cells)
        found.append([shares[where].sum() / max(1, where.sum()) for where in (turn, ~turn)])
    return np.array(found).T


def between_to_turns(use: HabitUse, grid: Grid, shared: bool = False) -> stats.Estimate:
    """Habit use between a route's turns, divided by use at them. `shared` is as in :func:`use_along_routes`."""
    turns, between = use_along_routes(use, grid, shared)
    return stats.ratio(between, turns)


def use_by_cell(use: HabitUse, grid: Grid) -> pd.DataFrame:
    """A row for each ``run`` and each ``cell`` inside its usual route: whether it is a ``turn``, and habit ``use``."""
    rows = [
        (run, cell, turn, use.triggered[run, cell])
        for run, cells in enumerate(usual_routes(use, grid))
        for cell, turn in zip(cells[1:], turns_of(cells)[1:], strict=False)
    ]
    return pd.DataFrame(rows, columns=["run", "cell", "turn", "use"])


def usual_reward(results: pd.DataFrame, first: int, last: int) -> np.ndarray:
    """Each run's commonest reward in these episodes: that of its route when no random move gets in the way."""
    by_run = stats.between(results, first, last)["reward"].to_numpy().reshape(-1, last - first + 1)
    return mode(by_run, axis=1).mode


def gap_closed(results: pd.DataFrame, task: CliffTask, early: tuple[int, int], late: tuple[int, int]) -> stats.Estimate:
    """The share of the gap from the :func:`usual_reward` to the optimum that closes between two spans of episodes.

    A run whose usual reward is 0 in the early span is left out, as it has no route to improve yet.
    """
    before, after = usual_reward(results, *early), usual_reward(results, *late)
    has_route = before > 0
    return stats.ratio((after - before)[has_route], task.optimum - before[has_route])


def late_rewards(results: Mapping[str, pd.DataFrame], task: CliffTask) -> pd.DataFrame:
    """A table of text, with a row for each agent: its reward in the last 50 episodes, and all its cut-offs."""
    rows = {}
    for name, table in results.items():
        reward = stats.window(table, "reward", task.episodes - LAST_EPISODES + 1)
        share = reward / task.optimum
        rows[name] = {
            "Reward": f"{stats.mean(reward):.2f}",
            "Of the optimum": f"{share.mean():.0%}",
            "Runs under 10% of it": f"{(share < 0.1).mean():.1%}",
            "Episodes cut off, in all": f"{table['truncated'].sum():,}",
        }
    return pd.DataFrame(rows).T.rename_axis("Agent")
