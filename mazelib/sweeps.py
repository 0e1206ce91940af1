"""A grid of agents and settings, in one call."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import checks, stats
from .agents import named
from .agents.variation import labels_of, parameters_of, varied
from .checks import InputError, brief
from .engine.jobs import Columns, Job
from .parallel import side_by_side
from .progress import progress_bar
from .simulation import Layout, columns_from
from .tables import declare
from .tasks import Task

MAX_COMBINATIONS = 10_000
SMALL_JOB = 500_000  # trials or episodes


def sweep(
    task: Task,
    agents: Any,
    grid: Mapping[str, Iterable[Any]] | None = None,
    *,
    runs: int = 100,
    seed: int = 0,
    measure: str | None = None,
    first: int = 1,
    last: int | None = None,
    by: str | Sequence[str] = (),
    workers: int | None = None,
) -> pd.DataFrame:
    """Run each agent at each combination of settings, and return one table of means with 95% intervals.

    :param agents: an agent or a list of them: instances, names or classes.
    :param grid: values for parameters of the task or of the agents. An agent without one ignores it.
    :param first: with ``last``, the main periods or the episodes to average over.
    :param measure: a column; by default the task's own. In a corridor maze it is first combined over each period.
    :param by: ``"period"`` or ``"episode"`` gives a curve for each combination.
    """
    agents = agents if isinstance(agents, list | tuple) else [agents]
    agents = [named(agent, {}) if isinstance(agent, str) else agent for agent in agents]
    known = dict.fromkeys(name for thing in (task, *agents) for name in parameters_of(thing))
    axes = {}
    for name, values in (grid or {}).items():
        checks.choice("parameter", name, known)
        axes[name] = [] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)
        if not axes[name]:
            raise InputError(f"{name} needs a list of values to sweep, not {brief(values)}")
    if not 0 < len(agents) * math.prod(map(len, axes.values())) <= MAX_COMBINATIONS:
        raise InputError(f"a sweep needs from 1 to {MAX_COMBINATIONS:,} combinations of agents and settings")

    jobs, labels = [], []  # all are made first, so that a bad value is refused before anything runs
    for agent, label in zip(agents, labels_of(agents), strict=True):
        names = [name for name in axes if name in parameters_of(task) + parameters_of(agent)]
        for values in itertools.product(*(axes[name] for name in names)):
            settings = dict(zip(names, values, strict=True))
            jobs.append(Job(varied(task, settings), varied(agent, settings), runs, seed, workers))
            labels.append({"agent": label, **settings})

    summaries = _summaries(jobs, _Window(measure or jobs[0].task.measure, first, last, by))
    table = pd.DataFrame(labels, columns=["agent", *axes]).iloc[summaries.pop("_job")].reset_index(drop=True)
    return declare(table.join(summaries.drop(columns=table.columns, errors="ignore")), jobs[0].task)


class _Window(NamedTuple):
    """What a sweep averages."""

    measure: str
    first: int
    last: int | None
    by: str | Sequence[str]


class _Measurer:
    """Measures the jobs that have one task and one class of agent."""

    def __init__(self, job: Job, window: _Window) -> None:
        task, self.window = job.task, window
        needed = {window.measure, *([window.by] if isinstance(window.by, str) else window.by)}
        only_by_trial = {task.unit, *(column.name for column in job.declared if column.per_period == "drop")}
        self.layout = Layout(job, None if needed & only_by_trial else task.clock)
        calendar = self.layout.frame(range(1), {"truncated": np.zeros(self.layout.rows_per_run)})
        self.kept = stats.between(calendar, window.first, window.last).index.to_numpy()
        numbers = self.layout.declared.keys() - {"truncated", *task.categories}
        self.can_skip_table = window.measure in numbers and len(self.kept) > 1 and not window.by
        if self.can_skip_table:
            self.layout.combined &= {window.measure, "truncated"}

    def measure(self, job: Job, progress: bool | None) -> pd.DataFrame | Columns:
        """A summary; or, if that will do, each run's mean and cut-offs, as a table takes longer than a short job."""
        window, columns = self.window, columns_from(job, self.layout, progress)
        if self.can_skip_table:
            means = columns[window.measure][:, self.kept].mean(axis=1)
            if not np.isnan(means).any():
                return {window.measure: means, "truncated": columns["truncated"][:, self.kept].sum(axis=1)}
        rows = stats.between(self.layout.frame(job.runs, columns), window.first, window.last)
        return stats.summarize(rows, window.measure, window.by)


def _summaries(jobs: list[Job], window: _Window) -> pd.DataFrame:
    """The jobs' summaries in order, with each job's place in the column `_job`."""
    first, workers = jobs[0], jobs[0].workers
    # Small compiled jobs go side by side. A larger one has its own workers.
    are_small = all(job.is_compiled and len(job.runs) * job.task.length <= SMALL_JOB for job in jobs)
    latest: dict[tuple[int, type], _Measurer] = {}  # such jobs are neighbours, so one is enough to keep

    def measured(job: Job) -> pd.DataFrame | Columns:
        nonlocal latest
        job.workers, job.known = 1 if are_small else workers, first.known
        kind = (id(job.task), type(job.agent))
        measurer = latest.get(kind) or _Measurer(job, window)
        latest = {kind: measurer}
        return measurer.measure(job, False if len(jobs) > 1 else None)

    summaries, means = [], {}
    with progress_bar(len(jobs), "setting") as bar:
        for place, found in enumerate(side_by_side(measured, jobs, workers if are_small else 1, True)):
            if isinstance(found, pd.DataFrame):
                summaries.append(found.assign(_job=place))
            else:
                means[place] = found
            bar.update()
    if means:
        table = pd.DataFrame({"run": np.tile(first.runs, len(means)), "_job": np.repeat(list(means), len(first.runs))})
        for name in (window.measure, "truncated"):
            table[name] = np.concatenate([each[name] for each in means.values()])
        summaries.append(stats.summarize(declare(table, first.task), window.measure, "_job"))
    return pd.concat(summaries).sort_values("_job", kind="stable", ignore_index=True)
