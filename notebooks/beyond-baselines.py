# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Fair baselines for the episodic agent
# Fixed windows, a longest-suffix memory, and searches that learn nothing.

# %% tags=["parameters"]
runs = 100
seed = 0

# %%
import pandas as pd

import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import beyond_claims as claims
from mazelib.papers import beyond_experiments as ex
from mazelib.publish.report import Report
from mazelib.tasks import levels

report = Report("beyond-baselines", globals())

# %%
study = Study(runs, seed)
needed = {name: ex.history_needed(task.pattern) for name, task in ex.PATTERNS.items()}
sizes = {"k": [0, 1, 2, 3, 4, 5, 8, 12, 18, 19, 24]}
windows = {
    name: ml.sweep(task, ml.WindowQ, sizes, runs=runs, seed=seed, measure="misses", first=101)
    for name, task in ex.PATTERNS.items()
}
agents = [ml.Episodic(), ml.WindowQ(), ml.LongestSuffix(), ml.EpisodicShortcut()]
totals = {}
for agent in agents:
    rows = [
        (needed[name], *stats.mean(ex.mistakes(study, task, agent)["mispredicted"]))
        for name, task in ex.PATTERNS.items()
    ]
    totals[agent.label] = pd.DataFrame(rows, columns=["history", "mean", "low", "high"])

# %%
by_window, by_history = chart = plot.Chart(rows=2, height=6.2)
for name, table in windows.items():
    by_window.curve(f"{name} (needs {needed[name]})", table, "k")
by_window.label("Window Q, in periods 101–200", "Window k, in trials", "Misses per trial")
for name, table in totals.items():
    by_history.curve(name.replace("Window Q", "Window Q, k = 5"), table, "history")
by_history.label(
    "All agents, over 200 periods", "History that the pattern needs, in trials", "Mispredicted trials", yscale="log"
)
by_history.ax.set_xticks(list(needed.values()))
for panel in chart:
    panel.ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
report.figure(chart)

# %%
report.check(study, claims.window_must_fit, claims.suffix_wins)
report.check(Study(10 * runs, seed), claims.fixed_order_wins)
rows = {}
for name, task in ex.PATTERNS.items():
    exact = task.random_level, levels.no_revisit_steps(task), levels.fixed_order_steps(task), task.optimum
    paper = stats.mean(stats.window(study.table(task, ml.Episodic), "steps", 101))
    rows[name] = [needed[name], *(f"{level:.2f}" for level in exact), f"{paper:.2f}"]
report.quote(rows=rows)
on_cross = {agent.label: ex.mistakes(study, ex.PATTERNS["cross"], agent).mean() for agent in agents}
report.quote(on_cross={name: {key: f"{mean:,.0f}" for key, mean in means.items()} for name, means in on_cross.items()})
by_k = {k: ex.mistakes(study, ex.PATTERNS["AAB"], ml.WindowQ(k=k))["mispredicted"] for k in (2, 24)}
report.quote(by_k=[f"{stats.mean(counts):.1f}" for counts in by_k.values()])
