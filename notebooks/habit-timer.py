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
from functools import partial

import mazelib as ml
from mazelib import plot, stats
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


# %%
class Valued(ml.HabitFormer):
    """Its table grows only onto moves that have a Q value above 0."""

    def grow_habit(self, trigger: int) -> None:
        if self.q[self.last_cell, self.last_move] > 0:
            super().grow_habit(trigger)


agents = {
    "Q-Timer": ml.QTimer,
    "Habit-Former": ml.HabitFormer,
    "without credits": partial(ml.HabitFormer, credits=False),
    "without credits, or growth where Q is 0": partial(Valued, credits=False),
}
cases = [(tasks[0], 5), (tasks[0], 10), (tasks[1], 5), (tasks[1], 10), (tasks[1], 30)]
rewards = {
    name: [stats.window(ml.simulate(task, make(L=length), runs, seed), "reward", 951) for task, length in cases]
    for name, make in agents.items()
}
rows = {name: [f"{values.mean():.2f}" for values in found] for name, found in rewards.items()}
pairs = zip(rewards["Habit-Former"], rewards["without credits"], strict=True)
report.quote(rows=rows | {"What the credits add": [f"{stats.mean(ours - without):.2f}" for ours, without in pairs]})
