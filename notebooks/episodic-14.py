# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Units chosen in the cross maze
# Aota and Yamaguchi's Fig. 14: one agent without pre-training.

# %% tags=["parameters"]
maze = "cross"  # a built-in name, a map file, or a map's text
goals = "AAABBCCCCBABCABCCABC"
periods = 500
pretrain = ""
merge_cap = 30
run = -1  # -1 chooses by the rule
runs = 400
seed = 0

# %%
import mazelib as ml
from mazelib import plot, stats
from mazelib.papers import Study
from mazelib.papers import episodic_claims as claims
from mazelib.papers import episodic_experiments as ex
from mazelib.publish.report import Report

report = Report("episodic-14", globals())

# %%
task = ml.MazeTask(maze, goals, periods, pretrain)
study = Study(runs, seed, merge_cap=merge_cap)
number = ex.median_learner(study, task) if run < 0 else run
recording = ml.record(task, study.agent(ml.Episodic), number, seed, only=("plans", "endings", "units"))
failing = recording.results.query("not predicted")["trial"].max()

# %%
(panel,) = chart = plot.Chart(f"{task.title}, run {number}")
shown = recording.plans.query(f"trial <= {1.3 * failing + 10 * len(task.pattern)}")
panel.points("chosen (0 is exploration)", shown, "trial", "unit", marker="D", markersize=2.5)
panel.points("units stored", shown.drop_duplicates("trial"), "trial", "stored", marker="", linestyle="-")
panel.mark("last error", "trial", failing, height=0.14)
panel.label(x="Trial", y="Unit")
chart.legend()
report.figure(chart)

# %%
if task == ex.CROSS:  # the verdicts are about the paper's task only
    report.check(study, claims.choices_narrow)
    in_use = ex.facts(study, task)["units"]
    report.quote(run=number, units=int(ex.facts_of(recording)["units"].item()), single=f"{stats.mean(in_use == 1):.1%}")
