"""Ours: an answer to §7.1 and §7.2 of Kohno et al.

Habits are straight runs along the shortest route that the agent believes in. They are indexed by whether
its subgoal is behind it, and rebuilt when a belief changes. It explores by doubting walls, not at random.
"""

from typing import Any

import numpy as np

from ..basics.moves import DIRECTIONS, Moves, only
from ..checks import InputError
from .base import Agent, setting

NONE, FAR = -1, 10**8
UNSEEN, FLOOR, WALL, CLIFF, GOAL = range(5)
FROM_HERE, TO_SUBGOAL, TO_GOAL = range(3)  # the three maps of distance


def neighbours(cells: int, width: int) -> np.ndarray:
    """For each cell and direction, the next cell on the grid, or NONE off its edge."""
    framed = np.pad(np.arange(cells).reshape(-1, width), 1, constant_values=NONE)
    beside = (framed[:-2, 1:-1], framed[1:-1, 2:], framed[2:, 1:-1], framed[1:-1, :-2])
    return np.stack(beside, axis=-1).reshape(cells, 4)


class HabitSubgoal(Agent):
    """Forms habits between subgoals and keeps improving them, on cliff walks that pay at the goal."""

    subgoals: bool = setting(True, "infer a cell that must be passed, and index habits by it")
    curiosity: float = setting(0.02, "the share of its reward that it spends on testing old walls")
    epsilon: float = setting(0.0, "ε, the chance of a random move, for comparison with the paper's agents")

    name, label = "habit-subgoal", "Habit-subgoal"
    only_in = {"cliff walk": "it plans on a grid where every direction can be tried, and one goal stays put"}
    events = {
        "choices": {"cell": int, "move": int, "explored": bool, "triggered": bool, "habit": int},
        "subgoals": {"cell": int, "probing": bool},
    }

    def reset(self, rng: Any) -> None:
        super().reset(rng)
        if not self.width:
            raise InputError(f"{self.label} needs the width of its grid: give it to prepare")
        # What it believes of each cell.
        self.around = neighbours(self.cells, self.width)
        self.kind = np.full(self.cells, UNSEEN, np.uint8)
        self.suspect = np.ones(self.cells, bool)  # of being the cell that must be passed
        self.felt = np.zeros(self.cells, int)  # the latest episode with a move towards it
        self.visited = np.zeros(self.cells, int)  # the latest episode in it
        self.goal_known = False
        self.goal_waits = False  # it has stood on a goal, and the episode went on
        self.pace = 0.0  # the highest reward × moves of an episode
        # The plan.
        self.far = np.zeros((3, self.cells), np.int32)
        self.queue = np.zeros(self.cells, np.uint32)
        self.plan = self.subgoal = self.length = 0
        self.opening_plan = NONE  # the latest that was made at the start, with no wall in doubt
        self.stale = False  # a belief has changed since the last plan
        # The habits, by cell and by whether the subgoal is behind. Each lapses with the plan that it was made for.
        self.habit_plan = np.zeros((self.cells, 2), int)
        self.habit_move = np.zeros((self.cells, 2), int)
        self.habit_destination = np.zeros((self.cells, 2), int)
        # Doubt.
        self.doubt_before = 0  # a wall last felt before this episode is taken for open
        self.round_began = 0  # the episode in which the present round of doubts began
        self.usual = self.savings = 0.0  # the reward without a probe, and the share of it that may be spent on one
        # This episode.
        self.episode = self.start = 0
        self.in_episode = self.passed = self.probing = False
        self.habit = self.destination = NONE
        self.moves_made, self.fell = 0, False
        self.unsure = NONE  # a neighbour of the start that sent it back there: a wall, or else a cliff

    def act(self, cell: int, legal: Moves) -> int:
        if not self.in_episode:
            self.begin_episode(cell)
        if self.stale:
            self.replan(cell)
            if self.length >= FAR and self.doubt_before < self.episode:  # walled in: doubt every old wall
                self.doubt_before = self.episode
                self.replan(cell)
            if self.length >= FAR and not self.goal_known:
                self.look_again(cell)
            self.habit = NONE
        self.passed = self.passed or cell == self.subgoal
        triggered = self.habit == NONE
        if triggered:
            self.trigger(cell)
        intended = self.rng.choice(legal) if self.habit == NONE else self.habit
        move, explored = self.rng.epsilon_greedy(only(intended), legal, self.epsilon)
        self.note("choices", cell, move, explored, triggered and self.habit != NONE, self.habit)
        return move

    def learn(self, cell: int, move: int, reward: float, next_cell: int, done: bool) -> None:
        finished, arrived = done and not self.cut_off, next_cell == self.around[cell, move]
        self.moves_made += 1
        self.update_map(cell, move, next_cell, finished)
        if arrived and not finished and self.kind[next_cell] == GOAL:
            self.wait_at(next_cell)
        if move != self.habit or next_cell == self.destination or next_cell == self.start:
            self.habit = NONE
        if done:
            self.note("subgoals", self.subgoal, self.doubt_before > 0)
            if finished and arrived:
                self.revise_suspects(reward != 0)
                self.judge_unsure(reward)
            self.settle_savings(reward)
            self.in_episode = False

    def begin_episode(self, cell: int) -> None:
        self.episode += 1
        self.in_episode, self.passed, self.habit = True, False, NONE
        self.moves_made, self.fell, self.unsure = 0, False, NONE
        self.stale = self.stale or cell != self.start
        self.start, self.kind[cell], self.visited[cell] = cell, FLOOR, self.episode
        self.doubt_before, self.probing = 0, False
        if self.stale or self.plan != self.opening_plan:  # or else the last episode's plan and habits still hold
            self.replan(cell)
        if self.savings > 0 and self.usual > 0:
            self.consider_probe()
        if not self.probing:
            self.opening_plan = self.plan
        self.stale = self.length >= FAR

    def consider_probe(self) -> None:
        """Probe if the route would be shorter, had the walls not yet felt in this round opened."""
        if self.has_wall_felt_before(self.round_began):
            length, self.doubt_before = self.length, self.round_began
            self.replan(self.start)
            self.probing = self.length < length
            if self.probing:
                return
            self.doubt_before = 0
            self.replan(self.start)
        self.round_began, self.savings = self.episode, 0.0

    def has_wall_felt_before(self, episode: int) -> bool:
        for cell in range(self.cells):  # noqa: SIM110 - `any` with a generator cannot be compiled
            if self.kind[cell] == WALL and self.felt[cell] < episode:
                return True
        return False

    def settle_savings(self, reward: float) -> None:
        self.savings += self.curiosity
        if self.probing:
            self.savings -= max(0.0, 1 - reward / self.usual)
        else:
            self.usual = reward

    def seems_open(self, cell: int) -> bool:
        """What it has not seen, it takes for open."""
        if cell == NONE or self.kind[cell] == CLIFF:
            return False
        if self.kind[cell] != WALL:
            return True
        # One unsure move an episode, so that the reward can tell what it was.
        would_confuse = self.unsure != NONE and abs(cell - self.start) in (1, self.width)
        return self.felt[cell] < self.doubt_before and not would_confuse

    def update_map(self, cell: int, move: int, next_cell: int, finished: bool) -> None:
        target = self.around[cell, move]
        if target == NONE:
            return
        seemed_open = self.seems_open(target)
        if next_cell == target:
            kind = GOAL if finished or self.kind[target] == GOAL else FLOOR
        elif next_cell != cell or finished or (cell == self.start and self.kind[target] == CLIFF):
            kind, self.fell = CLIFF, True
        else:
            kind = WALL
            if cell == self.start:  # a fall from here would also have ended here
                self.fell = self.fell or self.unsure not in (NONE, target)
                self.unsure = target
        as_assumed = self.goal_known and self.kind[target] == UNSEEN and kind == FLOOR
        if (kind != self.kind[target] and not as_assumed) or (kind == WALL and seemed_open):
            self.stale = True
        if kind == GOAL and not self.goal_known:
            self.goal_known = self.stale = True
        self.kind[target], self.felt[target], self.visited[next_cell] = kind, self.episode, self.episode

    def judge_unsure(self, reward: float) -> None:
        """Reward falls in proportion to the steps. If the moves made do not explain it, the unsure one was a fall."""
        pace = reward * self.moves_made
        if self.unsure != NONE and not self.fell and 0 < pace < 0.99 * self.pace:
            self.kind[self.unsure], self.stale = CLIFF, True
        self.pace = max(self.pace, pace)

    def look_again(self, cell: int) -> None:
        """It has been everywhere, and found no goal. One may have waited for a cell that is now behind it."""
        for other in range(self.cells):
            if self.kind[other] == FLOOR and other != cell:
                self.kind[other] = UNSEEN
        self.replan(cell)

    def wait_at(self, goal: int) -> None:
        """The goal did not end the episode, so the required cell is still ahead. If none can be, the goal moved."""
        self.goal_waits, self.passed, self.stale = True, False, True
        if not self.revise_suspects(False):
            self.kind[goal], self.goal_known = FLOOR, False

    def revise_suspects(self, paid: bool) -> bool:
        """The cell that must be passed lies on every paid route, and on no unpaid one. Returns whether any fits."""
        left = cleared = 0
        for cell in range(self.cells):
            if self.suspect[cell] and (self.visited[cell] == self.episode) != paid:
                self.suspect[cell], cleared = False, cleared + 1
            left += self.suspect[cell] and self.kind[cell] != GOAL and self.seems_open(cell)
        if left == 0:
            self.suspect[:] = True
        self.stale = self.stale or cleared > 0 or left == 0
        return left > 0

    def is_sought(self, cell: int) -> bool:
        """A goal; or, until one is found, a cell that might be one."""
        if self.goal_known:
            return self.kind[cell] == GOAL
        return self.kind[cell] == UNSEEN or (self.kind[cell] == WALL and self.seems_open(cell))

    def measure(self, which: int, source: int) -> None:
        """Breadth-first distances from a cell; with NONE, from all that are sought."""
        far, head, tail = self.far[which], 0, 0
        for cell in range(self.cells):
            far[cell] = FAR
            if cell == source or (source == NONE and self.is_sought(cell)):
                far[cell], self.queue[tail] = 0, cell
                tail += 1
        while head < tail:
            cell = int(self.queue[head])
            head += 1
            for move in DIRECTIONS:
                beside = self.around[cell, move]
                if beside >= 0 and far[beside] == FAR and self.seems_open(beside):
                    if self.kind[beside] == GOAL and not self.goal_waits:
                        continue
                    far[beside], self.queue[tail] = far[cell] + 1, beside
                    tail += 1

    def replan(self, cell: int) -> None:
        """Unless it is behind, take as subgoal the suspect on the shortest route from here. Old habits lapse."""
        self.plan, self.stale = self.plan + 1, False
        self.measure(TO_GOAL, NONE)
        self.length = int(self.far[TO_GOAL, cell])
        if self.passed:
            return
        self.subgoal = cell
        if self.goal_known and self.subgoals:
            self.measure(FROM_HERE, cell)
            self.length, nearest = FAR, FAR
            for other in range(self.cells):
                there = int(self.far[FROM_HERE, other])
                length = there + int(self.far[TO_GOAL, other])
                if self.suspect[other] and self.kind[other] != GOAL and (length, there) < (self.length, nearest):
                    self.subgoal, self.length, nearest = other, length, there
            self.measure(TO_SUBGOAL, self.subgoal)

    def trigger(self, cell: int) -> None:
        """Start this cell's habit. A new one is the longest straight run that only gets nearer."""
        side, far = int(self.passed), self.far[TO_GOAL if self.passed else TO_SUBGOAL]
        if self.habit_plan[cell, side] != self.plan:
            self.habit_plan[cell, side], self.habit_move[cell, side], longest = self.plan, NONE, 0
            for move in DIRECTIONS:
                end, run = cell, 0
                while self.around[end, move] != NONE and far[self.around[end, move]] == far[end] - 1:
                    end, run = int(self.around[end, move]), run + 1
                if run > longest:
                    self.habit_move[cell, side], self.habit_destination[cell, side], longest = move, end, run
        self.habit, self.destination = int(self.habit_move[cell, side]), int(self.habit_destination[cell, side])
