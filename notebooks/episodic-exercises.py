# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Exercises on the episodic agent

# %%
import mazelib as ml
from mazelib import stats
from mazelib.recording import unit_routes

# %% [markdown]
# ### 1. The random level
# In a maze with $n$ arms, each site 4 steps from the start, how many steps does a random walker need for a
# trial? Check your formula on `t` and `cross`.

# %% [markdown] tags=["solution"]
# Each attempt succeeds with chance $1/n$, so $n - 1$ attempts fail on average. Each costs 4 steps and a
# return, which gives $4 + 5(n - 1)$.

# %% tags=["solution"]
for maze, n in (("t", 2), ("cross", 3)):
    walks = ml.simulate(ml.MazeTask(maze, "A"), ml.Random(), runs=200)
    print(f"{maze}: formula {4 + 5 * (n - 1)}, simulated {stats.mean(stats.window(walks, 'steps'))}")

# %% [markdown]
# ### 2. Why long units win
# In the T-maze, which has the higher value: a perfect unit for AAB, or a unit of six rewards with three
# misses on the way? What does that imply for the paths that agents end with?

# %% [markdown] tags=["solution"]
# The value grows with the square of the rewards, and falls only in proportion to the steps. So a long, wasteful
# unit outranks a short, perfect one, and once it predicts every reward, no failure ever dislodges it.

# %% tags=["solution"]
print(f"perfect: {4 * 3**2 / 12:.2f}, long and wasteful: {4 * 6**2 / (6 * 4 + 3 * 5):.2f}")
recording = ml.record(ml.MazeTask("t", "AAB"), ml.Episodic(), run=0)
units = unit_routes(recording).set_index("unit")
in_use = recording.plans.query("trial > 540")["unit"].unique()
print("In its last 20 periods, run 0 uses:", ", ".join(units.loc[in_use, "route"]))

# %% [markdown]
# ### 3. The smallest useful merge
# Lower `merge_cap` step by step. Predict the smallest cap at which the agent still learns AAB, then measure it.

# %% [markdown] tags=["solution"]
# A unit is followed according to links from the unit before it. With single episodes, A is followed once by A
# and once by B, so the links keep flipping. A unit has to span enough trials to tell the two A's apart. A unit of
# two can: AA is always followed by B. So the smallest useful cap is 2, though larger ones help more agents.

# %% tags=["solution"]
grid = {"merge_cap": [0, 2, 3, 6, 30]}
ml.sweep(ml.MazeTask("t", "AAB", 60), ml.Episodic(), grid, runs=200, measure="predicted", first=51).round(2)

# %% [markdown]
# ### 4. Interference
# Profit Sharing is trained for $n$ trials with the goal at A. How does the length of its first trial with the
# goal at B grow with $n$?

# %% [markdown] tags=["solution"]
# The left turn is the last step but one, so each A trial adds 0.25 to its weight, while the right turn's stays
# near 0.1. The odds against turning right are then about $2.5n$, and each wrong attempt costs 5 steps: about
# $12.5n$ steps.

# %% tags=["solution"]
for n in (25, 50, 100, 200):
    trials = ml.simulate(ml.MazeTask("t", "B", 1, pretrain=f"A*{n}"), ml.ProfitSharing(), runs=1000)
    print(f"n = {n}: estimate {12.5 * n:.0f}, simulated {stats.mean(stats.window(trials, 'steps')):.0f}")
