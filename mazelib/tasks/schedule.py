"""Goal patterns as text: `AAB`, `A, A, B` or `AAB*7 BBA*7`."""

import re
from typing import NamedTuple

from .. import checks
from ..checks import MAX_LENGTH, InputError, brief


class Phase(NamedTuple):
    """A pattern of goals, and how many times it is passed through."""

    name: str
    pattern: str
    periods: int

    @property
    def trials(self) -> int:
        return len(self.pattern) * self.periods


def terms(name: str, text: str) -> list[tuple[str, int]]:
    """Each (pattern, count) in the text. Nothing is expanded, so a huge count costs nothing to refuse."""
    text = checks.text(name, text).removeprefix("\ufeff")
    if odd := re.search(r"[^A-Za-z0-9*,\s-]" if "*" in text else r"[^A-Za-z,\s]", text):
        raise InputError(
            f"{name}, character {odd.start() + 1}: unexpected {odd[0]!r}; write letters, as in AAB or A*200 B*200"
        )
    if "*" not in text:
        pattern = re.sub(r"[,\s]", "", text).upper()
        return [(pattern, 1)] if pattern else []
    text = re.sub(r"(?<=\d),(?=\s*[A-Za-z])", " ", text)  # a comma after a count ends its term
    text = re.sub(r"\s*\*\s*", "*", text)
    found = []
    for term in text.split():
        match = re.fullmatch(r"([A-Za-z][A-Za-z,]*)\*(-?\d{1,30}),?", term)
        if not match:
            raise InputError(f"{name}: {brief(term)} is not PATTERN*COUNT; beside a '*', each term needs a count")
        count = checks.whole(f"{name}: the count in {brief(term)}", int(match[2]), 1, MAX_LENGTH)
        found.append((match[1].replace(",", "").upper(), count))
    _check_length(name, sum(len(pattern) * count for pattern, count in found))
    return found


def read_phases(goals: str, periods: int, pretrain: str) -> tuple[Phase, ...]:
    """One phase for each term of the pre-training, then the main one."""
    pattern = "".join(part * count for part, count in terms("goals", goals))
    if not pattern:
        raise InputError("goals is empty; give a pattern such as AAB")
    before = [Phase(f"pretrain-{number}", *term) for number, term in enumerate(terms("pretrain", pretrain), 1)]
    schedule = (*before, Phase("main", pattern, checks.whole("periods", periods, 1, MAX_LENGTH)))
    _check_length("the schedule", sum(phase.trials for phase in schedule))
    return schedule


def _check_length(name: str, trials: int) -> None:
    if trials > MAX_LENGTH:
        raise InputError(f"{name} has {trials:,} trials; the limit is {MAX_LENGTH:,} in a run")
