"""Q-learning. Neither paper uses it; it lets the library be checked against known cliff-walk results."""

from ..basics.moves import best_value
from .values import ValueLearner


class QLearning(ValueLearner):
    """One-step off-policy TD learning. Its state is ``q``, an array of cells × moves."""

    name, label = "q-learning", "Q-learning"

    def learn(self, cell: int, move: int, reward: float, next_cell: int, done: bool) -> None:
        """Move Q(s, a) towards r + γ max Q(s′, ·). An episode that is cut off still has a future."""
        target = reward
        if not done or self.cut_off:
            target += self.gamma * best_value(self.q, next_cell, self.next_legal)
        self.update(cell, move, target)
        if done:
            self.end_episode()
