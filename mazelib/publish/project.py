"""Where the book's sources are, and which version of everything is running."""

import json
import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..checks import InputError, brief
from ..files import PACKAGE, scratch_in

_BUNDLED = Path(__file__).resolve().with_name("project")  # where a wheel keeps the sources
INSTALLED = _BUNDLED.is_dir()
ROOT = _BUNDLED if INSTALLED else PACKAGE.parent
BOOK = ROOT / "book"
USUAL_OUT = Path("maze-companion-book") if INSTALLED else BOOK / "_build"
PUBLISHED = USUAL_OUT / "figures" if INSTALLED else BOOK / "figures"
EARLIER = "earlier"  # the folder, beside a figure's files, that keeps the sets which they replaced
PACKAGES = "gymnasium ipykernel llvmlite matplotlib numba numpy pandas papermill pyarrow scipy seaborn"


@cache
def packages() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in PACKAGES.split()}


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", "--no-optional-locks", *arguments], cwd=ROOT, capture_output=True)


@cache
def revision() -> dict[str, Any]:
    """The version, and the commit if it is known."""
    distribution = metadata.distribution("maze-companion")
    found: dict[str, Any] = {"version": distribution.version}
    if INSTALLED:
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if "vcs_info" in origin:
            found |= {"commit": origin["vcs_info"]["commit_id"], "uncommitted_changes": False}
    elif (ROOT / ".git").exists() and shutil.which("git"):
        head = _git("rev-parse", "HEAD")
        if head.returncode == 0:
            changes = _git("status", "--porcelain").stdout
            found |= {"commit": head.stdout.decode().strip(), "uncommitted_changes": bool(changes)}
    return found


def address(name: str) -> str:
    """The environment's MAZELIB_REPOSITORY or MAZELIB_SITE; empty if it is unknown."""
    url = os.environ.get(f"MAZELIB_{name}", "").rstrip("/")
    if url and not re.fullmatch(r"https?://[\w.:/~-]+", url):
        raise InputError(f"MAZELIB_{name} must be a plain web address, not {brief(url)}")
    return url


@contextmanager
def workplace(out: Path) -> Iterator[tuple[Path, Path]]:
    """The folder that a build keeps between runs, and a scratch folder. One build has them at a time."""
    work = out.resolve() / ".work"
    with scratch_in(work) as scratch:
        lock = FileLock(work / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another build in {out}", flush=True)
            lock.acquire()
        try:
            yield work, scratch
        finally:
            lock.release()
