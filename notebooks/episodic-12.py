# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Learning curves in the cross maze
# Aota and Yamaguchi's Fig. 12: a pattern of twenty trials.

# %% tags=["parameters"]
maze = "cross"  # a built-in name, a map file, or a map's text
goals = "AAABBCCCCBABCABCCABC"
periods = 500
pretrain = "A*200 B*200 C*200"
merge_cap = 30
runs = 400
seed = 0

# %%
import mazelib as ml
from mazelib import stats
from mazelib.papers import Study, charts
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report

report = Report("episodic-12", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
tables = {name: study.table(variant, ml.Episodic) for name, variant in ex.conditions(task).items()}

# %%
report.figure(charts.learning_curves(tables, task))

# %%
last = {name: stats.between(table, periods) for name, table in tables.items()}
report.quote(predicted={name: f"{stats.mean(rows['predicted']):.1%}" for name, rows in last.items()})
report.quote(flawless={name: f"{stats.mean(rows['misses'] == 0):.1%}" for name, rows in last.items()})
