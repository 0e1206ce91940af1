# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Steps per trial in the cross maze
# Aota and Yamaguchi's Fig. 13: what pre-training does to the length of the paths.

# %% tags=["parameters"]
maze = "cross"  # a built-in name, a map file, or a map's text
goals = "AAABBCCCCBABCABCCABC"
periods = 500
pretrain = "A*200 B*200 C*200"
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

report = Report("episodic-13", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
curves = {
    name: stats.summarize(stats.between(study.table(variant, ml.Episodic)))
    for name, variant in ex.conditions(task).items()
}

# %%
chart = plot.curve_chart(curves, "steps", replace(task, pretrain=""))
chart[0].ax.set_xlabel("Period of the main task")
report.figure(chart)

# %%
if task == ex.CROSS_PRETRAINED:  # the verdicts are about the paper's task only
    report.check(study, claims.cross_steps)
    replayed = stats.between(study.table(task, ml.Episodic), periods - 99).query("predicted")
    report.quote(replayed=f"{stats.mean(replayed.groupby('run')['steps'].mean()):.2f}", optimum=f"{task.optimum:g}")
