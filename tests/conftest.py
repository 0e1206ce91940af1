import os
import re
import shutil
import signal

import pytest
from commands import run_mazelib
from hypothesis import settings
from playwright.sync_api import sync_playwright

from mazelib.startup import collect_less

collect_less()
# A shell's background job ignores Ctrl-C, and so would the commands that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ["MPLBACKEND"] = "agg"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command sets it
# No deadline: the first example may have to compile an agent.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

BROWSERS = {"chromium": ["chromium", "chromium-browser", "google-chrome"], "firefox": ["firefox-esr", "firefox"]}
# Playwright drives an unpatched Firefox by WebDriver BiDi. It loses a page that Back takes from memory: keep none.
STOCK_FIREFOX = {"channel": "moz-firefox", "firefox_user_prefs": {"browser.sessionhistory.max_total_viewers": 0}}
REMOTE = re.compile(r"^https?://(?!127\.0\.0\.1:)")


@pytest.fixture
def mazelib(tmp_path):
    """Runs the command in an empty folder, and checks its exit status."""

    def run(*arguments, status=0, env=None):
        done = run_mazelib([str(argument) for argument in arguments], tmp_path, env)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session", params=BROWSERS)
def browser(request, playwright):
    """Each browser in turn, as the system installed it. Firefox cannot emulate a colour scheme or print media."""
    name = request.param
    path = next(filter(None, map(shutil.which, BROWSERS[name])), None)
    if not path:
        pytest.skip(f"this test needs {name} on the PATH")
    browser = playwright[name].launch(executable_path=path, **(STOCK_FIREFOX if name == "firefox" else {}))
    yield browser
    browser.close()


@pytest.fixture
def page(browser):
    """A page that must make no remote request, and log no error."""
    page, problems = browser.new_page(), []
    page.route(REMOTE, lambda route: (problems.append(route.request.url), route.abort()))
    page.on("requestfailed", lambda request: "ABORTED" in request.failure or problems.append(request.url))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    yield page
    page.close()
    assert problems == []
