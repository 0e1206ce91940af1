"""`mazelib build`: notebooks, then pages, then Jupyter Book. Nothing published changes until all succeed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from .. import startup
from ..checks import InputError
from ..files import digest, keep_copy, replace_together, scratch_in
from . import citing, claims, downloads, pages
from .notebooks import Notebook, catalogue
from .project import BOOK, EARLIER, PUBLISHED, ROOT, USUAL_OUT, address, workplace
from .runner import Result, Run, run_all

MARKER = "maze-companion.txt"
DRAFT_NOTICE = "Draft: built from a tenth of the runs. Do not cite its numbers or verdicts."


def planned(quick: bool) -> tuple[list[Run], list[Run]]:
    """The published runs, and those behind the what-if controls."""

    def run(notebook: Notebook, changes: dict[str, object]) -> Run:
        if quick and "runs" in notebook.defaults:
            changes = {**changes, "runs": max(2, notebook.defaults["runs"] // 10)}
        return Run(notebook, changes, quick)

    notebooks = catalogue().values()
    what_ifs = [run(notebook, changes) for notebook in notebooks for changes in notebook.what_ifs]
    return [run(notebook, {}) for notebook in notebooks], what_ifs


def _config(quick: bool) -> bytes:
    config = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
    config["html"] |= {"announcement": DRAFT_NOTICE * quick, "baseurl": address("SITE")}
    config["repository"] = {"url": address("REPOSITORY")}
    config["html"]["use_repository_button"] = address("REPOSITORY").startswith("https://github.com/")
    return yaml.safe_dump(config).encode()


def _compile(texts: dict[str, str], config: bytes, work: Path) -> Path:
    """Run Jupyter Book. It reads only the pages that changed, if its last run here ended well."""
    files = {name: text.encode() for name, text in texts.items()}
    files |= {f"_static/{path.name}": path.read_bytes() for path in (BOOK / "_static").glob("*.*")}
    files |= {"_config.yml": config, "_toc.yml": (ROOT / "_toc.yml").read_bytes()}
    source, stamp = work / "source", work / "source" / "_build" / "finished"
    key = digest([], str(sorted(files)), str([text for name, text in files.items() if name.startswith("_")]))
    if not stamp.exists() or stamp.read_text() != key:
        shutil.rmtree(source, ignore_errors=True)
    stamp.unlink(missing_ok=True)
    (source / "_static").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not (source / name).exists() or (source / name).read_bytes() != content:
            (source / name).write_bytes(content)
    program = f"{startup.AS_CODE}; from jupyter_book.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "build", ".", "-W", "--keep-going", "-q"],
        cwd=source,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        said = done.stderr.partition("Traceback (most recent call last)")[0].strip() or done.stderr.splitlines()[-1]
        raise InputError(f"Jupyter Book failed:\n{said.replace(str(source), 'book')}")
    stamp.write_text(key)
    return source / "_build" / "html"


def _publish_figures(built: Path, folder: Path, ledger: Path) -> None:
    """Replace the figures' files. A set that the last build did not write, as the ledger tells, is kept."""
    written = json.loads(ledger.read_text("utf-8")) if ledger.exists() else {}
    now = {path.name: digest([path]) for path in built.iterdir()}
    for id in sorted({Path(name).stem for name in now}):
        old = [path for path in folder.glob(f"{id}.*") if path.name in now and path.is_file()]
        if any(digest([path]) not in (now[path.name], written.get(path.name)) for path in old):
            print(f"The earlier files of {id} are kept in {keep_copy(old, folder / EARLIER, id)}")
    with scratch_in(folder) as partial:
        shutil.copytree(built, partial, dirs_exist_ok=True)
        replace_together(list(partial.iterdir()), folder)
    ledger.write_text(json.dumps(now), "utf-8")


def _add_downloads(site: Path, results: list[Result], variants: list[Result]) -> None:
    (site / "narrow").mkdir()
    for result in results:
        downloads.write_files(result, site / "figures")
    for result in variants:
        downloads.write_files(result, site / "what-if" / result.run.name)
    for result in results + variants:
        if result.run.notebook.is_figure:
            shutil.copyfile(result.folder / "narrow.svg", site / "narrow" / f"{result.run.name}.svg")
    figures = [citing.Citation(result) for result in results if result.run.notebook.is_figure]
    (site / "maze-companion.bib").write_text(citing.book_bibtex(figures), "utf-8")


def build_book(out: Path | None, quick: bool, workers: int | None) -> Path:
    """Returns the site's folder."""
    figures, out = out / "figures" if out else PUBLISHED, out or USUAL_OUT
    html = out / "html"
    if html.exists() and not (html / MARKER).exists() and (html.is_file() or any(html.iterdir())):
        raise InputError(f"{html} was not built by mazelib, and would be replaced; move it or choose another --out")
    config = _config(quick)  # refuses a bad address before anything runs
    main, what_if = planned(quick)
    with workplace(out) as (work, scratch):
        results = run_all(main + what_if, work / "notebooks", scratch, workers)
        results, variants = results[: len(main)], results[len(main) :]
        found = claims.published(results)
        if not quick:
            claims.hold_prose_to(found)
        site = scratch / "html"
        shutil.copytree(_compile(pages.render(results, variants, found, quick), config, work), site)
        for page in site.glob("*.html"):
            page.write_bytes(page.read_bytes().replace(pages.VERSION_MARK.encode(), citing.version_text().encode()))
        (site / MARKER).write_text(f"{citing.BOOK_TITLE}, {citing.version_text()}\n", "utf-8")
        _add_downloads(site, results, variants)
        if not quick:
            _publish_figures(site / "figures", figures, work / "figures.json")
        if html.exists():
            html.replace(scratch / "previous")
        site.replace(html)
    return html
