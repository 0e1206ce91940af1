"""The rules of a cliff walk."""

from typing import Any

from ..basics.columns import column
from ..basics.moves import DIRECTIONS, code_of, moves_in
from .base import fixed

FLOOR, CLIFF, GOAL, CONDITION = range(4)
LEADS, ENTERS = range(2)
FALL_STEPS = 100
EVERY_WAY = code_of(DIRECTIONS)


class CliffWorld:
    reward = column(0.0)
    steps = column(0)  # the moves, plus 100 for each fall
    falls = column(0)
    truncated = column(False, "sum")

    def __init__(self, task: Any) -> None:
        self.outcomes = task.outcomes
        self.has_condition = tuple("C" in grid.tiles for grid in (task.grid, task.grids[-1]))
        self.change_after = task.change_after if len(task.grids) > 1 else task.episodes
        self.home, self.max_moves = fixed([task.grid.start], self.outcomes.dtype), task.max_moves
        self.fall_ends, self.goal_waits = task.fall_ends, task.goal_waits
        self.eventful = CLIFF if task.fall_ends else GOAL  # the tiles before this one cannot end an episode
        self.per_move = task.reward == "per-move"
        self.move_reward = fixed([-1, -FALL_STEPS] if self.per_move else [0, 0], float)  # without a fall, and with one
        self.begin(0)

    def start(self, seed: int, run: int) -> None:
        """Nothing here is left to chance."""

    def begin(self, trial: int) -> None:
        self.map = int(trial >= self.change_after)
        self.cell, self.legal = int(self.home[0]), moves_in(EVERY_WAY)
        self.passed = not self.has_condition[self.map]
        self.moves_made = self.falls = 0
        self.erred = self.truncated = False

    def step(self, move: int) -> tuple[int, float, bool]:
        tile = int(self.outcomes[self.cell, self.map, move, ENTERS])
        self.cell = int(self.outcomes[self.cell, self.map, move, LEADS])
        self.erred = tile == CLIFF
        self.moves_made += 1
        self.falls += self.erred
        reward = float(self.move_reward[int(self.erred)])
        if tile < self.eventful and self.moves_made < self.max_moves:
            return move, reward, False

        self.passed = self.passed or tile == CONDITION
        arrived = tile == GOAL and (self.passed or not self.goal_waits)
        finished = arrived or (self.erred and self.fall_ends)
        self.truncated = not finished and self.moves_made >= self.max_moves
        self.steps = self.moves_made + FALL_STEPS * self.falls
        if arrived and self.passed and not self.per_move:
            reward = 100 / self.steps
        self.reward = float(self.falls - self.steps) if self.per_move else reward
        return move, reward, finished or self.truncated
