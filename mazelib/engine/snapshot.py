"""Objects taken apart for compiled code: their types, and their attributes as one tuple, the *state*.

Compiled code is given a state and returns another. It keeps nothing between calls, so the objects stay ordinary Python.
"""

from collections.abc import Collection, Mapping
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from ..basics.columns import Column
from ..basics.moves import Moves, code_of, moves_in
from ..basics.stream import Stream
from . import instances
from .functions import fingerprint, is_foreign, methods_of, short_hash
from .primitives import MOVES

NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
NUMPY_NUMBERS = (np.number, np.bool_)
NARROW = 5  # the longest axis whose length is compiled in
State = tuple[Any, ...]
_TYPES: dict[str, instances.Instance] = {}
_DEFINING = Lock()


class Source(NamedTuple):
    methods: dict[str, Any]
    fingerprint: str
    attributes: list[str]


class Layout(NamedTuple):
    """An object's attributes, as in `instances.Instance`."""

    fields: dict[str, Any]
    narrow: dict[str, tuple[tuple[int, int], ...]]
    unusable: dict[str, str]


def _class_attributes(cls: type) -> list[str]:
    """The constants and columns of a class."""
    kinds = (int, float, str, tuple, list, dict, np.ndarray, Column)
    members = {name: value for owner in reversed(cls.__mro__[:-1]) for name, value in vars(owner).items()}
    return [name for name, value in members.items() if isinstance(value, kinds) and not name.startswith("__")]


@cache
def _array_type(dtype: np.dtype, dimensions: int, writeable: bool) -> Any:
    return types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not writeable)


def _is_constant(value: Any) -> bool:
    return isinstance(value, str) or type(value) is tuple and all(type(part) in NUMBERS for part in value)


@cache
def _tuple_type(kinds: tuple[type, ...]) -> Any:
    return types.Tuple([NUMBERS[kind] for kind in kinds])


def _constant_type(value: str | tuple[Any, ...]) -> Any:
    return types.unicode_type if isinstance(value, str) else _tuple_type(tuple(map(type, value)))


def _short_axes(array: np.ndarray) -> tuple[tuple[int, int], ...]:
    """A first axis is left alone, as it follows the size of the task, and each size would be compiled anew."""
    return tuple((axis, size) for axis, size in enumerate(array.shape) if axis and size <= NARROW)


class Known:
    """What has been found out about classes. It serves for one call, as a class or its helpers may be edited after."""

    def __init__(self) -> None:
        self._sources: dict[type, Source] = {}
        self._types: dict[tuple[Any, ...], instances.Instance] = {}

    def source(self, cls: type) -> Source:
        if cls not in self._sources:
            methods = methods_of(cls)
            code = {name: fingerprint(getattr(method, "fget", method)) for name, method in methods.items()}
            self._sources[cls] = Source(methods, short_hash(code), _class_attributes(cls))
        return self._sources[cls]

    def type_of(self, cls: type, layout: Layout) -> instances.Instance:
        fields, narrow, unusable = layout
        # Equal numba types are one object, and `id` is much quicker than their hash.
        summary = (cls, *fields, *map(id, fields.values()), *narrow.items(), *unusable.items())
        if summary not in self._types:
            self._types[summary] = self._define(cls, layout)
        return self._types[summary]

    def _define(self, cls: type, layout: Layout) -> instances.Instance:
        methods, source, _ = self.source(cls)
        facts = layout._asdict() | {"events": getattr(cls, "event_kinds", None)}
        key = short_hash([cls.__qualname__, source, facts])
        hidden = layout.fields.keys() | layout.unusable.keys()
        visible = {name: method for name, method in methods.items() if name not in hidden}
        with _DEFINING:
            if key not in _TYPES:
                _TYPES[key] = instances.define(cls, key, visible, **facts)
            _TYPES[key].methods.update(visible)  # an earlier class of this key may have been edited since
        return _TYPES[key]


class Snapshot:
    """The objects that can be reached from `root`, which are left as they are."""

    def __init__(self, root: Any, lasting: Any, known: Known) -> None:
        """Before each run, all return to their present state, but for `lasting` and its parts."""
        self.objects: list[tuple[Any, instances.Instance, dict[str, int]]] = []  # each with its children's places
        self.leaves: list[tuple[Any, str]] = []  # an object and an attribute, for each item of the state
        self._known = known
        self._values: list[Any] = []
        self._places: dict[int, int] = {}  # of the objects, by their `id`
        self._arrays: dict[int, np.ndarray] = {}  # likewise
        self._views: list[np.ndarray] = []  # those of them that do not own their memory
        self._add(lasting, ())
        self.lasting = len(self.objects)
        self._add(root, ())
        self.initial: State = tuple(self._values)
        self._changeable = [
            place for place, value in enumerate(self.initial) if isinstance(value, np.ndarray) and value.flags.writeable
        ]
        self.key = short_hash([self.lasting, [(kind.name, places) for _, kind, places in self.objects]])

    def _add(self, thing: Any, within: tuple[int, ...]) -> int:
        """Take an object apart, children first. Returns its place among the objects."""
        if id(thing) in self._places:
            return self._places[id(thing)]
        fields, narrow, unusable = layout = Layout({}, {}, {})
        children, leaves, is_words = {}, {}, isinstance(thing, Stream)
        of_class = {name: getattr(thing, name) for name in self._known.source(type(thing)).attributes}
        for name, value in (of_class | vars(thing)).items():
            if isinstance(value, NUMPY_NUMBERS):
                value = value.item()
            if type(value) in NUMBERS:
                fields[name] = types.uint64 if is_words else NUMBERS[type(value)]
                leaves[name] = np.uint64(value) if is_words else value
            elif isinstance(value, np.ndarray) and value.dtype.kind in "biufcV":
                if self._is_shared(value):
                    unusable[name] = "an array that shares its memory with another attribute"
                else:
                    leaves[name], narrow[name] = np.asanyarray(value, order="C"), _short_axes(value)
                    fields[name] = _array_type(value.dtype, value.ndim, value.flags.writeable)
                    self._note_array(value)
            elif isinstance(value, Moves):
                fields[name], leaves[name] = MOVES, code_of(value)
            elif _is_constant(value):
                fields[name], leaves[name] = _constant_type(value), value
            elif hasattr(value, "__dict__") and not is_foreign(type(value)) and id(value) not in (*within, id(thing)):
                children[name] = self._add(value, (*within, id(thing)))
                fields[name] = self.objects[children[name]][1]
            elif hasattr(value, "__slots__") and not is_foreign(type(value)) and not isinstance(value, tuple):
                unusable[name] = f"a {type(value).__name__} with __slots__"
            else:
                unusable[name] = "None" if value is None else f"a {type(value).__name__}"
        self.leaves += [(thing, name) for name in leaves]
        self._values += leaves.values()
        self._places[id(thing)] = len(self.objects)
        self.objects.append((thing, self._known.type_of(type(thing), layout), children))
        return self._places[id(thing)]

    def _note_array(self, array: np.ndarray) -> None:
        self._arrays[id(array)] = array
        if array.base is not None:
            self._views.append(array)

    def _is_shared(self, array: np.ndarray) -> bool:
        """Each batch copies the arrays one by one, which would part two views of the same memory."""
        if not array.flags.writeable:
            return False
        suspects = self._views if array.base is None else self._arrays.values()
        return id(array) in self._arrays or any(np.may_share_memory(array, other) for other in suspects)

    def place_of(self, thing: Any, name: str) -> int:
        """Where in the state an attribute is."""
        return next(place for place, leaf in enumerate(self.leaves) if leaf[0] is thing and leaf[1] == name)

    def is_like(self, other: Snapshot, but: Collection[int]) -> bool:
        """Whether both states are the same, except at these places."""
        pairs = enumerate(zip(self.initial, other.initial, strict=False))
        return self.key == other.key and all(place in but or np.array_equal(*pair) for place, pair in pairs)

    def changed(self, numbers: Mapping[int, Any]) -> State:
        """The state with other numbers at these places."""
        state = list(self.initial)
        for place, number in numbers.items():
            state[place] = number
        return tuple(state)

    def working_copy(self) -> State:
        """The state, with its own copy of each array that can change."""
        working = list(self.initial)
        for place in self._changeable:
            working[place] = working[place].copy()
        return tuple(working)

    def unpack(self, state: State, copies: dict[int, Any]) -> None:
        """Write a state into copies of the objects, which are given by the `id` of their originals."""
        for (thing, name), before, value in zip(self.leaves, self.initial, state, strict=True):
            if id(thing) in copies and (isinstance(value, np.ndarray) or name in vars(thing) or value != before):
                original = getattr(thing, name)
                value = moves_in(value) if isinstance(original, Moves) else value
                vars(copies[id(thing)])[name] = value.view(type(original)) if isinstance(value, np.ndarray) else value
