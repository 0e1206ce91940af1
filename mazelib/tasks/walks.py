"""Exact expected steps in a corridor maze, to judge learners against. A state is a cell and its legal moves."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
lazy from scipy import sparse
lazy from scipy.sparse.csgraph import dijkstra
lazy from scipy.sparse.linalg import splu

from ..basics.moves import RETURN, moves_in
from ..checks import InputError

START, NO_STATE = 0, -1
MAX_OPTIONS = 4  # legal moves in one state
MAX_SOLUTIONS = 100
SWEEPS = 400  # of value iteration between two exact solutions; they are cheap, and spare most of the solutions
MAX_SEARCHES, MAX_SEARCH_STATES = 2_000, 1_000_000  # to solve for slip and noise together


def search_costs(distances: Mapping[Any, int], chances: Mapping[Any, float]) -> dict[Any, int]:
    """The steps until each site, when they are tried by falling chance per step spent: the best order."""
    costs, spent = {}, 0
    for site in sorted(chances, key=lambda site: -chances[site] / (distances[site] + 1)):
        costs[site] = spent + distances[site]
        spent = costs[site] + 1  # with the return
    return costs


def ordered_search_steps(distances: Mapping[str, int], chances: Mapping[str, float]) -> float:
    return sum(chances[site] * cost for site, cost in search_costs(distances, chances).items())


def _reachable(leads: np.ndarray, opens: np.ndarray) -> tuple[list[tuple[int, int]], list[int], np.ndarray]:
    """Breadth first: the states, the one that each was reached from, and the state after each of its options."""
    outcomes = list(zip(leads.ravel().tolist(), opens.ravel().tolist(), strict=True))  # by cell, and then move
    moves = leads.shape[1]
    states, parents = [outcomes[RETURN]], [NO_STATE]
    numbers = {states[START]: START}
    after = np.full((leads.size, MAX_OPTIONS), NO_STATE)
    for number, (cell, legal) in enumerate(states):  # which grows as we go
        for option, move in enumerate(moves_in(legal)):
            state = outcomes[cell * moves + move]
            if state not in numbers:
                numbers[state] = len(states)
                states.append(state)
                parents.append(number)
            after[number, option] = numbers[state]
    return states, parents, after[: len(states)]


class Walks:
    """The states that can be reached, nearest first."""

    def __init__(self, leads: np.ndarray, opens: np.ndarray, sites: dict[str, int], slip: float, noise: float) -> None:
        self.sites, self.slip, self.noise = sites, slip, noise
        states, self.parents, after = _reachable(leads, opens)
        self.cells = [cell for cell, _ in states]
        self._legal_codes = [legal for _, legal in states]
        self.after = after.T.copy()  # by option and state
        self.legal = self.after != NO_STATE
        self.state_of = {site: self.cells.index(cell) for site, cell in sites.items() if cell in self.cells}
        self._known: dict[Any, float] = {}

    def is_dead_end(self, state: int) -> bool:
        return RETURN in moves_in(self._legal_codes[state])

    def route_to(self, last: int) -> list[int]:
        """The cells on a shortest way from the start to this state."""
        route = [last]
        while route[-1] != START:
            route.append(self.parents[route[-1]])
        return [self.cells[state] for state in reversed(route)]

    @cached_property
    def distances(self) -> dict[str, int]:
        return {site: len(self.route_to(state)) - 1 for site, state in self.state_of.items()}

    def goal_chances(self, scheduled: str) -> dict[str, float]:
        """Where the goal may be when this site is scheduled."""
        if not self.noise:
            return {scheduled: 1.0}
        elsewhere = self.noise / (len(self.sites) - 1)
        return {site: 1 - self.noise if site == scheduled else elsewhere for site in self.sites}

    def goal_shares(self, pattern: str) -> dict[str, float]:
        """How often each site is the goal."""
        shares: dict[str, float] = {}
        for scheduled, count in Counter(pattern).items():
            for site, chance in self.goal_chances(scheduled).items():
                shares[site] = shares.get(site, 0) + chance * count / len(pattern)
        return shares

    def random_steps(self, pattern: str) -> float:
        """Steps per trial of a random walker. Slips leave a uniform choice uniform."""
        shares = self.goal_shares(pattern)
        for site in shares.keys() - self._known.keys():
            self._known[site] = self._solve(self.legal / self.legal.sum(axis=0), {self.state_of[site]: 0.0})[0]
        return round(sum(share * self._known[site] for site, share in shares.items()), 9)

    def informed_steps(self, pattern: str) -> float:
        """Steps per trial when the rule and the map are known."""
        counts = Counter(pattern)
        if not self.slip:
            costs = {site: ordered_search_steps(self.distances, self.goal_chances(site)) for site in counts}
            return sum(costs[site] * count for site, count in counts.items()) / len(pattern)
        searches = len(counts) * 2 ** len(self.sites)
        if self.noise and (searches > MAX_SEARCHES or searches * len(self.cells) > MAX_SEARCH_STATES):
            raise InputError("with both slip and noise, this maze is too large for an exact optimum")
        chances = {site: {goal: odds for goal, odds in self.goal_chances(site).items() if odds} for site in counts}
        return round(sum(self._search(chances[site]) * count for site, count in counts.items()) / len(pattern), 9)

    def _search(self, chances: dict[str, float]) -> float:
        """The fewest expected steps to a goal that is at these sites with these odds. An empty one is ruled out."""
        key = tuple(chances.items())
        if key not in self._known:
            stops = {}
            for site, chance in chances.items():
                others = {other: odds for other, odds in chances.items() if other != site}
                empty = 1 - chance / sum(chances.values())
                stops[self.state_of[site]] = empty * (1 + self._search(others)) if others else 0.0
            self._known[key] = self._best_steps(stops)
        return self._known[key]

    def _solve(self, chances: np.ndarray, stops: dict[int, float]) -> tuple[float, np.ndarray]:
        """The expected steps from the start to one of the `stops`, plus its cost; and each state's, less that.

        `chances` is by option and state. We solve for one attempt, which ends back at the start or at a stop, and
        divide by its chance of success. That stays exact where the whole walk would take astronomically long.
        """
        size, ends = len(self.cells), list(stops)
        inner = (self.after > START) & (chances > 0)
        inner[:, ends] = False
        moves = sparse.csc_array((chances[inner], (np.nonzero(inner)[1], self.after[inner])), shape=(size, size))
        sides = np.column_stack([np.ones(size), np.zeros(size)])
        sides[ends] = [(cost, 1.0) for cost in stops.values()]
        system = sparse.eye_array(size, format="csc") - moves
        cost, success = splu(system, diag_pivot_thresh=0, options={"SymmetricMode": True}).solve(sides).T
        if success[START] < 1e-290:
            raise InputError("the expected number of steps in this maze is too large to compute")
        steps = float(cost[START] / success[START])
        return steps, cost - success * steps

    def _best_steps(self, stops: dict[int, float]) -> float:
        """Policy iteration, which ends when no choice can be improved."""
        options, ends, states = self.legal.sum(axis=0), list(stops), np.arange(len(self.cells))
        other = np.where(options > 1, self.slip / np.maximum(options - 1, 1), 0.0)  # the chance of each other move
        extra = 1 - other * options  # what aiming at a move adds to its chance; below 0 if slips are the rule
        barred = np.where(self.legal, 0.0, np.inf)  # so that an option that a state lacks is never its best

        def best_chances(values: np.ndarray) -> np.ndarray:
            best = (extra * values[self.after] + barred).argmin(axis=0)
            chances = self.legal * other
            chances[best, states] += extra
            return chances

        def sweep(values: np.ndarray) -> np.ndarray:
            ahead = values[self.after]
            better = 1 + other * (ahead * self.legal).sum(axis=0) + (extra * ahead + barred).min(axis=0)
            better[[START, *ends]] = values[[START, *ends]]
            return better

        chances = self.legal / options
        if self.slip < 1:  # begin with the shortest way; if every move slips, that could circle for ever
            backwards = sparse.csr_array((chances[self.legal], (self.after[self.legal], np.nonzero(self.legal)[1])))
            backwards.resize(len(states), len(states))
            chances = best_chances(np.minimum(dijkstra(backwards, indices=ends, unweighted=True, min_only=True), 1e9))
        steps, values = self._solve(chances, stops)
        for _ in range(MAX_SOLUTIONS):
            for _ in range(SWEEPS):
                before, values = values, sweep(values)
                if np.array_equal(before, values):
                    break
            better, values = self._solve(best_chances(values), stops)
            if better >= steps * (1 - 1e-13) and np.allclose(sweep(values), values, rtol=1e-9, atol=1e-9):
                return min(better, steps)
            steps = better
        raise InputError("the optimum of this maze did not settle, so no exact value can be given")
