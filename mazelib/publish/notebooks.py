"""The notebooks, and the parameters that each one takes."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from .. import checks
from ..checks import MAX_ROWS, MAX_SEED, InputError
from .project import ROOT

MAX_FIGURE_RUNS = 100_000
MAX_MULTIPLE = 20  # of the published runs, in a figure that takes no task
CORRIDOR = ("maze", "goals", "periods", "pretrain", "slip", "noise")


def assignments(cell: str) -> dict[str, ast.expr]:
    return {
        target.id: statement.value
        for statement in ast.parse(cell).body
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        if isinstance(target, ast.Name)
    }


@dataclass(frozen=True)
class Notebook:
    id: str
    text: str

    @property
    def title(self) -> str:
        return re.findall(r"^# # (.*)", self.text, re.MULTILINE)[0]

    @property
    def paper(self) -> str:
        return "habit" if self.id.startswith(("habit", "beyond-subgoal")) else "episodic"

    @property
    def is_figure(self) -> bool:
        return "report.figure(" in self.text

    @property
    def has_claims(self) -> bool:
        return "report.check(" in self.text

    @cached_property
    def defaults(self) -> dict[str, Any]:
        cell = self.text.partition('# %% tags=["parameters"]')[2].partition("# %%")[0]
        return {name: ast.literal_eval(value) for name, value in assignments(cell).items()}

    def read(self, typed: Mapping[str, str]) -> dict[str, Any]:
        """Values as they were typed. A parameter that is text stays text."""
        return {
            name: value if isinstance(self.defaults.get(name), str) else checks.read_value(value)
            for name, value in typed.items()
        }

    def task(self, values: Mapping[str, Any]) -> Any:
        """The task that these parameters describe, if the notebook takes one."""
        from ..tasks import CliffTask, MazeTask

        if "episodes" in values:
            return CliffTask(values["maze"], values["episodes"])
        return MazeTask(**{name: values[name] for name in CORRIDOR if name in values}) if "goals" in values else None

    def checked(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The changes, if the notebook can run with them. A map file becomes its text, so that it is recorded."""
        from .. import agents
        from ..tasks import maps

        for name in changes:
            checks.choice(f"parameter of {self.id}", name, self.defaults)
        values = self.defaults | dict(changes)
        kinds = (agents.Episodic,) if self.paper == "episodic" else (agents.HabitFormer, agents.SarsaLambda)
        settings = {name: about for kind in kinds for name, about in kind.settings.items()}
        has_task = "maze" in self.defaults  # the others run dozens of experiments
        most = MAX_FIGURE_RUNS if has_task else MAX_MULTIPLE * self.defaults.get("runs", 1)
        ranges = {"runs": (2, most), "seed": (0, MAX_SEED), "run": (-1, MAX_FIGURE_RUNS)}
        for name, value in values.items():
            if name in settings:
                settings[name].check(name, value)
            elif name in ranges:
                checks.whole(name, value, *ranges[name])
        if task := self.task(values):
            rows = values.get("runs", 1) * sum(stretch.length for stretch in task.stretches)
            if rows > MAX_ROWS:
                raise InputError(f"that is {rows:,} {task.clock}s in all runs; a figure's limit is {MAX_ROWS:,}")
        if "maze" not in changes:
            return dict(changes)
        grid = maps.load(changes["maze"])
        built_in = next((name for name in maps.BUILT_IN if maps.load(name) == grid), None)
        return {**changes, "maze": built_in or str(grid)}


@cache
def catalogue() -> dict[str, Notebook]:
    paths = sorted((ROOT / "notebooks").glob("*.py"))
    return {path.stem: Notebook(path.stem, path.read_text("utf-8")) for path in paths}


def figure_notebook(id: Any) -> Notebook:
    return catalogue()[checks.choice("figure", id, [key for key, found in catalogue().items() if found.is_figure])]
