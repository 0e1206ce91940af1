"""An agent's variables: what `replay` reports for each of a subject's choices."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import checks


class Variable(NamedTuple):
    name: str
    source: str  # the attribute that gives it
    is_method: bool  # of the cell and the choice
    after: bool  # it is read after learning from the choice


def variable[Method: Callable[..., Any]](name: str, *, after: bool = False) -> Callable[[Method], Method]:
    """Make a method ``(self, cell, move) -> float`` a column of :func:`replay`.

    It is called before the agent learns from the subject's choice, or, with ``after=True``, after.
    """

    def declare(method: Method) -> Method:
        method.variable = Variable(checks.text("name", name), method.__name__, True, after)  # type: ignore[attr-defined]
        return method

    return declare


def variables_of(owner: type) -> list[Variable]:
    """A class's variables, with its parents' first. A method that replaces a variable's method takes its place."""
    found = {
        member.variable.name: member.variable
        for parent in reversed(owner.__mro__)
        for member in vars(parent).values()
        if callable(member) and hasattr(member, "variable")
    }
    return [each for each in found.values() if getattr(owner, each.source) is not None]
