# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # More pre-training, and the optimum
# The experiment of Aota and Yamaguchi's §4.3, adding one phase of pre-training at a time.

# %% tags=["parameters"]
maze = "t"  # a built-in name, a map file, or a map's text
goals = "AAB"
periods = 200
pretrain = "A*200 B*200 AB*200"
merge_cap = 30
runs = 1000
seed = 0

# %%
from dataclasses import replace

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report

report = Report("episodic-optimality", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
terms = [f"{phase.pattern}*{phase.periods}" for phase in task.phases[:-1]]
schedules = [" ".join(terms[:count]) for count in range(len(terms) + 1)]
late = {}
for schedule in schedules:
    table = study.table(replace(task, pretrain=schedule), ml.Episodic)
    late[schedule or "none"] = stats.mean(stats.window(table, "steps", periods // 2 + 1))

# %%
(panel,) = chart = plot.Chart(task.title, height=1.4 + 0.35 * len(late))
panel.whiskers("Episodic", late)
panel.mark("optimum", "mean", task.optimum)
panel.mark("random", "mean", task.random_level)
panel.label(x=f"Steps per trial in periods {periods // 2 + 1}–{periods}", y="Pre-training", xmargin=0.12)
report.figure(chart)

# %%
if task == ex.T_ALTERNATED:  # the verdicts are about the paper's task only
    report.check(study, claims.more_pretraining)
