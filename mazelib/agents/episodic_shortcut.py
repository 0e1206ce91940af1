"""Ours: an answer to §4.2 and §4.3 of Aota and Yamaguchi.

The paper's units bind where an episode ended to how it got there. This agent stores the two apart:
`routes` splices the steps into shortest ways, and a ring of endings is searched for a period.
"""

from typing import Any

import numpy as np

from .base import setting
from .routes import MAX_SITES, UNKNOWN, RoutePlanner

MAX_LAG, MAX_VOTES = 256, 16
RING = MAX_LAG * MAX_VOTES
QUICK, STEADY = range(2)  # for each lag, the quick guesser copies the ending a lag ago, and the steady one takes a vote


class EpisodicShortcut(RoutePlanner):
    """Finds the pattern's period and the shortest routes, in corridor mazes. Its memory has a fixed size."""

    max_lag: int = setting(64, "the longest period that it looks for", low=1, high=MAX_LAG)
    votes: int = setting(7, "how many past periods a steady guesser consults", low=1, high=MAX_VOTES)
    decay: float = setting(0.99, "how much of a guesser's errors is remembered a trial later")
    curious: bool = setting(True, "try every untried move before heading for a site")

    name, label = "episodic-shortcut", "Episodic-shortcut"

    def reset(self, rng: Any) -> None:
        super().reset(rng)
        self.trials = 0
        self.span = 0.0  # the discounted number of trials
        self.endings = np.zeros(RING, np.int8)
        self.tally = np.zeros(MAX_SITES, int)
        # By lag and kind of guesser.
        self.guesses = np.zeros((self.max_lag + 1, 2), int)
        self.errors = np.zeros((self.max_lag + 1, 2))

    def is_curious(self) -> bool:
        return self.curious

    def ending_before(self, trials: int) -> int:
        """The site that paid this many trials ago."""
        return int(self.endings[(self.trials - trials) % RING]) if trials <= self.trials else UNKNOWN

    def vote(self, lag: int, votes: int) -> int:
        """The commonest ending at 1, 2, ... `votes` lags ago. Of equals, the one to get there first wins."""
        self.tally[:] = 0
        winner, most = UNKNOWN, 0
        for periods in range(1, votes + 1):
            site = self.ending_before(periods * lag)
            if site >= 0:  # and so not UNKNOWN
                count = self.tally[site] + 1
                self.tally[site] = count
                if count > most:
                    winner, most = site, count
        return winner

    def believe(self) -> None:
        """Follow the guesser with the fewest recent errors, as far as its record warrants."""
        guess, fewest = UNKNOWN, np.inf
        for lag in range(1, self.max_lag + 1):
            self.guesses[lag, QUICK] = self.ending_before(lag)
            self.guesses[lag, STEADY] = self.vote(lag, self.votes)
            for kind in (QUICK, STEADY):
                if self.errors[lag, kind] < fewest:
                    guess, fewest = self.guesses[lag, kind], self.errors[lag, kind]
        doubt = min(fewest / max(self.span, 1.0), 1 - 1 / max(self.site_count, 1))
        for site in range(self.site_count):
            self.belief[site] = 1 - doubt if site == guess else doubt / max(self.site_count - 1, 1)

    def remember(self, site: int) -> None:
        for lag in range(1, self.max_lag + 1):
            for kind in (QUICK, STEADY):
                faded = self.decay * self.errors[lag, kind] if self.errors[lag, kind] > 1e-30 else 0.0
                self.errors[lag, kind] = faded + (self.guesses[lag, kind] != site)
        self.endings[self.trials % RING] = site
        self.trials, self.span = self.trials + 1, self.decay * self.span + 1
