"""The conditions that claims are checked under."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import pandas as pd

from .. import checks
from ..agents import AGENTS, Agent
from ..simulation import simulate
from ..tasks import CliffTask, Task


class Study:
    """A number of runs, a seed, and a reading of the papers. A figure and its claims share its results.

    `settings` go to each agent that has them, and `cliffs` stand in for the second paper's two tasks.
    """

    def __init__(self, runs: int, seed: int = 0, cliffs: tuple[CliffTask, ...] = (), **settings: Any) -> None:
        known = dict.fromkeys(name for agent in AGENTS.values() for name in agent.settings)
        self.settings = {checks.choice("setting", name, known): value for name, value in settings.items()}
        self.runs, self.seed = runs, seed
        self.cliffs = cliffs or (CliffTask("cliff"), CliffTask("cliff-conditional"))
        self.tables: dict[tuple[Task, str], pd.DataFrame] = {}
        self.memo: dict[Any, Any] = {}

    def agent(self, kind: type[Agent], **changes: Any) -> Agent:
        return kind.using(self.settings, **changes)

    def keep(self, task: Task, agent: Agent, table: pd.DataFrame) -> None:
        """Take a notebook's table of these runs, by period or episode, so that they are not simulated twice."""
        self.tables[task, repr(agent)] = table

    def table(self, task: Task, kind: type[Agent], **changes: Any) -> pd.DataFrame:
        """A row for each run and period or episode."""
        agent = self.agent(kind, **changes)
        key = (task, repr(agent))
        if key not in self.tables:
            self.tables[key] = simulate(task, agent, self.runs, self.seed, per=task.clock)
        return self.tables[key]


def once[Analysis: Callable[..., Any]](analysis: Analysis) -> Analysis:
    """Keep the result of `analysis(study, ...)` with the study."""

    @wraps(analysis)
    def remembered(study: Study, *arguments: Any) -> Any:
        key = (analysis, *(repr(part) if isinstance(part, Agent) else part for part in arguments))
        if key not in study.memo:
            study.memo[key] = analysis(study, *arguments)
        return study.memo[key]

    return cast(Analysis, remembered)
