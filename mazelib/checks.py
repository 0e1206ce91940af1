"""Refusing bad input, in one line that names the cause."""

import os
from collections.abc import Collection
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

MAX_RUNS = 10_000_000
MAX_LENGTH = 10_000_000  # trials or episodes in one run
MAX_STEPS = 1_000_000  # in one trial or episode
MAX_ROWS = 100_000_000  # in a table held in memory
MAX_WORK = 10_000_000_000  # trials or episodes in all the runs of one job
MAX_SEED = 2**63 - 1


class InputError(ValueError):
    """Something the user gave cannot be used. The message says what and why."""


def brief(value: object) -> str:
    """A value as it appears in an error message: on one line, and short."""
    text = repr(value)
    return text if len(text) <= 70 else text[:67] + "..."


def whole(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {brief(value)}")
    return int(value)


def number(name: str, value: Any, low: float = 0, high: float = 1) -> float:
    is_number: bool = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {brief(value)}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {brief(value)}")
    return value


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {brief(value)}")
    return value


def choice(what: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        near = get_close_matches(value[:100], choices, n=1, cutoff=0.8) if isinstance(value, str) else []
        hint = f" (did you mean {near[0]}?)" if near else ""
        raise InputError(f"unknown {what} {brief(value)}{hint}; choose from: {', '.join(choices) or '(none)'}")
    return value


def workers(count: int | None) -> int:
    """By default, the environment's MAZELIB_WORKERS, or one for each core up to 8: each thread reserves memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    usual = read_value(os.environ.get("MAZELIB_WORKERS", str(min(cores, 8))))
    return whole("workers", usual if count is None else count, 1, 1024)


def read_value(typed: str) -> bool | int | float | str:
    """What a value typed on the command line stands for."""
    if typed.lower() in ("true", "false"):
        return typed.lower() == "true"
    for kind in (int, float):
        try:
            return kind(typed)
        except ValueError:
            continue
    return typed
