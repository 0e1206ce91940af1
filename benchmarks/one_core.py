"""Moves per second beside the peers, in one process on one core. Prints JSON for run.py."""

import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import psutil

if hasattr(psutil.Process, "cpu_affinity"):  # before JAX counts the cores; macOS has no such setting
    psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[-1:])

import gymnasium_peer
import jax_peer
import numpy as np

import mazelib as ml

RUNS, EPISODES, LOOP_RUNS, ROUNDS = 1000, 1000, 10, 9
CLIFF, T_MAZE = ml.CliffTask("cliff", EPISODES), ml.MazeTask("t", "AAB", 200, "A*200 B*200")


class Subclass(ml.Sarsa):
    """As a reader would write one, with a rule, a setting and a column of its own."""

    label = "Sarsa's subclass"
    floor = -1000.0
    change = ml.column(0.0)

    def update(self, cell: int, move: int, target: float) -> None:
        self.change = target - self.q[cell, move]
        super().update(cell, move, max(target, self.floor))


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = job()
    return time.perf_counter() - began, result


def moves(result: Any) -> float:
    return float(result["steps"].sum() - (100 * result["falls"].sum() if "falls" in result else 0))


def check_same_curve(name: str, ours: Any, theirs: Any) -> None:
    """Mean rewards must agree within four standard errors in each stretch of the curve."""
    rewards = [np.asarray(result["reward"]).reshape(-1, EPISODES) for result in (ours, theirs)]
    for first, last in ((0, 10), (10, 30), (30, 100), (100, 500), (500, 1000)):
        our_runs, their_runs = (table[:, first:last].mean(axis=1) for table in rewards)
        standard_error = our_runs.std() * np.sqrt(1 / len(our_runs) + 1 / len(their_runs))
        if abs(our_runs.mean() - their_runs.mean()) > 4 * standard_error:
            raise SystemExit(f"{name} learns another curve in episodes {first + 1}–{last}")


def main() -> None:
    jobs: dict[str, Callable[[], Any]] = {}
    compiling, speeds = {}, {}
    agents = [(CLIFF, kind) for kind in (ml.Sarsa, Subclass, ml.SarsaLambda, ml.QTimer, ml.HabitFormer)]
    for task, kind in [*agents, (T_MAZE, ml.ProfitSharing), (T_MAZE, ml.Episodic)]:
        compiling[kind.label] = timed(partial(ml.simulate, task, kind()))[0]
        jobs[kind.label] = partial(ml.simulate, task, kind(), RUNS, workers=1)
    for name, traces in (("Sarsa", False), ("Sarsa(λ)", True)):
        tried = []
        for lanes in jax_peer.LANES:
            job = partial(jax_peer.make(str(CLIFF.grid).split(), EPISODES, traces, lanes), RUNS)
            first, best = timed(job)[0], min(timed(job)[0] for _ in range(2))
            tried.append((best, first - best, lanes, job))
        _, compiling[f"JAX {name}"], _, jobs[f"JAX {name}"] = min(tried)
        seconds, looped = timed(partial(gymnasium_peer.simulate, LOOP_RUNS, EPISODES, traces))
        speeds[f"Gymnasium {name}"] = moves(looped) / seconds
        check_same_curve(f"JAX {name}", jobs[name](), jobs[f"JAX {name}"]())
        check_same_curve(f"Gymnasium {name}", jobs[name](), looped)
    for _ in range(ROUNDS):  # in turn, so that a slow spell of the machine hits all alike
        for name, job in jobs.items():
            seconds, result = timed(job)
            speeds[name] = max(speeds.get(name, 0), moves(result) / seconds)
    print(json.dumps({"speeds": speeds, "compiling": compiling}))


main()
