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
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import beyond_claims as claims
from mazelib.papers import beyond_experiments as ex
from mazelib.publish.report import Report

report = Report("beyond-transfer", globals())

# %%
study = Study(runs, seed)
costs = ex.learning_costs(study)

# %%
chart = plot.Chart("Episodic-shortcut", rows=2, height=3.3)
for panel, task in zip(chart, ("random mazes", "§4.1's task"), strict=True):
    panel.whiskers(task, {before: stats.mean(cost) for (name, before), cost in costs.items() if name == task})
    panel.label(task[0].upper() + task[1:], xlim=(0, None))
chart[1].ax.set_xlabel("Steps beyond the optimum in the first 6 periods")
report.figure(chart)

# %%
report.check(study, claims.earlier_tasks_help)
