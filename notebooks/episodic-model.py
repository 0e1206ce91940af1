# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # The worked example
# Aota and Yamaguchi's §2.5 and Fig. 5: three episodes make four units.

# %% tags=["parameters"]
seed = 0

# %%
from dataclasses import replace

import mazelib as ml
from mazelib import plot
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report
from mazelib.recording import unit_routes

report = Report("episodic-model", globals())

# %%
study = Study(1, seed)
example = ex.worked_example(study)
units = unit_routes(example).query("step <= 17")
links = example.links.query("step <= 17").drop_duplicates(["source", "target"], keep="last").query("w != 0")

# %%
*mazes, graph = chart = plot.Chart.stacked("", [3, 1], [1, 1.25], height=3.7)
titles = ("1. Explores; goal at A", "2. Replays; goal at B", "3. Replays; goal at A")
for panel, title, (_, steps) in zip(mazes, titles, example.steps.query("step <= 17").groupby("trial"), strict=True):
    plot.draw_walk(panel, example.task.grid, steps)
    panel.label(title)
for unit in units.itertuples():
    box = {"boxstyle": "round,pad=0.5", "facecolor": "#ffefc2" if unit.source == "merge" else "#f0f0f0"}
    text = f"Unit {unit.unit}: {unit.route}\n{unit.source}\nvalue {unit.value:.2f}"
    graph.ax.text(unit.unit, 0, text, ha="center", va="center", bbox=box)
for link in links.itertuples():
    colour, side = (plot.BLUE, 1) if link.w > 0 else (plot.RED, -1)
    ends = link.source + 0.15, link.target - 0.15
    arrow = {"arrowstyle": "-|>" if side > 0 else "|-|,widthA=0,widthB=0.3", "color": colour}
    bend = 0.25 * side * (-1 if ends[0] < ends[1] else 5.5)
    arrow["connectionstyle"] = f"arc3,rad={bend}"
    graph.ax.annotate("", (ends[1], 0.42 * side), (ends[0], 0.42 * side), arrowprops=arrow)
    graph.ax.text(sum(ends) / 2, 0.85 * side, "+1" if side > 0 else "−1", color=colour, ha="center", va="center")
graph.keep("unit", units[["unit", "b", "t", "t_fail", "value"]])
graph.keep("link", links[["source", "target", "w"]])
graph.ax.set(xlim=(0.5, 4.5), ylim=(-1, 1))
graph.ax.axis("off")
report.figure(chart)

# %%
report.check(study, claims.worked_example)
report.quote(
    run=int(units["run"].iloc[0]), units=units[["unit", "route", "b", "t", "t_fail", "value"]].to_dict("records")
)

# %%
recordings = {
    "T-maze, AAB": ml.record(ex.T, ml.Episodic(), range(2), seed),
    "T-maze, AAB, pre-trained": ml.record(ex.T_PRETRAINED, ml.Episodic(), range(2), seed),
    "The worked example, AB": ml.record(ml.MazeTask("t", "AB", 15), ml.Episodic(), int(units["run"].iloc[0]), seed),
    "Cross maze": ml.record(replace(ex.CROSS, periods=10), ml.Episodic(), 0, seed),
}
report.player(ml.Player(recordings))
