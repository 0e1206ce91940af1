"""Outputs are what their names say, and no file of the reader's is lost."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import mazelib as ml
from mazelib import files

RUN = ["run", "--goals", "AB", "--periods", "300", "--pretrain", "A*2", "--agent", "random", "--runs", "400"]
FIGURE = ["figure", "episodic-11", "--out", "."]
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions, signals or /dev")


@pytest.mark.parametrize("name", ["r.tsv", "r.CSV.gz", "r.tsv.gz", "r.parquet"])
def test_a_table_has_the_format_that_its_name_says(mazelib, tmp_path, name):
    mazelib(*RUN, "--out", name)
    path, expected = tmp_path / name, ml.simulate(ml.MazeTask("t", "AB", 300, "A*2"), "random", 400)
    table = pd.read_parquet(path) if "parquet" in name else pd.read_csv(path, sep="\t" if "tsv" in name else ",")
    assert table.astype(expected.dtypes.to_dict()).equals(expected)


@pytest.mark.parametrize(("name", "message"), [("r.xlsx", ".parquet"), ("curve.png", ".csv"), ("results/", "a folder")])
def test_another_name_is_refused(mazelib, tmp_path, name, message):
    assert message in mazelib(*RUN, "--out", name, status=2).stderr and not os.listdir(tmp_path)


@posix
@pytest.mark.parametrize("name", ["-", "/dev/stdout", "job.log"])
def test_standard_output_is_added_to(tmp_path, name):
    (log := tmp_path / "job.log").write_text("earlier\n")
    with log.open("a") as file:
        subprocess.run([sys.executable, "-m", "mazelib", *RUN, "--out", name], cwd=tmp_path, stdout=file, check=True)
    assert log.read_text().startswith("earlier\nrun,phase") and os.listdir(tmp_path) == ["job.log"]
    assert len(pd.read_csv(log, skiprows=1)) == 400 * 602


@posix
def test_home_permissions_and_protection(mazelib, tmp_path):
    (home := tmp_path / "home").mkdir()
    (path := home / "x.csv").touch(0o600)
    mazelib(*RUN, "--out=~/x.csv", env=os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(Path.home() / ".cache")})
    assert path.stat().st_size and path.stat().st_mode & 0o777 == 0o600 and os.listdir(tmp_path) == ["home"]
    path.write_text("mine")
    path.chmod(0o444)
    assert "write-protected" in mazelib(*RUN, "--out", path, status=2).stderr and path.read_text() == "mine"


def test_an_earlier_set_that_differs_is_kept_and_a_blocked_one_is_left_whole(mazelib, tmp_path):
    mazelib(*FIGURE)
    assert "earlier" not in mazelib(*FIGURE).stdout
    (tmp_path / "episodic-11.ipynb").write_text("my edits")
    first = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    kept = tmp_path / mazelib(*FIGURE, "-p", "goals=ABC").stdout.split()[-1]
    assert {path.name: path.read_bytes() for path in kept.iterdir()} == first
    assert '"ABC"' in (tmp_path / "episodic-11.json").read_text()
    (tmp_path / "episodic-11.pdf").chmod(0o444)
    assert "write-protected" in mazelib(*FIGURE, status=2).stderr
    assert '"ABC"' in (tmp_path / "episodic-11.json").read_text()


def test_files_that_are_replaced_together_all_come_back(tmp_path, monkeypatch):
    (new := tmp_path / "new").mkdir()
    for name in "abc":
        (new / name).write_text("new")
    for name in "ac":
        (tmp_path / name).write_text("old")
    move = files.take_place
    monkeypatch.setattr(files, "take_place", lambda source, path: 1 / 0 if path.name == "c" else move(source, path))
    with pytest.raises(ZeroDivisionError):
        files.replace_together([new / name for name in "abc"], tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.is_file()} == {"a": "old", "c": "old"}


@posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_a_scratch_folder_does_not_outlive_its_command_for_good(mazelib, tmp_path, name):
    endless = ["run", "--episodes", "10000000", "--agent", "random", "--out", "x.csv"]
    process = subprocess.Popen(
        [sys.executable, "-m", "mazelib", *endless],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    while not list(tmp_path.glob(".partial-*/files/x.csv")) and process.poll() is None:
        time.sleep(0.05)
    mazelib(*RUN, "--out", "a.csv")
    assert list(tmp_path.glob(".partial-*")), "a living command's folder is left alone"
    process.send_signal(getattr(signal, name))
    try:
        process.wait(120)
    finally:
        process.kill()
    if name == "SIGKILL":
        mazelib(*RUN, "--out", "a.csv")
    assert os.listdir(tmp_path) == ["a.csv"]


def test_half_a_million_episodes_are_plotted(mazelib, tmp_path):
    mazelib("run", "--episodes", 500_000, "--agent", "sarsa", "--runs", 2, "--plot", "l.svg", "--out", "l.parquet")
    assert len(pd.read_parquet(tmp_path / "l.parquet")) == 1_000_000 and (tmp_path / "l.svg").stat().st_size < 1e6


def test_a_japanese_file_name_draws_without_a_warning(mazelib, tmp_path):
    (tmp_path / "迷路.txt").write_text("A.S.B\n")
    assert mazelib("show", "迷路.txt", "--out", "a.png").stderr == ""
    assert mazelib("run", "--maze", "迷路.txt", "--goals", "AB", "--agent", "random", "--plot", "b.png").stderr == ""
