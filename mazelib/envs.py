"""The tasks as Gymnasium environments. Importing this module registers them."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate
from typing import Any

import gymnasium as gym
import numpy as np

from . import checks
from .basics.moves import Moves
from .checks import MAX_SEED, InputError, brief
from .tasks import ChoiceTask, CliffTask, MazeTask, Task

PIXELS = 24
COLOURS = {".": (255, 255, 255), "#": (60, 60, 60), "S": (200, 200, 200)}
CLIFF_COLOURS = {"X": (213, 94, 0), "C": (240, 228, 66)}
GOAL_COLOUR, AGENT_COLOUR = (0, 158, 115), (0, 60, 130)


@cache
def _mask(legal: Moves, moves: int) -> np.ndarray:
    return np.array([move in legal for move in range(moves)], np.int8)


class TaskEnv(gym.Env[Any, Any]):
    """One trial or episode of a task is one Gymnasium episode, and the observation is the cell.

    ``reset()`` goes on to the next trial of the schedule, even if the last one was left unfinished, and starts the
    schedule again after its end. ``reset(seed=...)`` starts it again at once.

    ``info`` holds the ``action_mask`` of the cell returned; another move wastes a step. It also holds the ``phase``,
    the ``trial``, counted from 1, the ``move`` really made, and whether the step was a ``miss`` in a corridor maze or
    a ``fall`` on a cliff.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 8}

    def __init__(self, task: Task, render_mode: str | None = None) -> None:
        self.task, self.world = task, task.World(task)
        self.render_mode = render_mode and checks.choice("render_mode", render_mode, ["rgb_array"])
        self.observation_space = gym.spaces.Discrete(task.cells)
        self.action_space = gym.spaces.Discrete(task.moves)
        self._phases = [stretch.name for stretch in task.stretches]
        self._phase_ends = list(accumulate(stretch.trials for stretch in task.stretches))
        self._trial, self._phase = 0, ""  # no trial has begun
        self._stepped = self._under_way = False

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        is_over = self._stepped and self._trial >= self._phase_ends[-1]
        if seed is not None or not self._trial or is_over:
            self.world.start(int(self.np_random.integers(MAX_SEED)), 0)
            self._trial, self._stepped = 0, True
        if self._stepped:  # a trial in which no move was made is still to come
            self.world.begin(self._trial)
            self._phase = self._phases[bisect_right(self._phase_ends, self._trial)]
            self._trial += 1
        self._stepped, self._under_way = False, True
        return self.world.cell, self._info(-1)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self._under_way:
            raise gym.error.ResetNeeded("no episode is under way; call reset()")
        # Asking the space costs more than the step does, so it is asked only about unusual types.
        is_move = 0 <= action < self.task.moves if type(action) in (int, np.int64) else action in self.action_space
        if not is_move:
            raise InputError(f"{brief(action)} is not a move; the moves are 0 to {self.task.moves - 1}")
        return self._step(int(action))

    def _step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        world = self.world
        move, reward, done = world.step(action)
        self._stepped, self._under_way = True, not done
        return world.cell, reward, done and not world.truncated, world.truncated, self._info(move)

    def action_masks(self) -> np.ndarray:
        """Which moves are legal, as sb3-contrib's MaskablePPO asks for them."""
        return _mask(self.world.legal, self.task.moves).astype(bool)

    def _info(self, move: int) -> dict[str, Any]:
        mask = _mask(self.world.legal, self.task.moves).copy()
        erred = self.world.erred
        return {"action_mask": mask, "phase": self._phase, "trial": self._trial, "move": move, self.task.error: erred}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        grid = self.task.grid_in(self._trial)
        colours = (COLOURS | CLIFF_COLOURS) if self.task.cliffs else COLOURS
        cells = np.array([colours.get(tile, GOAL_COLOUR) for tile in grid.tiles], np.uint8)
        image = cells.reshape(grid.height, grid.width, 3).repeat(PIXELS, axis=0).repeat(PIXELS, axis=1)
        top, left = (PIXELS * index + PIXELS // 4 for index in divmod(self.world.cell, grid.width))
        image[top : top + PIXELS // 2, left : left + PIXELS // 2] = AGENT_COLOUR
        return image


class MazeEnv(TaskEnv):
    """``mazelib/Maze-v0``. It takes the arguments of :class:`~mazelib.MazeTask`."""

    def __init__(self, render_mode: str | None = None, **task: Any) -> None:
        super().__init__(MazeTask(**task), render_mode)


class CliffEnv(TaskEnv):
    """``mazelib/Cliff-v0``. It takes the arguments of :class:`~mazelib.CliffTask`."""

    def __init__(self, render_mode: str | None = None, **task: Any) -> None:
        super().__init__(CliffTask(**task), render_mode)


class ChoiceEnv(TaskEnv):
    """``mazelib/Choice-v0``. It takes the arguments of :class:`~mazelib.ChoiceTask`, and has no picture.

    One session is one episode, which ends as ``truncated``. Choosing the arm that it is on wastes a trial, and
    the rule waits.
    """

    metadata = {"render_modes": []}

    def __init__(self, render_mode: None = None, **task: Any) -> None:
        if render_mode is not None:
            raise InputError("a choice task has no picture to render")
        super().__init__(ChoiceTask(**task))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        if self._stepped:  # the rest of an unfinished session is skipped
            self._trial += int(self.task.session_ends[self._trial - 1 :].argmax())  # type: ignore[attr-defined]
        return super().reset(seed=seed, options=options)

    def _step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._stepped:
            self.world.begin(self._trial)
            self._trial += 1
        cell, reward, is_last, _, info = super()._step(action)
        return cell, reward, False, is_last, info


gym.register("mazelib/Choice-v0", "mazelib.envs:ChoiceEnv")
gym.register("mazelib/Maze-v0", "mazelib.envs:MazeEnv")
gym.register("mazelib/Cliff-v0", "mazelib.envs:CliffEnv")
