"""Experiments on our own agents. Their maps and patterns are drawn afresh from the study's seed."""

import pickle
from dataclasses import replace
from itertools import combinations, pairwise
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from .. import stats
from ..agents import Agent, Episodic, HabitSubgoal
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
PERIODS = {"1–5": (1, 5), "6–20": (6, 20), "21–42": (21, 42), "43–64": (43, 64), "65–128": (65, 128)}
RUNS, TRIALS_MEASURED = 10, 15_000
RECOVERED = (681, 700)
CLIFF_TARGETS = {family: 0.9 if family in generate.CHANGING else 0.95 for family in generate.CLIFF_FAMILIES}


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
    """One task for each of the study's runs. They go round the `PERIODS`, and every second round is pre-trained."""
    tasks = []
    for index in range(study.runs):
        rng = np.random.default_rng([study.seed, MAZE_FAMILIES.index(family), index])
        maze = generate.random_maze(rng, loops=family == "loops")
        sites = "".join(sorted(set(maze) & set("ABCDE")))
        pretrain = " ".join(f"{site}*200" for site in sites) if index // len(PERIODS) % 2 else ""
        goals = generate.random_pattern(rng, sites, *list(PERIODS.values())[index % len(PERIODS)])
        tasks.append(MazeTask(maze, goals, pretrain=pretrain))
    return tasks


def excess(task: MazeTask, family: str, agent: Agent, seed: int, index: int = 0, runs: int = 0) -> stats.Estimate:
    """Steps beyond an agent that knows the rule and the map, as a share. Each `index` has its own runs."""
    task, first = in_family(task, family)
    runs = runs or (max(RUNS, TRIALS_MEASURED // (50 * len(task.pattern))) if task.slip or task.noise else 3)
    trials = stats.between(simulate(task, agent, range(1000 * index, 1000 * index + runs), seed), first)
    informed: Any = task.optimum
    if task.noise:  # charge the informed agent for the same noisy goals, which cancels most of the luck
        costs = [search_costs(task.distances, task.walks.goal_chances(site)) for site in task.pattern]
        table = np.array([[cost[site] for site in task.sites] for cost in costs])
        informed = table[np.arange(len(trials)) % len(costs), trials["goal"].cat.codes]
    extra = (trials["steps"] - informed).to_numpy().reshape(runs, -1).mean(axis=1)
    found = stats.mean(np.round(extra / task.optimum, 12))
    return found if task.slip or task.noise else stats.Estimate.exact(found.value)  # then runs differ only in ties


@once
def maze_results(study: Study, family: str, agent: Agent, count: int, runs: int = 0) -> pd.DataFrame:
    tasks = fresh_mazes(study, family)[:count]
    found = [excess(task, family, agent, study.seed, index, runs) for index, task in enumerate(tasks)]
    return pd.DataFrame(found).assign(period=np.resize(list(PERIODS), len(tasks)))


def unavoidable_excess(task: MazeTask, periods: range = range(51, 101)) -> float:
    """The exact excess under noise, on a pattern of one goal, of an agent told all but where the other sites are.

    It knows the goal, the noise, the corridors and how many sites there are, and it searches in the best order.
    """
    walks = task.walks
    ends = {cell: len(walks.route_to(state)) - 1 for state, cell in enumerate(walks.cells) if walks.is_dead_end(state)}
    usual = task.sites[task.pattern]
    others = [cell for cell in task.sites.values() if cell != usual]
    chance, steps = task.noise / len(others), 0.0

    def only_among(count: int) -> float:
        """The chance, averaged over the periods, that no site has paid but the usual one and `count` given others."""
        return float(np.mean((1 - chance * (len(others) - count)) ** (np.array(periods) - 1)))

    for size in range(len(others) + 1):
        exactly = sum((-1) ** (size - count) * comb(size, count) * only_among(count) for count in range(size + 1))
        for known in combinations(others, size):
            unknown = [cell for cell in ends if cell not in (usual, *known)]
            beliefs = {cell: chance * (len(others) - size) / len(unknown) for cell in unknown}
            costs = search_costs(ends, beliefs | dict.fromkeys(known, chance) | {usual: 1 - task.noise})
            steps += exactly * ((1 - task.noise) * costs[usual] + chance * sum(costs[cell] for cell in others))
    return steps / task.optimum - 1


@once
def mistakes(study: Study, task: MazeTask, agent: Agent) -> pd.DataFrame:
    """For each run: its `misses`, those `foreseen` in trials that it predicted, and its `mispredicted` trials.

    A planner has mispredicted a trial if the first site that it tries is empty.
    """
    trials = simulate(task, agent, study.runs, study.seed)
    predicted = trials["predicted"] if isinstance(agent, Episodic) else trials["misses"] == 0
    counts = {"misses": trials["misses"], "foreseen": trials["misses"] * predicted, "mispredicted": ~predicted}
    return pd.DataFrame(counts).groupby(trials["run"]).sum()


def memory_in_use(task: MazeTask, agent: Agent, seed: int) -> int:
    """The bytes of an agent after one run."""
    return len(pickle.dumps(train(task, agent, 0, seed)))


@once
def learning_costs(study: Study, kind: type[Agent]) -> dict[tuple[str, str], np.ndarray]:
    """Steps beyond the optimum in the first 6 main periods, by task and by what came before."""

    def cost(task: MazeTask, runs: int | range) -> Any:
        task = replace(task, periods=6)
        table = simulate(task, study.agent(kind), runs, study.seed, per="period")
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
    levels = np.resize(list(generate.CLIFF_SIZES), study.runs)
    return [
        generate.random_cliff(np.random.default_rng([study.seed, code, i]), family, str(levels[i]))
        for i in range(study.runs)
    ]


def share_of_optimum(task: CliffTask, agent: Agent, seed: int, first: int = 951, last: int = 1000) -> float:
    """In run 0. Habit-subgoal leaves almost nothing to chance, so more runs would only repeat it."""
    return round(float(simulate(task, agent, 1, seed)["reward"].iloc[first - 1 : last].mean() / task.optimum), 12)


@once
def cliff_results(study: Study, family: str, agent: Agent, count: int) -> pd.DataFrame:
    """Each map's `share` of the optimum: in episodes 951–1000, or in 681–700 where a wall moves."""
    window = RECOVERED if family in generate.CHANGING else (951, 1000)
    shares = [share_of_optimum(task, agent, study.seed, *window) for task in fresh_cliffs(study, family)[:count]]
    return pd.DataFrame({"share": shares, "difficulty": np.resize(list(generate.CLIFF_SIZES), len(shares))})


def final_habits(task: CliffTask, seed: int) -> tuple[int, list[tuple[int, int]], list[tuple[int, int]]]:
    """In run 0's last episode without a probe: the subgoal, and each habit's ends before it and after it."""
    recording = record(task, HabitSubgoal(), 0, seed)
    last = recording.subgoals.query("not probing").iloc[-1]
    choices, steps = (rows[rows["episode"] == last["episode"]] for rows in (recording.choices, recording.steps))
    turns = [*choices["cell"][choices["triggered"]], steps["next_cell"].iloc[-1]]
    habits, passed = list(pairwise(turns)), turns.index(last["cell"])
    return int(last["cell"]), habits[:passed], habits[passed:]
