# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Learning curves in the T-maze
# Aota and Yamaguchi's Fig. 8: how soon the agents predict the goal.

# %% tags=["parameters"]
maze = "t"  # a built-in name, a map file, or a map's text
goals = "AAB"
periods = 200
pretrain = "A*200 B*200"
merge_cap = 30
runs = 1000
seed = 0

# %%
import mazelib as ml
from mazelib import stats
from mazelib.papers import Study, charts
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report

report = Report("episodic-08", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
tables = {name: study.table(variant, ml.Episodic) for name, variant in ex.conditions(task).items()}

# %%
chart = charts.learning_curves(tables, task)
report.figure(chart)

# %%
if task == ex.T_PRETRAINED:  # the verdicts are about the paper's task only
    report.check(study, claims.predicts, claims.slower_learning, claims.merging_matters)
    flawless = {name: stats.mean(stats.window(table, "misses", 30, 30) == 0) for name, table in tables.items()}
    report.quote(flawless={name: f"{share:.1%}" for name, share in flawless.items()})
