"""Route memory for the corridor agents that go beyond the paper.

It keeps each distinct step of the agent's episodes once, and splices them into shortest routes. An agent
that uses it only has to say where it believes the reward is.
"""

from typing import Any

import numpy as np

from ..basics.moves import DIRECTIONS, RETURN, Moves
from .base import Agent

UNKNOWN = -1
MAX_SITES = 26
HUNCH = 1e-9  # the belief in a dead end that has never paid, or in a site that nothing speaks for


class RoutePlanner(Agent):
    """Walks to the site that it believes in most. A subclass supplies `believe` and `remember`."""

    only_in = {"corridor maze": "it plans routes to dead ends, and needs the return move"}

    def reset(self, rng: Any) -> None:
        super().reset(rng)
        self.start = UNKNOWN
        # The map as far as it is known.
        self.is_exit = np.zeros((self.cells, self.moves), bool)
        self.leads = np.full((self.cells, self.moves), UNKNOWN, np.int32)
        self.site_at = np.full(self.cells, UNKNOWN)  # sites are the cells that have paid, numbered as they are found
        self.site_count = 0
        self.belief = np.zeros(MAX_SITES)  # for `believe` to fill
        # This trial.
        self.in_trial = False
        self.heading = RETURN  # the latest move
        self.tried = np.zeros(MAX_SITES, bool)
        self.round, self.emptied = 0, np.zeros(self.cells, int)  # the round in which each dead end was found empty
        # The search. A state is a cell and the move that entered it, as `cell * moves + move`.
        states = self.cells * self.moves
        self.search, self.reached = 0, np.zeros(states, int)  # the latest search to reach each state
        self.queue = np.zeros(states, np.int32)
        self.parent = np.zeros(states, np.int32)
        self.distance = np.zeros(states, np.int32)
        self.path, self.left = np.zeros(states, np.uint8), 0  # the moves still to make, last first

    def believe(self) -> None:
        """Before a trial: fill `belief`, for the sites that are known."""

    def remember(self, site: int) -> None:
        """After a trial: this site paid, or UNKNOWN if the trial was cut off."""

    def is_curious(self) -> bool:
        """Whether to try every untried move before heading for a site."""
        return True

    def act(self, cell: int, legal: Moves) -> int:
        if not self.in_trial:
            self.begin_trial(cell)
        self.look_around(cell, legal)
        for _ in range(2):
            if self.left == 0:
                self.find_route(cell * self.moves + self.heading)
                self.round += self.left == 0  # every known end was empty: look again
        if self.left == 0:  # the map is wrong, as when a loop tells of another move than the one made
            return self.rng.choice(legal)
        self.left -= 1
        return int(self.path[self.left])

    def learn(self, cell: int, move: int, reward: float, next_cell: int, done: bool) -> None:
        if not self.cut_off:  # then it saw nothing of that cell, and a route through it would lead nowhere
            self.leads[cell, move] = next_cell
        if move != self.path[self.left]:
            self.left = 0
        self.heading = move
        if done:
            self.in_trial = False
            self.remember(self.paying_site(next_cell) if reward > 0 else UNKNOWN)

    def begin_trial(self, cell: int) -> None:
        self.believe()
        self.in_trial, self.start, self.heading, self.left = True, cell, RETURN, 0
        self.round += 1
        for site in range(self.site_count):
            self.tried[site] = False

    def look_around(self, cell: int, legal: Moves) -> None:
        for move in legal:
            if not self.is_exit[cell, move]:
                self.is_exit[cell, move], self.left = True, 0  # news: think again
        if RETURN in legal:
            self.leads[cell, RETURN], self.emptied[cell] = self.start, self.round
            if self.site_at[cell] != UNKNOWN:
                self.tried[self.site_at[cell]] = True

    def paying_site(self, cell: int) -> int:
        if self.site_at[cell] == UNKNOWN:
            self.site_at[cell], self.belief[self.site_count] = self.site_count, 0
            self.is_exit[cell, RETURN], self.leads[cell, RETURN] = True, self.start
            self.site_count += 1
        self.tried[self.site_at[cell]] = True
        return int(self.site_at[cell])

    def worth(self, dead_end: int) -> float:
        site = self.site_at[dead_end]
        return HUNCH if site == UNKNOWN else self.belief[site] + 1e3 * HUNCH

    def find_route(self, origin: int) -> None:
        """Search breadth first, and write the moves to the best target into `path`.

        The target is the nearest untried move if the agent is curious. Otherwise it is the dead end, not yet found
        empty, with the most belief per step; an untried move comes before an end with no belief.
        """
        moves, curious = RETURN + 1, self.is_curious()
        self.search += 1
        self.reached[origin], self.distance[origin], self.queue[0] = self.search, 0, origin
        target, untried, top, head, tail = UNKNOWN, UNKNOWN, 0.0, 0, 1
        turn = self.rng.choice(DIRECTIONS)  # ties favour no direction
        while head < tail and not (curious and untried != UNKNOWN):
            state = int(self.queue[head])
            head += 1
            cell, heading = state // moves, state % moves
            if self.is_exit[cell, RETURN] and self.emptied[cell] != self.round:
                worth = self.worth(cell) / (self.distance[state] + 1)
                if worth > top:
                    target, untried, top = state, UNKNOWN, worth
            for option in range(moves):
                move = RETURN if option == RETURN else (option + turn) % 4
                if not self.is_exit[cell, move] or (
                    heading != RETURN and move == (heading + 2) % 4 and cell != self.start
                ):
                    continue
                after = self.leads[cell, move] * moves + move
                if self.leads[cell, move] == UNKNOWN:
                    if curious or top < 2 * HUNCH:
                        target, untried, top = state, move, 2 * HUNCH
                elif self.reached[after] != self.search:
                    self.reached[after], self.parent[after] = self.search, state
                    self.distance[after], self.queue[tail] = self.distance[state] + 1, after
                    tail += 1
        self.left = 0
        if untried != UNKNOWN:
            self.path[0], self.left = untried, 1
        while target != UNKNOWN and target != origin:
            self.path[self.left], target = target % moves, int(self.parent[target])
            self.left += 1
