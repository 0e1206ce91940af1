"""How a figure is titled, credited and cited."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from .bibtex import AUTHOR, bibtex_entry
from .notebooks import catalogue, in_words
from .project import ROOT, address, packages, revision
from .records import FORMAT, Record, describe_data
from .runner import Result

BOOK_TITLE = "Learning Mazes: a reproducible companion"


class Paper(NamedTuple):
    key: str  # in BibTeX
    short: str
    author: str
    title: str
    year: str
    note: str

    def entry(self, key: str) -> str:
        return bibtex_entry(key, {"author": self.author, "title": self.title, "year": self.year, "note": self.note})


PAPERS = {
    "episodic": Paper(
        key="aota-yamaguchi",
        short="Aota and Yamaguchi",
        author="Yoshito Aota and Yoko Yamaguchi",
        title="An Algorithm for Solving Maze Tasks with Episodic Memory Integration",
        year="2006",
        note="In Japanese; accepted 20 January 2006",
    ),
    "habit": Paper(
        key="kohno-habit-former",
        short="Kohno et al.",
        author="Yu Kohno and Ayumi Mito and Hiroyuki Ohta and Tatsuji Takahashi and Takashi Sasagawa",
        title="Habit Forming Reinforcement learning model that has been inspired by the behavior of the striatum",
        year="n.d.",
        note="In Japanese; undated",
    ),
}


@cache
def year() -> str:
    """That of this release."""
    return re.findall(r"date-released: \D?(\d{4})", (ROOT / "CITATION.cff").read_text("utf-8"))[0]


def version_text() -> str:
    found = revision()
    text = f"version {found['version']}"
    if "commit" in found:
        text += f", commit {found['commit'][:12]}"
    if found.get("uncommitted_changes"):
        text += " with uncommitted changes"
    return text


class Citation:
    """How one run's figure is named, recorded and cited."""

    def __init__(self, result: Result, version: str = "") -> None:
        self.result = result
        self.run = result.run
        self.notebook = result.run.notebook
        self.version = version or version_text()
        self.is_own = bool(self.notebook.home)
        self.departures = self.notebook.departures(self.run.changes)
        self.is_changed = self.is_own or bool(self.departures)  # so that it is not the book's experiment
        self.papers = [paper for name, paper in PAPERS.items() if self.notebook.declared("paper") in (name, "both")]

    @property
    def title(self) -> str:
        """The book's title names the book's task, so a changed figure is titled by its subject and its settings."""
        title = self.notebook.declared("title")
        original = catalogue().get(self.notebook.declared("id"))
        changes = []
        if self.is_changed and original and original.declared("title") == title:
            title = self.notebook.declared("subject")
            if self.is_own:
                changes.append("edited notebook")
        if self.departures:
            changes.append(in_words(self.departures))
        return f"{title} ({', '.join(changes)})" if changes else title

    @property
    def relation(self) -> str:
        """How the figure stands to its papers."""
        if self.is_changed:
            return "experiment with the models of"
        if self.notebook.declared("ours"):
            return "extension of"
        number = self.notebook.declared("figure")
        return f"reproduction of Fig. {number} of" if number else "test of work in"

    @property
    def credit(self) -> str:
        authors = ", and of ".join(paper.short for paper in self.papers)
        return f"An independent {self.relation} {authors}; not the authors' figure or data."

    @cached_property
    def record(self) -> Record:
        run = self.run
        is_same_sample = all(run.changes.get(name, value) == value for name, value in self.notebook.defaults.items())
        return {
            "format": FORMAT,
            "id": self.notebook.id,
            "title": self.title,
            **({"notebook": self.notebook.checksum} if self.is_own else {}),
            "parameters": run.parameters,
            "seed": run.parameters.get("seed"),
            "published_settings": is_same_sample and not self.is_changed and not run.draft,
            "draft": run.draft,
            **revision(),
            "packages": packages(),
            "data": describe_data(self.result.file(".csv")),
        }

    @property
    def _status(self) -> str:
        if self.record["published_settings"]:
            return ""
        return " Draft." if self.run.draft else " Not the published settings."

    @property
    def fields(self) -> dict[str, str]:
        site = address("SITE")
        author = self.notebook.declared("author") if self.is_own else None
        place = "Made with" if self.is_changed else f"Figure {self.notebook.id} of"
        works = ", and of ".join(f"{paper.short}, “{paper.title}”" for paper in self.papers)
        return {
            "author": author or AUTHOR,
            "title": self.title,
            "year": year(),
            "howpublished": f"{place} {BOOK_TITLE}, {self.version}",
            "note": f"An independent {self.relation} {works}; not the authors' figure or data.{self._status} "
            f"Data SHA-256 {self.record['data']['sha256']}",
            "url": f"{site}/{self.notebook.id}.html" if site and self.record["published_settings"] else "",
        }

    @property
    def text(self) -> str:
        return "{author} ({year}). “{title}”. {howpublished}. {note}. {url}".format(**self.fields).strip()

    @property
    def bibtex(self) -> str:
        """Its keys are its own, so that any set of figures' files can serve one manuscript."""
        name = re.sub(r"[^A-Za-z0-9]+", "-", f"{self.notebook.id}-{self.record['data']['sha256'][:8]}")
        theirs = [paper.entry(f"{paper.key}-{name}") for paper in self.papers]
        return "\n".join([bibtex_entry(f"maze-companion-{name}", self.fields), *theirs])


def book_bibtex(figures: list[Citation]) -> str:
    """The book, both papers and every published figure, under short keys."""
    book = {"author": AUTHOR, "title": BOOK_TITLE, "year": year(), "note": version_text(), "url": address("SITE")}
    entries = [bibtex_entry("maze-companion", book)]
    entries += [paper.entry(paper.key) for paper in PAPERS.values()]
    entries += [bibtex_entry(f"maze-companion-{figure.notebook.id}", figure.fields) for figure in figures]
    return "\n".join(entries)
