# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Readings of the episodic agent against its claims
# One reading is changed at a time, and each claim that it could affect is checked again.

# %% tags=["parameters"]
runs = 1000  # in the T-maze; the long experiments take a fifth of that
seed = 0

# %%
from mazelib.papers import charts, readings
from mazelib.papers import episodic_claims as claims
from mazelib.publish.report import Report

report = Report("episodic-readings", globals())

# %%
short = [claims.worked_example, claims.fixed_goal, claims.interference, claims.beats_random, claims.shorter_paths]
short += [claims.predicts, claims.slower_learning, claims.merging_matters, claims.more_pretraining]
long = [claims.typical_solutions, claims.reuse_matters, claims.errors_stop, claims.cross_steps, claims.choices_narrow]
long += [claims.structure_and_pretraining, claims.three_trial_pieces, claims.units_multiply]
table = readings.grid(readings.EPISODIC, dict.fromkeys(short, runs) | dict.fromkeys(long, max(2, runs // 5)), seed)

# %%
report.figure(charts.verdict_grid(table, "Episodic memory integration"))

# %%
report.quote(**readings.summary(table))
