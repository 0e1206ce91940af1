"""Everything that happened in some runs, noted by the same agent code that `simulate` runs."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from . import checks
from .agents import Agent
from .basics.log import Log
from .checks import MAX_LENGTH, InputError
from .engine.jobs import Batch, Job
from .engine.loop import MAX_EVENTS, TOO_MANY_EVENTS
from .simulation import Layout
from .tasks import Task

STEPS = {"cell": int, "move": int, "next_cell": int, "reward": float, "error": bool}


def events_of(agent: Any) -> dict[str, dict[str, Any]]:
    """The tables of a whole recording of this agent, and their fields."""
    return {"steps": STEPS} | (agent.events if isinstance(agent, Agent) else {})


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """Tables of events, each with ``run``, ``trial`` or ``episode``, and ``step`` (the steps taken so far).

    A table's index is the order of its events among all the others. Moves and cells are numbers, with -1 for none.

    - ``steps``, for any agent. ``error`` marks a miss or a fall.
    - ``plans``, ``endings``, ``units``, ``links`` and ``trusts``, for the episodic agent.
    - ``timers`` (started or credited) and ``values`` (a timer's update of Q), for Q-Timer and Habit-Former.
    - ``choices`` and ``habits`` (edits of the table), for Habit-Former; ``choices`` and ``subgoals`` for Habit-subgoal.
    - Any other table that the agent's class declares in ``events``.
    - ``results`` is what :func:`simulate` returns.
    """

    task: Task
    agent: Any
    results: pd.DataFrame
    tables: dict[str, pd.DataFrame]

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in vars(self).get("tables", ()):
            raise AttributeError(f"this recording has no {name}; it has: {', '.join(vars(self).get('tables', ()))}")
        return self.tables[name]

    def __repr__(self) -> str:
        return f"Recording({', '.join(f'{len(rows)} {name}' for name, rows in self.tables.items() if len(rows))})"


def record(
    task: Task, agent: Any, run: int | range = 0, seed: int = 0, *, only: Collection[str] | None = None, since: int = 1
) -> Recording:
    """Record one run in full, or a range of runs. They are the same runs as in :func:`simulate`.

    :param only: the tables to keep; by default all.
    :param since: the first trial or episode to keep.
    """
    if not isinstance(run, range):
        run = range(checks.whole("run", run, 0, checks.MAX_RUNS - 1), run + 1)
    return _recorded(Job(task, agent, run, seed, None), only, since)


def watch(task: Task, trained: Any) -> pd.DataFrame:
    """The steps that a copy of a trained agent takes, if the task goes on a little longer."""
    job = Job(task.encore(), trained, 1, 0, 1)
    job.resets_agent = False
    return _recorded(job, "steps", 1).steps


def _recorded(job: Job, only: Collection[str] | None, since: int) -> Recording:
    task, run = job.task, job.runs
    if len(run) * task.length > checks.MAX_ROWS:
        raise InputError(f"a recording holds at most {checks.MAX_ROWS:,} trials or episodes; record fewer runs")
    declared = events_of(job.agent)
    if isinstance(only, str):
        only = [only]
    names = declared if only is None else only
    kinds = {name: list(declared).index(checks.choice("table", name, declared)) for name in names}
    job.wanted, job.since = list(kinds.values()), checks.whole("since", since, 1, MAX_LENGTH)
    widths = np.array([len(fields) for fields in declared.values()])

    def finish(batch: Batch) -> tuple[dict[str, pd.DataFrame], int]:
        events = _Events(batch.log, widths)
        tables = {name: events.table(kind, task.unit, declared[name]) for name, kind in kinds.items()}
        return tables, len(events.order)

    results = job.new_columns(len(run))
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in kinds}
    total = 0
    for tables, count in job.results(finish, table=results):
        for name, table in tables.items():
            parts[name].append(table.set_axis(table.index + total))
        total += count
        if total > MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS)
    whole = {name: pd.concat(tables) for name, tables in parts.items()}
    return Recording(task, job.agent, Layout(job).frame(run, results), whole)


class _Events:
    """A log's events, in the order of their dates."""

    def __init__(self, log: Log, widths: np.ndarray) -> None:
        self.heads, self.fields = log.heads.to_numpy(copy=False).reshape(-1, 4), log.fields.to_numpy(copy=False)
        kinds, runs, _, steps = self.heads.T
        event_widths = widths[kinds]
        self.offset = np.cumsum(event_widths) - event_widths  # of each event's first field
        # By run and then by step. Events of one step keep the order in which they were noted.
        self.order = np.argsort(runs.astype(np.int64) * 2**32 + steps, kind="stable")
        self.kinds_in_order = kinds[self.order]

    def table(self, kind: int, unit: str, fields: dict[str, Any]) -> pd.DataFrame:
        index = np.flatnonzero(self.kinds_in_order == kind)
        rows = self.order[index]
        _, runs, trials, steps = self.heads.take(rows, axis=0).T
        columns: dict[str, Any] = {"run": runs, unit: trials, "step": steps}
        offsets = self.offset[rows]
        for place, (name, meaning) in enumerate(fields.items()):
            values = self.fields[place:].take(offsets)
            if isinstance(meaning, tuple):
                columns[name] = pd.Categorical.from_codes(values.astype(np.int8), meaning)
            else:
                columns[name] = values.astype(np.int32 if meaning is int else meaning, copy=False)
                if meaning is not float and (columns[name] != values).any():
                    raise InputError(f"the event field {name} is declared {meaning.__name__}; declare it float")
        return pd.DataFrame(columns, index=index, copy=False)
