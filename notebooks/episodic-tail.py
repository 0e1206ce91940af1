# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # The slow tail in the cross maze
# How long the last agents take to converge, under the paper's cap on merging and under a higher one.

# %% tags=["parameters"]
maze = "cross"  # a built-in name, a map file, or a map's text
goals = "AAABBCCCCBABCABCCABC"
periods = 3000
pretrain = "A*200 B*200 C*200"
merge_cap = 100  # compared with the paper's 30
runs = 400
seed = 0

# %%
from dataclasses import replace

import numpy as np

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report

report = Report("episodic-tail", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed)
marks = np.unique(np.geomspace(1, max(1, periods - stats.SETTLED + 1), 120).round().astype(int))
tables = {
    f"cap {cap}, {name}": study.table(variant, ml.Episodic, merge_cap=cap)
    for cap in (30, merge_cap)
    for name, variant in ex.conditions(task).items()
}

# %%
(panel,) = chart = plot.Chart(task.title, height=4)
for name, table in tables.items():
    panel.curve(name, ex.unconverged(table, marks), "period")
panel.label(x="Period of the main task", y="Agents not yet converged (%)", xscale="log", ylim=(0, 1.02))
chart.legend()
report.figure(chart)

# %%
if task == replace(ex.CROSS_PRETRAINED, periods=3000):  # the verdict is about the paper's task only
    report.check(study, claims.errors_stop)
    rows = {}
    for name, table in tables.items():
        at = stats.convergence(table)
        rows[name] = [f"{np.median(at):.0f}", f"{stats.mean(at > 500):.1%}", f"{np.isinf(at).sum()} of {runs}"]
    report.quote(rows=rows)
