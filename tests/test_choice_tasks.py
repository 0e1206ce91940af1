"""Choice tasks, against hand traces, closed forms and brute force."""

import itertools

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import mazelib as ml
from mazelib.agents import AGENTS

TRACK = ml.ChoiceTask("w-track", 300, options="ABCDEF", arms="BCD", track=True, session=70)
CHOOSERS = [name for name, kind in AGENTS.items() if set(kind.only_in) <= {"choice task"}]


class Scripted:
    def __init__(self, choices):
        self.choices, self.seen = ["ABCDEF".index(letter) for letter in choices], []

    def reset(self, rng):
        pass

    def act(self, cell, legal):
        self.seen.append((cell, legal))
        return self.choices[len(self.seen) - 1]

    def learn(self, cell, move, reward, next_cell, done):
        self.seen[-1] += (done,)


def paid(choices, rule, **options):
    table = ml.simulate(ml.ChoiceTask(rule, len(choices), **options), Scripted(choices))
    assert "".join(table["choice"]) == choices
    return "".join(str(int(reward)) for reward in table["reward"])


def test_each_rule_by_hand():
    assert paid("AABABB", "alternate") == "101110"
    assert paid("AABABB", "alternate", session=5) == "101111"
    assert paid("BCDCDCBACBDCB", "w-track", options=6, arms="BCD", track=True) == "0111011010011"
    assert paid("AAAAAABB", "reversal", pays=(1, 0, 0), block=2, session=3) == "11000000"
    assert paid("AABBCCAA", "reversal", pays=(1, 0, 0), block=2, session=3) == "11111111"
    assert paid("BABAAA", "pattern", goals="AAB", session=2) == "011110"
    assert paid("AABBA", lambda count, choice: ((count + 1) % 2, choice == count)) == "10011"


def test_another_lapse_leaves_no_stale_level():
    task = ml.ChoiceTask("pattern")
    assert task.optimum == 1
    assert task.with_lapse(0.2) == ml.ChoiceTask("pattern", lapse=0.2)
    assert task.with_lapse(0.2).optimum == pytest.approx(0.9) and task.optimum == 1


def test_what_an_agent_sees():
    on_track = ml.train(ml.ChoiceTask(trials=3, options=3, track=True, session=2), Scripted("BAA"))
    assert on_track.seen == [(3, (0, 1, 2), False), (1, (0, 2), True), (3, (0, 1, 2), True)]
    assert {seen[:2] for seen in ml.train(ml.ChoiceTask(trials=3), Scripted("BAA")).seen} == {(0, (0, 1))}
    with pytest.raises(ml.InputError, match=r"legal were: 0 \(A\), 2 \(C\)"):
        ml.simulate(ml.ChoiceTask(options=3, track=True), Scripted("BB"))


def test_levels_in_closed_form():
    assert ml.ChoiceTask("reversal").levels() == {"random": 0.5, "optimum": 0.8}
    assert ml.ChoiceTask("alternate", 10, options=4).random_level == pytest.approx((1 + 9 * 0.75) / 10)
    assert ml.ChoiceTask("pattern", lapse=0.2).optimum == pytest.approx(0.9)
    assert TRACK.optimum == 1


@given(st.integers(0, 10**6), st.booleans(), st.integers(1, 4))
def test_levels_match_every_sequence_of_a_random_rule(seed, track, session):
    rng = np.random.default_rng(seed)
    leads, pays = rng.integers(3, size=(3, 3)), rng.random((3, 3))
    task = ml.ChoiceTask(lambda s, a: (leads[s, a], pays[s, a]), 4, options=3, track=track, session=session)
    totals, chances = [], []
    for choices in itertools.product(range(3), repeat=4):
        total, chance = 0, 1
        for trial, choice in enumerate(choices):
            if trial % session == 0:
                state, last = 0, None
            chance *= (choice != last) / 2 if track and last is not None else 1 / 3
            total, state, last = total + pays[state, choice], leads[state, choice], choice
        totals.append(total / 4 if chance else 0)
        chances.append(chance)
    assert (task.optimum, task.random_level) == pytest.approx((max(totals), np.dot(totals, chances)))


@pytest.mark.parametrize("name", CHOOSERS)
def test_an_agent_runs_alike_compiled_and_interpreted(name):
    settings = {"habits_after": 50, "memory": 2}
    for task in (TRACK, ml.ChoiceTask("reversal", 300, lapse=0.1)):
        fast, slow = (ml.record(task, AGENTS[name].using(settings, compiled=flag), range(2)) for flag in (True, False))
        pd.testing.assert_frame_equal(fast.results, slow.results)
        for table in fast.tables:
            pd.testing.assert_frame_equal(fast.tables[table], slow.tables[table])


def test_agents_learn_what_they_can_represent():
    def late(task, agent):
        return ml.simulate(task, agent, 100).query("trial > 300")["reward"].mean()

    alternate = ml.ChoiceTask("alternate")
    assert late(alternate, ml.SoftmaxQ(beta=10, memory=1)) > 0.95 > 0.6 > late(alternate, ml.SoftmaxQ(beta=10))
    assert late(ml.ChoiceTask("pattern"), ml.Episodic()) > 2 / 3  # the most that ignoring the past can earn
    assert late(ml.ChoiceTask("w-track", track=True), ml.Random()) == pytest.approx(
        ml.ChoiceTask("w-track", track=True).random_level, abs=0.02
    )
    habitual = ml.train(ml.ChoiceTask("pattern", goals="A", options=2), ml.HabitFormer(habits_after=100))
    assert habitual.habits.to_dict("records") == [{"cell": 0, "move": 0, "destination": 0}]


def test_values_are_bootstrapped_across_choices():
    always = ml.ChoiceTask("reversal", 5000, pays=(1, 1), session=10)
    assert ml.train(always, ml.QLearning(alpha=0.5, gamma=0.5)).q.max() == pytest.approx(2)


def test_sweeps_plots_and_the_shell(mazelib, tmp_path):
    swept = ml.sweep(ml.ChoiceTask("reversal"), ml.SoftmaxQ(), {"block": [5, 200]}, runs=50)
    assert swept["mean"][0] < 0.55 < 0.6 < swept["mean"][1]
    options = ["--options", "ABCDEF", "--arms", "BCD", "--track", "--session", 70, "--trials", 300]
    done = mazelib("run", "--rule", "w-track", *options, "--agent", "softmax-q", "--out", "a.csv", "--plot", "a.png")
    written, expected = pd.read_csv(tmp_path / "a.csv"), ml.simulate(TRACK, ml.SoftmaxQ(), 100)
    assert list(written["choice"]) == list(expected["choice"]) and "optimum 1.00" in done.stdout
    curve = ml.Chart.of(ml.plot_curves({"mine": written}, task=TRACK)).data.query("series == 'mine'")
    assert list(curve["mean"]) == pytest.approx(list(expected.groupby("trial")["reward"].mean()))
    shares = ml.Chart.of(ml.draw_policy(TRACK, ml.train(TRACK, ml.SoftmaxQ()))).data
    assert (shares["cell"] != shares["move"]).all()
    assert {text.get_text() for text in ml.draw_task(TRACK).texts} == {*"ABCDEF", "start"}

    (tmp_path / "rule.py").write_text("def second(state, choice):\n    return state, choice / state")
    said = mazelib("run", "--rule", "rule.py:second", "--agent", "random", status=2).stderr
    assert "rule.py, line 2: ZeroDivisionError" in said


def test_a_session_is_an_episode_in_gymnasium():
    env = gym.make("mazelib.envs:mazelib/Choice-v0", rule="pattern", goals="AAB", trials=7, session=3)
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert [env.step(0)[1:4] for _ in range(3)] == [(1, False, False), (1, False, False), (0, False, True)]
    assert env.reset()[1]["trial"] == 4 and env.step(0)[1] == 1
    assert env.reset()[1]["trial"] == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rule": "swap"}, "choose from: alternate"),
        ({"options": 17}, "2 to 16"),
        ({"options": "AAB"}, "different names"),
        ({"pays": (0.5, 0.5)}, "belongs to the rule reversal"),
        ({"start": 1}, "start belongs to a rule of your own"),
        ({"rule": lambda state, choice: (0, 1.5)}, "probability in state 0"),
        ({"rule": "reversal", "pays": (80, 20)}, "from 0 to 1"),
        ({"rule": "reversal", "options": 3}, "2 probabilities"),
        ({"rule": "w-track", "options": 6}, "three arms"),
        ({"rule": "pattern", "goals": "ABC", "options": "AB"}, "names 'C'"),
        ({"session": [100, 100]}, "200 trials in all"),
        ({"rule": lambda state, choice: (state + 1, 1)}, "100,000 states"),
        ({"rule": lambda state, choice, rng=np.random.default_rng(0): (0, rng.random() < 0.5)}, "not a draw"),  # noqa: B008
        ({"rule": lambda state, choice: 1}, "next_state, probability"),
    ],
)
def test_bad_tasks(arguments, message):
    with pytest.raises(ml.InputError, match=message):
        ml.ChoiceTask(**arguments)
