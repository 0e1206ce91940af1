"""Where events go while a run is recorded."""

import numpy as np

from .containers import Growing
from .hints import seldom

STEP = 0  # the kind of event that the loop notes itself; an agent's kinds count on from 1


class Log:
    """Events in order: the kind, run, trial and step of each, and all their fields in one row of numbers."""

    def __init__(self, kinds: int = 0) -> None:
        self.wanted = np.zeros(kinds, bool)
        self.early = np.zeros(kinds, bool)  # kinds that belong before the move that is being learned from
        self.on = self.learning = False
        self.run = self.trial = self.step = 0
        self.heads, self.fields = Growing(np.int32), Growing(float)

    @seldom
    def add(self, kind: int, fields: tuple[float, ...]) -> None:
        if self.wanted[kind]:
            self._add_head(kind)
            for field in fields:
                self._add_field(field)

    @seldom
    def _add_head(self, kind: int) -> None:
        for number in (kind, self.run, self.trial, self.step - (self.learning and self.early[kind])):
            self.heads.append(number)

    @seldom
    def _add_field(self, field: float) -> None:
        self.fields.append(field)
