# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Episodic-shortcut on fresh mazes
# Steps beyond an agent that knows the rule and the map, and what each idea buys.

# %% tags=["parameters"]
runs = 100  # fresh tasks of each kind; the comparison uses the first quarter
seed = 0

# %%
from dataclasses import replace

import numpy as np

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import beyond_claims as claims
from mazelib.papers import beyond_experiments as ex
from mazelib.publish.report import Report

report = Report("beyond-shortcut", globals())

# %%
study = Study(runs, seed)
fresh = {family: ex.maze_results(study, family, ml.EpisodicShortcut(), runs) for family in ex.MAZE_FAMILIES}
agents = {
    "Episodic-shortcut": ml.EpisodicShortcut(),
    "without voting": ml.EpisodicShortcut(votes=1),
    "without forgetting": ml.EpisodicShortcut(decay=1),
    "without curiosity": ml.EpisodicShortcut(curious=False),
    "routes, no pattern": ml.WindowQ(k=0),
    "Longest suffix": ml.LongestSuffix(),
    "Episodic (the paper's)": ml.Episodic(),
}
compared = {
    name: {family: stats.mean(ex.maze_results(study, family, agent, max(2, runs // 4), 2)["value"]) for family in fresh}
    for name, agent in agents.items()
}

# %%
(panel,) = chart = plot.Chart(f"Episodic-shortcut on {runs} fresh tasks of each kind", height=3.2)
for row, (family, target) in enumerate(ex.TARGETS.items()):
    panel.strip(family, row, fresh[family]["value"], target)
panel.ax.set_yticks(range(4), ["no chance", "slip 0.1", "noise 0.1", "loops"])
panel.label(x="Steps beyond an informed agent (%)", ylim=(3.6, -0.6))
chart.legend()
report.figure(chart)

# %%
report.check(study, claims.shortcut_is_optimal, claims.shortcut_bears_chance)
report.check(study, claims.shortcut_solves_loops, claims.shortcut_is_bounded)
worst = {}
for family in ("slip", "noise"):
    task = ex.fresh_mazes(study, family)[fresh[family]["value"].idxmax()]
    worst[family] = {"map": str(task.grid), "goals": task.pattern, "pretrain": task.pretrain}
report.quote(worst=worst, rows={name: [f"{e:.1%}" for e in row.values()] for name, row in compared.items()})
one_goal = [replace(task, goals=min(task.distances, key=task.distances.get)) for task in ex.fresh_mazes(study, "noise")]
one_goal = [ex.excess(task, "noise", ml.EpisodicShortcut(), seed, i, runs) for i, task in enumerate(one_goal[::2])]
report.quote(
    one_goal=[sum(found.value > ex.TARGETS["noise"] for found in one_goal), len(one_goal), f"{max(one_goal):.1%}"]
)
too_long = ml.MazeTask("t", "".join(np.random.default_rng(seed).choice(["A", "B"], 100)))
report.quote(too_long=f"{ex.excess(too_long, 'exact', ml.EpisodicShortcut(), seed):.0%}")
