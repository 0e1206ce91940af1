"""Laboratory tasks, in which each trial is one choice."""

import copy
import string
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..basics.moves import moves_in
from ..checks import MAX_LENGTH, InputError, brief
from . import choice_rules
from .base import Stretch, Task, fixed
from .choice_rules import NOTHING, Rule
from .choice_world import ChoiceWorld
from .machine import MAX_OPTIONS, MAX_STATES, Machine, Places
from .schedule import terms

# Each rule's title, and the arguments that are its alone.
RULES = {
    "alternate": ("Alternation", ()),
    "w-track": ("W-track", ("arms",)),
    "reversal": ("Reversal", ("pays", "block")),
    "pattern": ("Pattern", ("goals",)),
}


def names_in(what: str, names: Any) -> tuple[str, ...]:
    """Options given as "ABC", "left, right" or a list."""
    if isinstance(names, str):
        text = names.strip()
        names = text.replace(",", " ").split() if "," in text or " " in text else list(text)
    if not isinstance(names, Iterable):
        raise InputError(f'{what} must be letters, such as "ABC", or a list of names, not {brief(names)}')
    found = tuple(str(name).strip() for name in names)
    if len({name.casefold() for name in found}) < len(found) or not all(found):
        raise InputError(f"{what} must have different names, not {brief(found)}")
    return found


@dataclass(frozen=True)
class ChoiceTask(Task):
    """A choice between 2 to 16 options on each trial, with a reward of 1 or 0 and no second try.

    Rules
        ``alternate`` pays any option but the one chosen last. ``w-track`` pays the centre arm, and an outer arm that
        is entered from the centre, unless it is the outer arm visited last. ``reversal`` pays each option with its
        own probability. ``pattern`` pays the next letter of ``goals``, and moves on whatever was chosen.
    Moves
        The options, counted from 0.
    Observations
        The cell, the legal options and the reward. The cell is always 0, except on a track. There it is the latest
        choice, or the number of options when a session begins.
    Ending
        Nothing ends between choices: ``done`` is true only at a session's last one, which counts as cut off. The next
        session begins at the start. Reversals and patterns run on, and other rules begin afresh.

    :param rule: a rule's name, or a function ``rule(state, choice) -> (next_state, probability)`` with at most
        100,000 states. Its choice is a number.
    :param options: letters, a list of names, or how many there are. By default, as many as the rule needs.
    :param track: the agent stays where it chose, and cannot choose that option next.
    :param session: the trials in each session, or a list of the sessions' lengths. By default there is one session.
    :param lapse: the chance that a choice is replaced by a uniformly random legal one.
    :param arms: for ``w-track``: an outer arm, the centre, and the other outer arm.
    :param pays: for ``reversal``: each option's first probability; by default 0.8 and 0.2.
    :param block: for ``reversal``: the trials after which the probabilities move on by one option; by default 50.
    :param goals: for ``pattern``: one period, such as ``AAB``, which is the default.
    :param start: the first state of your own rule.
    """

    rule: str | Rule = "alternate"
    trials: int = 400
    _: KW_ONLY
    options: Any = None
    track: bool = False
    session: int | Sequence[int] | None = None
    lapse: float = 0.0
    arms: Any = None
    pays: Sequence[float] | str | None = None
    block: int | None = None
    goals: str | None = None
    start: Hashable = 0

    kind = "choice task"
    World = ChoiceWorld
    unit = clock = "trial"
    keys = ("session", "trial")
    measure = "reward"
    error = "miss"
    has_map = False

    def __post_init__(self) -> None:
        if not callable(self.rule):
            typed = self.rule.lower() if isinstance(self.rule, str) else self.rule
            object.__setattr__(self, "rule", checks.choice("rule", typed, RULES))
        for rule, (_, arguments) in RULES.items():
            for name in arguments:
                if getattr(self, name) is not None and self.rule != rule:
                    raise InputError(f"{name} belongs to the rule {rule}")
        if not callable(self.rule) and not (isinstance(self.start, int) and self.start == 0):
            raise InputError(f"start belongs to a rule of your own, and {self.rule} has its own first state")
        for name in ("options", "arms", "pays", "session"):  # so that a task can be a dictionary's key
            if isinstance(value := getattr(self, name), Iterable) and not isinstance(value, str):
                object.__setattr__(self, name, tuple(value))
        checks.whole("trials", self.trials, 1, MAX_LENGTH)
        checks.flag("track", self.track)
        checks.number("lapse", self.lapse)
        checks.whole("the number of options", self.moves, 2, MAX_OPTIONS)
        _ = self.sessions, self.machine  # which check the rest

    @cached_property
    def _pattern(self) -> str:
        found = "".join(part * count for part, count in terms("goals", "AAB" if self.goals is None else self.goals))
        checks.whole("the length of goals", len(found), 1, MAX_STATES)
        return found

    @cached_property
    def _pays(self) -> list[float]:
        pays: Any = (0.8, 0.2) if self.pays is None else self.pays
        if isinstance(pays, str):
            pays = tuple(map(checks.read_value, pays.replace(",", " ").split()))
        if not isinstance(pays, tuple):
            raise InputError(f"pays must be a probability for each option, such as (0.8, 0.2), not {brief(pays)}")
        return [checks.number("each of pays", chance) for chance in pays]

    @cached_property
    def move_names(self) -> tuple[str, ...]:
        """The options."""
        options = self.options
        if options is None and self.rule == "pattern" and len(set(self._pattern)) > 1:
            options = sorted(set(self._pattern))
        elif options is None and self.rule == "w-track":
            options = 3 if self.arms is None else self.arms
        elif options is None:
            options = len(self._pays)
        if isinstance(options, int):
            options = string.ascii_uppercase[: checks.whole("the number of options", options, 2, MAX_OPTIONS)]
        return names_in("options", options)

    def _numbers(self, what: str, names: Iterable[str]) -> list[int]:
        known = {name.casefold(): number for number, name in enumerate(self.move_names)}
        for name in names:
            if name.casefold() not in known:
                raise InputError(f"{what} names {brief(name)}, but the options are: {', '.join(self.move_names)}")
        return [known[name.casefold()] for name in names]

    @cached_property
    def places(self) -> Places:
        return Places.of(self.moves, self.track)

    @cached_property
    def machine(self) -> Machine:
        rule: Any = self.rule
        start = self.start
        if self.rule == "alternate":
            rule, start = choice_rules.alternate, NOTHING
        elif self.rule == "w-track":
            arms = self._numbers("arms", self.move_names if self.arms is None else names_in("arms", self.arms))
            if len(arms) != 3:
                raise InputError('a W-track needs three arms among its options, with the centre second: arms="BCD"')
            rule, start = choice_rules.w_track(*arms), (NOTHING, NOTHING)
        elif self.rule == "reversal":
            if len(self._pays) != self.moves:
                raise InputError(f"pays has {len(self._pays)} probabilities, and there are {self.moves} options")
            block = checks.whole("block", 50 if self.block is None else self.block, 1, MAX_STATES // self.moves)
            rule, start = choice_rules.reversal(self._pays, block), 0
        elif self.rule == "pattern":
            rule, start = choice_rules.pattern(self._numbers("goals", self._pattern)), 0
        elif not isinstance(start, Hashable):
            raise InputError(f"start must be a state such as a number or a tuple, not {brief(start)}")
        return Machine(rule, start, self.places, runs_on=self.rule in ("reversal", "pattern"))

    @cached_property
    def sessions(self) -> list[int]:
        """The length of each."""
        if isinstance(self.session, tuple):
            lengths = [checks.whole("each session", length, 1, MAX_LENGTH) for length in self.session]
            if sum(lengths) != self.trials:
                raise InputError(f"the sessions have {sum(lengths):,} trials in all, and trials is {self.trials:,}")
            return lengths
        size = self.trials if self.session is None else checks.whole("session", self.session, 1, MAX_LENGTH)
        whole, rest = divmod(self.trials, size)
        return [size] * whole + ([rest] if rest else [])

    @cached_property
    def calendar(self) -> dict[str, np.ndarray]:
        numbers = np.arange(1, self.trials + 1, dtype=np.int32)
        return {"session": numbers[: len(self.sessions)].repeat(self.sessions), "trial": numbers}

    @cached_property
    def session_ends(self) -> np.ndarray:
        return fixed(np.diff(self.calendar["session"], append=0) != 0, bool)

    @cached_property
    def categories(self) -> dict[str, pd.CategoricalDtype]:
        return {"choice": pd.CategoricalDtype(list(self.move_names))}

    @property
    def moves(self) -> int:  # type: ignore[override]
        return len(self.move_names)

    @property
    def cells(self) -> int:
        return len(self.places.legal)

    @property
    def length(self) -> int:
        return self.trials

    @property
    def title(self) -> str:
        name = RULES[self.rule][0] if isinstance(self.rule, str) else "Own rule"
        if self.rule == "pattern" and len(self._pattern) <= 20:
            return f"{name} {self._pattern}"
        if self.rule == "reversal":
            return f"{name}, {' / '.join(f'{chance:g}' for chance in self._pays)}"
        return f"{name}, {self.facts}"

    @property
    def facts(self) -> str:
        return f"{self.moves} {'arms' if self.track else 'options'}"

    @property
    def stretches(self) -> list[Stretch]:
        return [Stretch("main", "", self.trials, self.trials)]

    def open_moves(self, cell: int) -> list[int]:
        return list(moves_in(int(self.places.legal[cell])))

    def with_lapse(self, lapse: float) -> ChoiceTask:
        """The same task with another lapse. Unlike `replace`, it does not work the rule's tables out again."""
        task = copy.copy(self)
        vars(task)["lapse"] = checks.number("lapse", lapse)
        vars(task).pop("optimum", None)  # the one cached value that depends on it
        return task

    def encore(self) -> ChoiceTask:
        return replace(self, trials=200, session=None)

    @classmethod
    def flattered(cls, results: pd.DataFrame, measure: str) -> None:
        return None

    def levels(self, stretch: int = -1) -> dict[str, float]:
        try:
            return {"random": self.random_level, "optimum": self.optimum}
        except InputError:
            return {}

    @cached_property
    def optimum(self) -> float:
        """The expected reward per trial of the best agent that knows the rule, and so when it reverses."""
        return self.machine.level(self.sessions, self.lapse)

    @cached_property
    def random_level(self) -> float:
        """The expected reward per trial of uniformly random legal choices."""
        return self.machine.level(self.sessions, 1.0)
