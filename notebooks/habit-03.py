# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Reward on the cliff walk
# Kohno et al.'s Fig. 3: four agents on the plain task.

# %% tags=["parameters"]
maze = "cliff"  # a built-in name, a map file, or a map's text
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
from mazelib.papers import Study, charts
from mazelib.papers import habit_claims as claims
from mazelib.papers import habit_experiments as ex
from mazelib.publish.report import Report

report = Report("habit-03", globals())

# %%
task = ml.CliffTask(maze, episodes)
study = Study(runs, seed, alpha=alpha, gamma=gamma, epsilon=epsilon, L=L, habits_after=habits_after, lam=lam)
tables = {agent.label: study.table(task, agent) for agent in ex.AGENTS}

# %%
report.figure(charts.reward_curves(tables, task, habits_after))

# %%
if task == study.cliffs[0]:  # the verdicts are about the paper's task only
    report.check(study, claims.timer_matches_traces, claims.habits_do_not_improve)
    report.quote(timer_closes=[f"{claims.gap_closed(study, each, ml.QTimer):.0%}" for each in study.cliffs])
    report.quote(rows=ex.late_rewards(tables, task))
