"""Doing a job's parts side by side. Their results come in order, and do not depend on the workers."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread, main_thread
from typing import Any

lazy import cloudpickle
lazy from joblib import Parallel, delayed

WORTH_PROCESSES = 4.0  # seconds of work; starting them takes one or two


def in_threads(work: Callable[[Any], Any], parts: Iterable[Any], workers: int) -> Generator[Any]:
    """Like `map`, while the main thread stays free for Ctrl-C. It keeps a few parts ahead, so memory does not grow."""
    if workers == 1 and current_thread() is not main_thread():
        yield from map(work, parts)
        return
    pool = ThreadPoolExecutor(workers)
    try:
        yield from pool.map(work, parts, buffersize=2 * workers)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _can_be_sent(thing: Any) -> bool:
    try:
        cloudpickle.dumps(thing)
    except Exception:  # whatever a reader's object raises
        return False
    return True


def side_by_side(work: Callable[[Any], Any], parts: Sequence[Any], workers: int, is_compiled: bool) -> Iterator[Any]:
    """Like `map`. Compiled work goes to threads. Plain Python goes to processes, if its first part was slow enough."""
    began = time.perf_counter()
    yield from map(work, parts[:1])
    rest = parts[1:]
    is_long = (time.perf_counter() - began) * len(rest) > WORTH_PROCESSES
    workers = min(workers, len(rest))
    if workers > 1 and is_compiled:
        yield from in_threads(work, rest, workers)
    elif workers > 1 and is_long and _can_be_sent(work):
        yield from Parallel(workers, return_as="generator")(delayed(work)(part) for part in rest)
    else:
        yield from map(work, rest)
