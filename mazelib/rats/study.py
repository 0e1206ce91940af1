"""What we compute from the rats' choices. Every table but the curves has its own rows for each rat."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..agents import ChoiceKernel, Episodic, HabitFormer, ProfitSharing, SoftmaxQ
from ..choices.comparing import learning_curve, simulate_fitted
from ..choices.fitting import fit
from ..choices.forecasts import COPIES, replay
from ..simulation import simulate
from .recordings import CENTRE, LEFT, RIGHT, w_track
from .variants import Familiar, HabitAlone, Replanning, WithHabit

BLOCK = 50  # the visits behind each point of a curve
RUNS_PER_RAT = 5
EARLY = 300  # visits
COPY_COUNTS = (25, 40, 100, 400, 1600)
RATS_FOR_COPIES = 10
KINDS = ("correct", "off the W", "skips the centre", "same side again")


class Rival(NamedTuple):
    agent: Any
    free: Any = None  # as `fit` takes it; by default, the agent's usual settings
    copies: int = COPIES


Q_SETTINGS = ["alpha", "beta", "gamma"]
# A range of None is the setting's usual one.
EPISODIC_RANGES = {"epsilon": None, "initial_trust": None, "trust_gain": None, "merge_cap": (0, 60), "jitter": (0, 20)}
HABIT_RANGES = {"alpha": None, "gamma": None, "epsilon": None, "L": (1, 30), "habits_after": (0, 1500)}
RIVALS = {
    "Episodic": Rival(Episodic(), EPISODIC_RANGES),
    "Profit Sharing": Rival(ProfitSharing()),
    "Habit-Former": Rival(HabitFormer(), HABIT_RANGES, copies=40),
    "Softmax-Q, memory 1": Rival(SoftmaxQ(memory=1), Q_SETTINGS),
    "Softmax-Q, memory 2": Rival(SoftmaxQ(memory=2), Q_SETTINGS),
    "Choice kernel, memory 2": Rival(ChoiceKernel(memory=2)),
    "Softmax-Q, with habit": Rival(WithHabit(memory=2), [*Q_SETTINGS, "habit_rate", "habit_weight"]),
    "Episodic, replanning": Rival(Replanning()),
    "Episodic, familiar": Rival(Familiar()),
    "Habit alone": Rival(HabitAlone(), ["fading"]),
}
LOOKED_INTO = ("Episodic", "Softmax-Q, memory 2", "Episodic, familiar")
LEFT_TO_THEMSELVES = ("Episodic", "Profit Sharing", "Habit-Former", "Softmax-Q, memory 2", "Episodic, familiar")


def kinds_of_visit(visits: pd.DataFrame, who: str) -> pd.DataFrame:
    """The visits, with a column of true or false for each of the `KINDS`. `who` is the column of the rat or the run."""
    arm = visits["choice"].cat.codes
    session = [visits[who], visits["session"]]
    is_outer = arm.isin([LEFT, RIGHT])
    from_centre = arm.groupby(session).shift() == CENTRE
    last_outer = arm.where(is_outer).groupby(session).ffill().groupby(session).shift()
    errors = {
        "off the W": ~is_outer & (arm != CENTRE),
        "skips the centre": is_outer & ~from_centre,
        "same side again": is_outer & from_centre & (arm == last_outer),
    }
    return visits.assign(correct=~pd.DataFrame(errors).any(axis=1), **errors)


def _own(fits: pd.DataFrame, name: str) -> pd.DataFrame:
    """One rival's rows, under the label that `replay` knows it by."""
    return fits[fits["agent"] == name].assign(agent=RIVALS[name].agent.label)


def fit_rivals(choices: pd.DataFrame, workers: int | None) -> pd.DataFrame:
    tables = [
        fit(choices, agent, track=True, free=free, copies=copies, workers=workers).assign(agent=name)
        for name, (agent, free, copies) in RIVALS.items()
    ]
    unused = ["log_likelihood", "aic", "bic", "free", "options", "track"]
    return pd.concat(tables, ignore_index=True).drop(columns=unused)


def behaviour(choices: pd.DataFrame) -> pd.DataFrame:
    """Each rat's share of visits of each kind, and of visits whose recorded reward is the rule's."""
    visits = kinds_of_visit(choices, "subject")
    visits["as recorded"] = visits["correct"] == (visits["reward"] > 0)
    return visits.groupby(["subject", "group", "cohort"], sort=False)[[*KINDS, "as recorded"]].mean().reset_index()


def situations(choices: pd.DataFrame, fits: pd.DataFrame, workers: int | None) -> pd.DataFrame:
    """Three agents' bits at their fitted settings, by what most copies of the episodic agent were doing, and when."""
    led = {
        name: replay(choices, RIVALS[name].agent, track=True, fits=_own(fits, name), workers=workers)
        for name in LOOKED_INTO
    }
    rows = pd.DataFrame({name: -np.log2(table["p"]) for name, table in led.items()})
    rows["familiar replays"] = led["Episodic, familiar"]["replaying"]
    doing = (led["Episodic"]["replaying"] > 0.5).map({True: "replaying", False: "exploring"}).rename("doing")
    stage = (choices["trial"] <= EARLY).map({True: "early", False: "late"}).rename("stage")
    groups = rows.groupby([choices["subject"], stage, doing])
    return groups.mean().assign(choices=groups.size()).reset_index()


def by_copies(choices: pd.DataFrame, fits: pd.DataFrame, workers: int | None) -> pd.DataFrame:
    """The first rats' bits at their fitted settings, with fewer and more copies, on a seed that the fit did not see."""
    choices = choices[choices["subject"].astype(int) < RATS_FOR_COPIES]
    tables = []
    for name in ("Episodic", "Habit-Former", "Episodic, familiar"):
        agent, own = RIVALS[name].agent, _own(fits, name)
        for copies in COPY_COUNTS:
            led = replay(choices, agent, track=True, fits=own, copies=copies, seed=1, workers=workers)
            bits = (-np.log2(led["p"])).groupby(led["subject"]).mean().rename("bits")
            tables.append(bits.reset_index().assign(agent=name, copies=copies))
    return pd.concat(tables, ignore_index=True)


def curves(choices: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """Each kind of visit over time: for the rats, and for agents that choose for themselves in each rat's sessions."""
    runs: dict[str, list[pd.DataFrame]] = {name: [] for name in ("Episodic, as in the paper", *LEFT_TO_THEMSELVES)}
    for rat, visits in choices.groupby("subject", sort=False):
        task = w_track(visits.groupby("session").size().tolist())
        seed = int(rat)
        runs["Episodic, as in the paper"].append(simulate(task, Episodic(), RUNS_PER_RAT, seed).assign(subject=rat))
        for name in LEFT_TO_THEMSELVES:
            own = _own(fits[fits["subject"] == rat], name)
            runs[name].append(simulate_fitted(task, RIVALS[name].agent, own, RUNS_PER_RAT, seed))
    sources = {"Rats": kinds_of_visit(choices, "subject")}
    for name, tables in runs.items():
        sources[name] = pd.concat([kinds_of_visit(table, "run") for table in tables], ignore_index=True)
    return pd.concat(
        learning_curve(visits, BLOCK, kind).assign(source=name, kind=kind)
        for name, visits in sources.items()
        for kind in KINDS
    )


def study(choices: pd.DataFrame, workers: int | None) -> dict[str, pd.DataFrame]:
    fits = fit_rivals(choices, workers)
    return {
        "fits": fits,
        "behaviour": behaviour(choices),
        "situations": situations(choices, fits, workers),
        "copies": by_copies(choices, fits, workers),
        "curves": curves(choices, fits),
    }
