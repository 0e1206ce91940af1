"""Time per move and extra memory of one simulation, in a process of its own. Prints JSON for run.py."""

import json
import sys
import time
from threading import Thread

import psutil

import mazelib as ml
from mazelib.agents import AGENTS
from mazelib.agents.values import ValueLearner


def task_for(kind: str, length: int, large: bool, slip: float) -> ml.MazeTask | ml.CliffTask:
    """The large maps have about ten times the cells."""
    if kind == ml.CliffTask.kind:
        rows = ["." * 23] * 13 + ["." + "X" * 21 + ".", "S" + "X" * 21 + "G"]
        return ml.CliffTask("\n".join(rows) if large else "cliff", length)
    rows = ["A" + "." * 15 + "B"] + ["#" * 8 + cell + "#" * 8 for cell in ".......S"]
    return ml.MazeTask("\n".join(rows) if large else "t", "AAB", length, slip=slip)


def main(name: str, grown: str, slip: float) -> None:
    agent = AGENTS[name]()
    kind = ml.CliffTask.kind if isinstance(agent, ValueLearner | ml.HabitSubgoal) else ml.MazeTask.kind
    task = task_for(kind, 20_000 if grown == "length" else 2000, grown == "cells", slip)
    ml.simulate(task_for(kind, 1, False, 0), agent)
    process, seconds = psutil.Process(), []
    sizes = [process.memory_info().rss]

    def run() -> None:
        for _ in range(3):
            began = time.perf_counter()
            table = ml.simulate(task, agent, 200 if grown == "runs" else 20, workers=1)
            elapsed = time.perf_counter() - began
            seconds.append(elapsed / (table["steps"].sum() - 100 * sum(table.get("falls", []))))
            del table

    (thread := Thread(target=run)).start()
    while thread.is_alive():
        sizes.append(process.memory_info().rss)
        time.sleep(0.003)
    print(json.dumps({"per_move": min(seconds), "megabytes": (max(sizes) - sizes[0]) / 1e6}))


main(sys.argv[1], sys.argv[2], float(sys.argv[3]))
