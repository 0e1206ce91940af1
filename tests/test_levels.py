"""Yardsticks against closed forms, brute force and long simulations; and cut-offs, which must not flatter."""

import copy
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mazelib as ml
from mazelib.basics.moves import moves_in
from mazelib.tasks import generate


def comb(junctions):
    return "S" + "." * (2 * junctions - 1) + "A\n#" + ".#" * junctions


@pytest.mark.parametrize(("junctions", "slip"), [(40, 0.2), (99, 0.2), (40, 0.5), (3, 0.9)])
def test_the_optimum_and_random_level_of_a_comb(junctions, slip):
    def expected(onward):  # an attempt that goes wrong at junction k takes 2k + 1 steps, with its return
        wasted = sum(onward ** (k - 1) * (1 - onward) * (2 * k + 1) for k in range(1, junctions + 1))
        return wasted / onward**junctions + 2 * junctions

    task = ml.MazeTask(comb(junctions), "A", slip=slip)
    assert task.optimum == pytest.approx(expected(max(slip, 1 - slip)), rel=1e-9)
    assert task.random_level == pytest.approx(expected(0.5), rel=1e-9)


def informed_by_value_iteration(task, scheduled):
    """Over the cell, the legal moves and the sites not yet found empty. It shares only the map's tables."""
    leads, opens = (table.tolist() for table in task.tables)
    others = len(task.sites) - 1
    odds = {cell: 1 - task.noise if site == scheduled else task.noise / others for site, cell in task.sites.items()}
    start = (leads[0][4], opens[0][4], frozenset(cell for cell in odds if odds[cell]))
    states, options = [start], []
    for cell, legal, left in states:
        options.append([])
        for move in moves_in(legal):
            to = leads[cell][move]
            goes_on = 1 - odds[to] / sum(odds[site] for site in left) if to in left else 1
            state = (to, opens[cell][move], left - {to}) if goes_on else start
            states += [state] * (state not in states)
            options[-1].append((states.index(state), goes_on))
    values, change = [0.0] * len(states), 1
    while change > 1e-9:
        change = 0
        for index in reversed(range(len(states))):
            ahead = [values[state] * goes_on for state, goes_on in options[index]]
            slip = task.slip * (len(ahead) > 1)
            best = 1 + min((1 - slip) * x + slip * (sum(ahead) - x) / max(len(ahead) - 1, 1) for x in ahead)
            change, values[index] = max(change, abs(best - values[index])), best
    return values[0]


mazes = st.builds(generate.random_maze, st.integers(0, 10**6).map(np.random.default_rng), st.booleans())


@settings(max_examples=25)
@given(mazes, st.sampled_from([0, 0.1, 0.4, 0.8, 1]), st.sampled_from([0, 0.2, 1]))
def test_the_optimum_under_any_slip_and_noise(maze, slip, noise):
    task = ml.MazeTask(maze, "A", slip=slip, noise=noise)
    assume(len(task.sites) <= 3 and task.random_level < 300)
    assert task.optimum == pytest.approx(informed_by_value_iteration(task, "A"), rel=1e-6)


@given(mazes, st.sampled_from([0, 0.3]), st.sampled_from([0, 0.3]))
def test_the_random_level_is_what_a_random_walker_gets(maze, slip, noise):
    task = ml.MazeTask(maze, "AAB", 30, slip=slip, noise=noise)
    assume(task.random_level < 2000)
    steps = ml.simulate(task, ml.Random(), 20).steps
    assert steps.mean() == pytest.approx(task.random_level, abs=5 * steps.sem() + 1e-9)


def test_an_optimum_that_cannot_be_exact_is_refused_and_not_drawn():
    task = ml.MazeTask("A#B#C#D#E#F#G#H#I#J#K#L\n" + "." * 22 + "S", "A", 2, slip=0.1, noise=0.1)
    with pytest.raises(ml.InputError, match="too large for an exact optimum"):
        _ = task.optimum
    assert list(task.levels()) == ["random"]


def best_episode(task):
    """By trying every sequence of moves in the task's own world."""
    first = task.World(task)
    first.begin(task.episodes - 1)

    @cache
    def best(cell, passed, moves_made, falls):
        rewards = []
        for move in range(4):
            world = copy.copy(first)
            world.cell, world.passed, world.moves_made, world.falls = cell, passed, moves_made, falls
            done = world.step(move)[2]
            rewards.append(world.reward if done else best(world.cell, world.passed, world.moves_made, world.falls))
        return max(rewards)

    return best(first.cell, first.passed, 0, 0)


@given(
    st.integers(0, 10**6),
    st.sampled_from(generate.CLIFF_FAMILIES),
    st.fixed_dictionaries(
        {"reward": st.sampled_from(["goal", "per-move"]), "max_moves": st.integers(1, 14)}
        | {"fall_ends": st.booleans(), "goal_waits": st.booleans()}
    ),
)
def test_the_cliff_optimum_is_the_best_episode(seed, family, rules):
    grids = generate.random_cliff(np.random.default_rng(seed), family).grids
    task = ml.CliffTask(grids[0], changed=grids[-1], **rules)
    assert task.optimum == best_episode(task)


def test_cliff_optima_where_the_rules_have_a_loophole():
    assert ml.CliffTask("cliff-conditional", reward="per-move").optimum == -10
    assert ml.CliffTask("cliff-conditional", reward="per-move", goal_waits=True).optimum == -14
    assert ml.CliffTask("XS" + "." * 150 + "G\n", reward="per-move", fall_ends=True).optimum == -100
    assert ml.CliffTask("GS" + "." * 150 + "CX\n").optimum == 100 / (151 + 101 + 1)


def test_levels_belong_to_their_phase():
    task = ml.MazeTask("A.S.....B\n", "B", 5, "A*10")
    ax = ml.plot_curves(ml.simulate(task, ml.Episodic(), 3), task=task)
    optimum = ax.collections[-1].get_segments()
    assert [segment.tolist() for segment in optimum] == [[[0.5, 2], [10.5, 2]], [[10.5, 6], [15.5, 6]]]
    changed = ml.CliffTask("S#G\n...", 9, changed="S.G\n...", change_after=4)
    assert [changed.levels(phase)["optimum"] for phase in (0, 1)] == [25, 50]


def test_trials_that_were_cut_off_do_not_pass_for_short_ones(mazelib):
    task = ml.MazeTask(periods=5, max_steps=4)
    table = ml.simulate(task, ml.Random(), 20)
    summary = ml.summarize(table)
    assert summary["mean"].isna().all() and (summary.low == 4).all() and np.isinf(summary.high).all()
    assert ml.sweep(task, "random", runs=20)["mean"].isna().all()
    assert ml.compare(table, ml.simulate(ml.MazeTask(periods=5), ml.Random(), 20)).difference.isna().all()
    ax = ml.plot_curves(table, task=task)
    assert np.isnan(ax.lines[0].get_ydata()).all()
    assert [text.get_text() for text in ax.figure.legends[0].texts] == ["cut off, so at least this"]

    costs = ml.summarize(ml.simulate(ml.CliffTask(episodes=3, reward="per-move", max_moves=5), ml.Sarsa(), 20))
    assert costs["mean"].isna().all() and np.isneginf(costs.low).all()
    assert (ml.summarize(ml.simulate(ml.CliffTask(episodes=3, max_moves=5), ml.Sarsa(), 20))["mean"] == 0).all()
    lost = ["--maze", comb(40), "--goals", "A", "--periods", 2, "--agent", "random", "--runs", 2]
    assert "unknown, as trials were cut off" in mazelib("run", *lost).stdout
