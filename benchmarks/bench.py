"""Copies of the project to time commands in, and the table of targets."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

PROJECT = Path(__file__).resolve().parent.parent
RELEASE_1 = "2e89af8"


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # at the peak, with its children's
    printed: str
    progress: str  # what went to standard error


class Copy:
    """The project's files in a folder of their own, with their own store of compiled agents."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.compiled = folder / "compiled"
        self.environment = os.environ | {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": str(self.compiled)}
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "mazelib"], check=True)

    @classmethod
    def of_today(cls, folder: Path) -> Copy:
        shutil.copytree(PROJECT, folder, ignore=shutil.ignore_patterns(".*", "_build", "figures"))
        return cls(folder)

    @classmethod
    def of_release_1(cls, folder: Path) -> Copy:
        archive = folder.with_suffix(".zip")
        subprocess.run(["git", "archive", "-o", archive, RELEASE_1], cwd=PROJECT, check=True)
        shutil.unpack_archive(archive, folder)
        return cls(folder)

    def forget_compiled(self) -> None:
        shutil.rmtree(self.compiled, ignore_errors=True)

    def python(self, *arguments: Any) -> Timing:
        command = [sys.executable, *map(str, arguments)]
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
            with suppress(subprocess.TimeoutExpired):
                printed, progress = process.communicate(timeout=0.1)
                break
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{printed}{progress}")
        return Timing(time.perf_counter() - began, peak / 1e6, printed, progress)

    def mazelib(self, *arguments: Any) -> Timing:
        return self.python("-m", "mazelib", *arguments)


class Bench:
    """Today's project beside release 1.0, and the targets measured so far."""

    def __init__(self, folder: Path) -> None:
        self.today = Copy.of_today(folder / "today")
        self.release_1 = Copy.of_release_1(folder / "release-1")
        self.targets: list[dict[str, str]] = []

    def target(self, what: str, measured: float, unit: str, low: float = 0, high: float = 0) -> None:
        """Note a measurement that should be at least `low`, or at most `high`, or that has no target."""
        goal, outcome = "none", ""
        if low or high:
            goal = f"at least {round(low, 2):g}{unit}" if low else f"at most {high:g}{unit}"
            miss = 1 - measured / low if low else measured / high - 1
            outcome = f"missed by {miss:.0%}" if miss > 0 else "met"
        self.targets.append({"what": what, "measured": f"{measured:.3g}{unit}", "target": goal, "outcome": outcome})
        print(*self.targets[-1].values(), sep="; ", flush=True)
