"""Mazes, agents and experiments for two papers on how animals learn mazes. `__init__.pyi` lists the names."""

import sys
from importlib import import_module
from typing import Any

import lazy_loader

# Names load on first use, so that `mazelib --help` does not wait for numba or matplotlib.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    return import_module("importlib.metadata").version("maze-companion") if name == "__version__" else _load(name)


def load_ipython_extension(shell: Any) -> None:
    """In Jupyter a task shows itself as a picture."""
    shell.display_formatter.formatters["image/png"].for_type_by_name(
        "mazelib.tasks.base", "Task", lambda task: import_module("mazelib.plot").picture(task)
    )


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
