"""Which of a file's columns holds what."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from ..checks import InputError, brief

# What each column may be called, in lower case and without spaces or marks. Earlier groups are preferred.
NAMES = {
    "subject": ["subject", "subj rat mouse animal monkey participant", "id", "run"],
    "session": ["session", "sess ses", "day", "date"],
    "trial": ["trial", "visit"],
    "choice": ["choice", "chosen action response arm side option"],
    "reward": ["reward", "rewarded outcome feedback"],
}
OWN_COLUMNS = tuple(NAMES)
ENDINGS = ("id", "name", "number", "num", "no", "nr", "index")  # as in `subject_id` or `Trial no.`


@lru_cache(maxsize=10_000)  # in the search for the header, each cell is asked about for every role
def bare(name: str) -> str:
    """A name without its case, spaces, marks, or anything in brackets."""
    return re.sub(r"[\W_]", "", re.sub(r"\(.*\)", "", name).casefold())


@cache
def _usual_spellings(role: str) -> list[set[str]]:
    """In groups, with the preferred ones first."""
    groups = []
    for words in map(str.split, NAMES[role]):
        groups += [set(words), {word + ending for word in words for ending in ENDINGS}]
    return groups


def _called(role: str, names: list[str], given: str | None) -> list[str]:
    """The names in a header that can stand for this column."""
    if given is not None:
        exact = [name for name in names if name == given.strip()]
        return exact or [name for name in names if bare(name) == bare(given)]
    for spellings in _usual_spellings(role):
        if found := [name for name in names if bare(name) in spellings]:
            return found
    return []


def roles_in(row: Iterable[object], given: Mapping[str, str | None]) -> int:
    """How many of our columns a row would name, if it were the header."""
    names = [str(cell).strip() for cell in row]
    return sum(bool(_called(role, names, given[role])) for role in NAMES)


def columns_in(header: list[str], given: Mapping[str, str | None]) -> dict[str, str]:
    """The file's name for each of our columns that it has. Those whose names are `given` pick first."""
    found: dict[str, str] = {}
    for role in sorted(NAMES, key=lambda role: given[role] is None):
        names = _called(role, [name for name in header if name not in found.values()], given[role])
        if len(names) > 1:
            raise InputError(f"{' and '.join(map(brief, names))} could each be the {role} column; name one")
        if names:
            found[role] = names[0]
        elif given[role] is not None or role in ("choice", "reward"):
            raise InputError(_why_absent(role, given[role], header, found))
    return found


def _why_absent(role: str, given: str | None, header: list[str], found: Mapping[str, str]) -> str:
    columns = f"Its columns are: {', '.join(map(brief, header[:30]))}"
    if given is None:
        return f'it has no {role} column; name it with {role}="...", or --column {role}=NAME. {columns}'
    for other, name in found.items():
        if bare(name) == bare(given):
            return f"{brief(name)} is named as both the {other} and the {role} column"
    return f"it has no column {brief(given)}. {columns}"
