# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Both papers' agents on both papers' tasks
# Each agent keeps its own paper's settings, and is measured in the last tenth of its run.

# %% tags=["parameters"]
runs = 100
seed = 0

# %%
import mazelib as ml
from mazelib import plot, stats
from mazelib.publish.report import Report

report = Report("beyond-crossover", globals())

# %%
t_maze, cross = ml.MazeTask("t", "AAB", 500), ml.MazeTask("cross", "AAABBCCCCBABCABCCABC", 100)
cliff, conditional = ml.CliffTask("cliff"), ml.CliffTask("cliff-conditional")
agents = [ml.Episodic(), ml.ProfitSharing(), ml.Sarsa(), ml.SarsaLambda(), ml.QLearning(), ml.QTimer()]
agents += [ml.HabitFormer(), ml.Random()]


def late(task: ml.Task, agents: list[ml.Agent]) -> dict[str, stats.Estimate]:
    table = ml.sweep(task, agents, runs=runs, seed=seed, first=task.stretches[-1].length * 9 // 10 + 1)
    return {row.agent: stats.Estimate(row.mean, row.low, row.high) for row in table.itertuples()}


results = {task: late(task, agents) for task in (t_maze, cross, cliff, conditional)}

# %%
chart = plot.Chart(rows=2, columns=2, height=5.6, sharey=True)
for panel, (task, means) in zip(chart, results.items(), strict=True):
    panel.whiskers(task.title, means)
    panel.mark("optimum", "mean", task.optimum, height=0.58)
    if task.measure == "steps":
        panel.label(task.title.partition(",")[0], "Steps per trial (fewer is better)", xscale="log", xlim=(3, 140))
    else:
        panel.label(task.title, "Reward per episode (more is better)", xlim=(-0.4, 13))
report.figure(chart)

# %%
# Each explanation on the page, tested by taking its cause away.
(eager,) = late(cliff, [ml.Episodic(epsilon=0)]).values()
(quick,) = late(t_maze, [ml.Sarsa(alpha=1.0)]).values()
plans = ml.record(cliff, ml.Episodic(), range(min(runs, 10)), seed, only="plans").plans
report.quote(eager=f"{eager:.2f}", quick=f"{quick:.1f}", replays=f"{(plans['unit'] > 0).mean():.2%}")
report.quote(sarsa=f"{results[t_maze]['Sarsa']:.1f}", episodic=f"{results[cliff]['Episodic']:.2f}")
report.quote(random=f"{t_maze.random_level:g}")
