"""Each page's MyST Markdown: from an executed notebook, or from a Jinja template in `book/`."""

import json
import pkgutil
from dataclasses import asdict
from typing import Any

import jinja2

from ..checks import InputError
from . import citing
from .cells import notebook_markdown
from .claims import Found
from .notebooks import in_words
from .page import command
from .project import BOOK, address
from .runner import Result
lazy from .. import measures, tasks
lazy from ..agents import AGENTS
lazy from ..engine.leading import states_its_chances

# Replaced in the finished pages, so that a new commit does not make Sphinx read them all again.
VERSION_MARK = "MAZELIBVERSIONMARK"


def _agents() -> dict[str, Any]:
    return AGENTS


def _settings(agent: str) -> list[dict[str, Any]]:
    return [{"name": name, **asdict(about)} for name, about in _agents()[agent].settings.items()]


def _figure(result: Result, folder: str) -> dict[str, Any]:
    """What the macros need to show a figure whose files are in this folder of the site."""
    id = result.run.notebook.id
    return result.report | {
        "id": id,
        "files": f"{folder}/{id}",
        "narrow": f"narrow/{result.run.name}.svg",
        "citation": citing.Citation(result, VERSION_MARK),
        "command": command(id, result.run.changes),
    }


def render(results: list[Result], variants: list[Result], claims: list[Found], draft: bool) -> dict[str, str]:
    """Each page's Markdown, by file name. A result that the prose names and the build lacks is an error."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(BOOK),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        tasks=tasks,
        figures={each.run.notebook.id: _figure(each, "figures") for each in results if each.run.notebook.is_figure},
        what_ifs=[_figure(each, f"what-if/{each.run.name}") for each in variants],
        claims={claim["id"]: claim for claim in claims},
        measures=[module.name for module in pkgutil.iter_modules(measures.__path__, "mazelib.measures.")],
        agents=_agents,
        settings=_settings,
        is_exact=states_its_chances,
        in_words=in_words,
        speed=json.loads((BOOK / "speed.json").read_text("utf-8")),
        repository=address("REPOSITORY"),
        version=VERSION_MARK,
        draft=draft,
    )
    macros = environment.get_template("_macros.md").module
    pages = {f"{result.run.notebook.id}.md": notebook_markdown(result, macros) for result in results}
    for path in sorted(BOOK.glob("[!_]*.md")):
        if path.name in pages:
            raise InputError(f"book/{path.name} has the name of a notebook; a page has one source")
        try:
            pages[path.name] = environment.get_template(path.name).render(vars(macros))
        except jinja2.TemplateError as error:
            raise InputError(f"book/{path.name}: {error}") from None
    return pages
