"""What every kind of task offers. A `Task` is fixed; its `World` holds what changes during a run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
import pandas as pd

from ..basics.moves import NAMES, Moves
from .maps import Grid


class World(Protocol):
    """A task's rules, made as `World(task)`. Its attributes that are a `column` become the task's results."""

    cell: int
    legal: Moves
    erred: bool  # the latest step was a miss or a fall
    truncated: bool  # a column: the latest step reached the cap on a trial's length, and not the trial's own end

    def start(self, seed: int, run: int) -> None:
        """Begin a run."""

    def begin(self, trial: int) -> None:
        """Begin a trial, counted from 0."""

    def step(self, move: int) -> tuple[int, float, bool]:
        """Try a move. Returns the move really made, the reward, and whether the trial is over."""


class Stretch(NamedTuple):
    """A phase of a run."""

    name: str
    label: str  # on a plot
    length: int  # in periods or episodes
    trials: int


class Task(ABC):
    """The interface of :class:`MazeTask`, :class:`CliffTask` and :class:`ChoiceTask`."""

    kind: ClassVar[str]
    World: ClassVar[Any]
    moves: ClassVar[int]  # how many there are
    unit: ClassVar[str]  # what a row of the results is
    clock: ClassVar[str]  # what a learning curve is drawn against
    keys: ClassVar[tuple[str, ...]]  # the columns of the calendar
    measure: ClassVar[str]  # the column that shows learning
    error: ClassVar[str]  # what it is called when a step errs
    cliffs: ClassVar[str] = ""  # the tiles that are drawn as cliffs
    has_map: ClassVar[bool] = True  # or else each trial is one choice, and there is no `grid`
    grid: Grid

    @property
    def move_names(self) -> tuple[str, ...]:
        return NAMES[: self.moves]

    @property
    def cells(self) -> int:
        return len(self.grid.tiles)

    def grid_in(self, trial: int) -> Grid:
        """The map in this trial or episode, counted from 1."""
        return self.grid

    @property
    def categories(self) -> dict[str, pd.CategoricalDtype]:
        """The names behind the columns that hold codes."""
        return {}

    @property
    def main_begins(self) -> int:
        """The first trial of the main phase."""
        return 1

    def hidden_goal(self, row: Mapping[Any, Any]) -> int | None:
        """The cell that paid in this row of results, if the map does not show it."""
        return None

    @property
    @abstractmethod
    def length(self) -> int:
        """The number of trials or episodes in a run."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def calendar(self) -> dict[str, np.ndarray]:
        """Each of the `keys`, for each trial of a run."""

    @property
    @abstractmethod
    def stretches(self) -> list[Stretch]:
        """The phases of a run."""

    @abstractmethod
    def levels(self, stretch: int = -1) -> dict[str, float]:
        """A phase's exact levels of the `measure` by name, such as the optimum. One that is refused is left out."""

    @abstractmethod
    def encore(self) -> Task:
        """A short task that goes on as this one ends."""

    @classmethod
    @abstractmethod
    def flattered(cls, results: pd.DataFrame, measure: str) -> pd.Series | None:
        """The rows whose measure looks better than it is, because they were cut off; None if no row can."""

    @classmethod
    def ordered(cls, results: pd.DataFrame) -> pd.DataFrame:
        """A table with what a trip through a file may have lost, such as the order of its phases."""
        return results

    @property
    @abstractmethod
    def facts(self) -> str:
        """A few words on what the map offers."""

    @abstractmethod
    def open_moves(self, cell: int) -> list[int]:
        """The moves that an agent can ever choose between in this cell."""


def fixed(table: Any, dtype: Any) -> np.ndarray:
    """A table that no run changes, so that all runs can share it."""
    array = np.array(table, dtype, order="C")
    array.flags.writeable = False
    return array
