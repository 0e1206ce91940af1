# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Tutorial: your own maze, agent and figure
#
# The build runs every line of this page. [Install the library](rerun.md) to follow along.

# %% [markdown]
# ## Draw a maze
# `S` is the start, `.` is floor and `#` is wall. Any other letter is a goal site. Arms can differ in length, and
# loops are allowed. In Jupyter a task shows itself as a picture.

# %% alt="A maze with a loop and three goal sites, A, B and C."
import mazelib as ml

fork = """
    A.....B
    ##.#.##
    ##....C
    ###.###
    ###S###
"""
task = ml.MazeTask(fork, goals="ABAC", periods=60, pretrain="A*10 B*10")
task

# %% [markdown]
# `goals` is one period of the pattern. `PATTERN*N` repeats a pattern, and each term of `pretrain` is a phase
# before the main task. The task works out its own yardsticks:

# %%
print(f"A random walker needs {task.random_level:.1f} steps a trial, and the optimum is {task.optimum:.1f}.")

# %% [markdown]
# ## Run an agent
# `simulate` returns a pandas table with a row for each run and trial.

# %%
episodic = ml.simulate(task, ml.Episodic(), runs=100, seed=0)
episodic.tail(3)

# %% [markdown]
# ## Look inside
# `train` returns the agent as one run left it. The episodic agent has the tables `units` and `links`, Profit
# Sharing has `weights`, the second paper's agents have `q`, and Habit-Former has `habits` too.

# %%
agent = ml.train(task, ml.Episodic(), run=0, seed=0)
agent.units.head(4).round(2)

# %% alt="The conditional cliff walk with an arrow in each cell for Habit-Former's best move."
cliff = ml.CliffTask("cliff-conditional")
agent = ml.train(cliff, ml.HabitFormer())
print("Q at the start, for up, right, down and left:", agent.q[cliff.grid.start].round(2))
ax = ml.draw_policy(cliff, agent)

# %% [markdown]
# ## Change a model
# Each rule of a paper is one method, which the [two](episodic-model.md) model [chapters](habit-model.md) show.
# To change a rule, write a subclass. It is compiled like its parent, which takes some seconds the first time and
# after each edit. `compare` pairs each run with the parent's run on the same random numbers.
#
# **Another value formula.** The paper squares a unit's rewards. What if it did not, and gave failures no value?


# %%
class Linear(ml.Episodic):
    def value(self, b, t, t_fail):
        return 4 * b / t if b else 0.0


t_maze = ml.MazeTask("t", goals="AAB")
paper = ml.simulate(t_maze, ml.Episodic(), runs=1000)
linear = ml.simulate(t_maze, Linear(), runs=1000)
ml.compare(linear, paper, "steps", first=101).round(2)

# %% [markdown]
# The `difference` is the variant's mean less its parent's, here in periods 101 onwards, and `low` to `high` is its
# 95% interval. With no bonus for length the routes are much shorter. Try `"predicted"` in place of `"steps"` to see
# what that costs.
#
# **An agent that forgets.** A number in the class's body is a new setting. `super()` runs the paper's rule.


# %%
class Forgetful(ml.Episodic):
    patience = 0.5  # the chance of keeping a unit that has just failed

    def after_failure(self):
        super().after_failure()
        if self.rng.random() > self.patience:
            self.memory.forget(self.chosen)


forgetful = ml.simulate(t_maze, Forgetful(patience=0.2), runs=1000)
ml.compare(forgetful, paper, "units", first=101).round(2)

# %% [markdown]
# **Habits that can be unlearned.** This one drops a habit once Q prefers another move there. `ml.column` adds a
# column to the results, which is read at the end of each episode.


# %%
class Flexible(ml.HabitFormer):
    erased = ml.column(0, "last")

    def learn(self, cell, move, reward, next_cell, done):
        super().learn(cell, move, reward, next_cell, done)
        habit = self.habit_move[cell]  # -1 if there is none
        if habit >= 0 and self.q[cell, habit] < self.q[cell].max():
            self.erase_habit(cell)
            self.erased += 1


flexible = ml.simulate(cliff, Flexible(), runs=500)
print(f"A run erases {flexible.groupby('run')['erased'].last().mean():.0f} habits on average.")
ml.compare(flexible, ml.simulate(cliff, ml.HabitFormer(), runs=500), first=951).round(2)

# %% [markdown]
# To add state, such as an array, make it in `reset`. [Writing agents](agents.md) says how, what can be compiled,
# and how to step through an agent in a debugger.
#
# ## Write your own
# An agent from nothing is a class with three methods, in any Python that you like.
# It sees its cell, the legal moves and the reward, and nothing else.
# Moves are 0 up, 1 right, 2 down, 3 left and 4 return. This one remembers, for each site that paid, the walk
# that paid next. We save it as a file, to use it from the shell too.


# %%
# %%writefile my_agent.py
class WhatCameNext:
    def __init__(self, doubt=0.05):
        self.doubt = doubt

    def reset(self, rng):
        self.rng, self.after, self.site, self.walk, self.plan = rng, {}, None, [], []

    def act(self, cell, legal):
        if self.plan and self.plan[0] in legal and self.rng.random() > self.doubt:
            return self.plan.pop(0)
        self.plan = []
        return legal[self.rng.integers(len(legal))]

    def learn(self, cell, move, reward, next_cell, done):
        self.walk = [] if move == 4 else [*self.walk, move]
        if done:
            self.after[self.site], self.site, self.walk = self.walk, next_cell, []
            self.plan = list(self.after.get(self.site, []))


# %% alt="Steps per trial against the period for three agents, with the random level and the optimum marked."
from my_agent import WhatCameNext

results = {
    "Episodic": episodic,
    "Episodic-shortcut": ml.simulate(task, ml.EpisodicShortcut(), runs=100),
    "Mine": ml.simulate(task, WhatCameNext(), runs=40),
}
ax = ml.plot_curves(results, task=task)

# %% alt="The maze with arrows for the moves that the reader's agent makes."
mine = ml.train(task, WhatCameNext())
print("After each site it walks:", mine.after)
ax = ml.draw_policy(task, mine)

# %% [markdown]
# Take every random number from `rng`, and the same seed gives the same table.
#
# ## Measure and plot
# The book's pages are written with what follows. `per="period"` gives a row for each period, and `stats.window` takes
# each run's mean over some of them. `stats.mean` turns those into an estimate that prints with its 95% interval.
# `using` makes an agent from those settings that it has, so one dictionary can serve several agents.

# %%
from mazelib import plot, stats

settings = {"epsilon": 0.2, "initial_weight": 0.5}
tables = {}
for kind in (ml.Episodic, ml.ProfitSharing):
    tables[kind.label] = ml.simulate(t_maze, kind.using(settings), runs=200, per="period")
late = {name: stats.mean(stats.window(table, "steps", first=101)) for name, table in tables.items()}
print(f"From period 101, the episodic agent takes {late['Episodic']:.2f} steps a trial.")

# %% [markdown]
# A `Chart` is a Matplotlib figure that remembers its numbers, in `chart.data`. Each of its panels draws curves, points
# or intervals, and `panel.ax` is its axes. A series that is named after an agent gets that agent's colour.

# %% alt="Steps per trial against the period for two agents, beside their late means with intervals."
chart = ml.Chart(t_maze.title, columns=2, height=3)
curves, means = chart
for name, table in tables.items():
    curves.curve(name, ml.summarize(table, "steps"), x="period")
plot.mark_task(curves, t_maze, "steps")
curves.label(x="Period", y="Steps per trial")
means.whiskers("", late)
means.label(x="Steps from period 101")
chart.legend()

# %% [markdown]
# For a manuscript, `chart.set_width(3.4)` lays it out for a column of 3.4 inches, and `chart.save("mine.pdf")` writes
# it. Plots follow your Matplotlib settings, and `plot_curves`, `draw_task` and `draw_policy` take `ax=`. For a figure
# that can be cited and verified, [start from a page's notebook](rerun.md).
#
# ## Sweep settings
# One call runs every combination. A name in the grid can belong to the task or to an agent. Give your own
# agent as a class, so that the sweep can make it with each setting.

# %%
grid = {"goals": ["ABC", "ABAC"], "doubt": [0.0, 0.1]}
ml.sweep(task, [ml.Episodic(), WhatCameNext], grid, runs=20, first=41).round(1)

# %% [markdown]
# ## From the shell
# A map in a file works wherever a built-in name does.

# %%
from pathlib import Path

Path("ledge.txt").write_text("..C..\n.#X#.\nS.X.G\n")
# !mazelib show ledge.txt
# !mazelib run --maze ledge.txt --episodes 800 --agent habit-former -p L=20 --out ledge.csv --plot ledge.png
# !mazelib run --goals AB --periods 50 --agent my_agent.py:WhatCameNext -p doubt=0 --runs 20 --out mine.csv

# %%
import pandas as pd

print(len(pd.read_csv("ledge.csv")), "episodes and", len(pd.read_csv("mine.csv")), "trials were written.")

# %% [markdown]
# `--goals` reads a map as a corridor maze, and `--episodes` as a cliff walk, where `G` is the goal, `X` a cliff
# and `C` a cell to pass first. The book's figures take maps too:
#
# ```text
# mazelib figure habit-04 -p maze=ledge.txt
# ```
#
# ## Watch one run
# `record` keeps everything that happened in a run, and a `Player` shows it. In Jupyter, end a cell with the
# player; elsewhere, save it as one HTML file.

# %%
recording = ml.record(task, ml.Episodic(), run=0)
recording.units.head(3).round(2)

# %%
player = ml.Player(recording)
player.save("my-run.html")
player

# %% [markdown]
# ## Use Gymnasium
# Each kind of task is a registered environment, and takes its task's arguments. In a maze, one trial is one episode.

# %%
import gymnasium as gym

env = gym.make("mazelib.envs:mazelib/Maze-v0", maze=fork, goals="ABAC")
cell, info = env.reset(seed=0)
env.action_space.seed(0)
steps, finished = 0, False
while not finished:
    cell, reward, finished, cut_off, info = env.step(env.action_space.sample(info["action_mask"]))
    steps += 1
print(f"A random walk found the reward in {steps} steps.")

# %% [markdown]
# It works the other way too: a built-in agent can be stepped in a loop of your own, in any world with numbered
# states and moves. Tell it the world's size first. Here Sarsa crosses Gymnasium's FrozenLake.

# %%
import numpy as np

lake, agent = gym.make("FrozenLake-v1", is_slippery=False), ml.Sarsa(alpha=0.5)
agent.prepare(cells=16, moves=4)
agent.reset(np.random.default_rng(0))
rewards = []
for episode in range(500):
    (cell, info), done = lake.reset(seed=episode), False
    while not done:
        move = agent.act(cell, (0, 1, 2, 3))
        next_cell, reward, finished, cut_off, info = lake.step(move)
        done = finished or cut_off
        agent.observe((0, 1, 2, 3), cut_off)
        agent.learn(cell, move, reward, next_cell, done)
        cell = next_cell
    rewards.append(reward)
early, late = np.mean(rewards[:20]), np.mean(rewards[-100:])
print(f"It crosses in {early:.0%} of its first 20 tries, and {late:.0%} of its last 100.")
