"""What to make of fits: which agent forecasts best, and how the fitted agents learn by themselves."""

from typing import Any

import numpy as np
import pandas as pd

from .. import checks, stats
from ..agents.variation import varied
from ..checks import InputError, brief
from ..simulation import simulate
from ..tables import declare
from ..tasks import ChoiceTask
from .forecasts import agent_from, fitted_settings
from .subjects import BLOCK


def compare_fits(fits: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
    """Each agent's mean held-out bits, and its ``difference`` from the best agent's, paired by subject.

    ``low`` to ``high`` is that difference's 95% interval across ``subjects``. Agents come best first.

    :param by: a column that groups the subjects. The best agent is that of all subjects together.
    """
    if not isinstance(fits, pd.DataFrame) or not {"subject", "agent", "held_out_bits"} <= set(fits):
        raise InputError("fits must be the table that fit returns")
    if fits.duplicated(["subject", "agent"]).any():
        raise InputError("fits has two rows for one subject and agent; give each agent its own label")
    for name in {"choices", "options", "track"} & set(fits):
        if (fits.groupby("subject")[name].nunique() > 1).any():
            raise InputError(f"these fits differ in {name} for one subject, so they cannot be compared")
    bits = fits.pivot(index="subject", columns="agent", values="held_out_bits").dropna()
    if bits.empty:
        raise InputError(f"no subject has a held-out score for every agent; that needs over {BLOCK} choices")
    agents = bits.mean().sort_values(kind="stable").index
    groups: Any = np.zeros(len(bits))
    if by is not None:
        column = fits.groupby("subject")[checks.choice("column with one value for each subject", by, list(fits))]
        if (column.nunique() > 1).any():
            raise InputError(f"{by} has several values for one subject, so it cannot group the subjects")
        groups = column.first()
    rows = [
        (group, agent, own[agent].mean(), *stats.mean(own[agent] - own[agents[0]]), len(own))
        for group, own in bits.groupby(groups, dropna=False, observed=True)
        for agent in agents
    ]
    table = pd.DataFrame(rows, columns=[by, "agent", "held_out_bits", "difference", "low", "high", "subjects"])
    return table if by is not None else table.iloc[:, 1:]


def simulate_fitted(task: ChoiceTask, agent: Any, fits: pd.DataFrame, runs: int = 20, seed: int = 0) -> pd.DataFrame:
    """Let an agent choose for itself, with each subject's fitted settings and lapse.

    Returns :func:`simulate`'s table, with a column ``subject``.

    :param runs: how many for each subject.
    """
    if not isinstance(task, ChoiceTask):
        raise InputError(f"task must be the subjects' ChoiceTask, not {brief(task)}")
    agent, tables = agent_from(agent), []
    checks.whole("runs", runs, 1, checks.MAX_RUNS)
    for place, (subject, (settings, lapse)) in enumerate(fitted_settings(agent, fits, task.moves, task.track).items()):
        own_task = task.with_lapse(float(lapse)) if lapse else task
        table = simulate(own_task, varied(agent, settings), range(place * runs, (place + 1) * runs), seed)
        tables.append(table.assign(subject=subject))
    return declare(pd.concat(tables, ignore_index=True), task)


def trials_taken(table: pd.DataFrame, who: list[str]) -> pd.Series:
    """For each choice: 1, plus the trials with no response that the numbers show to have come just before it."""
    gaps = table.groupby([*who, "session"], sort=False)["trial"].diff()
    return gaps.where((gaps >= 1) & (gaps % 1 == 0), 1)


def learning_curve(table: pd.DataFrame, block: int, measure: str = "reward") -> pd.DataFrame:
    """The ``mean`` in each block of choices, with its 95% interval across subjects, or across runs if there are none.

    ``trial`` is the middle of the block. The curve ends where fewer than half of the subjects are left.
    """
    if (
        not isinstance(table, pd.DataFrame)
        or not {measure, "session", "trial"} <= set(table)
        or not {"subject", "run"} & set(table)
    ):
        raise InputError(f"a learning curve needs a table of choices or of runs, with a column {measure}")
    who = [name for name in ("subject", "run") if name in table]
    if table.attrs.get("kind") != ChoiceTask.kind:  # a laboratory's `run` is no simulated one
        who = who[:1]
    checks.whole("block", block, 1, checks.MAX_LENGTH)
    trials_so_far = trials_taken(table, who).groupby([table[name] for name in who]).cumsum()
    blocks = (trials_so_far.astype(int) - 1) // block
    means = table[measure].astype(float).groupby([table[who[0]], blocks]).mean()
    values, subjects = means.to_numpy(), table[who[0]].nunique()
    rows = []
    for number, places in sorted(means.groupby(level=1).indices.items()):
        if 2 * len(places) >= subjects:
            rows.append((number * block + (block + 1) / 2, *stats.mean(values[places])))
    return pd.DataFrame(rows, columns=["trial", "mean", "low", "high"]).replace([np.inf, -np.inf], np.nan)
