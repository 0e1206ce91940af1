"""The built book's files. `python3 make.py check` builds it and runs these."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mazelib as ml
from mazelib.publish.notebooks import catalogue
from mazelib.publish.project import PUBLISHED, ROOT, USUAL_OUT, revision
from mazelib.publish.records import read_record
from mazelib.publish.revisions import REVISED

pytestmark = pytest.mark.book
SITE = USUAL_OUT / "html"
PAGES = sorted([*catalogue(), *(path.stem for path in (ROOT / "book").glob("[!_]*.md"))])


@pytest.mark.parametrize("name", PAGES)
def test_links_downloads_and_weight(name):
    path = SITE / f"{name}.html"
    soup = BeautifulSoup(text := path.read_text("utf-8"), "html.parser")
    for tag in soup.select("[href], [src], [srcset]"):
        url = urlsplit(tag.get("href", tag.get("src", tag.get("srcset"))))
        if not url.scheme:
            target = SITE / unquote(url.path) if url.path else path
            assert target.is_file(), url
            assert not url.fragment or f'id="{unquote(url.fragment)}"' in target.read_text("utf-8"), url
    images = [image for image in soup.select("article img") if not image["src"].startswith("data:")]
    assert len(text) + sum((SITE / image["src"]).stat().st_size for image in images) < 2_000_000
    assert str(ROOT) not in text
    assert not re.search(r"\bnan\b|MAZELIBVERSION|not been checked|```|:::", soup.article.get_text())


def test_any_set_of_bibtex_files_serves_one_manuscript(mazelib, tmp_path):
    if not shutil.which("bibtex"):
        pytest.skip("it needs BibTeX and LaTeX on the PATH")
    mazelib("figure", "episodic-08", "-p", "merge_cap=5", "-p", "runs=5", "--out", ".")
    files = [SITE / "maze-companion.bib", tmp_path / "episodic-08.bib", *sorted(SITE.glob("**/*/*.bib"))]
    for number, path in enumerate(files):
        shutil.copy(path, tmp_path / f"file{number}.bib")
    names = ",".join(f"file{number}" for number in range(len(files)))
    keys = [key for path in files for key in re.findall(r"@misc{(.*),", path.read_text("utf-8"))]
    assert len(keys) == len(set(keys)) > 80
    latex = ["pdflatex", "-interaction=nonstopmode", "paper"]
    for first in range(0, len(keys), 25):  # apalike tells an author's works of one year apart by the letters a to z
        cited = keys[first : first + 25]
        (tmp_path / "paper.tex").write_text(
            r"\documentclass{article}\usepackage{natbib}\begin{document}\citep{" + ",".join(cited) + "}"
            r"\bibliographystyle{apalike}\bibliography{" + names + r"}\end{document}"
        )
        for command in (latex, ["bibtex", "paper"], latex, latex):
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
            assert done.returncode == 0 and "Warning--" not in done.stdout, done.stdout[-2000:]
        assert "undefined" not in done.stdout
        assert (tmp_path / "paper.bbl").read_text("utf-8").count(r"\bibitem") == len(cited)


@pytest.mark.parametrize("id", catalogue())
def test_a_downloaded_notebook_reads_like_its_page(id):
    cells = nbformat.read(SITE / "figures" / f"{id}.ipynb", 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    said = [output.data["text/markdown"] for output in outputs if output.get("metadata", {}).get("mazelib") == "text"]
    prose = "\n".join([cell.source for cell in cells if cell.cell_type == "markdown"] + said)
    assert not re.search(r"\{\{|\{%|\.md\)", prose)
    page = BeautifulSoup((SITE / f"{id}.html").read_text("utf-8"), "html.parser").article.get_text()
    assert set(re.findall(r"\b[a-z]{4,}\b", prose)) - set(re.findall(r"[a-z]+", page)) <= {"python"}
    printed = "".join(output.get("text", "") for output in outputs)
    assert "run/s" not in printed and "\x1b" not in printed


def test_the_readme_repeats_what_the_build_found(mazelib):
    claims = json.loads(mazelib("claims", "--json").stdout)
    assert {" ".join(claim) for claim in claims} == {"id where claim verdict evidence kind"}
    readme, claims = (ROOT / "README.md").read_text("utf-8"), [claim for claim in claims if claim["kind"] == "claim"]
    assert f"papers' {len(claims)} claims" in readme
    for verdict, count in Counter(claim["verdict"] for claim in claims).items():
        assert f"**{count} {verdict}**" in readme
    assert (ROOT / "book/readme-figure.svg").read_bytes() == (PUBLISHED / "episodic-07.svg").read_bytes()


def test_a_figure_at_the_published_settings_prints_the_published_verdicts(mazelib):
    printed = mazelib("figure", "episodic-structure", "--out", ".").stdout
    published = [claim for claim in json.loads(mazelib("claims", "--json").stdout) if claim["id"] in ("E16", "E17")]
    assert len(published) == 2 and all(f"{claim['id']}  {claim['verdict']}" in printed for claim in published)


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("records/*/*.json")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_figure_of_an_earlier_release_has_the_same_data_unless_it_was_revised_on_purpose(path):
    record, notebook = read_record(path), catalogue()[path.stem]
    notebook.checked(record["parameters"])
    now = json.loads((PUBLISHED / path.name).read_text())
    assert (now["data"] != record["data"]) == (path.stem in REVISED.get(record["version"], ()))


def test_the_code_is_on_the_page():
    for name, line in (("episodic-07", "ml.MazeTask(maze, goals"), ("episodic-model", "def value(self, b")):
        assert line in BeautifulSoup((SITE / f"{name}.html").read_text("utf-8"), "html.parser").article.get_text()


@pytest.mark.parametrize("platform", ["windows", "aarch64-apple-darwin", "x86_64-manylinux_2_28"])
def test_the_pins_resolve_to_wheels(platform, tmp_path):
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--dry-run", "--only-binary", ":all:"]
    options = ["--target", tmp_path, "--python-platform", platform, "-r", ROOT / "requirements.txt"]
    subprocess.run([*install, *options], check=True, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"})


def printed_lines(path):
    """All the text that a notebook shows, but for progress."""
    outputs = [output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", ())]
    texts = [each.get("text") or each.data["text/plain"] + "\n" for each in outputs if each.get("name") != "stderr"]
    return [line for line in "".join(texts).splitlines() if line.strip() and not line.startswith(("[1/1]", "<Figure"))]


def test_the_programs_in_the_manual_of_release_1_give_the_same_numbers(tmp_path):
    stored = Path(__file__).with_name("records") / "1.0.0" / "manual.ipynb"
    environment = os.environ | {
        "MPLBACKEND": "",
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
    }
    subprocess.run([sys.executable, "-m", "papermill", stored, "now.ipynb"], cwd=tmp_path, env=environment, check=True)
    assert printed_lines(tmp_path / "now.ipynb") == printed_lines(stored)
    assert len(printed_lines(stored)) > 30


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_the_book_and_fits_choices_outside_the_checkout(tmp_path, source):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    uv, scripts = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    if source == "wheel":
        run(*uv, "build", "--wheel", "--out-dir", tmp_path, ROOT)
        address = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        address = f"git+{ROOT.as_uri()}@{revision()['commit']}"
    else:
        pytest.skip("this copy of the project is no git repository")
    run(*uv, "venv", "--python", sys.executable, "env")
    run(*uv, "pip", "install", "--compile-bytecode", "--python", "env", "-c", ROOT / "requirements.txt", address)
    package = next((tmp_path / "env").glob("**/site-packages/mazelib"))
    installed = sorted(package.rglob("*"))

    run(scripts / "mazelib", "build", "--quick", "--out", "site")
    assert {path.stem for path in Path(tmp_path, "site/html").glob("*.html")} >= set(PAGES)
    run(scripts / "mazelib", "figure", "episodic-08")
    assert (tmp_path / "my-figures/episodic-08.svg").read_bytes() == (PUBLISHED / "episodic-08.svg").read_bytes()
    record = read_record(tmp_path / "my-figures/episodic-08.json")
    assert record.get("commit") == (revision()["commit"] if source == "git" else None)

    ml.simulate(ml.ChoiceTask("reversal", 3000), ml.SoftmaxQ(alpha=0.3, beta=4), 3).to_csv(tmp_path / "lab.csv")
    run(scripts / "mazelib", "fit", "lab.csv", "--agent", "softmax-q", "--out", "fits.csv", "--plot", "fits.png")
    fits = pd.read_csv(tmp_path / "fits.csv")
    assert fits[["alpha", "beta"]].median().tolist() == pytest.approx([0.3, 4], rel=0.2)
    assert sorted(package.rglob("*")) == installed
