"""Experiments on our own agents. Their maps and patterns are drawn afresh from the study's seed."""

import pickle
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from .. import stats
from ..agents import Agent, EpisodicShortcut, HabitSubgoal
from ..recording import record
from ..simulation import simulate, train
from ..tasks import CliffTask, MazeTask, generate
from ..tasks.walks import search_costs
from .episodic_experiments import CROSS, NESTED, T
from .study import Study, once

PATTERNS = {"AB": replace(T, goals="AB"), "AAB": T, "cross": replace(CROSS, periods=200)}
PATTERNS["42 trials"] = replace(NESTED, pretrain="")
TARGETS = {"exact": 0.01, "slip": 0.05, "noise": 0.05, "loops": 0.0}  # for the excess in each family of mazes
MAZE_FAMILIES = tuple(TARGETS)
RUNS, TRIALS_MEASURED = 8, 15_000
RECOVERED = (681, 700)
CLIFF_TARGETS = {"late": 0.95, "recovered": 0.9}  # for the share of the optimum in each window


def history_needed(pattern: str) -> int:
    """The fewest past goals that always determine the next one."""
    cycle, n = pattern * 2, len(pattern)
    return next(
        k
        for k in range(n)
        if len({cycle[i : i + k] for i in range(n)}) == len({cycle[i : i + k + 1] for i in range(n)})
    )


def in_family(task: MazeTask, family: str) -> tuple[MazeTask, int]:
    """The task under a family's conditions, and the first period that is measured."""
    if family == "exact":
        first = max(6, -(-150 // len(task.pattern))) + 1
        return replace(task, periods=first + 49), first
    task = replace(task, periods=100, slip=0.1 * (family == "slip"), noise=0.1 * (family == "noise"))
    return task, 100 if family == "loops" else 51


@once
def fresh_mazes(study: Study, family: str) -> list[MazeTask]:
    """One task for each of the study's runs. Every second one is pre-trained on each site in turn."""
    tasks = []
    for index in range(study.runs):
        rng = np.random.default_rng([study.seed, MAZE_FAMILIES.index(family), index])
        maze = generate.random_maze(rng, loops=family == "loops")
        sites = "".join(sorted(set(maze) & set("ABCDE")))
        pretrain = " ".join(f"{site}*200" for site in sites) if index % 2 else ""
        tasks.append(MazeTask(maze, generate.random_pattern(rng, sites), pretrain=pretrain))
    return tasks


def excess(task: MazeTask, family: str, agent: Agent, seed: int, index: int = 0, runs: int = 0) -> stats.Estimate:
    """Steps beyond an agent that knows the rule and the map, as a share. Each `index` has its own runs."""
    task, first = in_family(task, family)
    runs = runs or max(RUNS, TRIALS_MEASURED // (50 * len(task.pattern)) if task.slip else 0)
    trials = stats.between(simulate(task, agent, range(1000 * index, 1000 * index + runs), seed), first)
    informed: Any = task.optimum
    if task.noise:  # charge the informed agent for the same noisy goals, which cancels most of the luck
        costs = [search_costs(task.distances, task.walks.goal_chances(site)) for site in task.pattern]
        table = np.array([[cost[site] for site in task.sites] for cost in costs])
        informed = table[np.arange(len(trials)) % len(costs), trials["goal"].cat.codes]
    extra = (trials["steps"] - informed).to_numpy().reshape(runs, -1).mean(axis=1)
    return stats.mean(np.round(extra / task.optimum, 12))


@once
def maze_results(study: Study, family: str, agent: Agent, count: int, runs: int = 0) -> pd.DataFrame:
    tasks = fresh_mazes(study, family)[:count]
    return pd.DataFrame([excess(task, family, agent, study.seed, i, runs) for i, task in enumerate(tasks)]).rename_axis(
        "task"
    )


def memory_in_use(task: MazeTask, agent: Agent, seed: int) -> int:
    """The bytes of an agent after one run."""
    return len(pickle.dumps(train(task, agent, 0, seed)))


@once
def learning_costs(study: Study) -> dict[tuple[str, str], np.ndarray]:
    """Steps beyond the optimum in the first 6 main periods, by task and by what came before."""

    def cost(task: MazeTask, runs: int | range) -> Any:
        task = replace(task, periods=6)
        table = simulate(task, study.agent(EpisodicShortcut), runs, study.seed, per="period")
        return (stats.window(table, "steps") - task.optimum) * 6 * len(task.pattern)

    mazes, costs = fresh_mazes(study, "exact"), {}
    for before in ("no pre-training", "pre-trained"):
        trained = before == "pre-trained"
        tasks = [replace(task, pretrain=" ".join(f"{site}*200" for site in task.sites) * trained) for task in mazes]
        costs["random mazes", before] = np.concatenate([cost(task, range(i, i + 1)) for i, task in enumerate(tasks)])
        costs["§4.1's task", before] = cost(NESTED if trained else PATTERNS["42 trials"], study.runs)
    return costs


@once
def fresh_cliffs(study: Study, family: str) -> list[CliffTask]:
    code = len(MAZE_FAMILIES) + generate.CLIFF_FAMILIES.index(family)
    return [generate.random_cliff(np.random.default_rng([study.seed, code, i]), family) for i in range(study.runs)]


@once
def cliff_results(study: Study, family: str, agent: Agent, count: int, runs: int) -> pd.DataFrame:
    """Each map's share of the optimum: `late` in episodes 951–1000, and `recovered` in 681–700."""
    rows = []
    for task in fresh_cliffs(study, family)[:count]:
        shares = simulate(task, agent, runs, study.seed)["reward"].to_numpy().reshape(runs, -1) / task.optimum
        windows = {"late": shares[:, -50:], "recovered": shares[:, RECOVERED[0] - 1 : RECOVERED[1]]}
        rows.append({name: stats.mean(part.mean(axis=1).round(12)) for name, part in windows.items()})
    return pd.DataFrame(rows).rename_axis("task")


def final_habits(task: CliffTask, seed: int) -> tuple[int, list[tuple[int, int]], list[tuple[int, int]]]:
    """In run 0's last episode without a probe: the subgoal, and each habit's ends before it and after it."""
    recording = record(task, HabitSubgoal(), 0, seed)
    last = recording.subgoals.query("not probing").iloc[-1]
    choices, steps = (rows[rows["episode"] == last["episode"]] for rows in (recording.choices, recording.steps))
    turns = [*choices["cell"][choices["triggered"]], steps["next_cell"].iloc[-1]]
    habits, passed = list(pairwise(turns)), turns.index(last["cell"])
    return int(last["cell"]), habits[:passed], habits[passed:]
