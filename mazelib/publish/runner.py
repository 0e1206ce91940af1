"""Running notebooks through papermill, side by side, and only when something that they depend on has changed."""

import json
import logging
import os
import re
import shutil
import sys
import sysconfig
import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

lazy import jupytext
lazy import matplotlib
lazy import nbformat
lazy import papermill

from .. import checks
from ..checks import InputError
from ..files import PACKAGE, digest
from .notebooks import Notebook
from .project import BOOK, packages
lazy from .kernels import Kernels

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
IN_KERNELS = ("notebooks.py", "page.py", "runner.py", "forked.py")


@cache
def _library() -> str:
    sources = [path for kind in ("py", "js", "css", "html") for path in PACKAGE.rglob(f"*.{kind}")]
    used = [path for path in sources if "publish" not in path.relative_to(PACKAGE).parts]
    used += [path for folder in ("diagrams", "rats") for path in (BOOK / folder).glob("[!.]*.*")]
    return digest(used + [Path(__file__).with_name(name) for name in IN_KERNELS], str(packages()))


@dataclass(frozen=True)
class Run:
    """A notebook, and the parameters that differ from its own."""

    notebook: Notebook
    changes: dict[str, Any] = field(default_factory=dict)
    draft: bool = False
    for_site: bool = True  # it also draws the plot for phones
    width: float | None = None  # of the plot, in inches
    styled: bool = False  # by the reader's matplotlibrc

    @property
    def parameters(self) -> dict[str, Any]:
        return self.notebook.defaults | self.changes

    @property
    def name(self) -> str:
        return f"{self.notebook.id}-{digest([], str(self.changes), str(self.draft))[:8]}"

    @property
    def key(self) -> str:
        return digest([], self.name, self.notebook.text, _library())


@dataclass(frozen=True)
class Result:
    run: Run
    folder: Path

    def file(self, suffix: str) -> Path:
        return self.folder / f"figure{suffix}"

    @property
    def is_current(self) -> bool:
        key = self.folder / "key"
        return key.exists() and key.read_text() == self.run.key

    @property
    def report(self) -> dict[str, Any]:
        path = self.folder / "report.json"
        return json.loads(path.read_text("utf-8")) if path.exists() else {"claims": [], "notes": []}


def _matplotlibrc() -> str:
    return str(Path(matplotlib.matplotlib_fname()).resolve())


def _environment(run: Run, folder: Path, workers: int) -> dict[str, str]:
    """What a kernel is told. `Page` reads MAZELIB_RUN."""
    options = {"folder": str(folder), "draft": run.draft, "for_site": run.for_site, "width": run.width}
    if run.notebook.home:
        options |= {"own": True, "own_changes": run.notebook.departures(run.changes)}
    return os.environ | {
        "MAZELIB_RUN": json.dumps(options),
        "MATPLOTLIBRC": _matplotlibrc() if run.styled else os.devnull,
        "OPENBLAS_NUM_THREADS": "1",  # its idle threads would spin on the other notebook's core
        "MAZELIB_WORKERS": str(workers),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "IPYTHONDIR": str(folder / "cwd"),
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", ""),
    }


def _pass_on_warnings(executed: Any, id: str) -> None:
    for cell in executed.cells:
        said = "".join(output.text for output in cell.get("outputs", ()) if output.get("name") == "stderr")
        for warning in re.findall(r"Warning: (.*)", said):
            print(f"Warning from {id}: {warning}", file=sys.stderr)


def _tidy(executed: Any) -> None:
    """Paths, times, progress bars and random names would only make two equal notebooks differ."""
    executed.metadata = {"kernelspec": KERNEL, "language_info": executed.metadata.language_info}
    for number, cell in enumerate(executed.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {key: value for key, value in cell.metadata.items() if key in ("tags", "alt")}
        if "remove-input" in cell.metadata.get("tags", ()):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]


def _execute(run: Run, folder: Path, kernels: Kernels, workers: int) -> float:
    """Run a notebook into a folder. Returns the seconds that it took."""
    began, scratch = time.perf_counter(), folder / "cwd"
    scratch.mkdir(parents=True)
    manager = kernels.start(scratch / "kernel.json", run.notebook.home or scratch, _environment(run, folder, workers))
    source = jupytext.reads(run.notebook.text, "py:percent")
    source.metadata = {"kernelspec": KERNEL}
    try:
        executed = papermill.execute_notebook(source, None, run.changes, progress_bar=False, km=manager)
    except papermill.PapermillExecutionError as error:
        raise InputError(f"notebook {run.notebook.id} failed: {error.ename}: {error.evalue}") from None
    except RuntimeError as error:  # the kernel died
        raise InputError(f"notebook {run.notebook.id} failed: {error}") from None
    finally:
        manager.shutdown_kernel(now=True)
    if run.notebook.home:
        _pass_on_warnings(executed, run.notebook.id)
    _tidy(executed)
    nbformat.write(executed, Result(run, folder).file(".ipynb"))
    shutil.rmtree(scratch, ignore_errors=True)
    (folder / "key").write_text(run.key)
    return time.perf_counter() - began


def _in_turn(runs: Collection[Run]) -> list[Run]:
    """The papers take turns, so that two notebooks do not compile the same agent at once."""
    second = [run for run in runs if run.notebook.declared("paper") == "habit"]
    others = [run for run in runs if run not in second]
    return [run for pair in zip_longest(others, second) for run in pair if run]


def _run_stale(stale: Collection[Run], store: Path, scratch: Path, workers: int) -> None:
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    kernels, pool = Kernels(len(stale)), ThreadPoolExecutor(workers)
    pending = {pool.submit(_execute, run, scratch / run.name, kernels, workers): run for run in _in_turn(stale)}
    try:
        for future in as_completed(pending):
            seconds, run = future.result(), pending.pop(future)
            shutil.rmtree(store / run.name, ignore_errors=True)
            (scratch / run.name).replace(store / run.name)
            changes = "".join(f" {name}={checks.brief(value)}" for name, value in run.changes.items())
            count = f"[{len(stale) - len(pending)}/{len(stale)}]"
            print(f"{count} {run.notebook.id}{changes}: {seconds:.1f} s", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        running = [run.notebook.id for future, run in pending.items() if future.running()]
        raise KeyboardInterrupt(f" in notebook {' and '.join(running)}" if running else "") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        kernels.end()


def run_all(runs: Sequence[Run], store: Path, scratch: Path, workers: int | None) -> list[Result]:
    """Each run's outputs, in a folder of `store`. A folder appears there only once it is complete."""
    workers = checks.workers(workers)
    store.mkdir(exist_ok=True)
    results = [Result(run, store / run.name) for run in runs]
    if stale := {result.run.name: result.run for result in results if not result.is_current}:
        _run_stale(stale.values(), store, scratch, workers)
    return results
