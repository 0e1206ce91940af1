"""A checked request to simulate, and its batches of runs."""

import copy
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from .. import checks
from ..agents import Agent, runnable
from ..agents.own import label_of
from ..basics.columns import columns_of
from ..basics.log import Log
from ..checks import MAX_RUNS, MAX_SEED, MAX_WORK, InputError, brief
from ..parallel import in_threads, side_by_side
from ..progress import progress_bar
from ..tasks import KINDS, Task
from .births import born, is_compiled
from .loop import Life, make_loop
from .program import Program
from .snapshot import Known, Snapshot

BATCH_ROWS = 100_000
RESERVED = {"run", "seed", "trials", *(key for kind in KINDS if kind.has_map for key in kind.keys)}
Columns = dict[str, np.ndarray]
_STOPPED = object()  # in place of the result of a batch that was ended early


class Batch(NamedTuple):
    runs: range
    columns: Columns  # each of shape (runs, trials)
    log: Log
    agent: Any  # as the last run left it, if the job keeps agents


class Job:
    """Some runs of one agent in one task."""

    def __init__(self, task: Task, agent: Any, runs: int | range, seed: int, workers: int | None) -> None:
        if not isinstance(task, Task):
            raise InputError(f"task must be a {' or a '.join(kind.__name__ for kind in KINDS)}, not {brief(task)}")
        self.task, self.agent = task, runnable(agent, task.kind)
        self.label = label_of(self.agent)
        if not isinstance(runs, range):
            runs = range(checks.whole("runs", runs, 1, MAX_RUNS))
        if runs.step != 1 or not 0 <= runs.start < runs.stop <= MAX_RUNS:
            raise InputError(f"runs must be consecutive numbers from 0 to below {MAX_RUNS:,}, not {runs}")
        if len(runs) * task.length > MAX_WORK:
            raise InputError(f"that is {len(runs) * task.length:,} trials or episodes; the limit is {MAX_WORK:,}")
        self.runs, self.seed = runs, checks.whole("seed", seed, 0, MAX_SEED)
        self.workers = checks.workers(workers)

        of_world, of_agent = columns_of(task.World), columns_of(type(self.agent))
        taken = {*RESERVED, *task.keys, *(column.name for column in of_world)}
        for column in of_agent:
            if column.name in taken:
                raise InputError(f"{self.label} has a column {column.name!r}, but that name is taken; choose another")
            taken.add(column.name)
        self.declared = [*of_world, *of_agent]
        attributes = [tuple(column.attribute for column in part) for part in (of_world, of_agent)]
        self.loop = make_loop(*attributes, of_choices=not task.has_map)
        self.is_compiled = is_compiled(self.agent)
        self.keeps_agents = False
        self.resets_agent = True  # or else it goes on from where it is
        self.wanted: Collection[int] = ()  # the kinds of event to record
        self.since = task.length + 1
        self.known = Known()  # the jobs of one sweep share it
        self._stop = np.zeros(1, bool)

    def new_columns(self, runs: int) -> Columns:
        return {column.name: np.empty((runs, self.task.length), column.dtype) for column in self.declared}

    def _new_log(self) -> Log:
        events = self.agent.events if isinstance(self.agent, Agent) else {}
        log = Log(1 + len(events))
        log.wanted[list(self.wanted)] = True
        log.early[1:] = [name in self.agent.early_events for name in events]
        return log

    def _born(self, run: int, log: Log) -> Life:
        """A fresh copy of the agent, reset for this run."""
        task = self.task
        size = (task.cells, task.moves, task.grid.width if task.has_map else 0, not task.has_map)
        agent, rng, is_unused = born(self.agent, size if self.resets_agent else None, self.seed, run, log)
        life = Life(task.World(task), agent, rng, log, self.seed, task.length, self.since)
        life.starts_rng = is_unused
        return life

    def _program(self, life: Life) -> Program:
        columns = _flat(self.new_columns(1), 0, 1)
        return Program(Snapshot(life, lasting=life.log, known=self.known), self.loop, columns, blame=type(self.agent))

    def _check_moves(self, life: Life) -> None:
        if life.refused:
            options = ", ".join(f"{move} ({self.task.move_names[move]})" for move in life.world.legal)
            chosen = f"{brief(life.refused_move)} at cell {life.world.cell}"
            raise InputError(f"{self.label} chose {chosen}; legal were: {options}")

    def _run_compiled(self, life: Life, program: Program, runs: range, columns: tuple[np.ndarray, ...]) -> Life:
        """The life as the last run left it. `life` itself is shared, and stays as it is."""
        state = program.run(runs, columns, self._stop)
        if not (self.keeps_agents or self.wanted or self._stop[0]):
            return life
        copies: dict[int, Any] = {}
        after = copy.deepcopy(life, copies)
        program.snapshot.unpack(state, copies)
        return after

    def _batch(self, runs: range, columns: Columns, shared: tuple[Life, Program] | None) -> Batch:
        if shared:
            life = self._run_compiled(*shared, runs, _flat(columns, 0, len(runs)))
            self._check_moves(life)
        else:
            log = self._new_log()
            for place, run in enumerate(runs):
                life, rows = self._born(run, log), _flat(columns, place, place + 1)
                if self.is_compiled:
                    life = self._run_compiled(life, self._program(life), range(run, run + 1), rows)
                else:
                    self.loop(life, run, 0, rows, self._stop)
                self._check_moves(life)
                log = life.log
        return Batch(runs, columns, life.log, life.agent)

    def _plain_run(self, run: int) -> Batch:
        """One run, with only what another process need send back."""
        batch = self._batch(range(run, run + 1), self.new_columns(1), None)
        return batch if self.keeps_agents else batch._replace(agent=None)

    def results[Result](
        self, finish: Callable[[Batch], Result], progress: bool | None = None, table: Columns | None = None
    ) -> Iterator[Result]:
        """Run the batches, and yield what `finish` makes of each, in order. They can write straight into `table`."""
        shared, size = None, 1
        if self.is_compiled:
            life = self._born(self.runs.start, self._new_log())
            program = self._program(life)
            if life.starts_rng:  # so every run begins alike, and a copy can stand in for reset()
                shared = life, program
                size = max(1, min(BATCH_ROWS // self.task.length, -(-len(self.runs) // self.workers)))

        def part_of_table(runs: range) -> Columns:
            rows = slice(runs.start - self.runs.start, runs.stop - self.runs.start)
            return {name: column[rows] for name, column in table.items()} if table else self.new_columns(len(runs))

        def work(runs: range) -> Any:
            batch = self._batch(runs, part_of_table(runs), shared)
            return _STOPPED if self._stop[0] else finish(batch)

        def take_in(batch: Batch) -> Result:
            for name, column in part_of_table(batch.runs).items() if table else ():
                column[:] = batch.columns[name]
            return finish(batch)

        batches = (self.runs[first : first + size] for first in range(0, len(self.runs), size))
        if not self.is_compiled:  # threads would not speed plain Python up
            found: Iterator[Any] = map(take_in, side_by_side(self._plain_run, self.runs, self.workers, False))
        else:
            found = in_threads(work, batches, self.workers)
        try:
            with progress_bar(len(self.runs), "run", progress) as bar:
                for result in found:
                    if result is not _STOPPED:  # another batch has failed, and its turn will come
                        yield result
                        bar.update(min(size, len(self.runs) - bar.n))
        except BaseException:  # such as Ctrl-C
            self._stop[0] = True
            raise


def _flat(columns: Columns, first: int, end: int) -> tuple[np.ndarray, ...]:
    return tuple(column[first:end].reshape(-1) for column in columns.values())
