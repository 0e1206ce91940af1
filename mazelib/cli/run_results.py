"""What `mazelib run` writes. Results go out batch by batch, so memory does not grow with the runs."""

from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import stats
from ..engine.jobs import Batch, Job
from ..files import replacing
from ..simulation import Layout
from ..tasks import Task
from .outputs import TableFormat, check_picture, stream_for_messages
lazy from ..plot import curve_chart


class Sums(NamedTuple):
    """Sums over some runs, at each point of the learning curve."""

    measure: np.ndarray
    squares: np.ndarray  # of the measure
    truncated: np.ndarray  # the trials that were cut off
    flattered: np.ndarray  # the runs whose measure looks better for that


class Curve:
    """The task's learning curve, from sums over the runs."""

    def __init__(self, job: Job) -> None:
        self.task = job.task
        self.runs = len(job.runs)
        self.layout = Layout(job, job.task.clock)
        self.sums = Sums(*(np.zeros(self.layout.rows_per_run) for _ in Sums._fields))

    def sums_of(self, batch: Batch) -> Sums:
        measure = self.task.measure
        reduced: Any = self.layout.reduce({name: batch.columns[name] for name in (measure, "truncated")})
        values = reduced[measure].astype(float)
        flattered = self.task.flattered(reduced, measure)
        if flattered is None:
            flattered = np.zeros(values.shape)
        return Sums(
            measure=values.sum(axis=0),
            squares=(values**2).sum(axis=0),
            truncated=reduced["truncated"].sum(axis=0),
            flattered=flattered.sum(axis=0),
        )

    def add(self, sums: Sums) -> None:
        for total, more in zip(self.sums, sums, strict=True):
            total += more  # in place, as a curve may have millions of points

    def summary(self) -> pd.DataFrame:
        mean = self.sums.measure / self.runs
        squared_deviations = np.maximum(self.sums.squares - self.runs * mean**2, 0)
        deviation = np.sqrt(squared_deviations / max(self.runs - 1, 1))
        low, high = stats.t_interval(mean, deviation, self.runs)
        table = self.layout.frame(range(1), {"mean": mean, "low": low, "high": high, "truncated": self.sums.truncated})
        return stats.leave_open(table, self.sums.flattered > 0)

    def words(self) -> str:
        """How the last tenth of the main phase went."""
        task = self.task
        late = max(1, task.stretches[-1].length // 10)
        mean = f"{self.sums.measure[-late:].mean() / self.runs:.2f}"
        if self.sums.flattered[-late:].any():
            mean = f"unknown, as {task.unit}s were cut off"
        return f"Mean {task.measure} per {task.unit} in the last {_counted(late, task.clock)}: {mean}{_levels(task)}."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _levels(task: Task) -> str:
    found = ", ".join(f"{name} {level:.2f}" for name, level in sorted(task.levels().items()))
    return f" ({found})" if found else ""


def _run_into(job: Job, table: TableFormat | None, curve: Curve) -> None:
    layout = Layout(job)

    def finish(batch: Batch) -> tuple[Any, Sums]:
        """The slow part, which the worker that ran the batch does."""
        part = None
        if table:
            part = table.encode(layout.frame(batch.runs, batch.columns), is_first=batch.runs.start == job.runs.start)
        return part, curve.sums_of(batch)

    with table.writing() if table else nullcontext() as write:
        for part, sums in job.results(finish):
            if write:
                write(part)
            curve.add(sums)


def write_results(job: Job, out: Path | None, plot: Path | None) -> None:
    """Write the table and then the plot, each whole or not at all, and print a summary."""
    task, curve = job.task, Curve(job)
    table = TableFormat(out) if out else None
    with ExitStack() as later:
        if plot:  # a plot that cannot be written is refused before anything runs
            check_picture(plot)
            picture = later.enter_context(replacing(plot))
        _run_into(job, table, curve)
        if plot:
            curve_chart({job.label: curve.summary()}, task.measure, task).save(picture)
    size = f"{_counted(curve.runs, 'run')} of {_counted(task.length, task.unit)}"
    heading = f"{task.title}: {job.label}, {size}, {curve.sums.truncated.sum():,.0f} truncated."
    print(f"{heading}\n{curve.words()}", file=stream_for_messages(out))
