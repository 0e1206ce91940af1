# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Units under slippery moves
# The prediction of Aota and Yamaguchi's §4.2, put to the test.

# %% tags=["parameters"]
maze = "t"  # a built-in name, a map file, or a map's text
goals = "AAB"
periods = 2000
pretrain = ""
slip = 0.1
merge_cap = 30
runs = 400
seed = 0

# %%
from dataclasses import replace

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report

report = Report("episodic-slip", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain, slip=slip)
study = Study(runs, seed, merge_cap=merge_cap)
every = max(1, periods // 200)
tables = {
    chance: stats.between(study.table(replace(task, slip=chance), ml.Episodic)) for chance in (0, slip / 10, slip)
}

# %%
chart = plot.Chart(replace(task, slip=0).title, columns=2)
for chance, table in tables.items():
    for panel, measure in zip(chart, ("units", "predicted"), strict=True):
        panel.curve(f"slip {chance:g}", stats.summarize(table[table["period"] % every == 0], measure), "period")
chart[0].label("Memory", "Period", "Units stored")
chart[1].label("Prediction", "Period", "Agents predicted (%)", ylim=(0, 1.02))
chart.legend()
report.figure(chart)

# %%
if task == replace(ex.T_LONG, slip=0.1):  # the verdict is about this task only
    report.check(study, claims.units_multiply)
    report.quote(units=[f"{stats.mean(ex.units_at(table, periods)):.0f}" for table in tables.values()])
