"""A figure's record and its citation."""

import csv
import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from .notebooks import Notebook
from .project import address, packages, revision
from .runner import Result

FORMAT = 1  # of a record. Stored records must verify in every later release.
SUFFIXES = (".svg", ".pdf", ".png", ".csv", ".ipynb", ".bib", ".json")
AUTHOR, BOOK_TITLE = "The maze-companion contributors", "Learning Mazes: a reproducible companion"
PAPERS: dict[str, dict[str, str]] = {
    "episodic": {
        "key": "aota-yamaguchi",
        "short": "Aota and Yamaguchi",
        "author": "Yoshito Aota and Yoko Yamaguchi",
        "title": "An Algorithm for Solving Maze Tasks with Episodic Memory Integration",
        "note": "In Japanese; accepted 20 January 2006",
    },
    "habit": {
        "key": "kohno-habit-former",
        "short": "Kohno et al.",
        "author": "Yu Kohno and Ayumi Mito and Hiroyuki Ohta and Tatsuji Takahashi and Takashi Sasagawa",
        "title": "Habit Forming Reinforcement learning model that has been inspired by the behavior of the striatum",
        "note": "In Japanese; undated",
    },
}


def describe_data(path: Path) -> dict[str, Any]:
    """A checksum of the file, and one of each column, which tells where two files differ."""
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    columns = {
        name: hashlib.sha256("\n".join(values).encode()).hexdigest()[:16]
        for name, values in zip(header, zip(*rows, strict=True), strict=False)
    }
    return {"sha256": hashlib.sha256(path.read_bytes()).hexdigest(), "rows": len(rows), "columns": columns}


def make_record(result: Result) -> dict[str, Any]:
    run = result.run
    return {
        "format": FORMAT,
        "id": run.notebook.id,
        "title": run.notebook.title,
        "parameters": run.parameters,
        "seed": run.parameters["seed"],
        "published_settings": run.parameters == run.notebook.defaults and not run.draft,
        "draft": run.draft,
        **revision(),
        "packages": packages(),
        "data": describe_data(result.file(".csv")),
    }


def relation(notebook: Notebook) -> str:
    """How the figure stands to its paper."""
    number = notebook.id.rpartition("-")[2]
    if number.isdigit():
        return f"reproduction of Fig. {int(number)} of"
    return "extension of" if notebook.id.startswith("beyond") else "reproduction of work in"


def version_text() -> str:
    found = revision()
    commit = f", commit {found['commit'][:12]}" if "commit" in found else ""
    return f"version {found['version']}{commit}" + " with uncommitted changes" * found.get("uncommitted_changes", 0)


def page_address(record: dict[str, Any]) -> str:
    site = address("SITE")
    return f"{site}/{record['id']}.html" if site and record["published_settings"] else ""


def bibtex(notebook: Notebook, record: dict[str, Any]) -> str:
    paper, checksum = PAPERS[notebook.paper], record["data"]["sha256"]
    status = "" if record["published_settings"] else " Draft." if record["draft"] else " Not the published settings."
    ours = {
        "author": f"{{{AUTHOR}}}",
        "title": f"{{{notebook.title}}}",
        "howpublished": f"Figure {notebook.id} of {BOOK_TITLE}, {version_text()}",
        "note": f"An independent {relation(notebook)} {paper['short']}, ``{paper['title']}''; "
        f"not the authors' figure or data.{status} Data SHA-256 {checksum}",
        "url": page_address(record),
    }
    theirs = {"author": paper["author"], "title": f"{{{paper['title']}}}", "note": paper["note"]}
    return "\n".join(
        f"@misc{{{key},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in entry.items() if value) + "}\n"
        for key, entry in ((f"maze-companion-{notebook.id}-{checksum[:8]}", ours), (paper["key"], theirs))
    )


def write_files(result: Result, folder: Path) -> None:
    """Everything that a figure's page offers."""
    folder.mkdir(parents=True, exist_ok=True)
    notebook = result.run.notebook
    for path in result.folder.glob(f"{notebook.id}.*"):
        shutil.copyfile(path, folder / path.name)
    if notebook.is_figure:
        record = make_record(result)
        (folder / f"{notebook.id}.json").write_text(json.dumps(record, indent=2) + "\n", "utf-8")
        (folder / f"{notebook.id}.bib").write_text(bibtex(notebook, record), "utf-8")
