"""Notebooks as they are written: what each declares, and the parameters that it takes. Nothing is run to find out."""

import ast
import dataclasses
import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from .. import checks
from ..checks import MAX_ROWS, MAX_SEED, InputError
from .project import ROOT
lazy from ..agents import AGENTS
lazy from ..tasks import KINDS, maps

MAX_FIGURE_RUNS = 100_000
MAX_MULTIPLE = 20  # of the published runs, in a figure that takes no map
GROUPS = ("task_settings", "agent_settings")  # parameters that are dictionaries; `-p` sets their items
SAMPLING = ("runs", "seed", "run")  # they change the sample, and not the experiment
ALIKE = 0.5  # a cell that is this like one of the book's is taken for an edit of it
MAPS = ("maze", "changed")  # the parameters that hold a map


def literals(code: str) -> dict[str, Any]:
    """The names to which a cell gives plain values."""
    found = {}
    for statement in ast.parse(code).body:
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            with suppress(ValueError):
                found[statement.targets[0].id] = ast.literal_eval(statement.value)
    return found


def flattened(values: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters as `-p` and a record give them, with each item of a group under its own name."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        flat |= value if name in GROUPS else {name: value}
    return flat


def task_fields(kind: Any) -> dict[str, Any]:
    """The arguments of a kind of task, and their defaults."""
    if kind is None:
        return {}
    return {field.name: field.default for field in dataclasses.fields(kind) if field.init}


def _recordable(source: Any) -> str:
    """A map as a record can hold it: its built-in name, or else its text."""
    grid = maps.load(source)
    for name in maps.BUILT_IN:
        if maps.load(name) == grid:
            return name
    return str(grid)


@dataclass(frozen=True)
class Notebook:
    """A notebook's text, what its `Page` declares, and the rules for its parameters."""

    id: str
    text: str  # in jupytext's percent format, which is valid Python
    home: Path | None = None  # the folder of a reader's own notebook

    def _cells(self, tag: str) -> str:
        """The code of the cells that have this tag."""
        marker = rf'^# %%[^\n]*"{tag}"[^\n]*\n'
        up_to_next_marker = r"(.*?)(?=^# %%|\Z)"
        return "\n".join(re.findall(marker + up_to_next_marker, self.text, re.MULTILINE | re.DOTALL))

    def is_edited_in(self, history: list[str]) -> bool:
        """Whether, of the cells that a kernel has run, the latest version of one of ours differs from ours."""
        ours = [cell.strip() for cell in re.split(r"^# %%.*\n", self.text, flags=re.MULTILINE)]
        edited = set()
        for cell in map(str.strip, history):
            if cell in ours:
                edited.discard(cell)
            else:
                edited.update(get_close_matches(cell, ours, n=1, cutoff=ALIKE))
        edited.discard(self._cells("parameters").strip())  # that cell is there to be changed
        return bool(edited)

    @cached_property
    def _calls(self) -> dict[str, ast.Call]:
        """A call of each function that the notebook calls, by its name as written."""
        return {ast.unparse(node.func): node for node in ast.walk(ast.parse(self.text)) if isinstance(node, ast.Call)}

    def _argument(self, name: str) -> ast.expr | None:
        keywords = self._calls["Page"].keywords if self.is_figure else []
        return next((keyword.value for keyword in keywords if keyword.arg == name), None)

    def declared(self, name: str) -> Any:
        """An argument of the notebook's `Page`, or None."""
        argument = self._argument(name)
        if argument is None:
            return None
        if not isinstance(argument, ast.Constant):
            raise InputError(f"{self.id}: write the {name} in Page(...) as a plain value")
        return argument.value

    def _classes(self, name: str) -> list[Any]:
        """The library's classes that this argument of the `Page` names."""
        argument = self._argument(name)
        if argument is None:
            return []
        known = {cls.__name__: cls for cls in (*AGENTS.values(), *KINDS)}
        words = re.findall(r"\w+", ast.unparse(argument))
        return [known[word] for word in words if word in known]

    @cached_property
    def _task_fields(self) -> dict[str, Any]:
        return {name: usual for kind in self._classes("task") for name, usual in task_fields(kind).items()}

    @property
    def is_figure(self) -> bool:
        return "Page" in self._calls

    @property
    def has_claims(self) -> bool:
        return "page.check" in self._calls

    @property
    def what_ifs(self) -> list[dict[str, Any]]:
        call = self._calls.get("page.what_if")
        return [ast.literal_eval(argument) for argument in call.args] if call else []

    @property
    def checksum(self) -> str:
        """Of the code, whatever its comments and layout."""
        code = self.text.replace(self._cells("injected-parameters"), "")
        return hashlib.sha256(ast.unparse(ast.parse(code)).encode()).hexdigest()

    @cached_property
    def parameter_cell(self) -> dict[str, Any]:
        return literals(self._cells("parameters"))

    @cached_property
    def injected(self) -> dict[str, Any]:
        """The parameters that papermill set when it last ran the notebook."""
        return flattened(literals(self._cells("injected-parameters")))

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return flattened(self.parameter_cell)

    @cached_property
    def accepted(self) -> dict[str, Any]:
        """Every name that `-p` takes, and its usual value; None where two agents differ in it."""
        usual: dict[str, Any] = {}
        if "task_settings" in self.parameter_cell:
            usual |= self._task_fields
        if "agent_settings" in self.parameter_cell:
            for agent in self._classes("agents"):
                for name, about in agent.settings.items():
                    differs = name in usual and usual[name] != about.default
                    usual[name] = None if differs else about.default
        return self.defaults | {name: value for name, value in usual.items() if name not in self.defaults}

    def read(self, typed: Mapping[str, str]) -> dict[str, Any]:
        """Values as they were typed. A parameter that is text stays text."""
        values = {}
        for name, text in typed.items():
            is_text = name in MAPS or isinstance(self.accepted.get(name), str)
            values[name] = text if is_text else checks.read_value(text)
        return values

    def task(self, values: Mapping[str, Any]) -> Any:
        """The task that these parameters describe, if the notebook declares one."""
        kinds = self._classes("task")
        if not kinds:
            return None
        kind = kinds[0]
        return kind(**{name: values[name] for name in task_fields(kind) if name in values})

    def checked(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The changes, if the notebook can run with them. A map file becomes its text, so that it is recorded."""
        for name in changes:
            checks.choice(f"parameter of {self.id}", name, self.accepted)
        values = self.defaults | dict(changes)
        for agent in self._classes("agents"):
            agent.using(values)  # it refuses a setting that is out of range
        self._check_sample(values)
        self._check_task(values)
        own_maps = {name: _recordable(changes[name]) for name in MAPS if changes.get(name) is not None}
        return dict(changes) | own_maps

    def _check_sample(self, values: Mapping[str, Any]) -> None:
        # A figure with no map runs dozens of experiments.
        most_runs = MAX_FIGURE_RUNS if "maze" in self.defaults else MAX_MULTIPLE * self.defaults.get("runs", 1)
        limits = {"runs": (2, most_runs), "seed": (0, MAX_SEED), "run": (-1, MAX_FIGURE_RUNS)}
        for name, (low, high) in limits.items():
            if name in values:
                checks.whole(name, values[name], low, high)

    def _check_task(self, values: Mapping[str, Any]) -> None:
        if task := self.task(values):
            rows = values.get("runs", 1) * sum(stretch.length for stretch in task.stretches)
            if rows > MAX_ROWS:
                raise InputError(f"that is {rows:,} {task.clock}s in all runs; a figure's limit is {MAX_ROWS:,}")

    def task_departures(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values that make another task. A notebook with no `maze` sets its tasks itself, so any value may."""
        has_maze = "maze" in self.defaults
        if has_maze and self.task(self.defaults | dict(values)) == self.task(self.defaults):
            return {}
        usual = self.accepted if has_maze else self.defaults
        of_task = {name: value for name, value in values.items() if name in self._task_fields}
        return {name: value for name, value in of_task.items() if name not in usual or value != usual[name]}

    def departures(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values that make another experiment than the notebook's own."""
        apart = [*SAMPLING, *self._task_fields]
        others = {name: value for name, value in values.items() if name not in apart and value != self.accepted[name]}
        return self.task_departures(values) | others


def in_words(departures: Mapping[str, Any]) -> str:
    """Such as "goals = AABB, epsilon = 0.1"."""
    words = []
    for name, value in departures.items():
        if name in MAPS and "S" in value:  # a map's text, and not its name
            value = "own map"
        elif value == "":
            value = "none"
        words.append(f"{name} = {value}")
    return ", ".join(words)


@cache
def catalogue() -> dict[str, Notebook]:
    """The book's notebooks, by ID."""
    paths = sorted((ROOT / "notebooks").glob("*.py"))
    return {path.stem: Notebook(path.stem, path.read_text("utf-8")) for path in paths}


def figure_notebook(id: str) -> Notebook:
    notebooks = catalogue()
    if id not in notebooks or not notebooks[id].is_figure:  # only the refusal has to parse them all
        checks.choice("figure", id, [notebook.id for notebook in notebooks.values() if notebook.is_figure])
    return notebooks[id]
