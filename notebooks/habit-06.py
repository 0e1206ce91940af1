# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Habit use on the conditional cliff walk
# Kohno et al.'s Fig. 6: where habits start when C must be passed.

# %% tags=["parameters"]
maze = "cliff-conditional"  # a built-in name, a map file, or a map's text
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
from mazelib import stats
from mazelib.papers import Study, charts
from mazelib.papers import habit_claims as claims
from mazelib.papers import habit_experiments as ex
from mazelib.publish.report import Report

report = Report("habit-06", globals())

# %%
task = ml.CliffTask(maze, episodes)
study = Study(runs, seed, alpha=alpha, gamma=gamma, epsilon=epsilon, L=L, habits_after=habits_after)
use = ex.habit_use(study, task)

# %%
report.figure(charts.habit_maps(use, task))

# %%
if task == study.cliffs[1]:  # the verdict is about the paper's task only
    report.check(study, claims.triggers_are_subgoals)
    cell = task.grid.tiles.index("C")
    places = ex.use_by_place(use, task.grid, cell).groupby(["turn", "is_cell", "run"])["use"].mean()
    report.quote(
        ratios=[f"{found:.2f}" for found in ex.between_to_turns(study, task)],
        on_plain=f"{stats.mean(ex.habit_use(study, study.cliffs[0]).triggered[:, cell]):.0%}",
        rows={
            name: [f"{stats.mean(places.get((turn, is_cell), [])):.0%}" for is_cell in (True, False)]
            + [len(places.get((turn, True), []))]
            for name, turn in (("turns there", True), ("goes straight on", False))
        },
    )
