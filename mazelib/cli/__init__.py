"""The `mazelib` command: its parser, and what becomes of signals and errors.

Each command's options stand beside its action. The library is imported lazily, so that help is instant. So are
`outputs` and the two `_results` modules, which load pandas.
"""

import _thread
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from ..checks import InputError
from ..startup import collect_less
from . import book, fit, rats, run, show
from .arguments import Parser


def make_parser() -> Parser:
    parser = Parser(prog="mazelib", description="Run the maze experiments, and build the book about them.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    book.add_build(commands)
    book.add_figure(commands)
    book.add_claims(commands)
    book.add_seeds(commands)
    book.add_verify(commands)
    run.add_run(commands)
    fit.add_fit(commands)
    rats.add_rats(commands)
    show.add_show(commands)
    return parser


def _interrupt_again(lost: Any) -> None:
    """Python drops an interrupt that lands in a finalizer or in one of the compiler's callbacks, so repeat it."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(lost)


def _handle_signals() -> None:
    """Being ended or hung up on cleans up as Ctrl-C does."""
    sys.unraisablehook = _interrupt_again
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:  # nohup may have turned it off
            signal.signal(number, signal.default_int_handler)


def main() -> None:
    _handle_signals()
    collect_less()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # it has no work here, and each of its threads reserves memory
    os.environ.setdefault("MPLBACKEND", "agg")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # A failure leaves by os._exit: files are cleaned up by then, and a thread may be deep in compiling.
    try:
        args = make_parser().parse_args()
        status = args.action(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)
    except (InputError, OSError, MemoryError) as error:
        print(f"mazelib: {str(error) or 'out of memory'}", file=sys.stderr, flush=True)
        os._exit(2)
    except KeyboardInterrupt as stop:
        with suppress(OSError):  # after a hang-up there is no terminal
            print(f"mazelib: interrupted{stop}; earlier outputs are unchanged", file=sys.stderr, flush=True)
        os._exit(130)
    sys.exit(status)
