"""A quicker start and end for the processes that we own. A reader's own Python is left as it is."""

import atexit
import gc

# For a Python that we start with a line of code: a kernel, or Sphinx.
AS_CODE = f"__import__('importlib').import_module({__name__!r}).collect_less()"


def collect_less() -> None:
    """Searching the libraries for garbage, as they load and again at the end, takes a third of a short command."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
