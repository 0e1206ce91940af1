# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Steps per trial in the T-maze
# Aota and Yamaguchi's Fig. 7: their agent and Profit Sharing, with and without pre-training.

# %% tags=["parameters"]
maze = "t"  # a built-in name, a map file, or a map's text
goals = "AAB"
periods = 200
pretrain = "A*200 B*200"
merge_cap = 30
runs = 1000
seed = 0

# %%
import numpy as np

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report

report = Report("episodic-07", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
curves = {
    f"{agent.label}, {name}": stats.summarize(study.table(variant, agent))
    for agent in (ml.Episodic, ml.ProfitSharing)
    for name, variant in ex.conditions(task).items()
}

# %%
whole, close = chart = plot.Chart(task.title, rows=2, height=6, height_ratios=[2, 3], sharex=True)
main_after = sum(phase.periods for phase in task.phases[:-1])
for panel in chart:
    for name, curve in curves.items():
        panel.curve(name, plot.timeline(curve, main_after), "period")
    plot.mark_task(panel, task, "steps")
whole.label("Whole range, on a logarithmic scale", y="Steps per trial", yscale="log")
levels = [level for phase in range(len(task.phases)) for level in task.levels(phase).values()]
close.label("Close up", "Period", "Steps per trial", ylim=(0.9 * min(levels), 1.45 * max(levels)))
chart.legend()
report.figure(chart)

# %%
if task == ex.T_PRETRAINED:  # the verdicts are about the paper's task only
    report.check(study, claims.random_level, claims.fixed_goal, claims.interference, claims.sharing_is_random)
    report.check(study, claims.sharing_is_worse, claims.beats_random, claims.shorter_paths)
    first_b = claims.steps(study, task, (1, 1), ml.ProfitSharing, "pretrain-2")
    report.quote(spike=f"{stats.mean(first_b):.0f}", median_spike=f"{np.median(first_b):.0f}")
    worse = {span: stats.mean(claims.steps(study, ex.T, span, ml.ProfitSharing)) for span in (ex.EARLY, ex.LATE)}
    report.quote(sharing_early=f"{worse[ex.EARLY]:.2f}", sharing_late=f"{worse[ex.LATE]:.2f}")
    report.quote(random=f"{task.random_level:g}", optimum=f"{task.optimum:g}")
