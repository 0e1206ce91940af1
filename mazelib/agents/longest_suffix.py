"""A fair baseline: a memory-based method, for which §1 of Aota and Yamaguchi calls these tasks difficult."""

from typing import Any

import numpy as np

from .base import setting
from .routes import MAX_SITES, RoutePlanner


class LongestSuffix(RoutePlanner):
    """Repeats what followed the longest earlier match of its recent outcomes, in corridor mazes."""

    span: int = setting(256, "how many trials back it looks for a match", low=1, high=8191)

    name, label = "longest-suffix", "Longest suffix"

    def reset(self, rng: Any) -> None:
        super().reset(rng)
        # A ring of outcomes that is written backwards and twice over, so that the recent ones are one slice.
        self.ring, self.latest, self.known = np.zeros(2 * self.span, np.int8), 0, 0
        self.match = np.zeros(self.span, np.int32)  # by lag: how many of the latest outcomes repeat those before it
        self.longest = np.zeros(MAX_SITES, int)  # by site: the longest match that it has followed
        self.lag = np.zeros(MAX_SITES, int)  # and how long ago

    def recent(self) -> np.ndarray:
        """The outcomes, latest first."""
        return self.ring[self.latest : self.latest + self.known]

    def believe(self) -> None:
        """Sites rank by the longest match that they have followed; of equals, by the most recent."""
        for site in range(self.site_count):
            self.longest[site], self.lag[site] = -1, 0
        for lag, site in enumerate(self.recent()):
            if site >= 0 and self.match[lag] > self.longest[site]:
                self.longest[site], self.lag[site] = self.match[lag], lag
        for site in range(self.site_count):
            self.belief[site] = 1.0
            for other in range(self.site_count):
                if (self.longest[other], -self.lag[other]) > (self.longest[site], -self.lag[site]):
                    self.belief[site] /= 100

    def remember(self, site: int) -> None:
        for lag, outcome in enumerate(self.recent()):
            self.match[lag] = (self.match[lag] + 1) * (outcome == site)
        self.latest, self.known = (self.latest + self.span - 1) % self.span, min(self.known + 1, self.span)
        self.ring[self.latest] = self.ring[self.latest + self.span] = site
