"""Runs `mazelib` in a process of its own, forked from one that has the other libraries loaded, which saves a second."""

import multiprocessing
import os
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

# None of ours is among them, so that each command must still import all that it needs of ours.
LIBRARIES = ["pytest", "pandas", "pyarrow.csv", "scipy.optimize", "scipy.sparse.linalg", "matplotlib.pyplot"]
LIBRARIES += ["numba.np.arraymath", "numba.np.linalg", "bytecode", "papermill", "jupytext", "tqdm.auto"]


def _become_the_command(arguments, cwd, environment, outputs):
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module("mazelib", run_name="__main__")


def run_mazelib(arguments, cwd, env=None):
    """As `subprocess.run` would. With its own environment, which Python reads as it starts, that is what runs it."""
    command = [sys.executable, "-m", "mazelib", *arguments]
    if env or sys.platform != "linux":
        return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(LIBRARIES)
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        child = context.Process(target=_become_the_command, args=(arguments, cwd, dict(os.environ), outputs))
        child.start()
        child.join()
        return subprocess.CompletedProcess(command, child.exitcode, *(path.read_text() for path in outputs))
