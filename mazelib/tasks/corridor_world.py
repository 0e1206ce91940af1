"""The rules of a corridor maze."""

from typing import Any

from ..basics.columns import column
from ..basics.moves import RETURN, moves_in, without
from ..basics.stream import NOISE_STREAM, SLIP_STREAM, Stream

NO_SITE = -1


class CorridorWorld:
    goal = column(0, "drop")  # the site that pays, by its place in the alphabet of the map's sites
    steps = column(0)
    misses = column(0)
    truncated = column(False, "sum")

    def __init__(self, task: Any) -> None:
        # By cell and move: where the move ends, and the code of the moves that are legal there.
        self.leads, self.opens = task.tables
        self.site_at, self.schedule = task.site_at, task.schedule
        self.sites, self.max_steps = len(task.sites), task.max_steps
        self.slip, self.noise = float(task.slip), float(task.noise)
        self.slips, self.swaps = Stream(), Stream()
        self.begin(0)

    def start(self, seed: int, run: int) -> None:
        self.slips.start(seed, run, SLIP_STREAM)
        self.swaps.start(seed, run, NOISE_STREAM)

    def begin(self, trial: int) -> None:
        self.cell, self.legal = int(self.leads[0, RETURN]), moves_in(int(self.opens[0, RETURN]))  # as after a return
        self.steps = self.misses = 0
        self.erred = self.truncated = False
        self.goal = int(self.schedule[trial])
        if self.noise and self.swaps.random() < self.noise:
            other = self.swaps.integers(self.sites - 1)
            self.goal = self.sites - 1 if other == self.goal else other

    def step(self, move: int) -> tuple[int, float, bool]:
        site = NO_SITE
        if move in self.legal:  # another move, which only Gymnasium allows, wastes the step
            if self.slip and len(self.legal) > 1 and self.slips.random() < self.slip:
                move = self.slips.choice(without(self.legal, move))
            self.legal = moves_in(int(self.opens[self.cell, move]))
            self.cell = int(self.leads[self.cell, move])
            site = int(self.site_at[self.cell])
        rewarded = site == self.goal
        self.erred = (site != NO_SITE) & (not rewarded)
        self.steps += 1
        self.misses += self.erred
        self.truncated = not rewarded and self.steps >= self.max_steps
        return move, 1.0 if rewarded else 0.0, rewarded or self.truncated
