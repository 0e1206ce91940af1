# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Do the models learn like rats?
#
# *Our own analysis.* **Does either paper's agent learn an alternation task as rats do?** Kastner et al. recorded 105
# rats on a track with six arms, of which three form a W. The centre arm pays. An outer arm pays if the rat comes from
# the centre, and went to the other outer arm last time. About half of the rats had a lesion of the hippocampus.
#
# The task suits the episodic agent: the right turn depends on the order of past visits. Yet we expect it to lose. It
# either replays a plan exactly or moves at random, and animals are seldom so sure or so aimless.
#
# The recordings are [their authors' work](references.md), and are not part of this project. This page is built from
# small tables of our results. To renew those, clone the repository `dbkastner/CBAS` at commit `dd36ec1`, and run
# `mazelib rats FOLDER`, which checks the files against a checksum. With `--check` it only compares two rats. We use the
# alternation phase, and leave out the earlier sessions in which nearly every visit paid.
#
# ## The experiment
#
# Each agent is [fitted](animals-fit.md) to each rat, on a track. The episodic agent gets five free
# [settings](settings.md), and a *lapse*: a share of choices that are random. Its forecast is the mean over many copies
# of it. The last four agents are variants, which we come to below.

# %% tags=["parameters"]
seed = 0  # the stored tables are only read here

# %% tags=["hide-input"]
# Imports, and what this page is.
import pandas as pd
from scipy.stats import ttest_ind

import mazelib as ml
from mazelib import stats
from mazelib.choices.fitting import usually_free
from mazelib.publish import Page
from mazelib.rats import study, variants
from mazelib.rats.tables import stored

page = Page(
    globals(),
    id="animals-rats",
    title="Rats and fitted agents on the W-track",
    subject="Rats and fitted agents",
    paper="both",
    ours=True,
)

# %%
fits, curves = stored("fits"), stored("curves")
bits = fits.pivot(index="subject", columns="agent", values="held_out_bits")

# %% tags=["remove-input"]
free = {name: ", ".join(rival.free or usually_free(rival.agent)) for name, rival in study.RIVALS.items()}
page.table(pd.Series(free).rename_axis("Agent").to_frame("Fitted settings"))
page.rule(study.fit_rivals, study.kinds_of_visit, study.curves, folded=True)

# %% [markdown]
# ## Left to themselves
#
# First we let five of the fitted agents choose freely, in sessions as long as each rat's. A visit can be wrong in three
# ways. It may go *off the W*, to an arm that never pays. It may *skip the centre*, on the way to an outer arm. Or it
# may leave the centre for the *same side again*, which is the error that takes a memory to avoid.

# %% tags=["hide-input"]
# The plot.
chart = ml.Chart("Rats and fitted agents on the W-track", rows=2, columns=2, height=6, sharex=True)
for panel, kind in zip(chart, study.KINDS, strict=True):
    for source, curve in curves[curves["kind"] == kind].groupby("source", sort=False):
        look = {"color": "black", "linewidth": 2.5} if source == "Rats" else {"agent": source.partition(",")[0]}
        panel.curve("Episodic, fitted" if source == "Episodic" else source, curve, "trial", **look)
    panel.label(kind[0].upper() + kind[1:], "Visit" if panel in chart.panels[2:] else "", "Visits (%)", ylim=(0, None))
chart.legend()
page.figure(
    chart,
    caption=f"""Each kind of visit, in blocks of {study.BLOCK}, with 95% bands across the rats. Each agent makes
    {study.RUNS_PER_RAT} runs for each rat, with that rat's fitted settings, or with the paper's. The recordings are
    Kastner et al.'s.""",
    alt="""Four learning curves. The rats become correct on most visits and stop leaving the W. No agent gets as far,
    and the episodic agents keep leaving the W.""",
)

# %% tags=["remove-input"]
late = curves[curves["trial"].between(1000, 1250)].groupby(["kind", "source"])["mean"].mean()
right, off = late["correct"], late["off the W"]
page.rests_on(right.idxmax() == "Rats" and off["Episodic"] > 0.25, "no agent learns as far as the rats")
page.say(f"""
The thick line is the rats. In visits 1001–1250 they are right {right["Rats"]:.0%} of the time, and have all but stopped
leaving the W ({off["Rats"]:.0%}). None of these agents gets so far; Softmax-Q is the nearest, at
{right["Softmax-Q, memory 2"]:.0%}. The episodic agent is right on
{right["Episodic, as in the paper"]:.0%} of visits with the paper's settings, and on {right["Episodic"]:.0%} with fitted
ones, which are chosen to forecast and not to earn. Its errors are of another kind than the rats': it still goes off
the W on {off["Episodic"]:.0%} of visits. Its low curve in the last panel is no merit, as only an agent that stays on
the W gets many chances to make that error.
""")

# %% [markdown]
# ## Forecasts
#
# Now each agent is led through the rat's own visits, and forecasts each one.

# %% alt="Held-out bits beyond the best agent. The episodic agent and Habit-Former are far behind the others."
ax = ml.plot_fits(fits)

# %% tags=["remove-input"]
mean = bits.mean()
page.rests_on(set(mean.nlargest(2).index) == {"Episodic", "Habit-Former"}, "the papers' two agents come last")
page.say(f"""
Chance costs {fits["chance_bits"].mean():.2f} bits a visit. The two papers' agents come last, with
{mean["Episodic"]:.2f} for the episodic agent and {mean["Habit-Former"]:.2f} for Habit-Former. Softmax-Q with a memory
of two visits needs {mean["Softmax-Q, memory 2"]:.2f}, and beats the episodic agent on
{(bits["Softmax-Q, memory 2"] < bits["Episodic"]).sum()} of the {len(bits)} rats. Even the first paper's own baseline,
Profit Sharing, gets {mean["Profit Sharing"]:.2f}.
""")

# %% [markdown]
# ## Where does the episodic agent fail?
#
# We split the visits by what most of its copies were doing, and by whether they are among a rat's first 300. These are
# bits at the fitted settings.

# %% tags=["hide-input"]
# Bits in each situation, over all visits.
situations = stored("situations")
weighted = situations[list(study.LOOKED_INTO)].mul(situations["choices"], axis=0).assign(visits=situations["choices"])
totals = weighted.groupby(situations["stage"] + ", " + situations["doing"]).sum()
table = totals[list(study.LOOKED_INTO)].div(totals["visits"], axis=0).map("{:.2f}".format)
table.insert(0, "Share of visits", (totals["visits"] / totals["visits"].sum()).map("{:.0%}".format))
page.table(table.rename_axis("Situation"))
gaps = totals["Episodic"] - totals["Softmax-Q, memory 2"]
exploring = gaps.index.str.endswith("exploring")

# %% tags=["remove-input"]
page.rests_on(gaps[exploring].sum() > gaps.sum() / 2, "most of the gap arises while it explores")
page.say(f"""
The visits on which it explores are {totals["visits"][exploring].sum() / totals["visits"].sum():.0%} of all, and make
{gaps[exploring].sum() / gaps.sum():.0%} of its gap to Softmax-Q. Late in training a rat that departs from the plan is
still easy to forecast, but the agent then spreads its bets over all five arms until the next reward.
""")

# %% [markdown]
# That suggests two small changes. A *replanning* agent gives up its random search after each unpaid step, and plans
# again. A *familiar* agent explores by habit, preferring the moves that it has lately made. As controls we fit that
# habit alone, with no replay, and give Softmax-Q a habit too. We tried these on three rats before fitting them to all.

# %% tags=["remove-input"]
page.rule(variants.Replanning, variants.Familiar, variants.HabitAlone, variants.WithHabit, folded=True)


def saving(better: str, worse: str) -> stats.Estimate:
    return stats.mean(bits[worse] - bits[better])


page.rests_on(saving("Episodic, familiar", "Softmax-Q, memory 2").low > 0, "the familiar variant closes the gap")
page.rests_on(right["Episodic, familiar"] < 0.5, "the familiar variant does not learn by itself")
page.say(f"""
The variants keep the paper's `merge_cap` and `jitter`, so their gains may be understated. Replanning saves
{saving("Episodic, replanning", "Episodic"):.2f} bits. **Exploring by habit closes the gap:** it
saves {saving("Episodic, familiar", "Episodic"):.2f}, and comes within
{saving("Softmax-Q, with habit", "Episodic, familiar"):.3f} of the best agent. But the habit does most of that work.
Alone it gets {mean["Habit alone"]:.2f}, and replay saves a further {saving("Episodic, familiar", "Habit alone"):.2f}.
Softmax-Q with a habit does as well with no episodes at all. And left to itself the familiar agent is right on only
{right["Episodic, familiar"]:.0%}
of late visits. So it does well only when a rat leads it, and does not explain how the rat learned the task.
""")

# %% [markdown]
# Are the sampled agents handicapped by too few copies? These are the first ten rats' bits at their fitted settings. The
# fits used 100 copies, or 40 for Habit-Former.

# %% tags=["remove-input"]
by_copies = stored("copies").groupby(["agent", "copies"])["bits"].mean().unstack()
page.table(by_copies.map("{:.3f}".format).rename(columns="{} copies".format).rename_axis("Agent"))
handicap = {name: row[study.RIVALS[name].copies] - row.iloc[-1] for name, row in by_copies.iterrows()}
page.rests_on(max(handicap.values()) < 0.05, "more copies would change little")
page.say(f"""
More copies would save at most {max(handicap.values()):.3f} bits. That is far too little to rescue the papers' agents,
but it is about the familiar agent's distance from the best, so the plot's order of those two is not firm.
""")

# %% [markdown]
# ## Does the lesion matter?
#
# If replay stands for the hippocampus, it should help less in forecasting rats that lack one. We compare the groups on
# six measures, in the initial cohort. Our rule, set before these comparisons: a difference whose 95% interval excludes
# 0 there is tested once, in the separate replication cohort.

# %%
rats = stored("behaviour").set_index("subject")
measures = {f"Visits: {kind} (%)": 100 * rats[kind] for kind in study.KINDS}
measures["Bits that replay saves"] = bits["Habit alone"] - bits["Episodic, familiar"]
measures["Episodic's bits beyond Softmax-Q"] = bits["Episodic"] - bits["Softmax-Q, memory 2"]


def lesion_less_control(measure: pd.Series, cohort: str) -> stats.Estimate:
    groups = dict(list(measure.groupby(rats.query("cohort == @cohort")["group"])))
    test = ttest_ind(groups["lesion"], groups["control"], equal_var=False)  # Welch's
    return stats.Estimate(groups["lesion"].mean() - groups["control"].mean(), *test.confidence_interval())


initial = {name: lesion_less_control(measure, "initial") for name, measure in measures.items()}
found = [name for name, difference in initial.items() if difference.low * difference.high > 0]
again = {name: lesion_less_control(measures[name], "replication") for name in found}
replicated = [name for name in found if min(end * initial[name].value for end in again[name]) > 0]

# %% tags=["remove-input"]
sizes, rows = rats["cohort"].value_counts(), {}
for name, difference in initial.items():
    form = ".2f" if "%" in name else ".3f"
    rows[name] = {
        f"Initial, {sizes['initial']} rats": format(difference, form),
        f"Replication, {sizes['replication']} rats": format(again[name], form) if name in found else "not tested",
        "Outcome": "replicated" if name in replicated else "not confirmed" if name in found else "no difference found",
    }
page.table(pd.DataFrame(rows).T.rename_axis("Lesioned less control"))
page.rests_on(
    found == ["Visits: skips the centre (%)"] and not replicated, "one difference is found, and not confirmed"
)

# %% [markdown]
# Lesioned rats skipped the centre a little more often. The replication points the same way, but its interval just
# includes 0, and one of six measures could pass the first test by chance. So that difference is suggested, not shown.
#
# We find no sign that replay forecasts controls better than lesioned rats. That does not show that the hippocampus
# plays no part: these measures are means over all of training, and the interval still allows a modest difference. Nor
# is any effect of the lesion confirmed by them, so they may simply be too coarse.
