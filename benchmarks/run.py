"""Measures the speed targets on this machine, and writes book/speed.json. Run `python3 make.py benchmark`."""

import json
import os
import platform
import re
import subprocess
import sys
import time
from collections import Counter
from importlib import metadata
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import Any

import cpuinfo
import psutil
from bench import PROJECT, Bench

import mazelib as ml
from mazelib.agents import AGENTS

HERE = Path(__file__).resolve().parent
ON_MAPS = {name: agent for name, agent in AGENTS.items() if ml.ChoiceTask.kind not in agent.only_in}
TWELVE = [f"episodic-{figure:02}" for figure in range(7, 15)] + [f"habit-{figure:02}" for figure in range(3, 7)]
SOME_NOTEBOOKS = """
import sys
from pathlib import Path
from mazelib.publish import project, runner, site
runs = [run for run in site.planned(False)[0] if run.notebook.id in sys.argv]
with project.workplace(Path("some")) as (work, scratch):
    runner.run_all(runs, work / "notebooks", scratch, None)
"""
FIT_RATS = """
import sys, pathlib, mazelib as ml, mazelib.rats.recordings as rats
ml.fit(rats.load(pathlib.Path(sys.argv[1])), ml.SoftmaxQ(memory=2), track=True, free=["alpha", "beta", "gamma"])
"""


def found_by(bench: Bench, script: str, *arguments: Any) -> Any:
    """The JSON that another of the benchmark's scripts prints last."""
    return json.loads(bench.today.python(HERE / script, *arguments).printed.splitlines()[-1])


def steps(bench: Bench) -> dict[str, Any]:
    found = found_by(bench, "one_core.py")
    speeds = found["speeds"]
    for name in ("Sarsa", "Sarsa(λ)"):
        bench.target(f"Speed of {name}, against JAX", speeds[name] / speeds[f"JAX {name}"], "×", low=2)
    subclass = speeds["Sarsa's subclass"] / speeds["JAX Sarsa"]
    bench.target("Speed of Sarsa's subclass, as a reader would write it, against JAX", subclass, "×", low=2)
    for name in ("Q-Timer", "Habit-Former", "Profit Sharing", "Episodic"):
        bench.target(f"Speed of {name}, against our Sarsa", speeds[name] / speeds["Sarsa"], "×", low=1 / 3)
    ml.simulate(ml.CliffTask(), ml.Sarsa())
    seconds: dict[int, list[float]] = {1: [], 2: []}
    for workers in (1, 2) * 25:
        began = time.perf_counter()
        ml.simulate(ml.CliffTask(), ml.Sarsa(), 1000, workers=workers)
        seconds[workers].append(time.perf_counter() - began)
    bench.target("Speed of two workers against one: Sarsa", min(seconds[1]) / min(seconds[2]), "×", low=1.8)
    return found


def against_release_1(bench: Bench) -> dict[str, float]:
    """Each agent's speed as a ratio to release 1.0's. The two take turns."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    timers = [
        subprocess.Popen([sys.executable, HERE / "each_agent.py"], env=copy.environment, **pipes)
        for copy in (bench.release_1, bench.today)
    ]

    def seconds(timer: Any, name: str) -> float:
        print(name, file=timer.stdin, flush=True)
        return float(timer.stdout.readline())

    ratios = {}
    for name, agent in ON_MAPS.items():
        rounds = [[seconds(timer, name) for timer in timers] for _ in range(7)]
        before, now = map(min, zip(*rounds, strict=True))
        ratios[agent.label] = before / now
    for timer in timers:
        timer.communicate()
    bench.target("Speed against release 1.0: the worst agent", min(ratios.values()), "×", low=0.7)
    bench.target("Speed against release 1.0: geometric mean", geometric_mean(ratios.values()), "×", low=0.9)
    return ratios


def interfaces(bench: Bench) -> None:
    found = found_by(bench, "interfaces.py")
    sweep = "Time of a sweep of 200 settings × 20 runs, against one `simulate` of 4,000"
    bench.target(f"{sweep}: Sarsa", found["sweep_cliff"], "×", high=2)
    bench.target(f"{sweep}: Episodic", found["sweep_maze"], "×", high=2)
    bench.target("Time of `summarize` on 5,000 cliff runs, against simulating them", found["summarize"], "×", high=1)
    bench.target("Time of `plot_curves` on them, likewise", found["plot"], "×", high=1)
    bench.target("Steps a second of our cliff environment, against Gymnasium's", found["env"], "×", low=2)
    bench.target("Speed of two workers against one: a plain-Python agent", found["plain"], "×", low=1.7)


def fitting(bench: Bench) -> None:
    found = found_by(bench, "fitting.py")
    bench.target(
        "Speed of fitting 1,000 choices, against aind-dynamic-foraging-models", found["against_peer"], "×", low=100
    )
    bench.target("Time to fit ten times the choices of a subject", found["longer"], "×", high=12)
    bench.target("Time to fit ten times the subjects", found["more"], "×", high=12)
    if clone := os.environ.get("MAZELIB_RATS"):
        bench.today.python("-c", FIT_RATS, clone)  # which compiles it
        bench.target(
            "Fitting Softmax-Q to all the rats", bench.today.python("-c", FIT_RATS, clone).seconds, " s", high=30
        )


def commands(bench: Bench) -> None:
    def best_of_three(*arguments: str) -> float:
        return min(bench.today.python(*arguments).seconds for _ in range(3))

    first = "import mazelib as ml; ml.simulate(ml.CliffTask(episodes=10), ml.Sarsa())"
    bench.target("Import and a first `simulate`", best_of_three("-c", first), " s", high=2)
    bench.target("`mazelib --help`", best_of_three("-m", "mazelib", "--help"), " s", high=0.3)
    run = ["run", "--episodes", 1000, "--agent", "sarsa", "--out", "out.csv", "--runs"]
    small, large = bench.today.mazelib(*run, 1000), bench.today.mazelib(*run, 10_000)
    bench.target("`mazelib run`, writing a million rows", small.seconds, " s")
    bench.target("Its peak memory at ten times the runs", large.megabytes / small.megabytes, "×", high=1.2)


def growth(bench: Bench) -> dict[str, Any]:
    cases = [(kind.label, name, 0.0) for name, kind in ON_MAPS.items()] + [("Episodic, slip 0.1", "episodic", 0.1)]
    sizes = ("base", "runs", "length", "cells")
    return {
        label: {size: found_by(bench, "growth.py", name, size, slip) for size in sizes} for label, name, slip in cases
    }


def figures(bench: Bench) -> None:
    bench.today.forget_compiled()
    together = bench.today.python("-c", SOME_NOTEBOOKS, *TWELVE)
    bench.target("The papers' twelve numbered figures from nothing", together.seconds, " s", high=90)
    singles = [bench.today.mazelib("figure", id, "--out", "single") for id in TWELVE]
    bench.target("The slowest of them alone", max(single.seconds for single in singles), " s", high=10)
    bench.target("The largest of them in memory", max(single.megabytes for single in singles), " MB", high=1000)


def seconds_by_page(progress: str) -> Counter[str]:
    """From a build's lines, such as "[3/39] habit-05 L=10: 4.0 s"."""
    pages: Counter[str] = Counter()
    for page, seconds in re.findall(r"\] ([\w-]+).*: ([\d.]+) s", progress):
        pages[page] += float(seconds)
    return pages


def book(bench: Bench) -> dict[str, Any]:
    """Returns the seconds of each page, in a build from nothing and in one with the agents compiled."""
    today = bench.today
    today.forget_compiled()
    bench.release_1.forget_compiled()
    before = bench.release_1.mazelib("build", "--out", "full")
    cold = today.mazelib("build", "--out", "full")
    warm = today.mazelib("build", "--out", "again")
    bench.target("The whole book from nothing", cold.seconds, " s")
    bench.target("The same, against release 1.0's smaller book", cold.seconds / before.seconds, "×", high=0.6)
    bench.target("The whole book, once the agents are compiled", warm.seconds, " s")
    with (today.folder / "book" / "method.md").open("a") as page:
        page.write("\nOne more sentence.\n")
    rebuild = today.mazelib("build", "--out", "full")
    bench.target("A rebuild after a change to a page without results", rebuild.seconds, " s", high=10)
    quick = today.mazelib("build", "--quick", "--out", "quick")
    bench.target("`build --quick`, once the agents are compiled", quick.seconds, " s", high=60)
    return {"cold": seconds_by_page(cold.progress), "warm": seconds_by_page(warm.progress)}


def tests(bench: Bench) -> None:
    """In the project itself, which is set up. The first round compiles the tests' agents."""
    for _ in range(2):
        began = time.perf_counter()
        subprocess.run([sys.executable, "make.py", "test"], cwd=PROJECT, check=True, stdout=subprocess.DEVNULL)
    bench.target("`make.py test`, once set up and compiled", time.perf_counter() - began, " s", high=90)


def machine() -> str:
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numba", "jax"))
    processor = f"{psutil.cpu_count()} cores ({cpuinfo.get_cpu_info()['brand_raw']})"
    return f"{processor}, {platform.system()}, Python {platform.python_version()}, {versions}"


def main() -> None:
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        found = steps(bench)
        found["against_release_1"] = against_release_1(bench)
        interfaces(bench)
        fitting(bench)
        commands(bench)
        found["growth"] = growth(bench)
        found["features"] = found_by(bench, "features.py")
        figures(bench)
        found["pages"] = book(bench)
        tests(bench)
    found |= {"machine": machine(), "targets": bench.targets}
    (PROJECT / "book" / "speed.json").write_text(json.dumps(found, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
