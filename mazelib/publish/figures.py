"""`mazelib figure`: running one notebook, and putting its files in place."""

import shutil
from contextlib import chdir
from filecmp import cmp
from pathlib import Path
from typing import Any, NamedTuple

from .. import checks
from ..checks import InputError
from ..files import check_replaceable, keep_copy, replace_together, scratch_in
from . import claims, downloads
from .notebooks import Notebook, figure_notebook
from .own import own_notebook
from .project import EARLIER, INSTALLED, PUBLISHED
from .runner import Result, Run, run_all

CM_PER_INCH = 2.54


class Made(NamedTuple):
    picture: Path
    verdicts: list[claims.Found]
    notes: list[str]
    earlier: Path | None  # where the set that it replaced is kept


def run_figure(run: Run, name: str, scratch: Path, workers: int | None) -> Result:
    """Run a notebook that must make a figure. `name` is what the reader called it."""
    (result,) = run_all([run], scratch / "done", scratch, workers)
    if not result.file(".csv").exists():
        raise InputError(f"{name} made no figure: it must call page.figure(...)")
    return result


def _changes_in_jupyter(notebook: Notebook) -> dict[str, Any]:
    """How the parameters that a reader's notebook runs with in Jupyter differ from its first cell's."""
    with chdir(notebook.home or "."):  # its map files lie beside it
        values = notebook.checked(notebook.defaults | notebook.injected)
    return {name: value for name, value in values.items() if value != notebook.defaults.get(name)}


def _folder_for(out: Path | None, is_changed: bool) -> Path:
    out = out or (Path("my-figures") if is_changed or INSTALLED else PUBLISHED)
    if is_changed and out.resolve() == PUBLISHED.resolve():
        raise InputError(f"{out} holds the published figures, which a changed figure never replaces")
    return out


def make_figure(name: str, typed: dict[str, str], out: Path | None, workers: int | None, width: float | None) -> Made:
    """`name` is a figure's ID, or the path of a reader's notebook. `width` is in centimetres."""
    is_file = Path(name).suffix.lower() in (".ipynb", ".py")
    notebook = own_notebook(Path(name)) if is_file else figure_notebook(name)
    changes = _changes_in_jupyter(notebook) if is_file else {}
    if typed:
        changes = notebook.checked(changes | notebook.read(typed))
    inches = None if width is None else checks.number("--width, in centimetres,", width, 8, 30) / CM_PER_INCH
    is_changed = bool(is_file or typed or width)
    run = Run(notebook, changes, for_site=False, width=inches, styled=is_changed)

    out = _folder_for(out, is_changed)
    targets = {suffix: out / f"{notebook.id}{suffix}" for suffix in downloads.SUFFIXES}
    with scratch_in(out.resolve()) as scratch:
        for path in targets.values():
            check_replaceable(path)
        result = run_figure(run, name, scratch, workers)
        new = scratch / "new"
        downloads.write_files(result, new)
        if is_file and targets[".ipynb"].resolve() == Path(name).resolve():
            shutil.copyfile(name, new / targets[".ipynb"].name)  # the reader's own file stays as it is

        old = [path for path in targets.values() if path.exists()]
        differs = any(not cmp(path, new / path.name, shallow=False) for path in old)
        earlier = keep_copy(old, out / EARLIER, notebook.id) if differs else None
        replace_together(list(new.iterdir()), out)
        return Made(targets[".svg"], claims.published([result]), result.report["notes"], earlier)
