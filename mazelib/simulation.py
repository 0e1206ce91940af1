"""Running an agent in a task: many times into one tidy table, or once to look inside it."""

from collections import deque
from typing import Any, overload

import numpy as np
import pandas as pd

from . import checks
from .agents import Agent
from .agents.own import Guest
from .basics.log import Log
from .checks import MAX_ROWS, MAX_RUNS, InputError
from .engine.jobs import Batch, Columns, Job
from .tables import declare
from .tasks import Task


class Layout:
    """How a job's results become a table: with a row for each trial, or for each period."""

    def __init__(self, job: Job, per: str | None = None) -> None:
        task = self.task = job.task
        self.calendar, self.declared = task.calendar, {column.name: column for column in job.declared}
        self.by_period = per is not None and checks.choice("per", per, {task.unit: 0, task.clock: 0}) != task.unit
        self.combined = {column.name for column in job.declared if column.per_period != "drop"}  # over a period
        if self.by_period:
            keys = {key: values for key, values in task.calendar.items() if key != task.unit}
            self.starts = np.flatnonzero(np.any([np.diff(values, prepend=-1) for values in keys.values()], axis=0))
            trials = np.diff(self.starts, append=task.length).astype(np.int32)
            self.calendar = {key: values[self.starts] for key, values in keys.items()} | {"trials": trials}
        self.rows_per_run = len(self.calendar[task.clock])

    def reduce(self, columns: Columns) -> Columns:
        if not self.by_period:
            return columns
        return {
            name: self.declared[name].reduce(values, self.starts, self.calendar["trials"])
            for name, values in columns.items()
            if name in self.combined
        }

    def frame(self, runs: range, columns: Columns) -> pd.DataFrame:
        """The table of these runs' reduced columns."""
        flat: dict[str, Any] = {"run": np.arange(runs.start, runs.stop, dtype=np.int32).repeat(self.rows_per_run)}
        flat |= {key: np.tile(values, len(runs)) for key, values in self.calendar.items()}
        flat |= {name: values.reshape(-1) for name, values in columns.items()}
        flat["truncated"] = flat.pop("truncated")  # it comes last
        for name in flat.keys() & self.task.categories.keys():
            flat[name] = pd.Categorical.from_codes(flat[name], dtype=self.task.categories[name], validate=False)
        return declare(pd.DataFrame(flat, copy=False), self.task)


def simulate(
    task: Task,
    agent: Any,
    runs: int | range = 1,
    seed: int = 0,
    *,
    workers: int | None = None,
    per: str | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Run an agent in a task, and return a row for each run and trial or episode.

    :param agent: a built-in agent, its name, a variant of one, or an :class:`~mazelib.OwnAgent`. Each run begins
        with a fresh copy of it.
    :param runs: how many, or a range of their numbers. Run *i* depends only on the seed and *i*.
    :param workers: threads for a compiled agent, or processes for a long job in plain Python; by default
        one for each core, up to 8. Results do not depend on it.
    :param per: ``"period"`` reduces a corridor task to a row for each run and period, as it goes.
    :param progress: whether to show a bar on long work. By default it shows in a terminal and in Jupyter.
    """
    job = Job(task, agent, runs, seed, workers)
    layout = Layout(job, per)
    return layout.frame(job.runs, columns_from(job, layout, progress))


def columns_from(job: Job, layout: Layout, progress: bool | None) -> Columns:
    """Do a job. Each column has a row for each run."""
    shape = (len(job.runs), layout.rows_per_run)
    if shape[0] * shape[1] > MAX_ROWS:
        raise InputError(
            f"the table would have {shape[0] * shape[1]:,} rows and the limit is {MAX_ROWS:,}; "
            "use fewer runs, or `mazelib run`, which writes as it goes"
        )
    table = {name: np.empty(shape, values.dtype) for name, values in layout.reduce(job.new_columns(0)).items()}

    def store(batch: Batch) -> None:
        if layout.by_period:
            for name, values in layout.reduce(batch.columns).items():
                table[name][batch.runs.start - job.runs.start : batch.runs.stop - job.runs.start] = values

    deque(job.results(store, progress, None if layout.by_period else table), maxlen=0)
    return table


@overload
def train(task: Task, agent: str, run: int = 0, seed: int = 0) -> Any: ...
@overload
def train[Trained](task: Task, agent: Trained, run: int = 0, seed: int = 0) -> Trained: ...
def train(task: Task, agent: Any, run: int = 0, seed: int = 0) -> Any:
    """A copy of the agent as one run of :func:`simulate` leaves it. It can be looked into, and stepped on by hand."""
    job = Job(task, agent, range(checks.whole("run", run, 0, MAX_RUNS - 1), run + 1), seed, 1)
    job.keeps_agents = True
    (trained,) = job.results(lambda batch: Guest.inside(batch.agent))
    if isinstance(trained, Agent):
        trained.log = Log()
        trained.unobserve()
    return trained
