# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Fit your own data
#
# *This part of the book is our own work, not the papers'.* Both papers set out to explain rats, and neither meets any
# data. **Given an animal's choices, which agent forecasts them best, and with what settings?** Before we ask that of
# real animals, we ask it of simulated ones, for which we know the answer.
#
# ## A laboratory task
#
# A laboratory records choices, not steps, so a `ChoiceTask` has options and no map. In this one, one option pays 80% of
# the time and the other 20%, and they swap every 80 trials.
#
# Our subjects are a standard model, *Softmax-Q*. It moves the value of the chosen option a share $\alpha$ of the way to
# the reward, and chooses each option with a chance in proportion to $e^{\beta Q}$. So $\alpha$ is how quickly it
# learns, and $\beta$ how firmly it acts on that. Each subject has settings of its own.

# %% tags=["parameters"]
rule = "reversal"
trials = 600
task_settings = {"block": 80}  # or any other
runs = 30  # subjects; each agent of the confusion matrix makes a third as many
seed = 0

# %% tags=["hide-input"]
# Imports, and what this page is.
import numpy as np
import pandas as pd

import mazelib as ml
from mazelib import plot
from mazelib.publish import Page

page = Page(
    globals(),
    id="animals-fit",
    title="Recovering settings and agents from simulated choices",
    subject="Recovery of settings and agents",
    paper="both",
    ours=True,
    task=ml.ChoiceTask,
)

# %%
task = ml.ChoiceTask(rule, trials, **task_settings)
rng = np.random.default_rng(seed)
truth = pd.DataFrame({"alpha": rng.uniform(0.05, 0.6, runs), "beta": rng.uniform(1, 8, runs)})

tables = [ml.simulate(task, ml.SoftmaxQ(**own), range(run, run + 1), seed) for run, own in truth.iterrows()]
lab = pd.concat(tables).rename(columns={"run": "mouse", "choice": "lever"}).drop(columns="truncated")
lab.head(3)

# %% [markdown]
# ## Read, replay, fit
#
# That is what a laboratory's file might hold. `read_choices` takes a file's name, or a table. It knows the usual names
# of the columns, and you tell it any others. [Choice data](choices.md) lists the forms of file that it reads.

# %%
choices = ml.read_choices(lab, choice="lever")  # or ml.read_choices("lab.xlsx", choice="lever")
print(choices.attrs["notes"])

# %% [markdown]
# `replay` leads an agent through these choices. Before each, `p` is the agent's chance of making the choice that the
# subject made. It then learns from the subject's choice and reward, as if they were its own. Its variables come too,
# one row for each choice, ready to be set against neural data.

# %%
ml.replay(choices, ml.SoftmaxQ(alpha=0.3, beta=4), track=task.track).drop(columns="session").head(4).round(2)

# %% [markdown]
# A forecast costs $-\log_2 p$ *bits*. A coin costs 1 bit a choice between two options, and a perfect forecast costs 0.
# `fit` finds each subject's settings with the fewest bits. That score flatters an agent with many settings, so agents
# are compared by `held_out_bits`: fitted on alternate blocks of 50 choices, and scored on the others.

# %%
rivals = [ml.SoftmaxQ(), ml.ChoiceKernel(), ml.Episodic()]
fits = ml.fit(choices, rivals[:2], track=task.track, seed=seed)
fits[["subject", "agent", "alpha", "beta", "bits", "held_out_bits", "note"]].head(4).round(2)

# %% [markdown]
# The *choice kernel* is a habit: it repeats what it has lately chosen, and ignores the reward. A good forecast need not
# mean a good learner, so we also let each fitted agent choose for itself.

# %% alt="Softmax-Q forecasts better than the choice kernel, and only its own learning curve follows the subjects'."
simulated = {agent.label: ml.simulate_fitted(task, agent, fits, runs=10, seed=seed) for agent in rivals[:2]}
above, below = ml.Chart(rows=2, height=5.4, height_ratios=[1, 3])
ml.plot_fits(fits, ax=above.ax)
ax = ml.plot_learning(choices, simulated, task, ax=below.ax)

# %% tags=["remove-input"]
if page.usual:
    kernel = ml.ChoiceKernel.label
    kernel_bits = fits.loc[fits["agent"] == kernel, "held_out_bits"].mean()
    earned = simulated[kernel]["reward"].mean()
    page.rests_on(kernel_bits < 1 and abs(earned - task.random_level) < 0.02, "the kernel forecasts but does not learn")
    page.say(f"""
    The kernel forecasts better than a coin, at {kernel_bits:.2f} bits. Yet left to itself it is rewarded on
    {earned:.0%} of trials, and a coin on {task.random_level:.0%}.
    """)

# %% [markdown]
# From the shell, one command makes this plot:
#
# ```text
# mazelib fit lab.csv --agent softmax-q --agent choice-kernel --rule reversal --block 80 --plot fits.png
# ```
#
# Add `--column choice=lever` to name a column, `--out fits.csv` for the table, and `--forecasts rows.csv` for each
# choice's variables.
#
# ## Can the answers be trusted?
#
# Two checks are worth making for any new task, before the animals are run. Do the fitted settings match the true ones?
# And if each agent in turn makes the data, is it the one that is picked? The episodic agent's plan is hidden and
# random, so its forecast is the mean over many copies of it, and it is slower to fit.

# %%
fitted = fits.query("agent == 'Softmax-Q'").reset_index()[["alpha", "beta"]]
recovered = truth.join(fitted.add_suffix(" fitted"))

labels = [agent.label for agent in rivals]
picked = pd.DataFrame(0, index=labels, columns=labels)
for maker in rivals:
    made = ml.simulate(task, maker, max(2, runs // 3), seed)
    contest = ml.fit(made, rivals, track=task.track, copies=30, seed=seed)
    scores = contest.pivot(index="subject", columns="agent", values="held_out_bits")
    for winner in scores.idxmin(axis=1):
        picked.loc[maker.label, winner] += 1

# %% tags=["hide-input"]
# The plot.
*settings, matrix = chart = ml.Chart.stacked(f"{task.title}; {trials} trials", [2, 1], [5, 4], height=5.4)
for panel, name, symbol in zip(settings, ("alpha", "beta"), "αβ", strict=True):
    panel.points(symbol, recovered, name, f"{name} fitted", agent="Softmax-Q", markersize=4)
    panel.ax.axline((0, 0), slope=1, color=plot.GREY, linewidth=0.8, linestyle=":")
    panel.label(x=f"True {symbol}", y=f"Fitted {symbol}")
matrix.ax.imshow(picked, cmap="Greys", vmin=0, vmax=2.5 * picked.to_numpy().max(), aspect="auto")
for (row, column), count in np.ndenumerate(picked):
    matrix.ax.text(column, row, count, ha="center", va="center")
matrix.ax.set_xticks(range(len(labels)), labels)
matrix.ax.set_yticks(range(len(labels)), labels)
matrix.label(x="Picked by held-out bits", y="Made the data")
matrix.keep("subjects", picked.stack().rename_axis(["maker", "picked"]).reset_index(name="count"))
page.figure(
    chart,
    caption=f"""Top: {runs} simulated subjects' settings; the dotted line is a perfect recovery. Bottom: which agent is
    picked for each subject, when agents with their default settings made the data.""",
    alt="Fitted against true settings lie near the diagonal. A confusion matrix has its counts on its diagonal.",
)

# %% tags=["remove-input"]
if page.usual:
    errors = {name: (recovered[f"{name} fitted"] / recovered[name] - 1).abs().median() for name in ("alpha", "beta")}
    page.rests_on(max(errors.values()) < 0.25, "the settings are recovered")
    page.rests_on((np.diag(picked) > picked.sum(axis=1) / 2).all(), "each maker is picked most often")
    page.say(f"""
    The median subject's α is off by {errors["alpha"]:.0%} of its true value, and its β by {errors["beta"]:.0%}. The
    true agent is picked for {np.trace(picked)} of {picked.to_numpy().sum()} subjects. These three agents are very
    unlike, so that is an easy test. To see what your own design can tell apart, set this page's task to it, as in
    `mazelib figure animals-fit -p trials=200`.
    """)

# %% [markdown]
# Next we fit the same agents to [real rats](animals-rats.md).
