"""SplitMix64, the generator behind every built-in agent. Changing a draw would break stored figure records."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .moves import Moves

GOLDEN = 0x9E3779B97F4A7C15
AGENT_STREAM, SLIP_STREAM, NOISE_STREAM = range(3)  # apart, so that all agents meet the same noisy goals


def unsigned(number: int) -> int:
    """The lowest 64 bits."""
    return int(number) & 0xFFFFFFFFFFFFFFFF


def mix(word: int) -> int:
    word = unsigned(word)
    word = unsigned((word ^ (word >> 30)) * 0xBF58476D1CE4E5B9)
    word = unsigned((word ^ (word >> 27)) * 0x94D049BB133111EB)
    return word ^ (word >> 31)


def _break_tie(moves: Moves, lot: int) -> int:
    """One of the moves, by a number of 32 bits."""
    return moves[(lot * 12 >> 32 if len(moves) <= 4 else lot) % len(moves)]  # 2, 3 and 4 all divide 12


class Stream:
    """An agent's random numbers, ``self.rng``. Each call returns one number; for arrays, see ``generator``."""

    def __init__(self) -> None:
        self.state = 0

    def start(self, seed: int, run: int, purpose: int) -> None:
        self.state = mix(mix(unsigned(seed) + GOLDEN) + unsigned(3 * run + purpose) * GOLDEN)

    def bits(self) -> int:
        self.state = unsigned(self.state + GOLDEN)
        return mix(self.state)

    def random(self) -> float:
        """A uniform number in [0, 1)."""
        return (self.bits() >> 11) * 2.0**-53

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """A uniform number from ``low`` to ``high``."""
        return low + (high - low) * self.random()

    def integers(self, low: int, high: int | None = None) -> int:
        """A whole number from ``low`` to below ``high``; or, given one number, from 0 to below that."""
        first, count = (0, low) if high is None else (low, high - low)
        if not 0 < count <= 2**31:
            raise ValueError("rng.integers needs a range of 1 to 2**31 numbers")
        return first + ((self.bits() >> 32) * int(count) >> 32)

    def normal(self) -> float:
        """A number from the standard normal distribution."""
        return math.sqrt(-2 * math.log(1 - self.random())) * math.cos(2 * math.pi * self.random())

    def choice(self, options: Sequence[int], p: Any = None) -> int:
        """One of the options, such as the legal moves: with equal chances, or in proportion to their weights ``p``."""
        if p is None:
            return options[0] if len(options) == 1 else options[self.integers(len(options))]
        if len(p) != len(options):
            raise ValueError("rng.choice needs one weight for each option")
        left = self.random() * sum(p)
        for index in range(len(options) - 1):
            left -= p[index]
            if left < 0:
                return options[index]
        return options[len(options) - 1]

    def generator(self) -> np.random.Generator:
        """A numpy generator that is seeded from this one, for plain Python such as ``reset``."""
        return np.random.default_rng(self.bits())

    def epsilon_greedy(self, best: Moves, legal: Moves, epsilon: float) -> tuple[int, bool]:
        """With chance ε any legal move, and otherwise one of the best. Also says whether it explored."""
        draw = self.bits()  # its high half decides whether to explore, and its low half picks the move
        high, low = draw >> 32, draw & 0xFFFFFFFF
        if high * 1 < int(epsilon * 2.0**32):
            return legal[low % len(legal)], True
        # The usual cases come first, as branches that the processor can predict without waiting for the values.
        if len(best) == len(legal):
            return _break_tie(legal, low), False
        if len(best) == 1:
            for move in range(3):
                if move in best:
                    return move, False
            return best[0], False
        return _break_tie(best, low), False
