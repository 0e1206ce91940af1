# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Units chosen and formed in the T-maze
# Aota and Yamaguchi's Fig. 9: the memory of one agent in each condition.

# %% tags=["parameters"]
maze = "t"  # a built-in name, a map file, or a map's text
goals = "AAB"
periods = 200
pretrain = "A*200 B*200"
merge_cap = 30
run = -1  # -1 chooses by the rule
runs = 1000
seed = 0

# %%
import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report
from mazelib.recording import unit_routes

report = Report("episodic-09", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
examples = {}
for name, variant in ex.conditions(task).items():
    number = ex.like_the_papers(study, variant) if run < 0 else run
    examples[f"{name.capitalize()}, run {number}"] = ml.record(variant, study.agent(ml.Episodic), number, seed)

# %%
chart = plot.Chart(task.title, rows=len(examples), height=5.2)
for panel, (name, recording) in zip(chart, examples.items(), strict=True):
    change = ex.change_step(recording).item()
    plans, units = recording.plans, recording.units
    end = min(max(units["step"].to_numpy().max(initial=0), change) + 300, len(recording.steps))
    panel.points("chosen (0 is exploration)", plans[plans["step"] <= end], "step", "unit", markersize=2)
    for series, marker, merged in (("formed from one walk", "s", False), ("formed by a merge", "^", True)):
        made = units[(units["source"] == "merge") == merged]
        panel.points(series, made, "step", "unit", marker=marker, markersize=7, fillstyle="none")
    if change:
        panel.mark("main task", "step", change, height=0.35)
    panel.ax.yaxis.get_major_locator().set_params(integer=True)
    panel.label(name, "Cumulative steps", "Unit")
chart.legend()
report.figure(chart)

# %%
if task == ex.T_PRETRAINED:  # the verdicts are about the paper's task only
    report.check(study, claims.typical_solutions)
    plain, pretrained = (ex.facts(study, variant) for variant in ex.conditions(task).values())
    changes = pretrained["change_step"]
    report.quote(one_period=[f"{stats.mean(found['one_period']):.0%}" for found in (plain, pretrained)])
    final = [unit_routes(r).set_index("unit")["route"].get(r.plans["unit"].iloc[-1]) for r in examples.values()]
    report.quote(mean_change=f"{stats.mean(changes):.0f}", median_change=f"{changes.median():.0f}", routes=final)
