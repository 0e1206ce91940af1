# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Habit-subgoal on the paper's cliffs
# Beside the old agents with a decaying ε, so that less exploration is not credited to subgoals.

# %% tags=["parameters"]
epsilon_decay = 0.995
runs = 100
seed = 0

# %%
import pandas as pd

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import beyond_claims as claims
from mazelib.papers import beyond_experiments as ex
from mazelib.papers.habit_experiments import habit_use
from mazelib.publish.report import Report
from mazelib.tasks.cliff import exploration_ceiling

report = Report("beyond-subgoal", globals())

# %%
study = Study(runs, seed)
decaying = {"epsilon_decay": epsilon_decay}
agents = {
    "Habit-subgoal, ε = 0.1": (ml.HabitSubgoal, {"epsilon": 0.1}),
    "Habit-Former, ε = 0.1": (ml.HabitFormer, {}),
    "Habit-Former, decaying ε": (ml.HabitFormer, decaying),
    "Q-Timer, decaying ε": (ml.QTimer, decaying),
    "Sarsa(λ), decaying ε": (ml.SarsaLambda, decaying),
    "Sarsa, decaying ε": (ml.Sarsa, decaying),
}
late = {
    task: {"Habit-subgoal": stats.Estimate.exact(ex.share_of_optimum(task, ml.HabitSubgoal(), seed))}
    | {
        name: stats.mean((stats.window(study.table(task, kind, **changes), "reward", 951) / task.optimum).round(12))
        for name, (kind, changes) in agents.items()
    }
    for task in study.cliffs
}
ceilings = {task: exploration_ceiling(task, 0.1) / task.optimum for task in study.cliffs}
drawn = {
    "Plain": study.cliffs[0],
    "Conditional": study.cliffs[1],
    "Dead end, map 1": ex.fresh_cliffs(Study(2, seed), "dead end")[1],
}

# %%
chart = plot.Chart.stacked("", [1, 1, 3], [2.2, 2.2, 1.7], height=7)
for panel, task in zip(chart, study.cliffs, strict=False):
    panel.whiskers(task.title, late[task])
    panel.mark("ceiling", "mean", ceilings[task], height=0.76)
    panel.label(task.title, "Share of the optimum in episodes 951–1000 (%)", xlim=(0, 1.02))
for panel, (name, task) in zip(chart.panels[2:], drawn.items(), strict=True):
    subgoal, before, after = ex.final_habits(task, seed)
    plot.draw_grid(panel.ax, task.grid, cliffs=True)
    plot.draw_arrows(panel, task.grid, "before the subgoal", before, plot.RED, -0.15)
    plot.draw_arrows(panel, task.grid, "after the subgoal", after, plot.BLUE, 0.15)
    place = pd.DataFrame([divmod(subgoal, task.grid.width)], columns=["row", "column"])
    panel.points("subgoal", place, "column", "row", markersize=17, color=plot.GREEN, fillstyle="none")
    panel.label(name)
report.figure(chart)

# %%
report.check(study, claims.subgoal_is_optimal, claims.subgoal_acts_by_habit)
habitual = [stats.mean(habit_use(study, task, ml.HabitFormer).habitual) for task in study.cliffs]
report.quote(former_habitual=[f"{share:.1%}" for share in habitual], ceilings=[f"{c:.1%}" for c in ceilings.values()])
report.quote(rows={name: [f"{late[task][name]:.1%}" for task in study.cliffs] for name in late[study.cliffs[0]]})
