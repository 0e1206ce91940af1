"""Agents that readers write from nothing, in plain Python: what they need, and loading them from a file."""

import importlib.util
import inspect
import sys
import traceback
from annotationlib import Format
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import cloudpickle
import numpy as np

from .. import checks
from ..checks import InputError, brief


class OwnAgent(Protocol):
    """What an agent of your own needs. Each run gets a fresh copy of it."""

    def reset(self, rng: np.random.Generator) -> None:
        """Begin a run. Draw every random number from ``rng``, and the run can be repeated."""

    def act(self, cell: int, legal: tuple[int, ...]) -> int:
        """Return one of the legal moves: 0 up, 1 right, 2 down, 3 left, 4 return to the start."""

    def learn(self, cell: int, move: int, reward: float, next_cell: int, done: bool) -> None:
        """See the move really made, and its outcome. ``done`` is true when the trial is over, even if cut off."""


def label_of(agent: Any) -> str:
    return str(getattr(agent, "label", (agent if inspect.isclass(agent) else type(agent)).__name__))


def check(agent: Any) -> None:
    if inspect.isclass(agent):
        raise InputError(f"give an agent, not its class: write {agent.__name__}()")
    for method in ("reset", "act", "learn"):
        if not callable(getattr(agent, method, None)):
            raise InputError(f"{label_of(agent)} is not an agent: it has no {method}(); it needs reset, act and learn")


class Guest:
    """An `OwnAgent`, with the methods that the loop also calls on an `Agent`."""

    def __init__(self, agent: OwnAgent) -> None:
        self._agent = agent

    def __getattr__(self, name: str) -> Any:
        return getattr(self._agent, name)

    def act(self, cell: int, legal: tuple[int, ...]) -> int:
        return self._agent.act(cell, legal)

    def learn(self, cell: int, move: int, reward: float, next_cell: int, done: bool) -> None:
        self._agent.learn(cell, move, reward, next_cell, done)

    def observe(self, next_legal: tuple[int, ...], cut_off: bool) -> None:
        pass

    def end_run(self) -> None:
        pass

    @staticmethod
    def inside(agent: Any) -> Any:
        return agent._agent if isinstance(agent, Guest) else agent


def load_named(reference: str, what: str = "class") -> Any:
    """The class, or the function, that `my_file.py:NAME` names."""
    file, _, name = reference.rpartition(":")
    spec = importlib.util.spec_from_file_location(f"mazelib_own_agent_{len(sys.modules)}", file)
    if not Path(file).is_file() or not spec or not spec.loader:
        raise InputError(f"no Python file {brief(file)}; write your own as FILE.py:{what.upper()}")
    sys.path.append(str(Path(file).resolve().parent))  # it may import its neighbours, as a script can
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.dont_write_bytecode = True  # Python's own cache misses an edit that is made within a second
    spec.loader.exec_module(module)
    getattr(module, name, None)  # if it was imported lazily, it loads now; the file's other lazy imports do not
    is_wanted = inspect.isclass if what == "class" else inspect.isfunction
    found = {key: value for key, value in sorted(vars(module).items()) if is_wanted(value)}
    cloudpickle.register_pickle_by_value(module)  # another process could not import it by name
    return found[checks.choice(f"{what} in {file}", name, found)]


def load(reference: str, settings: dict[str, Any]) -> Any:
    cls, name = load_named(reference), reference.rpartition(":")[2]
    signature = inspect.signature(cls, annotation_format=Format.STRING)
    try:
        signature.bind(**settings)
    except TypeError as error:
        raise InputError(
            f"{name}: {error}; its parameters are: {', '.join(signature.parameters) or '(none)'}"
        ) from None
    return cls(**settings)


@contextmanager
def blaming(*references: str) -> Iterator[None]:
    """Turn an exception in one of the user's files into one line that says where it was."""
    files = {Path(file).name: file for reference in references if (file := reference.rpartition(":")[0])}
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if not files or isinstance(error, OSError) and error.filename is None:
            raise
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).name in files]
        place = " or ".join(files.values())
        if frames:
            place = f"{files[Path(frames[-1].filename).name]}, line {frames[-1].lineno}"
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error
