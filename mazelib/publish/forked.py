"""The process that the book's kernels are forked from. Importing this module does what they would all do first."""

import gc
import multiprocessing
import os
from importlib import import_module
from pathlib import Path
from threading import Thread

import matplotlib
from ipykernel.kernelapp import IPKernelApp

import mazelib

from ..engine.program import warm_up
from ..startup import collect_less

COMMON = [
    "ipykernel.debugger",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
    "scipy.special",
    "mazelib.publish.page",
]

os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger warns about breakpoints
collect_less()
for module in COMMON:
    import_module(module)
for name in dir(mazelib):
    getattr(mazelib, name)
warm_up()
gc.freeze()  # or each kernel's garbage collector would walk through all that, again and again


def _end_with_the_build() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


def serve(arguments: list[str], cwd: Path, environment: dict[str, str]) -> None:
    """Become a kernel, just as if it had been started with these arguments, in this folder and environment."""
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.chdir(cwd)
    os.environ.update(environment)
    matplotlib.rcdefaults()
    matplotlib.rcParams["backend"] = environment["MPLBACKEND"]
    multiprocessing.set_start_method("fork", force=True)  # under another, a killed kernel's locks are reported as leaks
    Thread(target=_end_with_the_build, daemon=True).start()
    IPKernelApp.launch_instance([*arguments, "--ext=mazelib"], parent_handle=os.getppid())
