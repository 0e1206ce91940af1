import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
import pandas as pd
import pytest

import mazelib as ml
from mazelib.publish.notebooks import catalogue
from mazelib.publish.project import PUBLISHED, ROOT

RECORDS = Path(__file__).with_name("records")
SMALL = ["-p", "runs=20", "-p", "periods=12", "-p", "pretrain=A*5", "-p", "goals=AB"]


def test_a_figure_on_an_own_map_is_exact_citable_and_verifiable(mazelib, tmp_path):
    (tmp_path / "map.txt").write_text("A.S...B\n")
    for workers in (1, 2):
        done = mazelib("figure", "episodic-13", *SMALL, "-p", "maze=map.txt", "--out", workers, "--workers", workers)
    assert "E14" not in done.stdout, "the paper's verdicts are about the paper's task"
    one, two = tmp_path / "1", tmp_path / "2"
    assert {path.suffix for path in one.iterdir()} == {".svg", ".pdf", ".png", ".csv", ".ipynb", ".bib", ".json"}
    for name in ("episodic-13.svg", "episodic-13.csv"):
        assert (one / name).read_bytes() == (two / name).read_bytes()

    data = pd.read_csv(one / "episodic-13.csv").set_index("series")["mean"]
    table = ml.simulate(ml.MazeTask("A.S...B\n", "AB", 12), ml.Episodic(), 20)
    assert list(data["no pre-training"]) == pytest.approx(list(table.groupby("period").steps.mean()))
    assert data["optimum"] == 3

    (tmp_path / "map.txt").unlink()
    record = json.loads((one / "episodic-13.json").read_text())
    assert record["data"]["sha256"] in (one / "episodic-13.bib").read_text()
    assert "data match" in mazelib("verify", one / "episodic-13.json").stdout
    record["parameters"]["runs"], record["packages"]["numpy"] = 21, "1.0"
    (one / "episodic-13.json").write_text(json.dumps(record))
    said = mazelib("verify", one / "episodic-13.json", status=1).stdout
    assert "differ: mean, low, high" in said and "at line 2" in said and "numpy: recorded '1.0'" in said

    papermill = [sys.executable, "-m", "papermill", one / "episodic-13.ipynb", two / "again.ipynb", "-p", "runs", "5"]
    options = {"capture_output": True, "text": True, "env": os.environ | {"MPLBACKEND": ""}}
    assert subprocess.run(papermill, **options).returncode == 0
    assert (
        "unknown parameter of episodic-13 'seeed'" in subprocess.run([*papermill, "-p", "seeed", "1"], **options).stderr
    )


@pytest.mark.parametrize("record", sorted(RECORDS.glob("*.json")), ids=lambda path: path.stem)
def test_records_stored_by_earlier_releases_still_verify(mazelib, record):
    assert "data match" in mazelib("verify", record).stdout


def test_the_record_of_a_revised_figure_says_so(mazelib):
    said = mazelib("verify", RECORDS / "1.0.0" / "episodic-09.json", status=1).stdout
    assert "revised on purpose: its example run" in said and "Release 1.0.0 reproduces" in said


def test_a_figure_says_when_habits_never_began(mazelib, tmp_path):
    assert "Habits never began" in mazelib("figure", "habit-04", "-p", "episodes=100", "-p", "runs=5").stdout
    assert "Habits never began" in (tmp_path / "my-figures" / "habit-04.svg").read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "../make"}, "unknown figure"),
        ({"format": 2}, "upgrade"),
        ({"data": None}, "no valid 'data'"),
        ({"parameters": {"seed": 0, "import os": 1}}, "unknown parameter"),
        ({"parameters": {"seed": 0, "runs": "open('x', 'w')"}}, "whole number"),
    ],
)
def test_a_record_is_only_data(mazelib, tmp_path, change, message):
    (tmp_path / "r.json").write_text(json.dumps(json.loads((RECORDS / "habit-05.json").read_text()) | change))
    assert message in mazelib("verify", "r.json", status=2).stderr


def test_changed_settings_never_replace_a_published_figure(mazelib):
    assert "never replaces" in mazelib("figure", "episodic-11", "-p", "goals=AB", "--out", PUBLISHED, status=2).stderr


def test_a_build_never_replaces_someone_elses_site(mazelib, tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html" / "mine.html").touch()
    assert "not built by mazelib" in mazelib("build", "--out", ".", status=2).stderr


@pytest.mark.parametrize(
    "notebook", [each for each in catalogue().values() if each.is_figure], ids=lambda each: each.id
)
def test_a_notebook_declares_itself_and_hides_only_its_claims(notebook):
    assert notebook.declared("id") == notebook.id and "seed" in notebook.defaults
    assert not re.search(r"\{\{ |\{% |```\{", notebook.text), "template syntax"
    if not notebook.id.endswith("readings"):  # whose whole experiment is to check claims
        for cell in notebook.text.split("\n# %%"):
            assert "mazelib.papers" not in cell or "page.check(" in cell


def test_any_setting_of_the_task_or_an_agent_makes_another_figure(mazelib, tmp_path):
    mazelib("figure", "episodic-07", *SMALL, "-p", "epsilon=3", "-p", "slip=0.1", "-p", "gamma=0.5")
    folder, task = tmp_path / "my-figures", ml.MazeTask("t", "AB", 12, slip=0.1)
    data = pd.read_csv(folder / "episodic-07.csv").query("panel == 1").set_index("series")["mean"]
    for agent in (ml.Episodic(epsilon=3), ml.ProfitSharing(gamma=0.5)):
        expected = ml.simulate(task, agent, 20).groupby("period").steps.mean()
        assert list(data[f"{agent.label}, no pre-training"]) == pytest.approx(list(expected))
    heading = json.loads((folder / "episodic-07.ipynb").read_text("utf-8"))["cells"][0]["source"][0]
    for text in (heading, (folder / "episodic-07.bib").read_text(), (folder / "episodic-07.json").read_text()):
        assert "epsilon = 3" in text and "Fig. 7" not in text and "in the T-maze" not in text
    assert "epsilon = 3" in (folder / "episodic-07.svg").read_text("utf-8")


def test_an_edited_notebook_gets_its_files_and_is_run_only_when_named(mazelib, tmp_path):
    mazelib("figure", "episodic-optimality", *SMALL, "--out", "downloaded")
    notebook = nbformat.read(tmp_path / "downloaded/episodic-optimality.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("agent = ml.Episodic", "from mine import Walker\nagent = Walker")
    (tmp_path / "work").mkdir()
    (tmp_path / "work/mine.py").write_text("import mazelib as ml\nopen('ran', 'w')\nclass Walker(ml.Random): pass")
    nbformat.write(notebook, copy := tmp_path / "work/my copy (1).ipynb")

    assert "E19" not in mazelib("figure", copy, "--width", 8.5).stdout
    made = tmp_path / "my-figures" / copy.name
    assert len(list(made.parent.iterdir())) == 7
    walks = ml.simulate(ml.MazeTask("t", "AB", 12), ml.Random(), 20).query("period > 6")
    assert pd.read_csv(made.with_suffix(".csv"))["mean"][0] == pytest.approx(walks["steps"].mean())
    assert float(re.findall(r'width="([\d.]+)pt"', made.with_suffix(".svg").read_text("utf-8"))[0]) == pytest.approx(
        8.5 / 2.54 * 72, abs=0.1
    )
    assert "edited notebook" in made.with_suffix(".bib").read_text()

    for cell in notebook.cells:
        cell.source = re.sub('title=".*"', 'title="Walks, 100% mine", author="Ann Lee"', cell.source)
    nbformat.write(notebook, tmp_path / "work/mine.ipynb")
    mazelib("figure", "work/mine.ipynb", "-p", "noise=0.2", "--out", "titled")
    assert all(part in (tmp_path / "titled/mine.bib").read_text() for part in (r"100\% mine", "noise = 0.2", "Ann Lee"))
    assert all(part in (tmp_path / "titled/mine.svg").read_text("utf-8") for part in ("100% mine", "noise = 0.2"))

    (tmp_path / "work/ran").unlink()
    assert "--notebook" in mazelib("verify", made.with_suffix(".json"), status=2).stderr
    assert not (tmp_path / "work/ran").exists()
    said = mazelib("verify", made.with_suffix(".json"), "--notebook", copy).stdout
    assert "data match" in said and "not the code" not in said


def test_the_manuals_variant_runs_in_jupyter_without_the_books_findings(tmp_path):
    variant = re.findall(r"```python\n(.*?)```", (ROOT / "book/rerun.md").read_text("utf-8"), re.DOTALL)[0]
    text, said = catalogue()["episodic-07"].text, []
    for source in (text, re.sub(r"(?m)^agents = .*", variant, text)):
        nbformat.write(jupytext.reads(source, "py:percent"), path := tmp_path / "copy.ipynb")
        papermill = [sys.executable, "-m", "papermill", path, path, "-p", "runs", "20"]
        subprocess.run(papermill, check=True, capture_output=True, env=os.environ | {"MPLBACKEND": ""})
        said.append(str([cell.get("outputs") for cell in nbformat.read(path, 4).cells]))
    assert "The spike is" in said[0] and "E04" in said[0]
    assert "The spike is" not in said[1] and "verdicts are left off" in said[1] and "image/png" in said[1]


@pytest.mark.parametrize(
    ("text", "message"), [("{", "not a notebook"), (nbformat.writes(nbformat.v4.new_notebook()), "has no `page")]
)
def test_a_file_that_is_no_figure_is_refused(mazelib, tmp_path, text, message):
    (tmp_path / "x.ipynb").write_text(text)
    assert message in mazelib("figure", "x.ipynb", status=2).stderr


def test_a_small_book_rebuilds_only_what_changed_and_survives_failures(mazelib, cache):
    project = cache.mkdir("small-book") / "project"  # always the same place, so its agent is compiled only once
    shutil.rmtree(project, ignore_errors=True)
    for name in ("mazelib", "book/_static", "book/diagrams"):
        shutil.copytree(ROOT / name, project / name)
    (project / "notebooks").mkdir()
    for name in (
        "_config.yml",
        "CITATION.cff",
        "book/_macros.md",
        "book/speed.json",
        "notebooks/episodic-optimality.py",
    ):
        shutil.copy(ROOT / name, project / name)
    (project / "book/seeds.json").write_text("{}")
    (project / "_toc.yml").write_text("format: jb-book\nroot: index\nchapters: [{file: episodic-optimality}]")
    page, notebook = project / "book/index.md", project / "notebooks/episodic-optimality.py"
    page.write_text("# Title\n\n{{ link('E19') }}\n")
    notebook.write_text(re.sub(r"\]\((#claim|\w+-)[^)]+\)", "]", notebook.read_text("utf-8")), "utf-8")
    site = project / "book/_build/html/episodic-optimality.html"

    def build(*options, status=0, **environment):
        env = os.environ | {"PYTHONPATH": str(project), **environment}
        return mazelib("build", *options, status=status, env=env).stderr

    def failure(path, old, new):
        text, before = path.read_text("utf-8"), site.read_bytes()
        path.write_text(text.replace(old, new), "utf-8")
        said = build(status=2)
        path.write_text(text, "utf-8")
        assert site.read_bytes() == before
        return said

    assert "[1/1]" in build()
    assert "reproduced" in site.read_text("utf-8") and "Binder" not in site.read_text("utf-8")
    assert build(MAZELIB_SITE="https://example.org/b", MAZELIB_REPOSITORY="https://github.com/example/b") == ""
    assert "example.org/b/episodic-optimality.html" in site.read_text("utf-8") and "Binder" in site.read_text("utf-8")
    assert "no attribute 'gone'" in failure(page, "Title", "{{ claims.gone }}")
    assert "nowhere" in failure(page, "Title", "[Title](nowhere.md)")
    assert "episodic-optimality failed: ZeroDivisionError" in failure(notebook, "late_steps = {}", "1 / 0")
    assert "prose assumes that pigs fly" in failure(notebook, "late_steps = {}", "page.rests_on(False, 'pigs fly')")
    assert "claim E19" in failure(notebook, "runs = 1000", "runs = 2")
    published = (project / "book/figures/episodic-optimality.svg").read_bytes()
    build("--quick")
    assert "Draft" in site.read_text("utf-8")
    assert (project / "book/figures/episodic-optimality.svg").read_bytes() == published
