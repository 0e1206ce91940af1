"""The kernels that a build forks: they share nothing, and none outlives it."""

import os
import signal
import subprocess
import sys
import time

import nbformat
import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="kernels are forked only on Linux")

TWO_NOTEBOOKS = """
from pathlib import Path
from mazelib.publish.notebooks import Notebook
from mazelib.publish.runner import Run, run_all

code = '''# %%
import matplotlib, mazelib as ml
print(ml.Episodic.epsilon, matplotlib.rcParams["font.size"], "mine" in dir())
ml.Episodic.epsilon = matplotlib.rcParams["font.size"] = mine = 99
'''
runs = [Run(Notebook(name, code)) for name in ("first", "second")]
run_all(runs, Path("done").resolve(), Path("scratch").resolve(), workers=1)
"""


def test_a_notebook_sees_nothing_of_the_one_before(tmp_path):
    subprocess.run([sys.executable, "-c", TWO_NOTEBOOKS], cwd=tmp_path, check=True)
    executed = [nbformat.read(path, 4) for path in tmp_path.glob("done/*/figure.ipynb")]
    assert [notebook.cells[-1].outputs[0].text for notebook in executed] == ["0.3 10.0 False\n"] * 2


@pytest.mark.parametrize(
    ("number", "processes"),
    [(signal.SIGINT, 2), (signal.SIGTERM, 4)],
    ids=["Ctrl-C before the first kernel", "ended while two are running"],
)
def test_an_interrupted_build_says_one_line_and_leaves_no_process(tmp_path, number, processes):
    command = [sys.executable, "-m", "mazelib", "build", "--out", ".", "--workers", "2"]
    build = psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True)
    while len(build.children(recursive=True)) < processes and build.poll() is None:
        time.sleep(0.05)
    time.sleep(0.3)
    children = build.children(recursive=True)
    os.killpg(build.pid, number)  # as a terminal does
    said = build.communicate()[1]
    assert build.returncode == 130 and said.startswith("mazelib: interrupted") and said.count("\n") == 1
    _, left = psutil.wait_procs(children, timeout=10)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
