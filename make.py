"""Sets up .venv, and runs one of the project's jobs in it. It needs only Python 3.15 or later."""

import argparse
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALL = ["-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", str(PYTHON)]
BYTECODE = ["-m", "compileall", "-q", "mazelib"]  # where Python is set not to, each process would compile it anew
BUILD = ["-m", "mazelib", "build"]
PYTEST = ["-m", "pytest", "--numprocesses", "logical", "--maxprocesses", "4", "--dist", "worksteal"]
JOBS = {
    "book": [BYTECODE, BUILD],
    "test": [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"], BYTECODE, PYTEST],
    "check": [BUILD, [*PYTEST, "-m", "book"]],
    "benchmark": [[*INSTALL, "-c", "requirements.txt", "-e", ".[benchmark]"], ["benchmarks/run.py"]],
}


def python(*arguments: str) -> None:
    status = subprocess.call([PYTHON, *arguments], cwd=ROOT)
    if status:
        sys.exit(status)


def set_up() -> None:
    pins = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp, key = VENV / "installed", hashlib.sha256(pins + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == key:
        return
    made_with, version = VENV / "pyvenv.cfg", "{}.{}".format(*sys.version_info)
    if made_with.exists() and f"= {version}" not in made_with.read_text():
        sys.exit(f"{VENV} was not made with Python {version}; delete it, and run this again")
    print("Setting up .venv", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", "requirements.txt", "uv")
    python(*INSTALL, "-r", "requirements.txt", "-e", ".")
    stamp.write_text(key)


def main() -> None:
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit("make.py needs Python 3.15 or later")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS, help="check: build the book, then test it in a browser and installed")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed on to the job's last command")
    args = parser.parse_args()
    try:
        set_up()
        *earlier, last = JOBS[args.job]
        for command in [*earlier, last + args.options]:
            python(*command)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
