# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Reward on the conditional cliff walk
# Kohno et al.'s Fig. 5: the goal pays only if C was passed on the way.

# %% tags=["parameters"]
maze = "cliff-conditional"  # a built-in name, a map file, or a map's text
episodes = 1000
alpha = 0.05
gamma = 0.9
epsilon = 0.1
L = 30
habits_after = 500
lam = 0.9
runs = 1000
seed = 0

# %%
import mazelib as ml
from mazelib import stats
from mazelib.papers import Study, charts
from mazelib.papers import habit_claims as claims
from mazelib.papers import habit_experiments as ex
from mazelib.publish.report import Report

report = Report("habit-05", globals())

# %%
task = ml.CliffTask(maze, episodes)
study = Study(runs, seed, alpha=alpha, gamma=gamma, epsilon=epsilon, L=L, habits_after=habits_after, lam=lam)
tables = {agent.label: study.table(task, agent) for agent in ex.AGENTS}

# %%
report.figure(charts.reward_curves(tables, task, habits_after))

# %%
if task == study.cliffs[1]:  # the verdicts are about the paper's task only
    report.check(study, claims.learns_the_condition)
    before = stats.window(tables["Q-Timer"], "reward", *claims.BEFORE) / task.optimum
    report.quote(rows=ex.late_rewards(tables, task), before=f"{stats.mean(before):.1%}")
