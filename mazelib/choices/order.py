"""Putting each subject's choices in the order in which they were made."""

import re

import numpy as np
import pandas as pd

from .values import in_natural_order, numbers_in, plainly, refuse, translated

YEAR_LAST = ("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y")
IN_TIME_ORDER = r"\d{4}[-/.]\d\d?[-/.]\d\d?([ t]\d\d?:\d\d(:\d\d)?)?"  # dates that begin with the year


def _ranks(names: pd.Series) -> pd.Series:
    ranks = {name: rank for rank, name in enumerate(in_natural_order(names.unique().tolist()))}
    return translated(names, ranks.get)


def _by_date(sessions: pd.Series, may_refuse: bool) -> pd.Series | None:
    """The order of dates that end with the year, if it does not matter, or is plain, whether the day comes first."""
    dates = sessions.str.replace(r"[-.]", "/", regex=True)
    readings = [pd.to_datetime(dates, format=form, errors="coerce") for form in YEAR_LAST]
    orders = [times.rank(method="dense") for times in readings if times.notna().all()]
    if may_refuse and not all(order.equals(orders[0]) for order in orders):
        refuse(sessions, orders[0] != orders[-1], "could begin with the day or the month; write dates as 2024-05-17")
    return orders[0] if orders else None


def _session_times(sessions: pd.Series, is_needed: bool) -> pd.Series | None:
    """A number that rises with time, if the sessions' names tell it: `3`, `day 3` or `2024-05-17`."""
    numbers, names = numbers_in(sessions), sessions.unique()
    if numbers.notna().all() and numbers.max() < 10**6:  # a longer one may be a date that begins with the day
        return numbers
    if all(re.fullmatch(r"\d\d?[-/.]\d\d?[-/.](\d\d){1,2}", name) for name in names):
        return _by_date(sessions, is_needed)
    stems = {re.sub(r"(?<!\d)\d{1,4}(?!\d)", "#", name) for name in names}
    is_counted = len(stems) == 1 and re.fullmatch(r"[a-z _-]*#", stems.pop())
    return _ranks(sessions) if is_counted or all(re.fullmatch(IN_TIME_ORDER, name) for name in names) else None


def in_order(subject: pd.Series, session: pd.Series, trial: pd.Series | None) -> pd.Index:
    """The rows, by subject and then by time."""
    spelt = plainly(session)
    keys = pd.DataFrame({"subject": _ranks(subject), "session": pd.factorize(spelt)[0], "trial": session.index})
    if trial is not None:
        keys["trial"] = numbers_in(trial)
        if keys["trial"].isna().any():
            refuse(trial, keys["trial"].isna(), "is not a number")
        if (twice := keys.duplicated()).any():
            refuse(trial, twice, "occurs twice; name the column that tells the subjects or the sessions apart")

    counts_through = trial is not None and not keys.duplicated(["subject", "trial"]).any()
    times = _session_times(spelt, not counts_through)
    if times is not None and not counts_through:
        return keys.assign(session=times).sort_values(["subject", "session", "trial"]).index

    # Otherwise only the trials' numbers, or the file's own order, can tell which session came first.
    keys = keys.sort_values(["subject", "trial"] if counts_through else "subject", kind="stable")
    begins = (keys[["subject", "session"]].diff() != 0).any(axis=1)
    if (again := begins & keys.duplicated(["subject", "session"])).any():
        refuse(session, again.sort_index(), "comes back after another; number the sessions, or name the subject column")
    return keys.assign(session=np.cumsum(begins)).sort_values(["session", "trial"]).index
