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
import numpy as np

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import beyond_claims as claims
from mazelib.papers import beyond_experiments as ex
from mazelib.publish.report import Report
from mazelib.tasks.generate import CLIFF_FAMILIES

report = Report("beyond-subgoal-maps", globals())

# %%
study = Study(runs, seed)
when = {family: "recovered" if family in ("opened", "blocked") else "late" for family in CLIFF_FAMILIES}


def shares(agent: object, family: str, maps: int, repeats: int) -> np.ndarray:
    return np.array([found.value for found in ex.cliff_results(study, family, agent, maps, repeats)[when[family]]])


fresh = {family: shares(ml.HabitSubgoal(), family, runs, 2) for family in when}
agents = {
    "Habit-subgoal": ml.HabitSubgoal(),
    "without subgoals": ml.HabitSubgoal(subgoals=False),
    "without curiosity": ml.HabitSubgoal(curiosity=0),
    "with ε = 0.1": ml.HabitSubgoal(epsilon=0.1),
    "Habit-Former, decaying ε": ml.HabitFormer(epsilon_decay=0.995),
}
compared = {
    name: [stats.mean(shares(agent, family, max(2, runs // 4), 1)) for family in when] for name, agent in agents.items()
}

# %%
chart = plot.Chart.stacked(f"Habit-subgoal on {runs} fresh maps of each kind", [1, 5], [3, 1], height=4.6)
dots, *mazes = chart
for row, (panel, family) in enumerate(zip(mazes, when, strict=True)):
    dots.strip(family, row, fresh[family], ex.CLIFF_TARGETS[when[family]])
    plot.draw_grid(panel.ax, ex.fresh_cliffs(study, family)[fresh[family].argmin()].grids[-1], cliffs=True)
    panel.label(f"Worst:\n{family}")
dots.ax.set_yticks(range(len(when)), list(when))
dots.label(x="Share of the optimum (%)", ylim=(len(when) - 0.4, -0.6))
dots.ax.legend(["one map", "target"], loc="upper left")
report.figure(chart)

# %%
report.check(study, claims.subgoal_generalises, claims.subgoal_recovers)
report.quote(rows={name: [f"{share:.0%}" for share in row] for name, row in compared.items()})
