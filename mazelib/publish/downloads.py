"""The files that a page offers."""

import json
import re
import shutil
from pathlib import Path

lazy import nbformat

from .citing import Citation
from .notebooks import catalogue
from .project import address
from .runner import Result

PICTURES_AND_DATA = (".svg", ".pdf", ".png", ".csv")
SUFFIXES = (*PICTURES_AND_DATA, ".ipynb", ".bib", ".json")
LINK = re.compile(r"\[(?P<words>[^][]+)\]\((?:(?P<page>[\w-]+)\.md)?(#[\w-]+)?\)")
MARKDOWN_SIGN = re.compile(r"([\\`*_<>\[\]$&])")
CHANGED = "*The prose of this notebook was written for the book's own settings and code.*"


def _outside_the_book(text: str) -> str:
    """A link to another page goes to the published site, or becomes plain text if there is none."""
    site = address("SITE")

    def relink(link: re.Match[str]) -> str:
        words, page = link["words"], link["page"]
        return f"[{words}]({site}/{page}.html)" if site and page else words

    return LINK.sub(relink, text)


def _retitled(first_cell: str, citation: Citation) -> str:
    """The book's heading names the book's task, so a changed notebook gets its figure's title."""
    heading, _, rest = first_cell.partition("\n")
    original = catalogue().get(citation.notebook.declared("id"))
    if not original or f"\n# {heading}\n" not in original.text:
        return first_cell
    title = MARKDOWN_SIGN.sub(r"\\\1", " ".join(citation.title.split()))
    return f"# {title}\n\n{CHANGED}\n{rest}"


def _write_notebook(result: Result, citation: Citation | None, path: Path) -> None:
    notebook = nbformat.read(result.file(".ipynb"), as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _outside_the_book(cell.source)
        for output in cell.get("outputs", ()):
            if "text/markdown" in output.get("data", ()):
                output.data["text/markdown"] = _outside_the_book(output.data["text/markdown"])
    if citation and citation.is_changed:
        notebook.cells[0].source = _retitled(notebook.cells[0].source, citation)
    nbformat.write(notebook, path)


def write_files(result: Result, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    id = result.run.notebook.id
    citation = Citation(result) if result.run.notebook.is_figure else None
    _write_notebook(result, citation, folder / f"{id}.ipynb")
    if citation:
        for suffix in PICTURES_AND_DATA:
            shutil.copyfile(result.file(suffix), folder / f"{id}{suffix}")
        (folder / f"{id}.json").write_text(json.dumps(citation.record, indent=2) + "\n", "utf-8")
        (folder / f"{id}.bib").write_text(citation.bibtex, "utf-8")
