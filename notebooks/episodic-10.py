# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # The change of task, close up
# Aota and Yamaguchi's Fig. 10: how one pre-trained agent merges episodes into its solution.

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
import pandas as pd

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report
from mazelib.recording import unit_routes

report = Report("episodic-10", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
number = ex.like_the_papers(study, task) if run < 0 else run
recording = ml.record(task, study.agent(ml.Episodic), number, seed)
plans, steps, change = recording.plans, recording.steps, ex.change_step(recording).item()

# The merge that made the unit in use at the end; failing that, the first merge of the main task.
merges = unit_routes(recording).query(f"source == 'merge' and step > {change}")
merge = pd.concat([merges[merges["unit"] == plans["unit"].iloc[-1]], merges]).head(1)
first, last, end = merge[["first", "last", "step"]].iloc[0] if len(merge) else (change + 1, change, change + 100)
parts = plans.query(f"{first - 1} <= step < {last}")
walks = [rows for _, rows in steps.query(f"{first} <= step <= {end}").groupby("trial")][-4:]

# %%
chart = plot.Chart.stacked(f"{task.title}, run {number}", [1, 1, len(walks)], [4, 1.1, 1.7], height=5.8)
chosen, visited, *mazes = chart
shown = f"{change - 20} <= step <= {end + 40}"
chosen.points("chosen (0 is exploration)", plans.query(shown), "step", "unit", marker="D", markersize=4)
chosen.points("the merged unit", merge, "step", "unit", marker="^", markersize=9, color=plot.GREEN)
for part in parts.itertuples():
    arrow = {"arrowstyle": "->", "color": plot.GREY, "linestyle": "--", "shrinkB": 6}
    chosen.ax.annotate("", (end, merge["unit"].item()), (part.step, part.unit), arrowprops=arrow)
chosen.keep("merged from", parts[["step", "unit"]])
chosen.mark("main task", "step", change)
chosen.ax.yaxis.get_major_locator().set_params(integer=True)
chosen.label(y="Unit")

visits = steps.query(shown).assign(site=lambda rows: rows["next_cell"].map(dict(map(reversed, task.sites.items()))))
visited.ax.sharex(chosen.ax)
visited.points("rewarded", visits.query("reward > 0"), "step", "site", markersize=4)
visited.points("empty", visits.query("error"), "step", "site", marker="x", markersize=5)
visited.label(x="Cumulative steps", y="Site", ymargin=0.4)
for panel, walk in zip(mazes, walks, strict=True):
    plot.draw_walk(panel, task.grid, walk)
    panel.label(f"Steps {walk['step'].min()}–{walk['step'].max()}")
chart.legend()
report.figure(chart)

# %%
if len(merge):
    unit = merge.iloc[0]
    report.quote(run=number, unit=int(unit["unit"]), route=unit["route"], parts=parts["unit"].tolist())
    report.quote(change=int(change), merged_at=int(end))
if task == ex.T_PRETRAINED:  # the verdict is about the paper's task only
    report.check(study, claims.reuse_matters)
    neat = ex.facts(study, task).query("one_period")
    kinds = {
        "All began as replays of pre-trained units": neat["reused"] == neat["parts"],
        "Some did": neat["reused"].between(1, neat["parts"] - 1),
        "None did": neat["reused"] == 0,
    }
    report.quote(as_planned=int((neat["planned"] == neat["parts"]).sum()))
    report.quote(kinds={name: [int(kind.sum()), f"{stats.mean(kind):.0%}"] for name, kind in kinds.items()})
