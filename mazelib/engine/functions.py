"""Ordinary Python functions, made ready for numba, and fingerprints that tell when they have changed."""

import hashlib
import inspect
import random
import sys
from annotationlib import Format, get_annotations
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from types import CellType, CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted
lazy from bytecode import Bytecode, Instr

from ..basics.containers import Growing
from .primitives import PRIMITIVES

KNOWN_TO_NUMBA = {*sys.stdlib_module_names, "numpy", "numba", "scipy", "pandas", "matplotlib"}
UNSEEDED = (random, np.random)


def _package(thing: Any) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    return (name or "").partition(".")[0]


def is_foreign(thing: Any) -> bool:
    """Whether a module, class or function belongs to a library that numba either knows or cannot compile."""
    return _package(thing) in KNOWN_TO_NUMBA


def _is_namespace(value: Any) -> bool:
    """A module or class that code looks into, as in `helpers.decay(x)` or `Sarsa.learn(self, ...)`."""
    is_class = isinstance(value, type) and not issubclass(value, Enum | tuple | BaseException)
    return (is_class or isinstance(value, ModuleType)) and not is_foreign(value)


def _is_ours_to_compile(value: Any) -> bool:
    return isinstance(value, FunctionType) and not is_foreign(value) and value not in PRIMITIVES


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def names_in(function: Any) -> list[str]:
    return sorted({name for code in _code_objects(function.__code__) for name in code.co_names})


def _members(namespace: Any, names: list[str]) -> dict[str, Any]:
    return {name: getattr(namespace, name) for name in names if name[:2] != "__" and hasattr(namespace, name)}


def _globals(function: Any) -> dict[str, Any]:
    used = {name: function.__globals__[name] for name in names_in(function) if name in function.__globals__}
    return {name: value.resolve() if isinstance(value, LazyImportType) else value for name, value in used.items()}


def _cells(function: Any) -> dict[str, CellType]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def _describe(value: Any, names: list[str], within: tuple[Any, ...]) -> Any:
    """All that compiled code could depend on in a value. `within` holds what is being described already."""
    value = value.py_func if is_jitted(value) else value
    if any(value is outer for outer in within):
        return "itself"
    if _is_ours_to_compile(value):
        return fingerprint(value, within)
    if _is_namespace(value):
        return {name: _describe(member, names, (*within, value)) for name, member in _members(value, names).items()}
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, tuple):
        return [_describe(part, names, within) for part in value]
    if isinstance(value, type) and issubclass(value, Enum):
        return list(value)
    if isinstance(value, int | float | complex | str | bytes | range | np.generic | np.dtype | Enum | frozenset):
        return sorted(map(repr, value)) if isinstance(value, frozenset) else value
    return getattr(value, "__module__", ""), getattr(value, "__name__", type(value).__name__)


def _fingerprint(function: Any, within: tuple[Any, ...]) -> str:
    names = names_in(function)
    closure = {name: cell.cell_contents for name, cell in _cells(function).items() if name != "__class__"}
    used = {**_globals(function), **closure, "(defaults)": function.__defaults__}
    facts = [{name: _describe(value, names, (*within, function)) for name, value in used.items()}]
    for code in _code_objects(function.__code__):
        facts.append({"code": (code.co_code, code.co_names, code.co_varnames, _describe(code.co_consts, [], ()))})
    return short_hash(facts)


@cache
def _library_fingerprint(function: Any) -> str:
    return _fingerprint(function, ())


def fingerprint(function: Any, within: tuple[Any, ...] = ()) -> str:
    """Changes whenever the function's code does, or a constant or a helper that it uses."""
    if _package(function) == "mazelib" and not within:
        return _library_fingerprint(function)
    return _fingerprint(function, within)


def short_hash(facts: Any) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def inherited_name(name: str, owner: type) -> str:
    """What `super().name`, written in the class `owner`, is called in compiled code."""
    return f"{name}__above_{owner.__name__}_{len(owner.__mro__)}"


def _rewritten(function: Any) -> CodeType:
    """The function's code with two changes.

    Numba has no `super()`, so `super().learn` becomes `self.learn__above_...`. And it would silently cut a float
    that is assigned to a whole-number attribute, so `self.x = y` becomes `self["x"] = y`, which we can check.
    """
    code = Bytecode.from_code(function.__code__)
    done: list[Any] = []

    def is_after_super() -> bool:
        first = done[-3]
        return isinstance(first, Instr) and first.name == "LOAD_GLOBAL" and first.arg[1] == "super"  # type: ignore[index]

    for step in code:
        if not isinstance(step, Instr):
            done.append(step)
            continue
        place: Any = {"location": step.location}
        argument: Any = step.arg
        if step.name == "STORE_ATTR":
            done += [Instr("LOAD_CONST", argument, **place), Instr("STORE_SUBSCR", **place)]
        elif step.name == "LOAD_SUPER_ATTR" and is_after_super():
            name = inherited_name(argument[2], _cells(function)["__class__"].cell_contents)
            done[-3:] = [done[-1], Instr("LOAD_ATTR", (argument[0], name), **place)]
        else:
            done.append(step)
    code[:] = done
    return code.to_code()


def options(function: Any) -> dict[str, Any]:
    """How a function is compiled. A `Growing` list checks its own bounds."""
    return {
        "forceinline": not getattr(function, "is_seldom", False),
        "boundscheck": function not in vars(Growing).values(),
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
    }


def _unseeded(names: list[str]) -> ModuleType:
    """Stands in for `random` and `np.random`, whose compiled numbers would ignore the seed. Nothing in it compiles."""
    stand_in = ModuleType("Unseeded")
    vars(stand_in).update({name: object() for name in names if not name.startswith("__")})
    return stand_in


@numba.njit
def _array(items: Any, dtype: Any = None) -> Any:
    """Stands in for `np.array`. By that name, numba would size a comprehension by a means that `Moves` lacks."""
    return np.array(items, dtype)


def _link(value: Any, names: list[str], within: tuple[Any, ...] = ()) -> Any:
    """What compiled code sees in place of a global value."""
    value = value.py_func if is_jitted(value) else value
    if _is_ours_to_compile(value):
        return jitted(value)
    if any(value is module for module in UNSEEDED):
        return _unseeded(names)
    if any(getattr(value, "__self__", None) is module.random.__self__ for module in UNSEEDED):
        return _unseeded([])
    if value is np.array:
        return _array
    if value is np and {"random", "array"} & {*names}:
        stand_in = ModuleType("np")
        vars(stand_in).update(_members(np, names), random=_unseeded(names), array=_array)
        return stand_in
    if _is_namespace(value) and not any(value is outer for outer in within):
        stand_in = ModuleType(value.__name__)
        members = _members(value, names)
        vars(stand_in).update({name: _link(member, names, (*within, value)) for name, member in members.items()})
        return stand_in
    return value


def _blank(function: Any) -> Any:
    """A copy with rewritten code. Its name is unique, since numba links compiled functions by name."""
    closure = tuple(CellType() for _ in _cells(function))
    space = {"__name__": __name__}  # numba imports this module to load saved code, and the function's own may be gone
    copy = FunctionType(_rewritten(function), space, function.__name__, function.__defaults__, closure)
    copy.__qualname__ = f"{function.__qualname__}_{fingerprint(function)}"
    copy.__annotations__ = get_annotations(function, format=Format.STRING)  # their names need not exist
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _fill(copy: Any, function: Any) -> Any:
    names = names_in(function)
    copy.__globals__.update({name: _link(value, names) for name, value in _globals(function).items()})
    for name, cell in _cells(function).items():
        _cells(copy)[name].cell_contents = None if name == "__class__" else _link(cell.cell_contents, names)
    return copy


def translated(function: Callable[..., Any]) -> Any:
    """A copy that numba can compile: its helpers are compiled too, as they stand now."""
    return _fill(_blank(function), function)


_JITTED: dict[str, Any] = {}


def jitted(function: Callable[..., Any]) -> Any:
    key = fingerprint(function)
    if key not in _JITTED:
        copy = _blank(function)
        _JITTED[key] = numba.njit(**options(function))(copy)  # before it is filled, as it may call itself
        _fill(copy, function)
    return _JITTED[key]


def _as_method(function: Any) -> Any:
    def method(self: Any, *arguments: Any) -> Any:
        return function(*arguments)

    method.__module__ = function.__module__  # its fingerprint changes with the function's
    return method


def methods_of(cls: type) -> dict[str, Any]:
    """A class's methods and properties by name, with the overridden ones that `super()` reaches."""
    found: dict[str, Any] = {}
    for owner in reversed(cls.__mro__[:-1]):
        own = {name: member for name, member in vars(owner).items() if isinstance(member, FunctionType | property)}
        own |= {
            name: _as_method(member.__func__)
            for name, member in vars(owner).items()
            if isinstance(member, staticmethod)
        }
        for member in own.values():
            if inspect.isfunction(member) and "__class__" in member.__code__.co_freevars:
                found |= {
                    inherited_name(name, owner): found[name] for name in member.__code__.co_names if name in found
                }
        found |= own
    return found
