"""Turning pages of numba's complaints into a line about the reader's own code."""

import linecache
import re
import traceback
from pathlib import Path

from numba import TypingError

from ..checks import InputError
from ..files import PACKAGE

AS_PYTHON = "To run it as plain Python, put `compiled = False` in the class."
# What numba says, most telling first, and what we say instead.
CAUSES = (
    (r"«(.*?)»", r"\1"),
    (r".*\bUnseeded\b", "take random numbers from self.rng, so that the seed decides them"),
    (r"NameError: (name '\w+' is not defined)", r"\1"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use \1"),
    (r"Unknown attribute '(\w+)'", r"compiled code cannot use .\1 here"),
    (r"((?:missing a required|got an unexpected keyword) argument.*|too many positional arguments)", r"a call has \1"),
    (r"Can't unify return type.*types: (.*)", r"it returns different types: \1"),
    (r"Cannot unify (.*) for '(\w+)", r"\2 is given different types: \1"),
    (r">>> contains\(Moves, (.*)\)", r"act must return a move as a whole number, but returns \1"),
    (r"yield in a closure", "compiled code has no generator expressions; write a loop, or a list in [ ]"),
    (
        r">>> (?:max|min|sorted)\(.*key=|Cannot capture the non-constant",
        "compiled code has no key= or lambda here; write a loop",
    ),
    (r"opcode \(MATCH_", "compiled code can match only single values; write an if"),
    (r"opcode \((?:CONVERT_VALUE|FORMAT_)", "compiled code has no formats in f-strings; pass the values to print"),
    (r"opcode \(IMPORT_", "compiled code cannot import; move that to the top of the file"),
    (r"assert not kws", "compiled code takes no keyword, such as zip's strict=, in a built-in function"),
    (r">>> (?!find\()(\w+\(.*\))", r"compiled code has no \1"),
    (r"((?:Use of )?[Uu]nsupported [^.\n]*)", r"\1"),
)


def refusal(cause: str) -> TypingError:
    """An error for numba to pass on, marked so that `explain` can find our words in it."""
    return TypingError(f"«{cause}»")


def explain(error: Exception, agent: type) -> InputError:
    """Numba reports the innermost call first, so the first line that is the reader's is the one to blame."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    if isinstance(error, AssertionError):  # it has no message, so only numba's own line tells the cause
        text += traceback.extract_tb(error.__traceback__)[-1].line or ""
    causes = (found.expand(wording) for pattern, wording in CAUSES if (found := re.search(pattern, text)))
    cause = re.sub(r"_[0-9a-f]{20}\b", "", next(causes, "it uses Python that numba lacks"))
    places = re.findall(r"Raised from (.+) \((\d+)\)", text) + re.findall(r'File "(.+?)", line (\d+)', text)
    place = ""
    for file, line in places:
        if not Path(file).resolve().is_relative_to(PACKAGE) and "site-packages" not in file:
            source = linecache.getline(str(Path(file).resolve()), int(line)) or linecache.getline(file, int(line))
            is_cell = Path(file).parent.name.startswith("ipykernel_")  # whose file's name is a random number
            place = f" at line {line} of its cell" if is_cell else f" at {Path(file).name}, line {line}"
            place += f" (`{source.strip()}`)" if source else ""
            break
    return InputError(f"{agent.__name__} cannot be compiled{place}: {cause}. {AS_PYTHON}")
