# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # The cross maze and its pattern
# Aota and Yamaguchi's Fig. 11, drawn from the task itself.

# %% tags=["parameters"]
maze = "cross"  # a built-in name, a map file, or a map's text
goals = "AAABBCCCCBABCABCCABC"
seed = 0  # nothing here is random

# %%
import pandas as pd

import mazelib as ml
from mazelib import plot
from mazelib.publish.report import Report
from mazelib.tasks import levels

report = Report("episodic-11", globals())

# %%
task = ml.MazeTask(maze, goals, periods=1)
routes = {site: levels.shortest_route(task, site) for site in task.distances}
pattern = pd.DataFrame({"trial": range(1, task.length + 1), "goal": list(task.pattern)})

# %%
*mazes, schedule = chart = plot.Chart.stacked(task.title, [len(routes), 1], [3, 2], height=4)
for panel, (site, cells) in zip(mazes, routes.items(), strict=True):
    plot.draw_grid(panel.ax, task.grid)
    plot.draw_path(panel, task.grid, cells)
    panel.label(f"Trial {site}: {len(cells) - 1} steps")
schedule.ax.yaxis.update_units(sorted(routes, reverse=True))
schedule.points("goal", pattern, "trial", "goal", markersize=7, linestyle="-", linewidth=0.6)
schedule.ax.xaxis.get_major_locator().set_params(integer=True, steps=[1, 2, 5, 10])
schedule.label("One period", "Trial", "Goal", ymargin=0.2)
report.figure(chart)

# %%
report.quote(random=f"{task.random_level:g}", optimum=f"{task.optimum:g}")
