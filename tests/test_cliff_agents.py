"""Episodes traced by hand, with α = 0.5 and γ = 0.9. Each test finds a run that makes the moves it needs."""

import pytest

import mazelib as ml
from mazelib.basics.moves import DOWN, LEFT, RIGHT, UP

R = 100 / 3


def walking(maze, episodes, agent, moves):
    task = ml.CliffTask(maze, episodes, max_moves=len(moves) + 1)
    steps = ml.record(task, agent, range(40_000), only="steps").steps.query(f"step <= {len(moves)}")
    hits = (steps.move == steps.step.map(dict(enumerate(moves, 1)))).groupby(steps.run).sum()
    return (ml.record(task, agent, run) for run in hits.index[hits == len(moves)])


def rows(table, *columns):
    return [pytest.approx(row) for row in table[list(columns)].to_numpy().tolist()]


def test_q_timer():
    # The second bump finds its timer running. That timer ends after 3 moves, one short of the reward.
    run = next(walking("S.G", 1, ml.QTimer(alpha=0.5, L=3), [UP, UP, RIGHT, RIGHT]))
    assert run.results.reward.item() == 25
    assert rows(run.values, "step", "cell", "move", "q") == [[3, 0, UP, 0], [4, 0, RIGHT, 11.25], [4, 1, RIGHT, 12.5]]


def test_a_habit_grows_backwards_and_its_credit_outreaches_the_timer():
    run = next(walking("S..G", 4, ml.HabitFormer(alpha=0.5, epsilon=0, L=2, habits_after=0), [RIGHT] * 12))
    assert list(run.values.q / R) == pytest.approx(
        [0, 0.45, 0.5, 0, 0.675, 0.75, 0.30375, 0.7875, 0.875, 0.30375, 0.84375, 0.9375]
    )
    assert rows(run.habits, "episode", "cell", "destination") == [
        [1, 2, 3],
        [2, 1, 3],
        [2, 2, -1],
        [3, 0, 3],
        [3, 1, -1],
    ]
    assert (list(run.results.triggers), list(run.results.habits)) == ([0, 1, 1, 1], [1, 1, 1, 1])


def test_leaving_a_habit_settles_the_timers_at_once():
    agent = ml.HabitFormer(alpha=0.5, epsilon=0.2, habits_after=0)
    runs = walking("S.G", 2, agent, [RIGHT, UP, RIGHT, RIGHT, LEFT])
    run = next(run for run in runs if list(run.choices.explored[2:5]) == [False, False, True])
    # Q[0] is 13.5, and its timer's credit is 0.9 × Q[1] = 15.
    assert rows(run.values.query("step == 4"), "cell", "target", "q") == [[0, 15, 14.25]]


def test_a_turn_starts_a_second_habit():
    run = next(walking("S.\n#G", 2, ml.HabitFormer(epsilon=0, habits_after=0), [RIGHT, DOWN] * 2))
    assert rows(run.habits, "cell", "move", "destination") == [[1, DOWN, 3], [0, RIGHT, 1]]


def test_habit_former_is_q_timer_until_habits_begin():
    task = ml.CliffTask("cliff-conditional", 600)
    former, timer = (ml.simulate(task, agent, 5) for agent in (ml.HabitFormer(), ml.QTimer()))
    early = former.episode <= 500
    assert former.steps[early].equals(timer.steps[early]) and not former.habits[early].any()
    assert not former.steps.equals(timer.steps)


def test_sarsa_lambda_without_traces_is_sarsa():
    task = ml.CliffTask("cliff", 100)
    assert ml.simulate(task, ml.SarsaLambda(lam=0), 5).equals(ml.simulate(task, ml.Sarsa(), 5))
