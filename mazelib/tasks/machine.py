"""A choice task's rule as tables, which serve both its loop and its exact levels."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from .. import checks
from ..basics.moves import code_of, moves_in
from ..checks import InputError, brief
from .base import fixed
from .choice_rules import Rule

MAX_OPTIONS, MAX_STATES = 16, 100_000
REPEATS = 30  # of the questions about the first states, to catch a rule that draws at random
MAX_LEVEL_WORK = 10**8  # trials × the size of the tables


class Places(NamedTuple):
    """Where an agent can be. On a track its cell is its latest choice, and the start comes after those."""

    start: int
    after: np.ndarray  # the cell that each option leads to
    legal: np.ndarray  # the code of each cell's legal options

    @classmethod
    def of(cls, options: int, track: bool) -> Places:
        every = code_of(range(options))
        if not track:
            return cls(0, fixed([0] * options, int), fixed([every], int))
        elsewhere = [every & ~code_of([cell]) for cell in range(options + 1)]
        return cls(options, fixed(range(options), int), fixed(elsewhere, int))


def _ask(rule: Rule, state: Hashable, choice: int) -> tuple[Hashable, float]:
    try:
        answer = rule(state, choice)
    except Exception as error:
        error.add_note(
            f"The rule was given the state {brief(state)} and the choice {choice}; start= sets the first state."
        )
        raise
    match answer:
        case [Hashable() as next_state, chance]:
            if isinstance(chance, float | bool | np.bool_) and 0 <= chance <= 1:
                return next_state, float(chance)
            return next_state, checks.number(f"the rule's probability in state {brief(state)}", chance)
    raise InputError(
        f"a rule returns (next_state, probability), with a state such as a number or a tuple, not {brief(answer)}"
    )


class Machine:
    """Every state that can be reached, numbered from 0. Here a state is the rule's own together with the cell."""

    def __init__(self, rule: Rule, start: Hashable, places: Places, runs_on: bool) -> None:
        """A rule that `runs_on` keeps its state from one session to the next."""
        states = [(start, places.start)]
        numbers = {states[0]: 0}

        def number(state: tuple[Hashable, int]) -> int:
            if state not in numbers:
                if len(states) == MAX_STATES:
                    raise InputError(f"the rule has more than {MAX_STATES:,} states; let it count in a cycle")
                numbers[state] = len(states)
                states.append(state)
            return numbers[state]

        cell_after = places.after.tolist()
        is_open = [[choice in moves_in(code) for choice in range(len(cell_after))] for code in places.legal.tolist()]

        def answers_in(state: Hashable, cell: int) -> list[tuple[Hashable, float]]:
            return [_ask(rule, state, choice) if legal else (state, 0.0) for choice, legal in enumerate(is_open[cell])]

        leads, pays, restarts = [], [], []
        for index, (state, cell) in enumerate(states):  # which grows as we go
            answers = answers_in(state, cell)
            if index < REPEATS and any(answers_in(state, cell) != answers for _ in range(REPEATS)):
                raise InputError("the rule's answers vary; return the probability of a reward, not a draw")
            for (next_state, chance), next_cell in zip(answers, cell_after, strict=True):
                leads.append(number((next_state, next_cell)))
                pays.append(chance)
            restarts.append(number((state if runs_on else start, places.start)))
        self.cells = fixed([cell for _, cell in states], int)
        self.restarts = fixed(restarts, int)  # the state in which the next session begins
        # These three are by state and option.
        self.leads = fixed(leads, int).reshape(len(states), -1)
        self.pays = fixed(pays, float).reshape(len(states), -1)
        self.legal = fixed(np.array(is_open)[self.cells], bool)

    def level(self, sessions: Sequence[int], lapse: float) -> float:
        """The mean reward of an agent that knows the rule and makes the best choice, but for a share of random ones."""
        if sum(sessions) * (self.pays.size + 500) > MAX_LEVEL_WORK:
            raise InputError("the task is too long for its exact levels to be worked out")
        # By option and state, as numpy is slow to reduce many short rows.
        leads, pays, legal = self.leads.T.copy(), self.pays.T.copy(), self.legal.T.astype(float, order="C")
        shares = legal / legal.sum(axis=0)
        to_come = np.zeros(len(self.leads))
        for trials in reversed(sessions):
            to_come = to_come[self.restarts]
            for _ in range(trials):
                totals = (pays + to_come[leads]) * legal
                to_come = (1 - lapse) * totals.max(axis=0) + lapse * (totals * shares).sum(axis=0)
        return round(float(to_come[0]) / sum(sessions), 12)
