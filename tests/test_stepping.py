"""Agents as ordinary objects: in any task, interpreted, looked into, stepped by hand, and copied in mid-episode."""

import copy
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazelib as ml
from mazelib.agents import AGENTS
from mazelib.basics.moves import LEFT, RIGHT
from mazelib.envs import TaskEnv

MAZE = ml.MazeTask("cross", "ABCC", 12, "A*3", slip=0.1, noise=0.1, max_steps=40)
CLIFF = ml.CliffTask("..C.\n.X#.\nS..G", 40, max_moves=40, changed="..C.\n.X..\nS.#G", change_after=25)
PAIRS = [
    pytest.param(
        task, kind(**{"habits_after": 5} if "habits_after" in kind.settings else {}), id=f"{name}, {task.kind}"
    )
    for name, kind in AGENTS.items()
    for task in (MAZE, CLIFF)
    if task.kind in (kind.only_in or [task.kind])
]


def step_by_hand(agent, env, cell, info, steps):
    made = []
    for _ in range(steps):
        move = agent.act(cell, tuple(np.flatnonzero(info["action_mask"])))
        next_cell, reward, finished, cut_off, info = env.step(move)
        agent.observe(tuple(np.flatnonzero(info["action_mask"])), cut_off)
        agent.learn(cell, info["move"], reward, next_cell, finished or cut_off)
        made.append((cell, move, reward))
        cell, info = env.reset() if finished or cut_off else (next_cell, info)
    return made, cell, info


@pytest.mark.parametrize(("task", "agent"), PAIRS)
def test_interpreted_and_compiled_agree_in_every_event(task, agent):
    compiled, plain = (ml.record(task, agent.with_settings(compiled=way), range(2), 5) for way in (True, False))
    assert compiled.results.equals(plain.results)
    assert all(table.equals(plain.tables[name]) for name, table in compiled.tables.items())


@pytest.mark.parametrize(("task", "agent"), PAIRS)
def test_a_trained_agent_steps_on_and_survives_copying_in_mid_episode(task, agent):
    trained, plain = (ml.train(task, agent.with_settings(compiled=way), run=1) for way in (True, False))
    walks = []
    for each in (trained, plain):
        env = TaskEnv(task)
        _, *moment = step_by_hand(each, env, *env.reset(seed=0), 7)
        copies = copy.deepcopy((each, env)), pickle.loads(pickle.dumps((each, env))), (each, env)
        walks += [step_by_hand(*pair, *moment, 150)[0] for pair in copies]
    assert all(walk == walks[0] for walk in walks)


def test_train_gives_the_state_that_the_recording_ends_in():
    task = ml.MazeTask("t", "AAB", 30)
    agent, recording = ml.train(task, ml.Episodic(), 3, 2), ml.record(task, ml.Episodic(), 3, 2)
    columns = ["unit", "b", "t", "t_fail", "value"]
    assert np.array_equal(agent.units[columns], recording.units[columns])
    links = recording.links.drop_duplicates(["source", "target"], keep="last").query("w != 0")
    assert sorted(agent.links.to_numpy().tolist()) == sorted(links[["source", "target", "w"]].to_numpy().tolist())

    task = ml.CliffTask(episodes=600)
    agent, recording = ml.train(task, ml.HabitFormer()), ml.record(task, ml.HabitFormer())
    last = recording.values.groupby(["cell", "move"]).q.last()
    assert list(agent.q[tuple(zip(*last.index, strict=True))]) == list(last)
    table = recording.habits.drop_duplicates("cell", keep="last").query("move >= 0").sort_values("cell")
    assert np.array_equal(agent.habits, table[["cell", "move", "destination"]])


def test_sarsa_by_hand():
    agent = ml.Sarsa(alpha=0.5, gamma=0.9, epsilon=0)
    agent.prepare(cells=3, moves=2)
    agent.reset(np.random.default_rng(0))
    agent.learn(1, 1, 8.0, 2, True)
    agent.learn(0, 1, 1.0, 1, False)
    assert agent.q.tolist() == [[0, 0.5 * (1 + 0.9 * 4)], [0, 4], [0, 0]] and agent.act(1, (0, 1)) == 1


def test_q_learning_solves_frozen_lake_in_a_readers_loop():
    env, agent = gym.make("FrozenLake-v1", is_slippery=False), ml.QLearning(alpha=1.0)
    agent.prepare(16, 4)
    agent.reset(np.random.default_rng(0))
    for _ in range(500):
        (cell, _), done = env.reset(), False
        while not done:
            move = agent.act(cell, (0, 1, 2, 3))
            next_cell, reward, done, _, _ = env.unwrapped.step(move)
            agent.learn(cell, move, reward, next_cell, done)
            cell = next_cell
    assert agent.q[0].max() == pytest.approx(0.9**5)


def test_an_agent_without_a_size_says_what_to_call():
    with pytest.raises(ml.InputError, match="prepare"):
        ml.Sarsa().reset(np.random.default_rng(0))


class Diarist:
    def reset(self, rng):
        self.told = []

    def act(self, cell, legal):
        return legal[0]

    def learn(self, cell, move, reward, next_cell, done):
        self.told.append(move)


def test_under_slip_every_agent_is_told_the_move_really_made():
    task = ml.MazeTask("t", "A", 20, slip=0.3)
    assert ml.train(task, Diarist()).told == list(ml.record(task, Diarist()).steps.move)
    weights = ml.train(task, ml.ProfitSharing(gamma=1.0)).weights
    at_junction = ml.record(task, ml.ProfitSharing(gamma=1.0)).steps.query("cell == 2").move.value_counts()
    assert list(weights[2, [LEFT, RIGHT]] - 0.1) == pytest.approx(list(at_junction[[LEFT, RIGHT]]))


def test_a_failure_at_the_cap_is_still_a_failure():
    recording = ml.record(ml.MazeTask(max_steps=4), ml.Episodic())
    assert (recording.units.source == "merge").any()
    failures = recording.endings.query("ending == 'failure'")
    assert len(failures) and recording.results.set_index("trial").truncated[failures.trial].all()


def test_a_forgotten_unit_is_never_chosen_or_linked_again():
    class Forgetful(ml.Episodic):
        def after_failure(self):
            super().after_failure()
            self.memory.forget(self.chosen)

    task = ml.MazeTask("cross", "AABC", 40, noise=0.1)
    recording, agent = ml.record(task, Forgetful(compiled=False)), ml.train(task, Forgetful(compiled=False))
    dropped = recording.endings.query("ending == 'failure'")
    assert len(dropped) > 10 and not any(
        unit in recording.plans.unit.loc[index:].values for index, unit in dropped.unit.items()
    )
    assert not {*agent.units.unit, *agent.links.source, *agent.links.target} & set(dropped.unit)


def arrows(ax):
    (quiver,) = [part for part in ax.collections if hasattr(part, "U")]
    return {
        (round(y), round(x)): (np.sign(v), np.sign(u))
        for x, y, u, v in zip(quiver.X, quiver.Y, quiver.U, quiver.V, strict=True)
    }


def test_the_policy_picture_points_the_way():
    task = ml.MazeTask("t", "B", 50)
    way = {(2, 2): (-1, 0), (1, 2): (-1, 0), (0, 2): (0, 1), (0, 3): (0, 1)}
    assert arrows(ml.draw_policy(task, ml.train(task, Diarist()))) == way
    assert way.items() <= arrows(ml.draw_policy(task, ml.train(task, ml.ProfitSharing()))).items()
    with pytest.raises(ml.InputError, match="not been trained"):
        ml.draw_policy(task, ml.Sarsa())


@given(st.lists(st.tuples(st.integers(-(2**62), 2**62) | st.integers(-3, 3), st.floats(allow_nan=False))))
def test_a_table_is_a_dictionary_and_a_growing_list_a_list(pairs):
    table, values = ml.Table(), ml.Growing(float)
    for key, value in pairs:
        table[key] = value
        values.append(value)
    assert {key: table[key] for key, _ in pairs} == dict(pairs) and len(table) == len(dict(pairs))
    assert list(values) == [value for _, value in pairs]


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_the_default_workers_of_64_cores_fit_in_4_gigabytes():
    script = """
import os, resource
os.sched_getaffinity = lambda _: range(64)
resource.setrlimit(resource.RLIMIT_AS, (4_000_000 * 1024,) * 2)
import mazelib as ml
print(len(ml.simulate(ml.MazeTask(), ml.Episodic(), 2000)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1200000\n"
