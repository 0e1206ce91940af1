"""Exact results of release 1.0, as checksums. Stored figure records depend on them, so they must not move."""

import hashlib
import json
from pathlib import Path

import pytest

import mazelib as ml

PINS = Path(__file__).with_name("pinned.json")
BLOCK = 10_000  # rows; some recordings have millions, and a whole copy of those is slow
LOOPS = "A.....B\n##.#.##\n##....C\n###.###\n###S###"
CORRIDORS = {
    "t": ml.MazeTask("t", "AAB", 60, "A*30 B*30"),
    "cross": ml.MazeTask("cross", "AAABBCCCCBABCABCCABC", 25),
    "loops": ml.MazeTask(LOOPS, "ABAC", 40, "C*5"),
    "noise": ml.MazeTask("cross", "ABCC", 60, noise=0.2),
    "slip": ml.MazeTask("t", "AAB", 300, slip=0.1),
    "slip and noise": ml.MazeTask(LOOPS, "ABAC", 40, slip=0.2, noise=0.1),
    "cut off": ml.MazeTask("cross", "AAB", 60, max_steps=12),
}
CLIFFS = {
    "cliff": ml.CliffTask("cliff", 560),
    "conditional": ml.CliffTask("cliff-conditional", 560),
    "per-move": ml.CliffTask("cliff", 60, reward="per-move", max_moves=500),
    "fall ends": ml.CliffTask("cliff-conditional", 560, fall_ends=True),
    "goal waits": ml.CliffTask("cliff-conditional", 520, goal_waits=True, max_moves=500),
    "cut off": ml.CliffTask("..C\nS.G", 560, max_moves=6),
    "changed": ml.CliffTask("..C..\n.#X#.\nS.#.G", 600, changed="..C#.\n.#.#.\nS...G", change_after=530),
}
CORRIDOR_AGENTS = {
    "Episodic": [
        {},
        {"shared_draw": True},
        {"inhibition": False},
        {"blame_chosen": True},
        {"plan_at_site": True},
        {"merge_cap": 100},
        {"merge_cap": 0},
        {"continue_from_merge": False},
        {"epsilon": 1.0, "initial_trust": 0.3, "trust_gain": 0.1, "jitter": 0.5},
        {"reward_weight": 1.0, "failure_weight": 9.0},
    ],
    "ProfitSharing": [{}, {"gamma": 0.9, "initial_weight": 2.0}],
    "Random": [{}],
    "WindowQ": [{}, {"k": 0}, {"k": 40, "alpha": 0.5}],
    "LongestSuffix": [{}, {"span": 3}],
    "EpisodicShortcut": [{}, {"curious": False, "votes": 1, "max_lag": 5, "decay": 0.9}],
}
CLIFF_AGENTS = {
    "Random": [{}],
    "Sarsa": [{}, {"alpha": 0.5, "gamma": 1.0, "epsilon_decay": 0.99}],
    "SarsaLambda": [{}, {"lam": 0.3, "epsilon_decay": 0.99}],
    "QLearning": [{}, {"alpha": 0.5, "gamma": 1.0, "epsilon_decay": 0.99}],
    "QTimer": [{}, {"L": 5, "epsilon_decay": 0.99}],
    "HabitFormer": [
        {},
        {"L": 10, "habits_after": 20},
        {"L": 100, "habits_after": 0, "epsilon_decay": 0.99},
        {"exploration_forms_habits": True},
        {"credits": False, "L": 10},
        {"explore_in_habit": False},
    ],
    "HabitSubgoal": [{}, {"subgoals": False}, {"epsilon": 0.1, "curiosity": 0.2}],
}
# Release 1.0 was wrong here: it ignored a failure at the cap, credited a move that had slipped, and took a fall
# from the start for a bump.
MENDED = {("Episodic", "cut off"), ("ProfitSharing", "slip"), ("ProfitSharing", "slip and noise")}
MENDED |= {("HabitSubgoal", place) for place in ("cliff", "per-move", "fall ends", "goal waits")}
CASES = {
    f"{name} {settings} in {task.kind} {place}": (task, name, settings)
    for tasks, agents in ((CORRIDORS, CORRIDOR_AGENTS), (CLIFFS, CLIFF_AGENTS))
    for name, readings in agents.items()
    for settings in readings
    for place, task in tasks.items()
    if (name, place) not in MENDED
}


class Coin:
    def reset(self, rng):
        self.rng = rng

    def act(self, cell, legal):
        return legal[self.rng.integers(len(legal))]

    def learn(self, cell, move, reward, next_cell, done):
        pass


def checksum(*tables):
    digest = hashlib.sha256()
    for table in tables:
        digest.update(str(table.dtypes.astype(str).to_dict()).encode())
        for column in (table.index, *(table[name] for name in table)):
            values = (column.cat.codes if column.dtype == "category" else column).to_numpy()
            for first in range(0, len(values), BLOCK):
                digest.update(values[first : first + BLOCK].astype(float) + 0.0)  # which turns -0.0 into 0.0
    return digest.hexdigest()[:12]


def checksums(task, agent):
    recording = ml.record(task, agent, range(2, 4), seed=7)
    tables = [table for _, table in sorted(recording.tables.items()) if len(table)]
    return [checksum(ml.simulate(task, agent, 5, seed=7)), checksum(*tables)]


@pytest.fixture(scope="module")
def pins():
    return json.loads(PINS.read_text())


@pytest.mark.parametrize("case", CASES)
def test_results_and_recordings(pins, case):
    task, name, settings = CASES[case]
    assert checksums(task, getattr(ml, name)(**settings)) == pins[case]


def test_an_own_agent(pins):
    assert checksums(CORRIDORS["slip and noise"], Coin()) + checksums(CLIFFS["cut off"], Coin()) == pins["own"]


def test_periods_and_a_recording_of_a_part(pins):
    periods = ml.simulate(CORRIDORS["t"], ml.Episodic(), 5, per="period")
    plans = ml.record(CORRIDORS["t"], ml.Episodic(), range(3), only=["plans", "links"], since=100)
    timers = ml.record(CLIFFS["cliff"], ml.HabitFormer(), range(3), only=["timers", "steps"], since=540)
    assert checksum(periods, plans.plans, plans.links, timers.timers, timers.steps) == pins["parts"]
