# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Habits grow backwards from the goal
# The habit table of one Habit-Former, in the episodes after habits begin.

# %% tags=["parameters"]
maze = "cliff-conditional"  # a built-in name, a map file, or a map's text
episodes = 560
seed = 0

# %%
import mazelib as ml
from mazelib import plot
from mazelib.publish.report import Report

report = Report("habit-model", globals())

# %%
task = ml.CliffTask(maze, episodes)
recording = ml.record(task, ml.HabitFormer(), 0, seed)

# %%
chart = plot.Chart(task.title, rows=2, columns=3, height=3.9)
for panel, episode in zip(chart, (min(500 + 2**n, episodes) for n in range(6)), strict=True):
    table = recording.habits.query(f"episode <= {episode}").drop_duplicates("cell", keep="last").query("move >= 0")
    plot.draw_grid(panel.ax, task.grid, cliffs=True)
    plot.draw_arrows(panel, task.grid, "habit", zip(table["cell"], table["destination"], strict=True), plot.RED)
    panel.keep("habits in the table", {"episode": [episode], "count": [len(table)]})
    panel.label(f"After episode {episode}")
report.figure(chart)

# %%
# The worked example: the first run that walks straight along a corridor of three moves, three times.
corridor, agent = ml.CliffTask("S..G", 3), ml.HabitFormer(alpha=0.5, epsilon=0, habits_after=0)
straight = ml.simulate(corridor, agent, 2000, seed).groupby("run")["steps"].max() == 3
example = ml.record(corridor, agent, int(straight.idxmax()), seed)
rows = []
for episode, values in example.values.groupby("episode"):
    table = example.habits.query(f"episode <= {episode}").drop_duplicates("cell", keep="last").query("move >= 0")
    rows.append([episode, *(f"{q:.2f}" for q in values["q"]), *(f"cell {cell}" for cell in table["cell"])])
report.quote(example=rows)

# %%
tasks = [ml.CliffTask(name, 560) for name in ("cliff", "cliff-conditional")]
report.player(ml.Player({each.title: ml.record(each, ml.HabitFormer(), range(2), seed) for each in tasks}))
