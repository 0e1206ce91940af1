# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Habit use on the cliff walk
# Kohno et al.'s Fig. 4: where habits start.

# %% tags=["parameters"]
maze = "cliff"  # a built-in name, a map file, or a map's text
episodes = 1000
alpha = 0.05
gamma = 0.9
epsilon = 0.1
L = 30
habits_after = 500
runs = 1000
seed = 0

# %%
import mazelib as ml
from mazelib.papers import Study, charts
from mazelib.papers import habit_claims as claims
from mazelib.papers import habit_experiments as ex
from mazelib.publish.report import Report

report = Report("habit-04", globals())

# %%
task = ml.CliffTask(maze, episodes)
study = Study(runs, seed, alpha=alpha, gamma=gamma, epsilon=epsilon, L=L, habits_after=habits_after)
use = ex.habit_use(study, task)

# %%
report.figure(charts.habit_maps(use, task))

# %%
if task == study.cliffs[0]:  # the verdicts are about the paper's task only
    report.check(study, claims.habits_start_at_turns)
