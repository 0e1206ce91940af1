"""Columns of results. A task or an agent declares one as an attribute, which is read at the end of each trial."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from .. import checks
from ..checks import InputError, brief

DTYPES = {bool: np.bool_, int: np.int32, float: np.float64}
REDUCTIONS = ("mean", "sum", "last", "max", "all", "any", "drop")


@dataclass
class Column:
    initial: Any
    per_period: str
    name: str
    attribute: str = ""

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.attribute, self.name = attribute, self.name or attribute

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.initial

    @property
    def dtype(self) -> type:
        return DTYPES[type(self.initial)]

    def reduce(self, values: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """From (runs, trials) to (runs, periods), given each period's first trial and its number of trials."""
        if self.per_period == "last":
            return values[:, starts + counts - 1]
        if self.per_period == "mean":
            return np.add.reduceat(values, starts, axis=1, dtype=float) / counts
        if self.per_period == "sum":
            wide = {bool: np.int32, int: np.int64, float: np.float64}[type(self.initial)]
            return np.add.reduceat(values, starts, axis=1, dtype=wide)
        combine: Any = {"max": np.maximum, "all": np.logical_and, "any": np.logical_or}[self.per_period]
        return combine.reduceat(values, starts, axis=1)


def column[Number: (bool, int, float)](initial: Number, per_period: str = "mean", *, name: str = "") -> Number:
    """Declare, in an agent's class, an attribute that is also a column of the results.

    :param initial: its value when a run begins. ``0.0``, ``0`` or ``False`` sets the column's type.
    :param per_period: how the trials of a period combine: ``mean``, ``sum``, ``last``, ``max``, ``all`` or ``any``;
        or ``drop``, to leave the column out of a table of periods.
    :param name: the column's name, if it differs from the attribute's.
    """
    if type(initial) not in DTYPES:
        raise InputError(f"a column begins as a float, a whole number, True or False, not {brief(initial)}")
    if name and not checks.text("name", name).isidentifier():
        raise InputError(f"a column's name holds only letters, digits and underscores, not {brief(name)}")
    return cast(Number, Column(initial, checks.choice("per_period", per_period, REDUCTIONS), name))


def columns_of(owner: type) -> list[Column]:
    """A class's columns, with its parents' first."""
    members = {name: member for parent in reversed(owner.__mro__[:-1]) for name, member in vars(parent).items()}
    return [member for member in members.values() if isinstance(member, Column)]
