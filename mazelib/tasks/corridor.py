"""Corridor mazes whose goal moves from trial to trial."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..basics.moves import DIRECTIONS, RETURN, code_of
from ..checks import MAX_STEPS, InputError
from . import maps
from .base import Stretch, Task, fixed
from .corridor_world import NO_SITE, CorridorWorld
from .maps import NO_CELL, Grid, MapSource
from .schedule import Phase, read_phases
from .walks import Walks


@dataclass(frozen=True)
class MazeTask(Task):
    """A corridor maze and a schedule of goals.

    Map
        ``S`` is the start, ``.`` floor, ``#`` wall, and any other letter a goal site.
    Moves
        0 up, 1 right, 2 down, 3 left, 4 return. The agent never turns back or walks into a wall. At a dead
        end or an empty site it can only return to the start, which costs one step.
    Observations
        The cell, the legal moves, and whether a step was rewarded.
    Ending
        A trial ends with a reward of 1 at its goal, or is cut off after ``max_steps``.

    :param maze: ``t``, ``cross``, a map file, or a map's text.
    :param goals: the main pattern, such as ``AAB`` or ``AAB*7 BBA*7``.
    :param periods: the number of passes through the main pattern.
    :param pretrain: the phases before it, such as ``A*200 B*200``.
    :param slip: the chance that a move is replaced by another legal one.
    :param noise: the chance that a trial's goal is another site than the scheduled one.
    """

    maze: MapSource = field(default="t", compare=False)
    goals: str = field(default="AAB", compare=False)
    periods: int = 200
    pretrain: str = field(default="", compare=False)
    _: KW_ONLY
    slip: float = 0.0
    noise: float = 0.0
    max_steps: int = MAX_STEPS
    grid: Grid = field(init=False, repr=False)
    phases: tuple[Phase, ...] = field(init=False, repr=False)

    kind = "corridor maze"
    World = CorridorWorld
    moves = RETURN + 1
    unit = "trial"
    clock = "period"
    keys = ("phase", "period", "trial")
    measure = "steps"
    error = "miss"

    def __post_init__(self) -> None:
        object.__setattr__(self, "grid", maps.load(self.maze))
        pretrain = "" if self.pretrain is None else self.pretrain
        object.__setattr__(self, "phases", read_phases(self.goals, self.periods, pretrain))
        checks.number("slip", self.slip)
        checks.number("noise", self.noise)
        checks.whole("max_steps", self.max_steps, 1, MAX_STEPS)
        for letter in self.sites:
            self.grid.at_most_one(letter, "goal site")
        needed = set().union(*(phase.pattern for phase in self.phases))
        if missing := sorted(needed - set(self.sites)):
            sites = ", ".join(self.sites) or "none"
            raise InputError(f"{self.grid.name}: goal {missing[0]} is not on the map, whose sites are: {sites}")
        if self.noise and len(self.sites) < 2:
            raise InputError(f"{self.grid.name}: noise needs a second goal site to move the goal to")
        for letter in sorted(self.sites if self.noise else needed):
            if letter not in self.distances:
                cause = f"goal {letter} cannot be reached from S without crossing a wall or another site"
                raise self.grid.error(self.sites[letter], cause)

    @cached_property
    def sites(self) -> dict[str, int]:
        """Each goal site's cell, by letter."""
        return dict(sorted((tile, cell) for cell, tile in enumerate(self.grid.tiles) if tile not in "S.#"))

    @property
    def pattern(self) -> str:
        return self.phases[-1].pattern

    @property
    def length(self) -> int:
        """The number of trials in a run."""
        return sum(phase.trials for phase in self.phases)

    @property
    def title(self) -> str:
        name = {"t": "T-maze", "cross": "Cross maze"}.get(self.grid.name, self.grid.name)
        goals = self.pattern if len(self.pattern) <= 20 else f"a {len(self.pattern)}-trial pattern"
        chance = "".join(f", {key} {value:g}" for key in ("slip", "noise") if (value := getattr(self, key)))
        return f"{name}, {goals}{chance}"

    def open_moves(self, cell: int) -> list[int]:
        if self.grid.tiles[cell] not in "S.":
            return []
        return [move for move in DIRECTIONS if self.grid.neighbours[cell, move] != NO_CELL]

    @cached_property
    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell and move: where it leads, and the code of the moves that are legal there."""
        grid = self.grid
        is_open = grid.neighbours != NO_CELL
        exits = is_open @ [code_of([move]) for move in DIRECTIONS]  # the code of each cell's open moves
        leads = np.full((self.cells, self.moves), grid.start)
        opens = np.full_like(leads, exits[grid.start])
        for move in DIRECTIONS:
            cells = is_open[:, move] & (grid.neighbours[:, move] != grid.start)
            targets = grid.neighbours[cells, move]
            onward = exits[targets] & ~code_of([(move + 2) % 4])  # it never turns back
            can_go_on = grid.holds(".")[targets] & (onward != 0)
            leads[cells, move] = targets
            opens[cells, move] = np.where(can_go_on, onward, code_of([RETURN]))
        return fixed(leads, np.uint16), fixed(opens, np.uint8)

    @cached_property
    def site_at(self) -> np.ndarray:
        """Each cell's place among the `sites`."""
        place = {letter: index for index, letter in enumerate(self.sites)}
        return fixed([place.get(tile, NO_SITE) for tile in self.grid.tiles], np.int8)

    @cached_property
    def schedule(self) -> np.ndarray:
        """Each trial's goal, as its place among the `sites`."""
        letters = "".join(phase.pattern * phase.periods for phase in self.phases)
        alphabet = np.frombuffer("".join(self.sites).encode(), np.uint8)
        return fixed(alphabet.searchsorted(np.frombuffer(letters.encode(), np.uint8)), np.int8)

    @cached_property
    def calendar(self) -> dict[str, np.ndarray]:
        """The phase (as a code), period and number of each trial in a run."""
        periods = [np.arange(phase.trials) // len(phase.pattern) + 1 for phase in self.phases]
        codes = np.arange(len(self.phases), dtype=np.min_scalar_type(-len(self.phases)))
        return {
            "phase": codes.repeat([phase.trials for phase in self.phases]),
            "period": np.concatenate(periods, dtype=np.int32),
            "trial": np.arange(1, self.length + 1, dtype=np.int32),
        }

    @cached_property
    def categories(self) -> dict[str, pd.CategoricalDtype]:
        return {
            "phase": pd.CategoricalDtype([phase.name for phase in self.phases], ordered=True),
            "goal": pd.CategoricalDtype(list(self.sites)),
        }

    @property
    def stretches(self) -> list[Stretch]:
        return [
            Stretch(phase.name, phase.pattern if len(phase.pattern) <= 6 else phase.name, phase.periods, phase.trials)
            for phase in self.phases
        ]

    def encore(self) -> MazeTask:
        return replace(self, maze=self.grid, pretrain="", periods=math.ceil(100 / len(self.pattern)))

    @classmethod
    def flattered(cls, results: pd.DataFrame, measure: str) -> pd.Series | None:
        return results["truncated"] > 0 if measure in ("steps", "misses") else None

    @classmethod
    def ordered(cls, results: pd.DataFrame) -> pd.DataFrame:
        phase = results.get("phase")
        if phase is None or (isinstance(phase.dtype, pd.CategoricalDtype) and phase.dtype.ordered):
            return results
        names = sorted(phase.unique(), key=lambda name: (name == "main", len(str(name)), str(name)))
        return results.assign(phase=pd.Categorical(phase, names, ordered=True))

    @property
    def main_begins(self) -> int:
        return self.length - self.phases[-1].trials + 1

    def hidden_goal(self, row: Mapping[Any, Any]) -> int:
        return self.sites[row["goal"]]

    def levels(self, stretch: int = -1) -> dict[str, float]:
        found = {}
        for name, level in (("random", self.walks.random_steps), ("optimum", self.walks.informed_steps)):
            with suppress(InputError):
                found[name] = level(self.phases[stretch].pattern)
        return found

    @property
    def facts(self) -> str:
        return "steps to each site: " + ", ".join(f"{site} {steps}" for site, steps in self.distances.items())

    @cached_property
    def walks(self) -> Walks:
        return Walks(*self.tables, self.sites, self.slip, self.noise)

    @property
    def distances(self) -> dict[str, int]:
        """The fewest steps from the start to each site that can be reached."""
        return self.walks.distances

    @property
    def optimum(self) -> float:
        """The expected steps per main trial of the best agent that knows the rule and the map, and is never cut off.

        It is exact, or refused: where it overflows, and where slip and noise meet in a large maze with many sites.
        """
        return self.walks.informed_steps(self.pattern)

    @property
    def random_level(self) -> float:
        """The expected steps per main trial of a random walker that is never cut off."""
        return self.walks.random_steps(self.pattern)
