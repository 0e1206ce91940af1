# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Habit-subgoal on fresh maps
# Unseen maps, dead ends and moving walls, and what each idea buys.

# %% tags=["parameters"]
runs = 100  # fresh maps of each kind; the comparison uses the first quarter
seed = 0

# %%

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import beyond_claims as claims
from mazelib.papers import beyond_experiments as ex
from mazelib.publish.report import Report
from mazelib.tasks.generate import CLIFF_FAMILIES, CLIFF_SIZES

report = Report("beyond-subgoal-maps", globals())

# %%
study = Study(runs, seed)
fresh = {family: ex.cliff_results(study, family, ml.HabitSubgoal(), runs) for family in CLIFF_FAMILIES}

# %%
agents = {
    "Habit-subgoal": ml.HabitSubgoal(),
    "without subgoals": ml.HabitSubgoal(subgoals=False),
    "without curiosity": ml.HabitSubgoal(curiosity=0),
    "with ε = 0.1": ml.HabitSubgoal(epsilon=0.1),
    "Habit-Former, decaying ε": ml.HabitFormer(epsilon_decay=0.995),
    "Sarsa, decaying ε": ml.Sarsa(epsilon_decay=0.995),
}
compared = {
    name: [stats.mean(ex.cliff_results(study, family, agent, max(2, runs // 4))["share"]) for family in fresh]
    for name, agent in agents.items()
}

# %%
chart = plot.Chart.stacked(f"Habit-subgoal on {runs} fresh maps of each kind", [3, 5], [3, 1], height=4.6)
for panel, difficulty in zip(chart, CLIFF_SIZES, strict=False):
    for row, (family, found) in enumerate(fresh.items()):
        shares = found.query("difficulty == @difficulty")["share"]
        panel.strip(f"{family}, {difficulty}", row, shares, ex.CLIFF_TARGETS[family])
    panel.ax.set_yticks(range(len(fresh)), list(fresh) if panel is chart[0] else [])
    lowest = min(0.88, *(found["share"].min() - 0.02 for found in fresh.values()))
    panel.label(difficulty.capitalize(), "Of the optimum (%)", ylim=(len(fresh) - 0.4, -0.6), xlim=(lowest, 1.01))
for panel, (family, found) in zip(chart.panels[3:], fresh.items(), strict=True):
    plot.draw_grid(panel.ax, ex.fresh_cliffs(study, family)[found["share"].argmin()].grids[-1], cliffs=True)
    panel.label(f"Worst:\n{family}")
report.figure(chart)

# %%
report.check(study, claims.subgoal_generalises, claims.subgoal_recovers)
report.quote(rows={name: [f"{share:.0%}" for share in row] for name, row in compared.items()})
