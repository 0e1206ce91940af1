# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Readings of Habit-Former against its claims
# One reading is changed at a time, and each claim is checked again.

# %% tags=["parameters"]
runs = 1000  # for H01, which lies near its limit; the other claims take a quarter of that
seed = 0

# %%
from mazelib.papers import charts, readings
from mazelib.papers import habit_claims as claims
from mazelib.publish.report import Report

report = Report("habit-readings", globals())

# %%
others = [
    claims.habits_start_at_turns,
    claims.learns_the_condition,
    claims.habits_do_not_improve,
    claims.triggers_are_subgoals,
]
counts = {claims.timer_matches_traces: runs} | dict.fromkeys(others, max(2, runs // 4))
table = readings.grid(readings.HABIT, counts, seed)

# %%
report.figure(charts.verdict_grid(table, "Q-Timer and Habit-Former"))

# %%
report.quote(**readings.summary(table))
