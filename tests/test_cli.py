import argparse
import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

import mazelib as ml
from mazelib.cli import make_parser

AGENT = """
class Mine:
    def __init__(self, fail=False):
        self.fail = fail
    def reset(self, rng):
        self.rng = rng
    def act(self, cell, legal):
        return 1 / 0 if self.fail else self.rng.choice(legal)
    def learn(self, cell, move, reward, next_cell, done):
        pass
"""


@pytest.mark.parametrize(
    ("options", "task", "agent"),
    [
        (
            ["--goals", "a,b", "--pretrain", "A*3", "--slip", 0.1],
            ml.MazeTask("t", "AB", 200, "A*3", slip=0.1),
            "episodic",
        ),
        (["--maze", "cliff", "--episodes", 600], ml.CliffTask("cliff", 600), "habit-former"),
        (["--goals", "AB", "--max-steps", 6], ml.MazeTask("t", "AB", max_steps=6), "random"),
        (["--episodes", 20, "--max-moves", 30], ml.CliffTask("cliff", 20, max_moves=30), "random"),
    ],
)
def test_run_writes_what_simulate_returns(mazelib, tmp_path, options, task, agent):
    done = mazelib("run", *options, "--agent", agent, "--runs", 150, "--seed", 2, "--out", "a.csv", "--plot", "a.svg")
    expected = ml.simulate(task, agent, 150, 2)
    written = pd.read_csv(tmp_path / "a.csv", engine="pyarrow")
    assert written.astype(expected.dtypes.to_dict()).equals(expected)
    assert f"{expected.truncated.sum():,} truncated" in done.stdout
    assert sorted(os.listdir(tmp_path)) == ["a.csv", "a.svg"]


def test_every_option_has_help():
    (commands,) = [action for action in make_parser()._actions if isinstance(action, argparse._SubParsersAction)]
    for name, parser in commands.choices.items():
        assert [action.dest for action in parser._actions if not action.help] == [], name
        assert parser.description and parser.format_help()


def test_help_does_not_wait_for_numpy_or_pandas():
    command = [sys.executable, "-X", "importtime", "-m", "mazelib", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "mazelib.cli" in imported and not {"numpy", "pandas"} & set(imported)


def test_a_worker_process_can_import_the_main_module_again():
    subprocess.run([sys.executable, "-c", "import mazelib.__main__"], check=True)


def test_an_own_agent_and_map_from_the_shell(mazelib, tmp_path):
    (tmp_path / "mine.py").write_text(AGENT)
    (tmp_path / "map.txt").write_text("A.S...B\n")
    run = ["run", "--maze", "map.txt", "--goals", "AB", "--periods", 9, "--agent", "mine.py:Mine", "--runs", 4]
    for workers in (1, 2):
        assert "optimum 3.00" in mazelib(*run, "--workers", workers, "--out", f"{workers}.csv").stdout
    failed = mazelib(*run, "-p", "fail=true", "--out", "1.csv", status=2)
    assert "mine.py, line 8: ZeroDivisionError" in failed.stderr
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()
    assert "A 2, B 4" in mazelib("show", "map.txt", "--out", "map.png").stdout
    assert "named twice" in mazelib(*run, "--out", "map.txt", status=2).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --goals AB --agent habit-subgoal", "not in a corridor maze"),
        ("run --goals AB --agent episodic -p cap=3", "choose from: epsilon"),
        ("run --goals AB --agent episodic -p merge_cap", "NAME=VALUE"),
        ("run --goals AB --agent episodic --slip nan", "not nan"),
        ("run --goals AB --agent episodic --runs 1e3", "invalid int"),
        ("run --goals AB --agent episodic --out file/x.csv", "cannot write to the folder"),
        ("run --goals AB --agent episodic --plot x.doc", "choose from: .png"),
        ("run --goals AB --episodes 5 --agent random", "give one kind"),
        ("run --episodes 5 --max-steps 9 --agent random", "--max-steps and --episodes belong to different kinds"),
        ("run --goals AB --max-moves 9 --agent random", "--max-moves and --goals belong to different kinds"),
        ("run --goals AB --max-steps 0 --agent random", "max_steps must be a whole number from 1"),
        ("run --episodes 10000000 --runs 10000000 --agent random --out x.csv", "limit is 10,000,000,000"),
        ("run --agent random", "give --goals"),
        ("figure episodic-7", "episodic-07"),
        ("figure episodic-07 -p run=5", "choose from: maze"),
        ("figure episodic-07 -p runs=1e3", "whole number"),
        ("figure episodic-12 -p runs=100000", "limit is 100,000,000"),
        ("figure habit-readings -p runs=100000", "to 20,000"),
        ("figure habit-03 -p alpha=2", "from 0 to 1"),
        ("figure episodic-07 -p goals=ABC", "goal C is not on the map"),
        ("build --out file", "cannot write to the folder"),
        ("verify file", "not JSON"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(mazelib, tmp_path, command, message):
    (tmp_path / "file").touch()
    said = mazelib(*command.split(), status=2).stderr
    assert message in said and said.count("\n") == 1
    assert os.listdir(tmp_path) == ["file"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one child")
@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("run --episodes 10000000 --agent random --runs 1000 --out old.csv", "old.csv"),
        ("figure habit-readings --out .", "habit-readings.svg"),
    ],
)
def test_ctrl_c_keeps_the_old_output_and_leaves_no_partial_file(tmp_path, command, kept):
    (tmp_path / kept).write_text("old")
    process = subprocess.Popen(
        [sys.executable, "-m", "mazelib", *command.split()], cwd=tmp_path, stderr=subprocess.PIPE
    )
    while len(os.listdir(tmp_path)) == 1 and process.poll() is None:
        time.sleep(0.05)
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    try:
        said = process.communicate(timeout=120)[1]
    finally:
        process.kill()
    assert b"interrupted" in said and process.returncode == 130
    assert os.listdir(tmp_path) == [kept] and (tmp_path / kept).read_text() == "old"


def test_an_interrupt_that_lands_in_a_finalizer_is_not_lost():
    script = """
import signal, sys, time
from mazelib import cli
class Unlucky:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
def show(args):
    Unlucky()
    for _ in range(300):
        time.sleep(0.1)
cli.show.show, sys.argv[1:] = show, ["show", "t"]
cli.main()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 130
