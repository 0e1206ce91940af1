import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

import mazelib as ml
from mazelib.basics.moves import DOWN, RIGHT, UP


def make(name="Maze", **arguments):
    return gym.make(f"mazelib.envs:mazelib/{name}-v0", **arguments)


def episode(env, choose):
    (_, info), over, infos = env.reset(), False, []
    while not over:
        _, reward, finished, cut_off, info = env.step(choose(info["action_mask"]))
        over, infos = finished or cut_off, [*infos, info]
    return reward, infos


@pytest.mark.parametrize(("name", "task"), [("Maze", {"slip": 0.2, "noise": 0.2}), ("Cliff", {"maze": "S.CX\n...G"})])
def test_environments_pass_the_checker(name, task):
    check_env(make(name, render_mode="rgb_array", **task).unwrapped)


def test_the_environment_repeats_a_compiled_run():
    recording = ml.record(ml.MazeTask("cross", "ABCC", 3, "B*2"), ml.Episodic())
    env = make(maze="cross", goals="ABCC", periods=3, pretrain="B*2")
    for row, (_, trial) in zip(recording.results.itertuples(), recording.steps.groupby("trial"), strict=True):
        _, info = env.reset()
        for step in trial.itertuples():
            assert info["action_mask"][step.move] and list(env.get_wrapper_attr("action_masks")()) == list(
                info["action_mask"]
            )
            cell, reward, finished, _, info = env.step(step.move)
            assert (cell, reward, finished) == (step.next_cell, step.reward, step.reward > 0)
            assert (info["phase"], info["trial"], info["miss"]) == (row.phase, row.trial, step.error)


def test_the_schedule_moves_on_under_a_time_limit():
    env = make(goals="AB", periods=2, max_episode_steps=20)
    assert [episode(env, lambda mask: RIGHT if mask[RIGHT] else mask.argmax())[0] for _ in range(6)] == [0, 1] * 3
    env = make("Cliff", maze="S#G\n...", changed="S.G\n...", change_after=2, max_episode_steps=5)
    assert [episode(env, lambda mask: RIGHT)[0] for _ in range(4)] == [0, 0, 50, 50]


def test_a_cut_off_step_describes_its_own_cell_and_a_fall_is_told():
    _, infos = episode(make(max_steps=2), lambda mask: UP)
    assert list(infos[-1]["action_mask"]) == [0, 1, 0, 1, 0]
    _, infos = episode(make("Cliff", maze="S.G\nX..", max_moves=2), lambda mask: DOWN)
    assert [info["fall"] for info in infos] == [True, True]
