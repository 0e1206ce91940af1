"""Sarsa, the second paper's plain TD baseline (Kohno et al., §6)."""

from typing import Any

from ..basics.moves import Moves
from .values import NONE, ValueLearner


class Sarsa(ValueLearner):
    """One-step on-policy TD learning. Its state is ``q``, an array of cells × moves."""

    name, label = "sarsa", "Sarsa"

    def reset(self, rng: Any) -> None:
        super().reset(rng)
        self.next_move = NONE

    def act(self, cell: int, legal: Moves) -> int:
        """The move that the last update bootstrapped from; or, when an episode begins, a new choice."""
        return self.next_move if self.next_move in legal else self.choose(cell, legal)

    def learn(self, cell: int, move: int, reward: float, next_cell: int, done: bool) -> None:
        """Move Q(s, a) towards r + γ Q(s′, a′). An episode that is cut off still has a future."""
        target = reward
        if not done or self.cut_off:
            self.next_move = self.choose(next_cell, self.next_legal)
            target += self.gamma * self.q[next_cell, self.next_move]
        self.update(cell, move, target)
        if done:
            self.next_move = NONE
            self.end_episode()
