"""Doing a job's parts side by side. Their results come in order, and do not depend on the workers."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import current_thread, main_thread
from typing import Any

WORTH_PROCESSES = 4.0  # seconds of work; starting them takes one or two


def _result(future: Future[Any]) -> Any:
    while not wait([future], timeout=0.2).done:  # on Windows, a long wait hides Ctrl-C
        pass
    return future.result()


def in_threads(work: Callable[[Any], Any], parts: Iterable[Any], workers: int) -> Generator[Any, None, None]:
    """Like `map`, while the main thread stays free for Ctrl-C.

    It keeps only a few parts ahead of its caller, so that memory does not grow with the job. Joblib has no such limit,
    and `Executor.map` has none before Python 3.14.
    """
    if workers == 1 and current_thread() is not main_thread():
        yield from map(work, parts)
        return
    pool, pending = ThreadPoolExecutor(workers), deque[Future[Any]]()
    try:
        for part in parts:
            pending.append(pool.submit(work, part))
            if len(pending) > 2 * workers:
                yield _result(pending.popleft())
        yield from map(_result, pending)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _can_be_sent(thing: Any) -> bool:
    import cloudpickle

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
        from joblib import Parallel, delayed

        yield from Parallel(workers, return_as="generator")(delayed(work)(part) for part in rest)
    else:
        yield from map(work, rest)
