"""Filling the build's results into the prose. Each page in `book/` is a Jinja template of MyST Markdown."""

import inspect
import json
import re
import textwrap
from dataclasses import asdict
from typing import Any

import jinja2

from ..checks import InputError
from . import citing
from .claims import Found
from .notebooks import catalogue
from .project import BOOK, address
from .runner import Result

# Replaced in the finished pages, so that a new commit does not make Sphinx read them all again.
VERSION_MARK = "MAZELIBVERSIONMARK"


def _agents() -> dict[str, Any]:
    from ..agents import AGENTS

    return AGENTS


def _settings(agent: str) -> list[dict[str, Any]]:
    return [{"name": name, **asdict(about)} for name, about in _agents()[agent].settings.items()]


def _source(*methods: str) -> str:
    """The library's own code for methods named as `Episodic.value`."""
    classes = {agent.__name__: agent for agent in _agents().values()}
    found = [getattr(classes[owner], name) for owner, name in (method.split(".") for method in methods)]
    return "\n".join(textwrap.dedent(inspect.getsource(method)) for method in found)


def _cells(result: Result) -> list[dict[str, Any]]:
    """The executed notebook, without its title."""
    import nbformat

    return nbformat.read(result.file(".ipynb"), 4).cells[1:]


def render(results: list[Result], variants: list[Result], claims: list[Found], draft: bool) -> dict[str, str]:
    """Each page's Markdown, by file name. A result that the prose names and the build lacks is an error."""
    by_id = {result.run.notebook.id: result for result in results}
    reports = {id: result.report for id, result in by_id.items()}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(BOOK),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["code"] = lambda text: re.sub(r"(?s:\A.*?\n(?=# %% tags))|(?m:^# %%.*\n)", "", text).strip()
    environment.globals.update(
        notebooks=catalogue(),
        reports=reports,
        records={id: citing.make_record(result) for id, result in by_id.items() if result.run.notebook.is_figure},
        claims={claim["id"]: claim for claim in claims},
        variants=[result.run for result in variants],
        cells=lambda id: _cells(by_id[id]),
        agents=_agents,
        settings=_settings,
        source=_source,
        speed=json.loads((BOOK / "speed.json").read_text("utf-8")),
        citing=citing,
        repository=address("REPOSITORY"),
        version=VERSION_MARK,
        draft=draft,
    )
    pages = {}
    for path in sorted(BOOK.glob("[!_]*.md")):
        try:
            context = {"page": path.stem, "q": reports.get(path.stem, {}).get("quoted")}
            macros = vars(environment.get_template("_macros.md").make_module(context))
            pages[path.name] = environment.get_template(path.name).render(macros | context)
        except jinja2.TemplateError as error:
            raise InputError(f"book/{path.name}: {error}") from None
    return pages
