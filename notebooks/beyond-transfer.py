# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Do earlier tasks speed up later ones?
# The accumulation effect of §4.1, for Episodic-shortcut.

# %% tags=["parameters"]
runs = 100
seed = 0

# %%
import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import beyond_claims as claims
from mazelib.papers import beyond_experiments as ex
from mazelib.publish.report import Report

report = Report("beyond-transfer", globals())

# %%
study = Study(runs, seed)
costs = {kind.label: ex.learning_costs(study, kind) for kind in (ml.Episodic, ml.EpisodicShortcut)}

# %%
chart = plot.Chart(rows=2, height=3.3)
saved = {}
for panel, task in zip(chart, ("random mazes", "§4.1's task"), strict=True):
    saved[task] = {
        name: stats.mean(cost[task, "no pre-training"] - cost[task, "pre-trained"]) for name, cost in costs.items()
    }
    panel.whiskers(task, saved[task])
    panel.mark("no gain", "mean", 0)
    panel.label(task[0].upper() + task[1:])
chart[1].ax.set_xlabel("Steps that pre-training saves in the first 6 periods")
report.figure(chart)

# %%
report.check(study, claims.earlier_tasks_help)
nested = "§4.1's task"
report.quote(
    rows={
        name: [f"{stats.mean(cost[nested, 'no pre-training']):.0f}", f"{saved[nested][name]:.0f}"]
        for name, cost in costs.items()
    }
)
