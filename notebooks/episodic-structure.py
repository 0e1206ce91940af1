# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Structure and pre-training in a long pattern
# The experiment of Aota and Yamaguchi's §4.1, as a full two-by-two.

# %% tags=["parameters"]
maze = "t"  # a built-in name, a map file, or a map's text
goals = "AAB*7 BBA*7"
periods = 200
pretrain = "AAB*200 BBA*200"
merge_cap = 30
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

report = Report("episodic-structure", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
tables = {
    f"{order}, {name}": ex.structure_table(study, variant, order == "shuffled")
    for order in ("structured", "shuffled")
    for name, variant in ex.conditions(task).items()
}

# %%
curves = {name: stats.summarize_groups(stats.between(table), "predicted") for name, table in tables.items()}
chart = plot.curve_chart(curves, "predicted", replace(task, pretrain=""))
chart[0].label(x="Period of the main task", y="Agents predicted (%)", ylim=(0, None))
report.figure(chart)

# %%
if task == ex.NESTED:  # the verdicts are about the paper's task only
    report.check(study, claims.structure_and_pretraining, claims.three_trial_pieces)
    late = {name: stats.window(table, "predicted", 191, 200) for name, table in tables.items()}
    censored = {name: np.isinf(stats.convergence(table.assign(run=table["agent"]))) for name, table in tables.items()}
    wasted = {name: (stats.window(table, "steps", 1, 6) - task.optimum) * 6 * 42 for name, table in tables.items()}
    rates = {name: stats.mean(ex.convergence_rates(table)) for name, table in tables.items()}
    rows = {
        name: [f"{stats.mean(late[name]):.1%}", f"{rates[name]:.3f}", f"{censored[name].sum()} of {runs}"]
        for name in tables
    }
    report.quote(saved=f"{stats.mean(wasted['structured, no pre-training'] - wasted['structured, pre-trained']):.0f}")
    plain, trained, shuffled_plain, shuffled_trained = late.values()
    report.quote(
        rows=rows,
        structure=f"{stats.mean((plain + trained - shuffled_plain - shuffled_trained) * 50):.1f}",
        pretraining=f"{stats.mean((trained + shuffled_trained - plain - shuffled_plain) * 50):.1f}",
    )
