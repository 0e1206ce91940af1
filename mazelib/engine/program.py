"""The loop and a snapshot's classes, as one compiled function that lives through a batch of runs."""

import gc
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any, cast

import numba
import numpy as np
import platformdirs

from ..checks import InputError
from ..files import digest
from . import errors
from .functions import fingerprint, short_hash, translated
from .marshals import marshals
from .primitives import borrowed
from .snapshot import Snapshot, State

ENGINE = digest(Path(__file__).parent.glob("*.py"))
_COMPILED: dict[str, tuple[Any, Any]] = {}  # each dispatcher, and its one machine function
_COMPILING = Lock()
assemble = renew = take_apart = work = cast(Any, None)  # each program has its own


def _batch(initial: State, working: State, first: int, end: int, arguments: Any) -> State:
    """The template of a compiled program. `Program` supplies its helpers."""
    columns, stop = borrowed(arguments)
    objects = assemble(working)
    for run in range(first, end):
        renew(objects, initial)
        work(objects[-1], run, run - first, columns, stop)
        if stop[0]:
            break
    return take_apart(objects, initial)


class Program:
    """Calls `work(root, run, place, columns, stop)` for each run. A failure to compile is laid to the class `blame`."""

    def __init__(
        self, snapshot: Snapshot, work: Callable[..., None], columns: tuple[np.ndarray, ...], blame: type
    ) -> None:
        self.snapshot, self.blame = snapshot, blame
        key = short_hash([ENGINE, snapshot.key, fingerprint(work), [array.dtype.str for array in columns]])
        with _COMPILING:
            if key not in _COMPILED:
                examples = (snapshot.initial, snapshot.initial, 0, 0, (columns, np.zeros(1, bool)))
                try:
                    with _no_garbage_collection():
                        dispatcher = _cached(self._from_template(work, key))
                        _COMPILED[key] = dispatcher, dispatcher.compile(tuple(map(numba.typeof, examples)))
                except Exception as error:  # numba's errors have no common parent
                    raise errors.explain(error, blame) from None
        # It is called as it is: choosing among signatures would take longer than a short batch does.
        _, self._function = _COMPILED[key]

    def _from_template(self, work: Callable[..., None], key: str) -> Any:
        helpers = marshals([(kind, children) for _, kind, children in self.snapshot.objects], self.snapshot.lasting)
        space = dict(zip(("assemble", "renew", "take_apart"), helpers, strict=True))
        space["work"] = numba.njit(inline="always")(translated(work))  # or all that it calls is optimised twice
        function = FunctionType(_batch.__code__, globals() | space)
        function.__qualname__ = f"batch_{key}"
        return function

    def run(
        self, runs: range, columns: tuple[np.ndarray, ...], stop: np.ndarray, numbers: Mapping[int, Any] | None = None
    ) -> State:
        """Returns the state that the last run left. `numbers` replace the snapshot's own, by their places in it."""
        initial = self.snapshot.changed(numbers) if numbers else self.snapshot.initial
        try:
            return self._function(initial, self.snapshot.working_copy(), runs.start, runs.stop, (columns, stop))
        except InputError:
            raise
        except (IndexError, ZeroDivisionError, ValueError) as error:
            cure = "To see the line, run it as plain Python: put `compiled = False` in the class."
            label = getattr(self.blame, "label", self.blame.__name__)
            raise InputError(f"{label} failed with {type(error).__name__}: {error}. {cure}") from None


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The compiler makes millions of objects and keeps most, so collecting meanwhile would only slow it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _cached(function: Any) -> Any:
    """A dispatcher that keeps its machine code on disk, if it can. The key in its name covers all its sources."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("maze-companion"))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        can_keep = folder.is_dir() and os.access(folder, os.W_OK)
        return numba.njit(cache=can_keep, boundscheck=True, nogil=True, no_cfunc_wrapper=True)(function)
    finally:
        config.CACHE_DIR = usual


def warm_up() -> None:
    """Have numba load its tables, which it otherwise does for a process's first program."""
    numba.njit(lambda: None)()
