"""A fair baseline: Q-learning over a fixed window of outcomes, whose length §1 of Aota and Yamaguchi calls unknown."""

from typing import Any

import numpy as np

from ..basics.containers import Table, key_of
from .base import setting
from .routes import UNKNOWN, RoutePlanner


class WindowQ(RoutePlanner):
    """Learns which site to try from the last k rewarded sites, in corridor mazes."""

    k: int = setting(5, "the number of outcomes in the window", high=256)
    alpha: float = setting(0.1, "α, the learning rate")

    name, label = "window-q", "Window Q"

    def reset(self, rng: Any) -> None:
        super().reset(rng)
        self.window = np.full(self.k, UNKNOWN)  # the latest outcome first
        self.key = 0  # of the window
        self.values = Table()  # by the window's key, plus the site

    def believe(self) -> None:
        self.key = key_of(self.window)
        for site in range(self.site_count):
            self.belief[site] = self.values[self.key + site]

    def remember(self, site: int) -> None:
        """The next window does not depend on the site tried, so the usual γ·max Q term would rank nothing."""
        for other in range(self.site_count):
            if self.tried[other]:
                self.values[self.key + other] = self.belief[other] + self.alpha * ((other == site) - self.belief[other])
        for age in range(self.k - 1, -1, -1):
            self.window[age] = self.window[age - 1] if age else site
