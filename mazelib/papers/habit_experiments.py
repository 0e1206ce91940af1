"""What we measure in the second paper's cliff walks."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import stats
from ..agents import Agent, HabitFormer, QTimer, Sarsa, SarsaLambda
from ..recording import record
from ..tasks import CliffTask
from ..tasks.cliff import outcome
from ..tasks.maps import Grid
from .study import Study, once

AGENTS = (Sarsa, SarsaLambda, QTimer, HabitFormer)
LAST_EPISODES = 50
RUNS_AT_ONCE = 25  # a lost run can take 10,000 moves an episode


class HabitUse(NamedTuple):
    """Each run's last 50 episodes."""

    triggered: np.ndarray  # (runs, cells): the share of episodes in which a habit starts at the cell
    usual_move: np.ndarray  # (runs, cells)
    habitual: np.ndarray  # (runs,): the share of moves fixed by a habit that was already running


@once
def habit_use(study: Study, task: CliffTask, kind: type[Agent] = HabitFormer) -> HabitUse:
    episodes, cells = min(LAST_EPISODES, task.episodes), len(task.grid.tiles)
    triggered, moves, habitual = (np.zeros((study.runs, cells)), np.zeros((study.runs, cells, 4)), np.zeros(study.runs))
    for first in range(0, study.runs, RUNS_AT_ONCE):
        runs, since = range(first, min(first + RUNS_AT_ONCE, study.runs)), task.episodes - episodes + 1
        choices = record(task, study.agent(kind), runs, study.seed, only="choices", since=since).choices
        starts = choices[choices["triggered"]].drop_duplicates(["run", "episode", "cell"])
        np.add.at(triggered, (starts["run"], starts["cell"]), 1)
        np.add.at(moves, (choices["run"], choices["cell"], choices["move"]), 1)
        fixed = (choices["habit"] >= 0) & ~choices["triggered"] & ~choices["explored"]
        np.add.at(habitual, choices["run"][fixed], 1)
    return HabitUse(triggered / episodes, moves.argmax(axis=2), habitual / moves.sum(axis=(1, 2)))


def late_rewards(tables: Mapping[str, pd.DataFrame], task: CliffTask) -> dict[str, list[str]]:
    """For each agent, in the last episodes: its reward, share of the optimum and runs under 10%; and its cut-offs."""
    rows = {}
    for name, table in tables.items():
        reward = stats.window(table, "reward", task.episodes - LAST_EPISODES + 1)
        share = reward / task.optimum
        rows[name] = [f"{stats.mean(reward):.2f}", f"{share.mean():.0%}", f"{(share < 0.1).mean():.1%}"]
        rows[name].append(f"{table['truncated'].sum():,}")
    return rows


def route(grid: Grid, usual_move: np.ndarray) -> list[int]:
    """The cells reached by the usual moves, from the start until the goal or a repeat."""
    cells = [grid.start]
    while grid.tiles[cells[-1]] != "G":
        after, _ = outcome(grid, cells[-1], usual_move[cells[-1]])
        if after in cells:
            break
        cells.append(after)
    return cells


def commonest(routes: list[list[int]]) -> list[int]:
    return list(Counter(map(tuple, routes)).most_common(1)[0][0])


def turns_of(cells: list[int]) -> np.ndarray:
    """For each cell of a route but its last, whether the route turns there. The start counts as a turn."""
    return np.diff(np.diff(cells), prepend=0) != 0


def use_along_routes(use: HabitUse, grid: Grid, shared: bool = False) -> np.ndarray:
    """For each run, mean habit use at a route's turns and between them: its own route, or the commonest."""
    routes = [route(grid, moves) for moves in use.usual_move]
    found = []
    for triggered, cells in zip(use.triggered, [commonest(routes)] * len(routes) if shared else routes, strict=True):
        shares, turn = triggered[cells[:-1]], turns_of(cells)
        found.append([shares[where].sum() / max(1, where.sum()) for where in (turn, ~turn)])
    return np.array(found).T


def between_to_turns(study: Study, task: CliffTask) -> list[stats.Estimate]:
    """Habit use between turns ÷ use at turns: along each run's own route, and along the commonest."""
    found = (use_along_routes(habit_use(study, task), task.grid, shared) for shared in (False, True))
    return [stats.ratio(between, turns) for turns, between in found]


def use_by_place(use: HabitUse, grid: Grid, cell: int) -> pd.DataFrame:
    """Habit use at each cell of each run's route, but the start: whether it `is_cell`, and whether it is a `turn`."""
    rows = [
        (run, here == cell, turn, use.triggered[run, here])
        for run, cells in enumerate(route(grid, moves) for moves in use.usual_move)
        for here, turn in zip(cells[1:], turns_of(cells)[1:], strict=False)
    ]
    return pd.DataFrame(rows, columns=["run", "is_cell", "turn", "use"])


def usual_reward(table: pd.DataFrame, first: int, last: int) -> np.ndarray:
    """Each run's commonest reward in these episodes: that of its route when no random move gets in the way."""
    from scipy.stats import mode

    return mode(stats.between(table, first, last)["reward"].to_numpy().reshape(-1, last - first + 1), axis=1).mode
