"""Cliff walks with a positive reward at the goal."""

from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import checks
from ..basics.moves import DIRECTIONS
from ..checks import MAX_LENGTH, MAX_STEPS, InputError
from . import maps
from .base import Stretch, Task, fixed
from .cliff_world import CLIFF, CONDITION, ENTERS, FALL_STEPS, FLOOR, GOAL, LEADS, CliffWorld
from .maps import NO_CELL, Grid, MapSource

TILES = {"X": CLIFF, "G": GOAL, "C": CONDITION}


class Ending(NamedTuple):
    moves: int
    falls: int
    paid: bool  # at the goal, after C


@dataclass(frozen=True)
class CliffTask(Task):
    """A cliff walk.

    Map
        ``S`` is the start, ``G`` a goal, ``.`` floor, ``#`` wall, ``X`` cliff, and ``C`` a cell that must be
        passed before the goal.
    Moves
        0 up, 1 right, 2 down, 3 left, always allowed. A move into a wall or off the map stays in place.
        A fall adds 100 steps and leads back to the start.
    Observations
        The cell and the reward.
    Ending
        The goal ends an episode and pays 100 / steps, or 0 if ``C`` was not passed. An episode is cut off
        after ``max_moves`` and pays 0.

    :param maze: ``cliff``, ``cliff-conditional``, a map file, or a map's text.
    :param reward: ``goal``, as above, or ``per-move``: -1 a move and -100 a fall, as in Gymnasium. Then ``C``
        matters only with ``goal_waits``.
    :param fall_ends: a fall ends the episode.
    :param goal_waits: the goal does nothing until ``C`` has been passed.
    :param changed: a map of the same size that silently replaces the first.
    :param change_after: the last episode on the first map.
    """

    maze: MapSource = field(default="cliff", compare=False)
    episodes: int = 1000
    _: KW_ONLY
    reward: str = "goal"
    max_moves: int = 10_000
    fall_ends: bool = False
    goal_waits: bool = False
    changed: MapSource | None = field(default=None, compare=False)
    change_after: int = 500
    grids: tuple[Grid, ...] = field(init=False, repr=False)

    kind = "cliff walk"
    World = CliffWorld
    moves = len(DIRECTIONS)
    unit = clock = "episode"
    keys = ("episode",)
    measure = "reward"
    error = "fall"
    cliffs = "X"

    def __post_init__(self) -> None:
        sources = [self.maze] if self.changed is None else [self.maze, self.changed]
        object.__setattr__(self, "grids", tuple(maps.load(source) for source in sources))
        checks.whole("episodes", self.episodes, 1, MAX_LENGTH)
        checks.choice("reward", self.reward, ("goal", "per-move"))
        checks.whole("max_moves", self.max_moves, 1, MAX_STEPS)
        checks.flag("fall_ends", self.fall_ends)
        checks.flag("goal_waits", self.goal_waits)
        checks.whole("change_after", self.change_after, 1, MAX_LENGTH)
        for grid in self.grids:
            for cell, tile in enumerate(grid.tiles):
                if tile not in "SGXC.#":
                    raise grid.error(cell, f"unknown character {tile!r}; a cliff walk holds only S G X C . #")
            if "G" not in grid.tiles:
                raise InputError(f"{grid.name}: the map has no goal G")
            grid.at_most_one("C", "condition")
            if (grid.height, grid.width, grid.start) != (self.grid.height, self.grid.width, self.grid.start):
                raise InputError(f"{grid.name}: the changed map must keep the first one's size and start")
            _endings(grid, self.goal_waits, self.fall_ends)

    @property
    def grid(self) -> Grid:  # type: ignore[override]
        return self.grids[0]

    def grid_in(self, trial: int) -> Grid:
        return self.grids[-1] if trial > self.change_after else self.grid

    @property
    def length(self) -> int:
        return self.episodes

    @property
    def title(self) -> str:
        names = {"cliff": "Cliff walk", "cliff-conditional": "Conditional cliff walk"}
        return names.get(self.grid.name, self.grid.name)

    @cached_property
    def outcomes(self) -> np.ndarray:
        """For each cell, map and move: where it leads, and the kind of tile that it enters."""
        return fixed(np.stack([outcomes_on(self.grid), outcomes_on(self.grids[-1])], axis=1), np.uint16)

    @cached_property
    def calendar(self) -> dict[str, np.ndarray]:
        return {"episode": np.arange(1, self.episodes + 1, dtype=np.int32)}

    @property
    def stretches(self) -> list[Stretch]:
        if len(self.grids) == 1 or self.episodes <= self.change_after:
            return [Stretch("main", "", self.episodes, self.episodes)]
        lengths = {"first map": self.change_after, "changed map": self.episodes - self.change_after}
        return [Stretch(name, name, length, length) for name, length in lengths.items()]

    def levels(self, stretch: int = -1) -> dict[str, float]:
        return {"optimum": self._best_reward(self.grids[: len(self.stretches)][stretch])}

    def encore(self) -> CliffTask:
        return replace(self, maze=self.grid_in(self.episodes), changed=None, episodes=20)

    @classmethod
    def flattered(cls, results: pd.DataFrame, measure: str) -> pd.Series | None:
        if measure == "reward":  # a cut-off ends the costs of `per-move`; otherwise it earns the least there is
            return (results["truncated"] > 0) & (results["reward"] < 0)
        return results["truncated"] > 0 if measure in ("steps", "falls") else None

    @property
    def facts(self) -> str:
        return f"the best route earns {self.optimum:.4g}"

    def open_moves(self, cell: int) -> list[int]:
        return [] if self.grid_in(self.episodes).tiles[cell] in "#XG" else list(DIRECTIONS)

    @cached_property
    def optimum(self) -> float:
        """The most reward that an episode can earn, on the map of the last episode."""
        return self.levels()["optimum"]

    def _best_reward(self, grid: Grid) -> float:
        endings = [
            ending for ending in _endings(grid, self.goal_waits, self.fall_ends) if ending.moves <= self.max_moves
        ]
        if self.reward == "per-move":  # then a fall that ends the episode, or the cap, can beat a long route
            costs = [ending.moves + (FALL_STEPS - 1) * ending.falls for ending in endings]
            return -min([self.max_moves, *costs])
        return max((100 / (ending.moves + FALL_STEPS * ending.falls) for ending in endings if ending.paid), default=0.0)


def outcomes_on(grid: Grid) -> np.ndarray:
    """For each cell and move: where it leads, and the kind of tile that it enters. A blocked move stays in place."""
    kinds = np.array([TILES.get(tile, FLOOR) for tile in grid.tiles])
    is_blocked = grid.neighbours == NO_CELL
    enters = np.where(is_blocked, FLOOR, kinds[grid.neighbours])
    leads = np.where(is_blocked, np.arange(len(kinds))[:, None], grid.neighbours)
    leads[enters == CLIFF] = grid.start
    return np.stack([leads, enters], axis=-1)


@lru_cache(maxsize=8)
def _endings(grid: Grid, goal_waits: bool, fall_ends: bool) -> list[Ending]:
    """The quickest ways to end an episode, breadth first. After C, one fall can be the quickest way back."""
    outcomes, has_condition = outcomes_on(grid), "C" in grid.tiles
    first = (grid.start, not has_condition, 0)  # a state is the cell, whether C is behind, and the falls
    queue, moves_to, endings = [first], {first: 0}, []
    for state in queue:  # which grows as we go
        cell, passed, falls = state
        moves = moves_to[state] + 1
        for landing, tile in outcomes[cell].tolist():
            if tile == GOAL and (passed or not goal_waits):
                endings.append(Ending(moves, falls, passed))
                continue
            if tile != CLIFF:
                after = (landing, passed or tile == CONDITION, falls)
            elif fall_ends:
                endings.append(Ending(moves, 1, False))
                continue
            elif has_condition and passed and not falls:
                after = (landing, passed, 1)
            else:  # any other fall only wastes steps
                continue
            if after not in moves_to:
                moves_to[after] = moves
                queue.append(after)
    if any(ending.paid for ending in endings):
        return endings
    if not any(passed for _, passed, _ in queue):
        raise grid.error(grid.tiles.index("C"), "C cannot be reached from S before the goal")
    raise grid.error(grid.tiles.index("G"), "the goal G cannot be reached from S")


def exploration_ceiling(task: CliffTask, epsilon: float, horizon: int = 3000) -> float:
    """The most reward that any ε-greedy agent can expect under the default rules, even one that knows the map.

    It works backwards over the steps spent so far. Episodes longer than `horizon` are paid as if they ended there.
    """
    # The arrays are by move, whether C is behind, and cell.
    by_move = task.outcomes[:, 0].T.astype(int, order="C")
    leads, enters, passed = by_move[LEADS, :, None], by_move[ENTERS, :, None], np.array([[0], [1]])
    cost, passed_after = 1 + FALL_STEPS * (enters == CLIFF), passed | (enters == CONDITION)
    # No move looks further ahead than a fall does, so the values are kept in a ring of that many steps.
    ring = FALL_STEPS + 2
    value = np.full((ring, 2, task.cells), 100 / horizon)
    for spent in reversed(range(horizon)):
        onward = value[(spent + cost) % ring, passed_after, leads]
        worth = np.where(enters == GOAL, passed * 100 / (spent + 1), onward)
        value[spent % ring] = (1 - epsilon) * worth.max(axis=0) + epsilon * worth.mean(axis=0)
    return float(value[0, int("C" not in task.grid.tiles), task.grid.start])
