import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazelib as ml
from mazelib import stats
from mazelib.papers import readings
from mazelib.papers.beyond_experiments import PATTERNS, history_needed, unavoidable_excess
from mazelib.tasks import generate
from mazelib.tasks.cliff import exploration_ceiling

LOOP = "A....\n.###.\n.###.\n.S...\n#.###\n#B###"
DEAD_END = "##C##\n##.##\nS...G"


def test_history_needed():
    assert [history_needed(task.pattern) for task in PATTERNS.values()] == [1, 2, 5, 19]


@pytest.mark.parametrize("agent", [ml.WindowQ(), ml.LongestSuffix(), ml.EpisodicShortcut()])
def test_route_memory_takes_the_short_way_round_a_loop(agent):
    late = stats.between(ml.simulate(ml.MazeTask(LOOP, "AAB", 30), agent, 10), 20)
    assert late.steps.equals(late.goal.map({"A": 4, "B": 2}).astype("int32"))


@given(st.text("ABC", min_size=1, max_size=12))
def test_shortcut_learns_any_short_pattern(goals):
    table = ml.simulate(ml.MazeTask("cross", goals, 300 // len(goals)), ml.EpisodicShortcut(), 2)
    assert (table.query("trial > 200").steps == 4).all()


def test_a_route_that_crosses_itself_needs_the_subgoal():
    task = ml.CliffTask(DEAD_END, 200)
    assert np.median(ml.simulate(task, ml.HabitSubgoal()).reward[100:]) == 100 / 8
    assert not ml.simulate(task, ml.HabitSubgoal(subgoals=False)).reward[100:].any()


@given(st.integers(0, 10**6), st.sampled_from(generate.CLIFF_FAMILIES))
def test_subgoal_reaches_the_optimum_and_never_beats_it(seed, family):
    task = generate.random_cliff(np.random.default_rng(seed), family)
    assert ml.simulate(task, ml.HabitSubgoal()).reward[700:].max() == task.optimum


@pytest.mark.parametrize("name", readings.cliff_tasks())
def test_subgoal_is_optimal_and_stops_falling_under_every_reading(name):
    task = readings.cliff_tasks()[name]
    late = ml.simulate(task, ml.HabitSubgoal())[100:]
    assert not late.falls.any() and late.reward.mean() >= 0.95 * task.optimum


def test_subgoal_still_finds_a_wall_that_opens_beside_the_start():
    task = ml.CliffTask("....\n.##.\nS#.G\nX###", changed="....\n.##.\nS..G\nX###")
    assert ml.simulate(task, ml.HabitSubgoal()).reward[700:].median() == 100 / 3


def test_the_cost_of_not_knowing_the_sites():
    # B is 3 steps away, and a plain dead end 2. Until B has paid, each noisy trial wastes 2 + 1 steps on that.
    task = ml.MazeTask("AS..B\n#.###\n#.###", "A", noise=0.1)
    assert unavoidable_excess(task, range(3, 4)) == pytest.approx(0.9**2 * 0.1 * 3 / task.optimum)


def test_exploration_ceiling():
    assert exploration_ceiling(ml.CliffTask("cliff-conditional"), 0) == pytest.approx(100 / 14)
    # With ε = 1 the step count in SG is geometric with p = 1/4, and E[1/n] = -p ln p / (1 - p).
    assert exploration_ceiling(ml.CliffTask("SG\n"), 1) == pytest.approx(100 * np.log(4) / 3)
