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
    name: {
        family: stats.mean(
            ex.maze_results(study, family, agent, max(2, runs // 4), 2).query("period != '65–128'")["value"]
        )
        for family in fresh
    }
    for name, agent in agents.items()
}

# %%
chart = plot.Chart(f"Episodic-shortcut on {runs} fresh tasks of each kind", rows=2, columns=2, height=5.2, sharey=True)
titles = ["No chance", "Slip 0.1", "Noise 0.1", "Loops"]
for panel, title, (family, target) in zip(chart, titles, ex.TARGETS.items(), strict=True):
    for row, period in enumerate(ex.PERIODS):
        panel.strip(f"{family}, period {period}", row, fresh[family].query("period == @period")["value"], target)
    panel.ax.set_yticks(range(len(ex.PERIODS)), list(ex.PERIODS))
    panel.ax.set_xscale("symlog", linthresh=0.1)
    panel.ax.set_xticks([0, 0.05, 0.1, 1])
    panel.label(title, "Excess steps (%)", "Period" * (panel in chart.panels[::2]), ylim=(4.6, -0.6), xlim=(-0.03, 4))
chart.legend()
report.figure(chart)

# %%
report.check(study, claims.shortcut_is_optimal, claims.shortcut_bears_chance)
report.check(study, claims.shortcut_solves_loops, claims.shortcut_is_bounded)
report.quote(rows={name: [f"{e:.1%}" for e in row.values()] for name, row in compared.items()})
long = [task for task in ex.fresh_mazes(study, "exact") if len(task.pattern) > 64]
longer_lag = [ex.excess(task, "exact", ml.EpisodicShortcut(max_lag=128), seed).value for task in long]
report.quote(longer_lag=f"{max(longer_lag, default=0):.1%}")
slippery = [ml.MazeTask("t", "AABB", periods, slip=0.1, noise=0.1) for periods in (250, 2500)]
short, longer = (ex.memory_in_use(task, ml.Episodic(), seed) for task in slippery)
report.quote(papers_growth=f"{longer / short:.0f}")

# The hardest case under noise: one goal, at the nearest site, with no pre-training.
one_goal = [replace(task, pretrain="", noise=0.1) for task in ex.fresh_mazes(study, "noise")[::2]]
one_goal = [replace(task, goals=min(task.distances, key=task.distances.get)) for task in one_goal]
excesses = {
    "Episodic-shortcut": [
        ex.excess(task, "noise", ml.EpisodicShortcut(), seed, i).value for i, task in enumerate(one_goal)
    ],
    "An agent told all but where the sites are": [ex.unavoidable_excess(task) for task in one_goal],
}
report.quote(
    one_goal={
        name: [
            f"{np.mean(found):.1%}",
            f"{max(found):.1%}",
            f"{sum(np.array(found) > ex.TARGETS['noise'])} of {len(found)}",
        ]
        for name, found in excesses.items()
    }
)
