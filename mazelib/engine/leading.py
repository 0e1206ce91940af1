"""Leading an agent through a subject's choices. The same source runs compiled and interpreted."""

import copy
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..agents.own import label_of
from ..basics.columns import columns_of
from ..basics.log import Log
from ..basics.moves import moves_in
from ..basics.stream import AGENT_STREAM, Stream
from ..basics.variables import Variable, variables_of
from ..checks import InputError
from .births import born, is_compiled
from .loop import spelt_out
from .program import Program
from .snapshot import Known, Snapshot

CHOOSING = ("act", "choose", "roulette")  # the methods whose outcome `chance` describes


class Path(NamedTuple):
    """A subject's choices in order, as an agent meets them."""

    cells: np.ndarray
    choices: np.ndarray
    rewards: np.ndarray
    next_cells: np.ndarray
    session_ends: np.ndarray
    legal_at: np.ndarray  # the code of each cell's legal options


class Follower:
    """An agent at the beginning of a path."""

    def __init__(self, agent: Any, rng: Stream, seed: int, starts_rng: bool) -> None:
        self.agent, self.rng, self.seed, self.starts_rng = agent, rng, seed, starts_rng


class _Unreadable:
    """Stands in for a number, and fails whatever is done with it."""

    __bool__ = __eq__ = __hash__ = __array__ = None  # type: ignore[assignment]


def states_its_chances(agent: Any) -> bool:
    """Whether it has a `chance` that is true to it: a subclass that only replaces the way of choosing has not."""
    for owner in type(agent).__mro__:
        if "chance" in vars(owner):
            return callable(vars(owner)["chance"])
        if any(name in vars(owner) for name in CHOOSING):
            return False
    return False


def _by_chance(agent: Any, cell: int, legal: Any, choice: int) -> float:
    chance = agent.chance(cell, legal, choice)
    if not 0 <= chance <= 1 + 1e-9:
        raise InputError("the agent's chance() gave something that is not a probability")
    return chance


def _by_acting(agent: Any, cell: int, legal: Any, choice: int) -> float:
    move = agent.act(cell, legal)
    if move not in legal:
        raise InputError("the agent chose an option that is not legal")
    return 1.0 if move == choice else 0.0


def _adder(variables: tuple[Variable, ...], after: bool) -> Any:
    lines = ["def add_variables(agent, cell, choice, sums, trial):", "    pass"]
    for row, each in enumerate(variables, 1):
        if each.after == after:
            lines.append(f"    sums[{row}, trial] += agent.{each.source}{'(cell, choice)' * each.is_method}")
    return spelt_out(lines)


@cache
def _make_loop(forecast: Callable[..., float], variables: tuple[Variable, ...]) -> Callable[..., None]:
    add_before, add_after = _adder(variables, False), _adder(variables, True)

    def follow(follower: Follower, run: int, place: int, arrays: tuple[np.ndarray, ...], stop: np.ndarray) -> None:
        """Lead one copy. Its forecasts are added to the first row of `sums`, and its variables to any others."""
        cells, choices, rewards, next_cells, session_ends, legal_at, sums = arrays
        agent = follower.agent
        if follower.starts_rng:
            follower.rng.start(follower.seed, run, AGENT_STREAM)
        for trial in range(len(choices)):
            cell, choice, next_cell = int(cells[trial]), int(choices[trial]), int(next_cells[trial])
            sums[0, trial] += forecast(agent, cell, moves_in(int(legal_at[cell])), choice)
            if len(sums) > 1:
                add_before(agent, cell, choice, sums, trial)
            done = bool(session_ends[trial])
            agent.observe(moves_in(int(legal_at[next_cell])), done)
            agent.learn(cell, choice, float(rewards[trial]), next_cell, done)
            if len(sums) > 1:
                add_after(agent, cell, choice, sums, trial)

    return follow


class Guide:
    """Leads copies of one agent, under any values of some of its settings."""

    def __init__(self, agent: Any, remake: Callable[..., Any], cells: int, moves: int, seed: int) -> None:
        """`remake(settings)` gives the agent with other settings."""
        self.remake, self.size, self.seed = remake, (cells, moves), seed
        self.kind, self.label, self.is_compiled = type(agent), label_of(agent), is_compiled(agent)
        self.by_chance = states_its_chances(agent)
        columns = [Variable(column.name, column.attribute, False, True) for column in columns_of(self.kind)]
        self.variables = (*variables_of(self.kind), *columns)
        self.loop = _make_loop(_by_chance if self.by_chance else _by_acting, self.variables)
        self._shortcut: tuple[Program, dict[str, int]] | None = None
        self._known = Known()
        self._expected: tuple[Any, ...] = ()

    def _born(self, agent: Any, run: int) -> Follower:
        fresh, rng, starts_rng = born(agent, (*self.size, 0, True), self.seed, run, Log())
        return Follower(fresh, rng, self.seed, starts_rng)

    def _program(self, follower: Follower, arrays: tuple[np.ndarray, ...]) -> Program:
        snapshot = Snapshot(follower, lasting=follower.agent.log, known=self._known)
        return Program(snapshot, self.loop, arrays, blame=self.kind)

    def _reset_reads(self, settings: Mapping[str, Any]) -> bool:
        """Whether `reset` computes anything from these settings, as it does from Q-Timer's discount."""
        agent = copy.copy(self.remake(settings))
        vars(agent).update(dict.fromkeys(settings, _Unreadable()))
        try:
            self._born(agent, 0)
        except Exception:  # whatever its use of them led to
            return True
        return False

    def expect(self, settings: Mapping[str, Any], others: Mapping[str, Any], path: Path) -> None:
        """Get ready for many values of these settings, of which `others` is a second example.

        If `reset` makes the same state under both, a new value can be written straight into the compiled state.
        """
        self._expected = settings, others, Path(*(array[:0] for array in path))
        followers = [self._born(self.remake(each), 0) for each in (settings, others)]
        if self.is_compiled and all(follower.starts_rng for follower in followers) and not self._reset_reads(settings):
            program, other = (self._program(follower, (*path, np.zeros((1, 0)))) for follower in followers)
            places = {name: program.snapshot.place_of(followers[0].agent, name) for name in settings}
            if program.snapshot.is_like(other.snapshot, but=places.values()):
                self._shortcut = program, places

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"loop": None, "_shortcut": None, "_known": Known()}  # another process makes its own

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.loop = _make_loop(_by_chance if self.by_chance else _by_acting, self.variables)
        if self._expected:
            self.expect(*self._expected)

    def lead(self, settings: Mapping[str, Any], path: Path, copies: range, with_variables: bool = False) -> np.ndarray:
        """The copies' mean forecast of each choice; and, in further rows, the mean of each of the `variables`."""
        sums = np.zeros((1 + with_variables * len(self.variables), len(path.choices)))
        arrays, stop = (*path, sums), np.zeros(1, bool)
        if self._shortcut:
            program, places = self._shortcut
            program.run(copies, arrays, stop, {places[name]: value for name, value in settings.items()})
            return sums / len(copies)
        agent = self.remake(settings)
        for run in copies:
            follower = self._born(agent, run)
            if not self.is_compiled:
                self.loop(follower, run, 0, arrays, stop)
            elif follower.starts_rng:  # every copy begins alike
                self._program(follower, arrays).run(range(run, copies.stop), arrays, stop)
                break
            else:
                self._program(follower, arrays).run(range(run, run + 1), arrays, stop)
        return sums / len(copies)
