"""The episodic agent's memory: its steps, the units cut from them, and the links between units. No rule is here.

A unit is one unbroken stretch of the steps. Sets of units are kept ranked, by the cell where they begin and then by
falling value, so that a plan can stop looking early. w[j, i] is +1 if i is in the set that j excites, −1 if it is in
the set that j inhibits, and otherwise 0.
"""

import numpy as np
import pandas as pd

from ..basics.containers import Growing, Shelves
from ..basics.hints import seldom

NONE = 0  # units count from 1
ALL = 0  # the set of all units
PAID = 64  # above any move, and added to a step's move if it was rewarded


def excited_by(unit: int) -> int:
    return 2 * unit + 1


def inhibited_by(unit: int) -> int:
    return 2 * unit + 2


class Steps(Growing):
    """The moves that the agent has made, and which of them were rewarded."""

    def __init__(self) -> None:
        super().__init__(np.uint8)

    def add(self, move: int, rewarded: bool) -> None:
        self.append(move + PAID * rewarded)

    def move(self, step: int) -> int:
        return self[step] % PAID

    def rewarded(self, step: int) -> bool:
        return self[step] >= PAID


class Memory:
    """The lists hold an item for each unit, by its number."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self.origin, self.begin, self.length = Growing(int), Growing(int), Growing(int)
        self.b, self.t, self.trust = Growing(int), Growing(int), Growing(float)
        self.forgotten = Growing(bool)
        self._value = Growing(float)  # it must not change, as the sets are ranked by it
        self._sets = Shelves()
        self._sets.add_shelf()
        self._append(0, 0, 0, 0, 0, 0.0, 0.0)  # NONE
        # A search under way: its cell, the set that it goes through, the set that it leaves out, and its place in each.
        self._cell = self._among = self._barred = self._place = self._passed = 0

    def __len__(self) -> int:
        return self._sets.size(ALL)

    def newest(self) -> int:
        return len(self.b) - 1

    def value(self, unit: int) -> float:
        return self._value[unit]

    def _append(self, origin: int, begin: int, length: int, b: int, t: int, value: float, trust: float) -> None:
        self.origin.append(origin)
        self.begin.append(begin)
        self.length.append(length)
        self.b.append(b)
        self.t.append(t)
        self._value.append(value)
        self.trust.append(trust)
        self.forgotten.append(False)
        for _ in range(2):
            self._sets.add_shelf()

    @seldom
    def _search(self, among: int, origin: int, value: float, begin: int, length: int) -> tuple[int, int]:
        """The place of these steps in a set, and the unit there that has the same steps, or NONE."""
        low, high = 0, self._sets.size(among)
        while low < high:
            middle = (low + high) // 2
            other = self._sets.item(among, middle)
            order = (
                float(origin - self.origin[other]) or self._value[other] - value or float(length - self.length[other])
            )
            step, others_begin = 0, self.begin[other]
            while not order and step < length and begin != others_begin:
                order = float(self.steps[begin + step]) - float(self.steps[others_begin + step])
                step += 1
            if not order:
                return middle, other
            low, high = (low, middle) if order < 0 else (middle + 1, high)
        return low, NONE

    @seldom
    def find_or_add(self, origin: int, begin: int, length: int, b: int, t: int, value: float, trust: float) -> int:
        """The unit of these steps, which set out from the cell `origin`."""
        place, unit = self._search(ALL, origin, value, begin, length)
        if unit == NONE:
            self._append(origin, begin, length, b, t, value, trust)
            unit = self.newest()
            self._sets.insert(ALL, place, unit)
        return unit

    @seldom
    def _include(self, among: int, unit: int, wanted: bool) -> bool:
        """Put a unit in a set, or take it out. Returns whether that changed anything."""
        place, found = self._search(among, self.origin[unit], self._value[unit], self.begin[unit], self.length[unit])
        if wanted and found == NONE:
            self._sets.insert(among, place, unit)
        elif found != NONE and not wanted:
            self._sets.remove(among, place)
        return wanted != (found != NONE)

    def set_link(self, source: int, target: int, w: int) -> bool:
        """w[source, target] = w, if both are units. Returns whether that changed anything."""
        if source == NONE or target == NONE or (w > 0 and self._sets.item(excited_by(source), 0) == target):
            return False
        if self.forgotten[source] or self.forgotten[target]:
            return False
        return self._include(excited_by(source), target, w > 0) | self._include(inhibited_by(source), target, w < 0)

    @seldom
    def forget(self, unit: int) -> None:
        """Drop a unit and its links. It is for variants: the paper's agent never forgets."""
        if unit == NONE or self.forgotten[unit]:
            return
        for place in range(len(self)):
            self.set_link(self._sets.item(ALL, place), unit, 0)
        self._include(ALL, unit, False)
        self._sets.clear(excited_by(unit))
        self._sets.clear(inhibited_by(unit))
        self.forgotten[unit] = True

    def _first_from(self, among: int, cell: int) -> int:
        """The place in a set where the units that begin at this cell start."""
        low, high, probe = 0, self._sets.size(among), 0
        while low < high:
            earlier = self.origin[self._sets.item(among, probe)] < cell
            low, high = (probe + 1, high) if earlier else (low, probe)
            probe = (low + high) // 2
        return low

    def look_among_linked(self, source: int, cell: int) -> None:
        """Make `next_unit` go through the units that begin at this cell, and that `source` links to with +1."""
        self._cell, self._among, self._barred = cell, excited_by(source), inhibited_by(NONE)
        self._place, self._passed = self._first_from(self._among, cell), 0

    def look_among_uninhibited(self, source: int, cell: int) -> None:
        """Make `next_unit` go through the units that begin at this cell, but those that `source` links to with −1."""
        self._cell, self._among, self._barred = cell, ALL, inhibited_by(source)
        self._place, self._passed = self._first_from(ALL, cell), self._first_from(self._barred, cell)

    def next_unit(self) -> int:
        """The next unit by falling value, or NONE after the last."""
        # One unit can inhibit thousands. The two sets agree up to the first gap and never after, so bisect.
        low, high, probe = 0, self._sets.size(self._barred) - self._passed, 0
        while low < high:
            barred = self._sets.item(self._barred, self._passed + probe)
            agree = barred == self._sets.item(self._among, self._place + probe)
            low, high = (probe + 1, high) if agree else (low, probe)
            probe = min(2 * low, (low + high) // 2)
        unit = self._sets.item(self._among, self._place + low)
        self._place, self._passed = self._place + low + 1, self._passed + low
        return unit if self.origin[unit] == self._cell else NONE

    def _members(self, among: int) -> list[int]:
        return sorted(self._sets.item(among, place) for place in range(self._sets.size(among)))

    def unit_table(self) -> pd.DataFrame:
        rows = []
        for unit in self._members(ALL):
            steps = range(self.begin[unit], self.begin[unit] + self.length[unit])
            moves = " ".join(f"{self.steps.move(step)}{'*' * self.steps.rewarded(step)}" for step in steps)
            b, t = self.b[unit], self.t[unit]
            rows.append((unit, self.origin[unit], b, t, len(steps) - t, self._value[unit], self.trust[unit], moves))
        return pd.DataFrame(rows, columns=["unit", "origin", "b", "t", "t_fail", "value", "trust", "moves"])

    def link_table(self) -> pd.DataFrame:
        rows = [
            (source, target, w)
            for source in self._members(ALL)
            for w, among in ((1, excited_by(source)), (-1, inhibited_by(source)))
            for target in self._members(among)
        ]
        return pd.DataFrame(rows, columns=["source", "target", "w"])
