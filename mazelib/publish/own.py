"""A reader's own notebook, from an .ipynb file or from jupytext's .py."""

from pathlib import Path

lazy import jupytext

from .. import checks
from ..checks import InputError
from ..files import read_text
from .notebooks import Notebook

MAX_CHARACTERS = 10**8  # a notebook holds its pictures too
PAPERS = ("episodic", "habit", "both")


def _read(path: Path) -> Notebook:
    text = read_text(path, MAX_CHARACTERS)
    try:
        cells = jupytext.reads(text, "ipynb" if path.suffix.lower() == ".ipynb" else "py:percent")
        cells.metadata = {"jupytext": {"notebook_metadata_filter": "-all", "cell_metadata_filter": "tags,alt,jupyter"}}
        notebook = Notebook(path.stem, jupytext.writes(cells, "py:percent"), path.resolve().parent)
        is_figure = notebook.is_figure  # this parses its code
    except SyntaxError as error:
        raise InputError(f"{path} has a syntax error: {error.msg}, in `{(error.text or '').strip()}`") from None
    except Exception as error:  # jupytext's and nbformat's errors have no common parent
        raise InputError(f"{path} is not a notebook: {checks.brief(str(error))}") from None
    if not is_figure:
        raise InputError(f"{path} has no `page = Page(...)`; start from a figure's notebook, downloaded from this book")
    return notebook


def own_notebook(path: Path) -> Notebook:
    """The notebook, if it declares all that a citation needs."""
    notebook = _read(path)
    for name in ("title", "subject"):
        checks.text(f"the {name} in Page(...)", notebook.declared(name))
    checks.text("the author in Page(...)", notebook.declared("author") or "")
    checks.choice("paper", notebook.declared("paper"), PAPERS)
    return notebook
