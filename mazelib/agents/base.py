"""What the built-in agents and their variants share: checked settings, columns, events, and the three methods."""

import copy
import warnings
from annotationlib import Format, get_annotations
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast, dataclass_transform

import numpy as np

from .. import checks
from ..basics.columns import columns_of
from ..basics.log import Log
from ..basics.moves import MAX_MOVES, Moves, code_of, moves_in
from ..basics.stream import AGENT_STREAM, Stream
from ..checks import InputError, brief

READING, DEPARTURE, OURS = "our reading", "as in the paper; a change departs from it", "ours"
UNLIMITED = 2**62
NOT_SETTINGS = ("compiled", "is_smooth")


@dataclass(frozen=True)
class Setting:
    default: Any
    meaning: str = ""
    source: str = OURS
    low: float = -UNLIMITED
    high: float = UNLIMITED
    fit: tuple[float, float] | None = None

    def check(self, name: str, value: Any) -> Any:
        if isinstance(self.default, bool):
            return checks.flag(name, value)
        if isinstance(self.default, int):
            if isinstance(value, float) and self.high == UNLIMITED:
                raise InputError(
                    f"{name} takes whole numbers, not {value}; for fractions, declare it as {self.default}.0"
                )
            return checks.whole(name, value, int(self.low), int(self.high))
        return checks.number(name, value, self.low, self.high)


def setting[Number: (bool, int, float)](
    default: Number,
    meaning: str = "",
    source: str = OURS,
    low: float = 0,
    high: float = 1,
    *,
    fit: tuple[float, float] | None = None,
) -> Number:
    """Declare, in an agent's class, a setting that must lie from ``low`` to ``high``.

    :param default: ``0.0``, ``0`` or ``False`` also sets its type.
    :param source: the place in a paper that states it, or why there is none.
    :param fit: if given, :func:`fit` fits the setting by default, within this range.
    """
    return cast(Number, Setting(default, meaning, source, low, high, fit))


def _warn_of_misspelt_names(cls: type, parents: Sequence[type]) -> None:
    """A misspelt method or setting would silently leave the parent's in force."""
    inherited = [name for parent in parents for name in vars(parent) if not name.startswith("_")]
    for name in vars(cls):
        if name not in inherited and (meant := get_close_matches(name, inherited, n=1, cutoff=0.85)):
            warnings.warn(f"{cls.__name__}.{name} is new, and replaces nothing; did you mean {meant[0]}?", stacklevel=3)


@dataclass_transform(kw_only_default=True, eq_default=False)
class Agent:
    """The parent of the built-in agents, and of any agent that is to be compiled.

    A number in the class's body is a *setting*, which can be given by keyword. *State* is the attributes that
    ``reset`` makes: numbers, numpy arrays, :class:`Growing`, :class:`Table`, and objects that hold these.
    """

    name: ClassVar[str] = ""  # in the shell
    label: ClassVar[str] = "Agent"
    settings: ClassVar[dict[str, Setting]] = {}
    # What `note` can record: for each table, its fields' types, or the names that a field's codes stand for.
    events: ClassVar[dict[str, dict[str, Any]]] = {}
    early_events: ClassVar[tuple[str, ...]] = ()  # those that are dated before the move, even if `learn` notes them
    event_kinds: ClassVar[dict[str, tuple[int, int]]] = {}
    only_in: ClassVar[dict[str, str]] = {}  # the one kind of task that it can do, if so, and why
    compiled = True
    is_smooth = False  # its `chance` changes smoothly with its settings, so that a fit can follow the slope
    cells = moves = width = 0
    in_choice_task = False

    def __init_subclass__(cls) -> None:
        own = dict(vars(cls))
        parents = [parent for parent in reversed(cls.__mro__[1:]) if issubclass(parent, Agent)]
        cls.settings = {name: about for parent in parents for name, about in parent.settings.items()}
        cls.events = {name: kinds for parent in (*parents, cls) for name, kinds in parent.events.items()}
        cls.event_kinds = {name: (kind, len(cls.events[name])) for kind, name in enumerate(cls.events, 1)}
        cls.label, cls.name = own.get("label", cls.__name__), own.get("name", cls.__name__)
        if not cls.__module__.startswith("mazelib."):
            _warn_of_misspelt_names(cls, parents)
        for name, value in own.items():
            if isinstance(value, Setting | int | float) and not name.startswith("_") and name not in NOT_SETTINGS:
                cls._declare(name, value)

    @classmethod
    def _declare(cls, name: str, value: Setting | float) -> None:
        """Make a setting of a name in the class's body. A plain number for an inherited one is its new default."""
        if isinstance(value, Setting):
            about = value
        elif name in cls.settings:
            about = replace(cls.settings[name], default=cls.settings[name].check(name, value))
        else:
            about = Setting(value)
        if get_annotations(cls, format=Format.STRING).get(name) == "float":
            about = replace(about, default=float(about.default))
        cls.settings[name] = about
        setattr(cls, name, about.default)

    def __init__(self, **settings: Any) -> None:
        self._set(settings)

    def _set(self, settings: dict[str, Any]) -> None:
        if "compiled" in settings:
            self.compiled = checks.flag("compiled", settings.pop("compiled"))
        for name, value in settings.items():
            about = self.settings[checks.choice(f"parameter of {self.name}", name, self.settings)]
            setattr(self, name, about.check(name, value))

    @classmethod
    def using(cls, settings: Mapping[str, Any], **changes: Any) -> Self:
        """An agent with those of these settings that its class has, so that one dictionary can serve several."""
        return cls(**{name: value for name, value in settings.items() if name in cls.settings} | changes)

    def with_settings(self, **settings: Any) -> Self:
        """A copy with these settings changed."""
        changed = copy.deepcopy(self)
        changed._set(settings)
        return changed

    def changed_settings(self) -> dict[str, Any]:
        """The settings that differ from the class's."""
        return {name: value for name, about in self.settings.items() if (value := getattr(self, name)) != about.default}

    def __repr__(self) -> str:
        changes = ", ".join(f"{name}={value!r}" for name, value in self.changed_settings().items())
        return f"{type(self).__name__}({changes})"

    if not TYPE_CHECKING:  # which would take it to allow any attribute

        def __getattr__(self, name: str) -> Any:
            hint = "" if "rng" in vars(self) else "; its state is made by ml.train, or by prepare and reset"
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}{hint}")

    def prepare(self, cells: int, moves: int, width: int = 0, in_choice_task: bool = False) -> None:
        """Say how many cells and moves the world has, before ``reset``. Only a loop of your own needs to call it.

        :param width: the width of the map, if moves 0 to 3 go up, right, down and left on one.
        :param in_choice_task: each move is a trial, and ``done`` marks only the end of a session.
        """
        self.cells = checks.whole("cells", cells, 1, checks.MAX_LENGTH)
        self.moves = checks.whole("moves", moves, 1, MAX_MOVES)
        self.width = checks.whole("width", width, 0, cells)
        self.in_choice_task, self.log = in_choice_task, Log()

    def reset(self, rng: Stream | np.random.Generator) -> None:
        """Begin a run, knowing nothing. A variant that adds state calls ``super().reset(rng)`` and then makes it."""
        if not self.cells:
            raise InputError(f"{self.label} needs the size of its world: call prepare(cells, moves) before reset")
        if isinstance(rng, Stream):
            self.rng = rng
        elif isinstance(rng, np.random.Generator):
            self.rng = Stream()
            self.rng.start(int(rng.integers(checks.MAX_SEED)), 0, AGENT_STREAM)
        else:
            raise InputError(f"reset needs a generator, such as np.random.default_rng(0), not {brief(rng)}")
        for column in columns_of(type(self)):
            setattr(self, column.attribute, column.initial)
        self.unobserve()

    def act(self, cell: int, legal: Moves) -> int:
        """Return one of the legal moves."""
        raise NotImplementedError("an agent needs an act method")

    def observe(self, next_legal: Moves, cut_off: bool) -> None:
        """See, before ``learn``, the moves that are open in the next cell, and whether the trial was cut off there.

        A loop of your own can leave it out if all moves are always legal and no trial is cut off.
        """
        self.next_legal, self.cut_off = next_legal, cut_off

    def unobserve(self) -> None:
        """Assume what holds in a loop that never calls `observe`."""
        self.observe(moves_in(code_of(range(self.moves))), False)

    def learn(self, cell: int, move: int, reward: float, next_cell: int, done: bool) -> None:
        """See the move really made, and what it led to. ``done`` is true when the trial is over, even if cut off."""

    def end_run(self) -> None:
        """Called after a run's last trial."""

    def note(self, event: str, *fields: float) -> None:
        """Add one of the class's ``events`` to the recording, if one is being made."""
        if self.log.on:
            kind, count = self.event_kinds.get(event, (0, None))
            if count != len(fields):
                raise InputError(f"`events` declares no {event!r} with {len(fields)} fields")
            self.log.add(kind, fields)
