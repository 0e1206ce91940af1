"""A `Life` and all the objects that it refers to, as one compiled function that lives through a batch of runs.

The objects' attributes go in as one tuple, the *state*, and come out as another. Nothing refers to them between
calls, so the objects themselves stay ordinary Python.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any, NamedTuple, cast

import numba
import numpy as np
import platformdirs
from numba import types
from numba.extending import intrinsic

from ..basics.columns import Column
from ..basics.moves import Moves, code_of, moves_in
from ..basics.stream import Stream
from ..files import digest
from . import errors, instances
from .functions import fingerprint, is_foreign, jitted, methods_of, short_hash
from .primitives import MOVES, borrowed, copy_items, on_stack

ENGINE = digest(Path(__file__).parent.glob("*.py"))
NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
NARROW = 5
State = tuple[Any, ...]
_TYPES: dict[str, instances.Instance] = {}
_ENTRIES: dict[str, Any] = {}
_COMPILING = Lock()
assemble = renew = take_apart = work = cast(Any, None)  # each program has its own


class Source(NamedTuple):
    methods: dict[str, Any]
    fingerprint: str
    attributes: list[str]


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


def _short_axes(array: np.ndarray) -> dict[int, int]:
    """A first axis is left alone, as it follows the size of the task, and each size would be compiled anew."""
    return {axis: size for axis, size in enumerate(array.shape) if axis and size <= NARROW}


class Program:
    """The objects that can be reached from `root`, which are left as they are."""

    def __init__(self, root: Any, lasting: Any) -> None:
        """Before each run, all return to their present state, but for `lasting` and its parts."""
        self.objects: list[tuple[Any, instances.Instance, dict[str, int]]] = []  # each with its children's places
        self.leaves: list[tuple[Any, str]] = []  # an object and an attribute, for each item of the state
        self._values: list[Any] = []
        self._classes: dict[type, Source] = {}
        self._add(lasting, ())
        self.lasting = len(self.objects)
        self._add(root, ())
        self.initial: State = tuple(self._values)
        self._arrays = [
            i for i, value in enumerate(self.initial) if isinstance(value, np.ndarray) and value.flags.writeable
        ]
        self.key = short_hash([ENGINE, self.lasting, [(kind.name, places) for _, kind, places in self.objects]])

    def _add(self, thing: Any, within: tuple[int, ...]) -> int:
        """Take an object apart, children first. Returns its place among the objects."""
        for place, (other, _, _) in enumerate(self.objects):
            if other is thing:
                return place
        fields: dict[str, Any] = {}
        unusable, children, leaves = {}, {}, {}
        shared = {name: getattr(thing, name) for name in self._class(type(thing)).attributes}
        for name, value in (shared | vars(thing)).items():
            value = value.item() if isinstance(value, np.number | np.bool_) else value
            if type(value) in NUMBERS:
                is_word = isinstance(thing, Stream)
                fields[name] = types.uint64 if is_word else NUMBERS[type(value)]
                leaves[name] = np.uint64(value) if is_word else value
            elif isinstance(value, Moves):
                fields[name], leaves[name] = MOVES, code_of(value)
            elif isinstance(value, np.ndarray) and value.dtype.kind in "biufcV":
                if self._is_shared(value, leaves):
                    unusable[name] = "an array that shares its memory with another attribute"
                else:
                    leaves[name] = np.require(value, requirements="C")
                    fields[name] = _array_type(value.dtype, value.ndim, value.flags.writeable)
            elif _is_constant(value):
                fields[name], leaves[name] = numba.typeof(value), value
            elif hasattr(value, "__dict__") and not is_foreign(type(value)) and id(value) not in (*within, id(thing)):
                children[name] = self._add(value, (*within, id(thing)))
                fields[name] = self.objects[children[name]][1]
            else:
                unusable[name] = "None" if value is None else f"a {type(value).__name__}"
        self.leaves += [(thing, name) for name in leaves]
        self._values += leaves.values()
        self.objects.append((thing, self._type(thing, fields, unusable), children))
        return len(self.objects) - 1

    def _is_shared(self, array: np.ndarray, siblings: dict[str, Any]) -> bool:
        """Each batch copies the arrays one by one, which would part two views of the same memory."""
        others = (other for other in (*self._values, *siblings.values()) if isinstance(other, np.ndarray))
        return array.flags.writeable and any(
            other is array or (other.base is not None or array.base is not None) and np.may_share_memory(array, other)
            for other in others
        )

    def _class(self, cls: type) -> Source:
        """It is read afresh for each program, as a class or its helpers may have been edited."""
        if cls not in self._classes:
            methods = methods_of(cls)
            code = {name: fingerprint(getattr(method, "fget", method)) for name, method in methods.items()}
            self._classes[cls] = Source(methods, short_hash(code), _class_attributes(cls))
        return self._classes[cls]

    def _type(self, thing: Any, fields: dict[str, Any], unusable: dict[str, str]) -> instances.Instance:
        cls = type(thing)
        methods, source, _ = self._class(cls)
        events = getattr(cls, "event_kinds", None)
        arrays = {name: getattr(thing, name) for name, kind in fields.items() if isinstance(kind, types.Array)}
        narrow = {name: _short_axes(array) for name, array in arrays.items()}
        facts = {"fields": fields, "narrow": narrow, "unusable": unusable, "events": events}
        key = short_hash([cls.__qualname__, source, facts])
        with _COMPILING:
            if key not in _TYPES:
                visible = {name: method for name, method in methods.items() if name not in {*fields, *unusable}}
                _TYPES[key] = instances.define(cls, key, visible, **facts)
        return _TYPES[key]

    def compile(self, work: Callable[..., None], blame: type, columns: tuple[np.ndarray, ...]) -> None:
        """Get ready to call `work(root, run, place, columns, stop)`, with columns like these."""
        key = short_hash([self.key, fingerprint(work), [array.dtype.str for array in columns]])
        with _COMPILING:
            if key not in _ENTRIES:
                entry = _cached(self._entry(work, key), key)
                examples = (self.initial, self.initial, 0, 0, (columns, np.zeros(1, bool)))
                try:
                    # Called as it is: choosing among signatures would take longer than a short batch does.
                    _ENTRIES[key] = entry, entry.compile(tuple(map(numba.typeof, examples)))
                except Exception as error:  # numba's errors have no common parent
                    raise errors.explain(error, blame) from None
        _, self._compiled = _ENTRIES[key]

    def run(self, runs: range, columns: tuple[np.ndarray, ...], stop: np.ndarray) -> State:
        """Returns the state that the last run left."""
        working = list(self.initial)
        for index in self._arrays:
            working[index] = working[index].copy()
        return self._compiled(self.initial, tuple(working), runs.start, runs.stop, (columns, stop))

    def unpack(self, state: State, copies: dict[int, Any]) -> None:
        """Write a state into copies of the objects, which are given by the `id` of their originals."""
        for (thing, name), before, value in zip(self.leaves, self.initial, state, strict=True):
            if id(thing) in copies and (isinstance(value, np.ndarray) or name in vars(thing) or value != before):
                original = getattr(thing, name)
                value = moves_in(value) if isinstance(original, Moves) else value
                setattr(copies[id(thing)], name, value.view(type(original)) if isinstance(value, np.ndarray) else value)

    def _entry(self, work: Callable[..., None], key: str) -> Any:
        assemble, renew, take_apart = _marshals([part[1:] for part in self.objects], self.lasting)
        space = {
            "__name__": __name__,
            "assemble": assemble,
            "renew": renew,
            "take_apart": take_apart,
            "borrowed": borrowed,
        }
        entry = FunctionType(_batch.__code__, space | {"work": jitted(work)})
        entry.__qualname__ = f"batch_{key}"
        return entry


def _batch(initial: State, working: State, first: int, end: int, arguments: Any) -> State:
    """The template of a compiled program. `Program._entry` supplies its helpers."""
    columns, stop = borrowed(arguments)
    objects = assemble(working)
    for run in range(first, end):
        renew(objects, initial)
        work(objects[-1], run, run - first, columns, stop)
        if stop[0]:
            break
    return take_apart(objects, initial)


def _marshals(objects: list[tuple[instances.Instance, dict[str, int]]], lasting: int) -> tuple[Any, Any, Any]:
    """Compiled functions that build the objects from a state, set them back to it, and read their state."""
    kinds = types.Tuple([kind for kind, _ in objects])
    leaves = [
        (place, name) for place, (kind, children) in enumerate(objects) for name in kind.fields if name not in children
    ]

    def slots(context: Any, builder: Any, pointers: Any) -> list[tuple[Any, Any]]:
        return [
            (
                kinds[place].fields[name],
                kinds[place].slot(context, builder, builder.extract_value(pointers, place), name),
            )
            for place, name in leaves
        ]

    @intrinsic
    def assemble(typing: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pointers: list[Any] = []
            for kind, children in objects:
                pointer = builder.bitcast(on_stack(builder, kind.struct(context)(None)), context.get_value_type(kind))
                for name, place in children.items():
                    builder.store(pointers[place], kind.slot(context, builder, pointer, name))
                pointers.append(pointer)
            built = context.make_tuple(builder, kinds, pointers)
            context.nrt.incref(builder, state, arguments[0])  # the objects own their arrays until `take_apart`
            for index, (_, slot) in enumerate(slots(context, builder, built)):
                builder.store(builder.extract_value(arguments[0], index), slot)
            return built

        return kinds(state), generate

    @intrinsic
    def renew(typing: Any, pointers: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            for index, (kind, slot) in enumerate(slots(context, builder, arguments[0])):
                value = builder.extract_value(arguments[1], index)
                if leaves[index][0] < lasting:
                    continue
                if isinstance(kind, types.Array) and kind.mutable:
                    make = context.make_array(kind)
                    copy_items(builder, make(context, builder, builder.load(slot)), make(context, builder, value))
                elif isinstance(kind, types.Number | types.Boolean) or kind == MOVES:
                    builder.store(value, slot)

        return types.none(pointers, state), generate

    @intrinsic
    def take_apart(typing: Any, pointers: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [builder.load(slot) for _, slot in slots(context, builder, arguments[0])]
            return context.make_tuple(builder, state, values)

        return state(pointers, state), generate

    return assemble, renew, take_apart


def _cached(function: Any, key: str) -> Any:
    """A dispatcher that keeps its machine code on disk, if it can. The key in its name covers all its sources."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("maze-companion"))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=folder.is_dir() and os.access(folder, os.W_OK), nogil=True)(function)
    finally:
        config.CACHE_DIR = usual
