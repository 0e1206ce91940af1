"""Hints to the compiler. They change no result, and do nothing in plain Python."""

from collections.abc import Callable
from typing import Any


def rarely(condition: bool) -> bool:
    """The condition. Compiled code is laid out for its being false."""
    return condition


def seldom[Function: Callable[..., Any]](function: Function) -> Function:
    """Marks a long method that few steps call. Compiled code calls it, as copying it in would be slow to compile."""
    function.is_seldom = True  # type: ignore[attr-defined]
    return function
