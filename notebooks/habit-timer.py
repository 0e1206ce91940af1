# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # The length of Q-Timer's window
# Kohno et al. give no value for L. This sweeps it.

# %% tags=["parameters"]
runs = 200
seed = 0

# %%
import mazelib as ml
from mazelib import plot
from mazelib.papers import Study
from mazelib.publish.report import Report

report = Report("habit-timer", globals())

# %%
tasks, lengths = Study(runs).cliffs, [5, 8, 10, 12, 15, 20, 30, 50, 100]
late = {"runs": runs, "seed": seed, "first": 951}
sweeps = [ml.sweep(task, [ml.QTimer, ml.HabitFormer, ml.SarsaLambda], {"L": lengths}, **late) for task in tasks]

# %%
chart = plot.Chart(columns=2)
for panel, task, table in zip(chart, tasks, sweeps, strict=True):
    for name in ("Q-Timer", "Habit-Former"):
        panel.curve(name, table[table["agent"] == name], "L")
    panel.curve("Sarsa(λ)", table[table["L"].isna()].iloc[[0, 0]].assign(L=[5, 100]), "L", marker="")
    panel.label(task.title, "L", "Reward in episodes 951–1000", xscale="log", ylim=(0, None))
    panel.ax.set_xticks([5, 10, 20, 30, 50, 100])
chart.legend()
report.figure(chart)

# %%
ahead = {}
for task, table in zip(tasks, sweeps, strict=True):
    ours, free = (table[table["agent"] == name].set_index("L") for name in ("Habit-Former", "Q-Timer"))
    sides = ours["low"] > free["high"], ours["high"] < free["low"]
    ahead[task.title] = [[int(length) for length in ours.index[side]] for side in sides]
report.quote(ahead=ahead, truncated=int(sum(table["truncated"].sum() for table in sweeps)))
