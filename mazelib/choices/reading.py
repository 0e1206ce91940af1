"""A table of choices, from a file as a laboratory saves it."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from .. import checks
from ..checks import InputError, brief
from ..tasks.choice import ChoiceTask, names_in
from ..tasks.machine import MAX_OPTIONS
from .header import OWN_COLUMNS, bare, columns_in, roles_in
from .order import in_order
from .sheets import MAX_CHOICES, cells_of
from .values import NO_RESPONSE, check_all_are_options, choices_in, numbers_in, plain, plainly, refuse, rewards_in

NUMBER = r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?"  # but not 007, nor more digits than a float keeps


def _names(column: pd.Series) -> pd.Series:
    """Subjects or sessions, which every row must have."""
    if (column == "").any():
        refuse(column, column == "", "is blank; fill it in on every row")
    return column


def _subjects(column: pd.Series) -> pd.Series:
    firsts = _names(column).drop_duplicates()
    alike = firsts.str.casefold().str.replace(r"\s+", "", regex=True).duplicated()
    if alike.any():
        refuse(firsts, alike, "differs from an earlier one only in case or spaces; spell them alike, or further apart")
    return column


def _as_given(column: pd.Series) -> pd.Series:
    """Another column: numbers, if nothing is lost by that, and otherwise text."""
    is_number = column.str.fullmatch(NUMBER)
    if plainly(column[~is_number]).isin(["", "na", "nan"]).all():
        codes, texts = pd.factorize(column.where(is_number), use_na_sentinel=False)  # so each is parsed once
        return pd.Series(pd.to_numeric(texts)[codes], column.index)
    return column.mask(column == "")


def _notes(table: pd.DataFrame, theirs: Mapping[str, str], left_out: int, about_rewards: str) -> str:
    """How the file was read. `theirs` is its name for each of our columns."""
    notes = [f"The options are {', '.join(table['choice'].cat.categories)}."]
    notes += [f"The {role} is the column {brief(name)}." for role, name in theirs.items() if bare(name) != role]
    for role in ("subject", "session"):
        if role not in theirs:
            notes.append(f"There is no {role} column, so there is one {role}.")
    if left_out:
        notes.append(f"Trials with no response, left out: {left_out:,}.")
    if about_rewards:
        notes.append(about_rewards)
    return " ".join(notes)


def _clean(cells: pd.DataFrame, given: Mapping[str, str | None], options: Any, missing: set[str]) -> pd.DataFrame:
    if len(cells) > MAX_CHOICES:
        raise InputError(f"it has more than the limit of {MAX_CHOICES:,} rows")
    theirs = columns_in(list(cells.columns), given)
    responded = ~plainly(cells[theirs["choice"]]).isin(missing)
    if not responded.any():
        raise InputError("it has no choices")
    cells = cells[responded]
    ours = {role: cells[name].rename(role) for role, name in theirs.items()}

    only_one = pd.Series("1", cells.index)
    subject, session = _subjects(ours.get("subject", only_one)), _names(ours.get("session", only_one))
    rewards, about_rewards = rewards_in(ours["reward"])
    table = pd.DataFrame({"subject": subject, "session": _as_given(plainly(session))})
    if "trial" in ours:
        table["trial"] = pd.to_numeric(numbers_in(ours["trial"]), downcast="integer")
    table["choice"], table["reward"] = choices_in(ours["choice"], options), rewards
    if options is None:
        check_all_are_options(table["choice"], rewards)
    for place, name in enumerate(cells.columns):
        if name not in theirs.values():
            while name in table or name in OWN_COLUMNS:
                name += "_in_file"
            table[name] = _as_given(cells.iloc[:, place])
    table = table.loc[in_order(subject, session, ours.get("trial"))]
    if "trial" not in ours:
        table.insert(2, "trial", table.groupby("subject").cumcount() + 1)

    left_out = int((~responded).sum())
    table.attrs = {"left_out": left_out, "notes": _notes(table, theirs, left_out, about_rewards)}
    return table


def _is_clean(table: Any) -> bool:
    """Whether this is a table from `read_choices`, or some rows of one in their order."""
    if not isinstance(table, pd.DataFrame) or "left_out" not in table.attrs or not set(OWN_COLUMNS) <= set(table):
        return False
    is_whole = len(table) and table["choice"].dtype == "category" and table[list(OWN_COLUMNS)].notna().all(axis=None)
    return bool(is_whole and table["reward"].dtype == float and table["subject"].dtype == "str")


def as_choices(choices: Any) -> pd.DataFrame:
    return choices if _is_clean(choices) else read_choices(choices)


def _no_response(missing: Any, options: Iterable[str]) -> set[str]:
    """The marks for no response: the reader's own, and the usual ones that are not options."""
    marks = [missing] if isinstance(missing, str) or not isinstance(missing, Iterable) else missing
    own, spelt = {plain(str(mark)) for mark in marks}, set(map(plain, options))
    if both := own & spelt:
        raise InputError(f"{brief(min(both))} is named both as an option and as a mark for no response")
    return own | (NO_RESPONSE - spelt)


def read_choices(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    subject: str | None = None,
    session: str | None = None,
    trial: str | None = None,
    choice: str | None = None,
    reward: str | None = None,
    options: Any = None,
    missing: Any = (),
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a file with a row for each choice. Returns ``subject``, ``session``, ``trial``, ``choice``, ``reward`` and
    its other columns, in order of subject and time, indexed by the file's rows.

    Trials with no response are left out, and counted in ``attrs["left_out"]``. ``attrs["notes"]`` says how the file
    was read.

    :param source: a text file with commas, semicolons or tabs, an ``.xlsx`` file, or a pandas table.
    :param subject: the name of that column, if it is not a usual one. Likewise the next four.
    :param options: all the options, if the choices do not show them: letters, or a list of names.
    :param missing: your marks for no response, if they are not blank, ``NA``, ``miss`` or the like.
    :param sheet: the workbook's sheet, if several hold choices.
    """
    given = dict(zip(OWN_COLUMNS, (subject, session, trial, choice, reward), strict=True))
    for role, name in given.items():
        checks.text(f"the name of the {role} column", "" if name is None else name)
    if options is not None:
        options = names_in("options", options)
        checks.whole("the number of options", len(options), 2, MAX_OPTIONS)
        if len(set(map(plain, options))) < len(options):
            raise InputError(f"options must have different names, not {brief(options)}")
    no_response = _no_response(missing, options or ())
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise InputError(f"choices must be a file's name or a pandas table, not {brief(source)}")
    place = source if isinstance(source, pd.DataFrame) else Path(source).expanduser()

    try:
        if isinstance(place, pd.DataFrame) and place.attrs.get("kind") == ChoiceTask.kind and "choice" in place:
            options = options or tuple(place["choice"].astype("category").cat.categories)
            place = place.drop(columns="truncated", errors="ignore")
        return _clean(cells_of(place, partial(roles_in, given=given), sheet), given, options, no_response)
    except InputError as error:
        name = "the table of choices" if isinstance(place, pd.DataFrame) else str(place)
        raise InputError(str(error) if name in str(error) else f"{name}: {error}") from None
