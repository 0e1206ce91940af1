# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Exercises on Q-Timer and Habit-Former

# %%
import mazelib as ml
from mazelib import stats
from mazelib.tasks.cliff import exploration_ceiling

# %% [markdown]
# ### 1. How far a timer reaches
# In the corridor `S.......G` the goal is 8 moves from the start. What is the smallest $L$ at which Q-Timer can
# ever raise a Q value at S? Does Sarsa have such a limit?

# %% [markdown] tags=["solution"]
# A timer sees only the rewards of its own $L$ moves, and never another cell's Q. So $L$ must be at least 8.
# Sarsa bootstraps, so value creeps back over any distance.

# %% tags=["solution"]
for length in (7, 8):
    updates = ml.record(ml.CliffTask("S.......G", 300), ml.QTimer(L=length)).values
    print(f"L = {length}: the highest Q at S is {updates.query('cell == 0')['q'].max():.2f}")

# %% [markdown]
# ### 2. Habits as stepping stones
# In the same corridor, set $L = 3$ and let habits form from the first episode. Can value reach S now? Which
# rule carries it? Turn that rule off to check.

# %% [markdown] tags=["solution"]
# When a habit triggers, the running timers are credited with its Q value, as if that were a reward. That is a
# form of bootstrapping, so value can travel further than $L$.

# %% tags=["solution"]
for credits in (True, False):
    agent = ml.HabitFormer(L=3, habits_after=0, credits=credits)
    updates = ml.record(ml.CliffTask("S.......G", 300), agent, run=range(50)).values
    reached = updates.query("cell == 0").groupby("run")["q"].max() > 0
    print(f"credits={credits}: value reaches S in {reached.sum()} of 50 runs")

# %% [markdown]
# ### 3. The price of ε
# The best route on `cliff` earns 10. Why can no agent with $\varepsilon = 0.1$ average that? Compare Q-Timer
# with the best that any such agent could do.

# %% [markdown] tags=["solution"]
# Random moves add steps, and beside the cliff they add falls. Dynamic programming over the cell and the steps
# spent so far gives the ceiling.

# %% tags=["solution"]
task = ml.CliffTask("cliff")
late = stats.window(ml.simulate(task, ml.QTimer(), runs=200), "reward", 951)
print(f"ceiling {exploration_ceiling(task, 0.1):.2f}, Q-Timer {stats.mean(late)}")

# %% [markdown]
# ### 4. When to form habits
# The paper waits 500 episodes before it writes any habit. Predict what happens if it does not wait.

# %% [markdown] tags=["solution"]
# A habit overrides Q, so the route changes little once habits form. Not waiting should cost some reward.

# %% tags=["solution"]
ml.sweep(task, ml.HabitFormer(), {"habits_after": [0, 50, 200, 500]}, runs=200, first=951).round(2)
