"""Times each feature on a small and a large input, to show any whose time grows faster than its job. Prints JSON."""

import io
import json
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from functools import cache, partial
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import gymnasium as gym
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import mazelib as ml
from mazelib.measures import excess, habits, speed, units
from mazelib.tasks import generate

MAZE, CLIFF = ml.MazeTask("t", "AAB", 200, "A*200 B*200"), ml.CliffTask()
REVERSAL = ml.ChoiceTask("reversal", 1000, session=100)


class Feature(NamedTuple):
    name: str
    unit: str  # what the two sizes count; the work is in proportion to it
    small: int
    large: int
    job: Callable[[Any], Any]  # what is timed
    prepare: Callable[[int], Any] = int  # makes the job's input from a size, untimed


def room(cells: int, letters: str = "AB") -> str:
    """A square map with no walls, and a letter in two of its corners."""
    side = round(cells**0.5)
    floor = "." * (side - 2)
    return "\n".join([f"S{floor}{letters[0]}", *[f".{floor}."] * (side - 2), f"{letters[1]}{floor}."])


def cliff_room(cells: int) -> ml.CliffTask:
    return ml.CliffTask(room(cells, "CG"), episodes=3)


def trained(cells: int) -> tuple[ml.Task, ml.Agent]:
    task = cliff_room(cells)
    return task, ml.train(task, ml.Sarsa())


def two_tables(runs: int) -> list[pd.DataFrame]:
    return [ml.simulate(MAZE, ml.Episodic(), runs, seed) for seed in (0, 1)]


def recording(trials: int) -> ml.Recording:
    return ml.record(ml.MazeTask("t", "AB", trials // 2), ml.Episodic())


def play_the_end(recorded: ml.Recording) -> None:
    ml.Player(recorded, first=recorded.task.length - 50).save("player.html")


def wander(name: str, steps: int) -> None:
    env = gym.make(f"mazelib.envs:mazelib/{name}")
    env.reset(seed=0)
    for move in np.random.default_rng(0).integers(2, size=steps).tolist():
        _, _, finished, cut_off, _ = env.step(move)
        if finished or cut_off:
            env.reset()


@cache
def choices(subjects: int) -> pd.DataFrame:
    """Each subject makes 1,000."""
    return ml.read_choices(ml.simulate(REVERSAL, ml.SoftmaxQ(), subjects))


def csv_file(subjects: int) -> str:
    choices(subjects).to_csv("lab.csv", index=False)
    return "lab.csv"


def workbook(subjects: int) -> str:
    choices(subjects).to_excel("lab.xlsx", index=False)
    return "lab.xlsx"


@cache
def fits(subjects: int) -> pd.DataFrame:
    """One subject's fits, under many names."""
    one = ml.fit(choices(1), [ml.SoftmaxQ(), ml.ChoiceKernel()])
    return pd.concat(one.assign(subject=str(number)) for number in range(subjects))


def numbered_mazes(count: int) -> dict[int, ml.MazeTask]:
    return dict(enumerate(generate.fresh_mazes(count)))


def render(ax: Any) -> None:
    ax.figure.savefig(io.BytesIO(), format="png")
    plt.close(ax.figure)


def shell(name: str, unit: str, small: int, large: int, command: str, prepare: Callable[[int], Any] = int) -> Feature:
    """What `prepare` makes goes in the command's {}."""

    def job(given: Any) -> None:
        words = [word.format(given) for word in command.split()]
        subprocess.run([sys.executable, "-m", "mazelib", *words], check=True, stdout=subprocess.DEVNULL)

    return Feature(name, unit, small, large, job, prepare)


SUBJECTS = "subjects of 1,000 choices"
RUN = "run --goals AAB --agent episodic --runs {}"
FEATURES = [
    Feature("MazeTask, large map", "cells", 400, 40_000, ml.MazeTask, room),
    Feature("MazeTask, long pattern", "goals", 10_000, 1_000_000, lambda size: ml.MazeTask("t", "A" * size, 1)),
    Feature("CliffTask", "cells", 400, 40_000, lambda cells: cliff_room(cells).outcomes),
    Feature("ChoiceTask", "states", 1000, 100_000, lambda size: ml.ChoiceTask("reversal", block=size // 2)),
    Feature("Random level of a maze", "cells", 400, 10_000, lambda text: ml.MazeTask(text).random_level, room),
    Feature("Optimum with slip", "cells", 400, 10_000, lambda text: ml.MazeTask(text, slip=0.1).optimum, room),
    Feature("Levels of a choice task", "trials", 400, 40_000, lambda size: ml.ChoiceTask("reversal", size).levels()),
    Feature("fresh_mazes", "mazes", 10, 500, generate.fresh_mazes),
    Feature("fresh_cliffs", "maps", 9, 180, lambda count: generate.fresh_cliffs(count, "conditional")),
    Feature("draw_task", "cells", 100, 40_000, lambda task: render(ml.draw_task(task)), cliff_room),
    Feature("draw_policy", "cells", 100, 40_000, lambda pair: render(ml.draw_policy(*pair)), trained),
    Feature("train", "periods", 1000, 1_000_000, lambda size: ml.train(ml.MazeTask(periods=size), ml.Episodic())),
    Feature("record", "runs", 5, 250, lambda runs: ml.record(MAZE, ml.Episodic(), range(runs))),
    Feature("compare", "runs", 100, 3000, lambda tables: ml.compare(*tables), two_tables),
    Feature("Player, at the end of a run", "trials", 500, 20_000, play_the_end, recording),
    Feature("Gymnasium: Maze-v0", "steps", 1000, 100_000, lambda steps: wander("Maze-v0", steps)),
    Feature("Gymnasium: Choice-v0", "steps", 1000, 100_000, lambda steps: wander("Choice-v0", steps)),
    Feature("read_choices, CSV", SUBJECTS, 10, 1000, ml.read_choices, csv_file),
    Feature("read_choices, workbook", SUBJECTS, 2, 20, ml.read_choices, workbook),
    Feature("replay", SUBJECTS, 10, 1000, lambda table: ml.replay(table, ml.SoftmaxQ()), choices),
    Feature("fit", SUBJECTS, 2, 100, lambda table: ml.fit(table, ml.SoftmaxQ()), choices),
    Feature("compare_fits", "subjects", 10, 1000, ml.compare_fits, fits),
    Feature("learning_curve", SUBJECTS, 10, 1000, lambda table: ml.learning_curve(table, 10), choices),
    Feature("simulate_fitted", "subjects", 10, 200, partial(ml.simulate_fitted, REVERSAL, "softmax-q"), fits),
    Feature("plot_fits", "subjects", 10, 1000, lambda table: render(ml.plot_fits(table)), fits),
    Feature("plot_learning", SUBJECTS, 10, 1000, lambda table: render(ml.plot_learning(table)), choices),
    Feature("run_outcomes", "runs", 50, 2000, lambda runs: units.run_outcomes(MAZE, ml.Episodic(), runs)),
    Feature("habit_use", "runs", 25, 500, lambda runs: habits.habit_use(CLIFF, ml.HabitFormer(), runs)),
    Feature("excess_by_task", "mazes", 5, 25, partial(excess.excess_by_task, agent=ml.Episodic()), numbered_mazes),
    Feature("simulate_groups", "runs", 400, 4000, lambda runs: speed.simulate_groups(MAZE, ml.Episodic(), runs)),
    shell("mazelib run, to CSV", "runs", 20, 2000, f"{RUN} --out steps.csv"),
    shell("mazelib run, to gzip", "runs", 20, 2000, f"{RUN} --out steps.csv.gz"),
    shell("mazelib run, to Parquet", "runs", 20, 2000, f"{RUN} --out steps.parquet"),
    shell("mazelib run --plot", "runs", 20, 2000, f"{RUN} --plot steps.png"),
    shell("mazelib fit", SUBJECTS, 2, 100, "fit {} --out fits.csv --forecasts rows.csv --plot fits.png", csv_file),
    shell("mazelib show --out", "cells", 100, 40_000, "show {} --out map.png", room),
]


def seconds(feature: Feature, size: int) -> float:
    given = feature.prepare(size)
    began = time.perf_counter()
    feature.job(given)
    return round(time.perf_counter() - began, 6)


def measure(feature: Feature) -> dict[str, Any]:
    seconds(feature, feature.small * 2)  # imports and compiles, on an input that no cache will meet again
    return {
        "feature": feature.name,
        "small": f"{feature.small:,} {feature.unit}",
        "large": f"{feature.large:,} {feature.unit}",
        "small_seconds": seconds(feature, feature.small),
        "large_seconds": seconds(feature, feature.large),
        "work_ratio": feature.large / feature.small,
    }


if __name__ == "__main__":
    plt.switch_backend("agg")
    with TemporaryDirectory() as folder, chdir(folder):
        print(json.dumps([measure(feature) for feature in FEATURES]))
