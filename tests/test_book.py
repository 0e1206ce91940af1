"""The built book, as a reader meets it. `python3 make.py check` builds it and runs these."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from mazelib.publish.figures import read_record
from mazelib.publish.notebooks import catalogue
from mazelib.publish.project import PUBLISHED, ROOT, USUAL_OUT
from mazelib.publish.revisions import REVISED

pytestmark = pytest.mark.book
SITE = USUAL_OUT / "html"
PAGES = sorted(path.stem for path in (ROOT / "book").glob("[!_]*.md"))


def visit(page, name):
    page.goto((SITE / f"{name}.html").as_uri())


@pytest.mark.parametrize("name", PAGES)
def test_links_downloads_and_weight(name):
    path = SITE / f"{name}.html"
    soup = BeautifulSoup(text := path.read_text("utf-8"), "html.parser")
    for tag in soup.select("[href], [src]"):
        url = urlsplit(tag.get("href", tag.get("src")))
        if not url.scheme:
            target = SITE / unquote(url.path) if url.path else path
            assert target.is_file(), url
            assert not url.fragment or f'id="{unquote(url.fragment)}"' in target.read_text("utf-8"), url
    images = [image for image in soup.select("article img") if not image["src"].startswith("data:")]
    assert len(text) + sum((SITE / image["src"]).stat().st_size for image in images) < 2_000_000
    assert str(ROOT) not in text
    assert not re.search(r"\bnan\b|MAZELIBVERSION|not been checked", soup.article.get_text())


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_a_page_fits_and_is_accessible(page, name, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    visit(page, name)
    page.evaluate("document.querySelectorAll('article details').forEach(box => box.open = true)")
    page.evaluate("window.MathJax?.startup?.promise")
    assert page.locator(".math").count() == page.locator(".math mjx-container").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    found = Axe().run(page, "article.bd-article", {"preload": False}).response["violations"]
    serious = [violation for violation in found if violation["impact"] in ("serious", "critical")]
    assert [(violation["id"], violation["nodes"][0]["html"]) for violation in serious] == []


@pytest.mark.parametrize(
    ("name", "jump", "says", "drawn"),
    [("episodic-model", "merge", "Merge:", ".mp-units td"), ("habit-model", "new habit", "New habit:", ".mp-habit")],
)
def test_the_players(page, name, jump, says, drawn):
    visit(page, name)
    player = page.locator(".maze-player")
    assert player.locator(drawn).count() == 0
    player.get_by_role("button", name="Step").click()
    player.locator(".mp-stage").press("ArrowRight")
    expect(player).to_have_attribute("data-frame", "2")
    player.locator(".mp-stage").press("Space")
    expect(player).not_to_have_attribute("data-frame", "2")
    player.get_by_role("button", name="Pause").click()
    player.get_by_role("button", name=f"Next {jump}").click()
    expect(player.locator(".mp-say")).to_contain_text(says)
    assert player.locator(drawn).count() > 0
    frame, picture = player.get_attribute("data-frame"), player.locator(".mp-stage").inner_html()
    player.locator(".mp-scrub").press("End")
    assert player.locator(".mp-stage").inner_html() != picture
    player.locator(".mp-scrub").fill(frame)
    assert player.locator(".mp-stage").inner_html() == picture
    player.locator(".mp-run").select_option(index=2)
    expect(player).to_have_attribute("data-frame", "0")
    page.emulate_media(media="print")
    expect(player.locator(".mp-controls")).to_be_hidden()
    expect(player.locator(".mp-map")).to_be_visible()


def test_a_what_if_control_shows_the_plot_that_its_command_makes(page, mazelib, tmp_path):
    visit(page, "episodic-08")
    page.locator(".what-if select").select_option("goals = AABB")
    panel = page.locator(".what-if-panel:visible")
    command = panel.locator("pre").inner_text().split()
    assert command[-1] == "goals=AABB"
    mazelib(*command[1:])
    shown = SITE / panel.locator("img").get_attribute("src")
    assert (tmp_path / "my-figures/episodic-08.svg").read_bytes() == shown.read_bytes()


def test_search_works_from_disk(page):
    page.goto((SITE / "search.html").as_uri() + "?q=striatum")
    expect(page.locator("#search-results")).to_contain_text("growing habits")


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


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("records/1.0.0/*.json")), ids=lambda path: path.stem)
def test_a_figure_of_release_1_0_has_the_same_data_unless_it_was_revised_on_purpose(path):
    record, notebook = read_record(path), catalogue()[path.stem]
    notebook.checked(record["parameters"])
    now = json.loads((PUBLISHED / path.name).read_text())
    assert (now["data"] != record["data"]) == (path.stem in REVISED["1.0.0"])


def test_the_code_is_on_the_page(page):
    for name, line in (("episodic-07", "ml.MazeTask(maze, goals"), ("episodic-model", "def value(self, b")):
        visit(page, name)
        page.evaluate("document.querySelectorAll('article details').forEach(box => box.open = true)")
        assert line in page.locator("article.bd-article").inner_text()


@pytest.mark.parametrize(
    "platform", ["windows", "x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-manylinux_2_28"]
)
def test_the_pins_resolve_to_wheels(platform, tmp_path):
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--dry-run", "--only-binary", ":all:"]
    options = ["--target", tmp_path, "--python-platform", platform, "-r", ROOT / "requirements.txt"]
    subprocess.run([*install, *options], check=True, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"})


def test_a_wheel_builds_the_book_outside_the_checkout(tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    uv, scripts = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(*uv, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    run(*uv, "venv", "--python", sys.executable, "env")
    wheel, pins = next(tmp_path.glob("*.whl")), ROOT / "requirements.txt"
    run(*uv, "pip", "install", "--compile-bytecode", "--python", "env", "-c", pins, wheel)
    package = next((tmp_path / "env").glob("**/site-packages/mazelib"))
    installed = sorted(package.rglob("*"))
    run(scripts / "mazelib", "build", "--quick", "--out", "site")
    run(scripts / "mazelib", "figure", "episodic-08")
    assert {path.stem for path in Path(tmp_path, "site/html").glob("*.html")} >= set(PAGES)
    assert (tmp_path / "my-figures/episodic-08.svg").read_bytes() == (PUBLISHED / "episodic-08.svg").read_bytes()
    assert sorted(package.rglob("*")) == installed
