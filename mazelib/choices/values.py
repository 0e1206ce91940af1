"""What the text in a column of choices, rewards or dates stands for. Each column's index is its rows in the file."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import permutations
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ..checks import InputError, brief
from ..tasks.machine import MAX_OPTIONS

NO_RESPONSE = {"", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "nr", "no response", "no_response"}
NO_RESPONSE |= {"noresponse", "miss", "missed", "missing", "omission", "omit", "omitted", "timeout", "time out"}
RARE = 0.2  # as a share of the choices
STRAY = 50  # times the median amount
PAID = ("true", "t", "yes", "y", "rewarded", "reward", "win", "correct", "hit")
UNPAID = ("false", "f", "no", "n", "unrewarded", "no reward", "loss", "lose", "incorrect", "error", "miss")
REWARD_WORDS = dict.fromkeys(PAID, 1.0) | dict.fromkeys(UNPAID, 0.0)


def refuse(column: pd.Series, wrong: pd.Series, why: str) -> NoReturn:
    """Name the first of the `wrong` rows."""
    row = column.index[wrong].min()
    raise InputError(f"row {row}: the {column.name} {brief(column[row])} {why}")


def translated(column: pd.Series, meaning_of: Callable[[str], Any]) -> pd.Series:
    """Like `column.map`, but it asks once for each different text, of which a long column has few."""
    codes, texts = pd.factorize(column)
    meanings = pd.Series([meaning_of(text) for text in texts.tolist()], name=column.name)
    return meanings.take(codes).set_axis(column.index)


def numbers_in(column: pd.Series) -> pd.Series:
    """Each text as a number, or as missing. A decimal comma is a point."""
    codes, texts = pd.factorize(column)
    numbers = pd.to_numeric(texts.str.replace("−", "-").str.replace(",", "."), errors="coerce").to_numpy(float)
    return pd.Series(np.where(np.isfinite(numbers), numbers, np.nan)[codes], column.index, name=column.name)


def plain(text: str) -> str:
    """One spelling of what may be typed in several: `Left` as `left`, and `2.0` as `2`."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split())
    return str(int(whole[1])) if (whole := re.fullmatch(r"([-+]?\d{1,18})([.,]0*)?", text)) else text


def plainly(column: pd.Series) -> pd.Series:
    return translated(column, plain)


def in_natural_order(names: Sequence[str]) -> list[str]:
    """`rat2` before `rat10`."""

    def padded(name: str) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(30), name.casefold())

    return sorted(names, key=lambda name: (padded(name), name))


def _may_be_alike(word: str, other: str) -> bool:
    """As `l`, `left.` and `lfet` are like `left`."""
    if not word.isalpha():
        return False
    if len(word) == 1:
        return other.startswith(word) and not any(map(str.isdigit, other))
    is_misspelt = len(word) > 3 and other.isalpha() and SequenceMatcher(None, word, other).ratio() >= 0.75
    return word in other or is_misspelt


def _options_seen(column: pd.Series, spelt: pd.Series) -> list[str]:
    counts = spelt.value_counts()
    names = in_natural_order(list(counts.index))
    if len(names) > MAX_OPTIONS:
        refuse(
            column, spelt == counts.index[-1], f"is one of {len(names):,} different ones; the limit is {MAX_OPTIONS}"
        )
    if len(names) < 2:
        raise InputError(f"every choice is {brief(column.iloc[0])}; name all the options")
    cure = "name the options, or the marks for a missing response"
    whole = sorted(int(name) for name in names if re.fullmatch(r"-?\d+", name))
    if len(whole) == len(names):
        if len(whole) > 2 and (whole[0] < 0 or whole[-1] - whole[0] >= len(whole)):
            odd = whole[0] if whole[0] < 0 else whole[-1]
            refuse(
                column,
                spelt == str(odd),
                f"may not be an option, as the choices are {', '.join(map(str, whole))}; {cure}",
            )
        return [str(number) for number in whole]
    if whole:
        is_number = spelt.isin(map(str, whole))
        refuse(column, is_number if is_number.mean() < 0.5 else ~is_number, f"mixes words and numbers; {cure}")
    for short, long in permutations(names, 2):
        if _may_be_alike(short, long):
            rarer, other = sorted((short, long), key=counts.__getitem__)
            refuse(column, spelt == rarer, f"may be the same as {other!r}; spell them alike, or name the options")
    spellings = column.value_counts().sort_index()
    commonest = spellings.groupby(plain).idxmax()
    return list(commonest[names])


def choices_in(column: pd.Series, options: Sequence[str] | None) -> pd.Categorical:
    spelt = plainly(column)
    names = list(options or _options_seen(column, spelt))
    codes = translated(spelt, {plain(name): code for code, name in enumerate(names)}.get)
    if codes.isna().any():
        refuse(column, codes.isna(), f"is none of the options: {', '.join(names)}")
    return pd.Categorical.from_codes(codes.to_numpy(int), names)


def check_all_are_options(choices: pd.Series, rewards: pd.Series) -> None:
    """Beside two options that pay, a rare one that never does is often a code for no response."""
    paying = choices[rewards > 0].unique()
    is_other = ~choices.isin(paying)
    if len(paying) == 2 and 0 < is_other.mean() < RARE:
        why = "is rare and never paid, and may mean no response; name the options, or the marks for a missing response"
        refuse(choices, is_other, why)


def rewards_in(column: pd.Series) -> tuple[pd.Series, str]:
    """Rewards on the scale that the agents expect, and a note if they had to be put on it."""
    words = translated(column, lambda text: REWARD_WORDS.get(plain(text), np.nan))
    rewards = words.fillna(numbers_in(column))
    if rewards.isna().any():
        refuse(column, rewards.isna(), "is not a number, true or false; write 0 where a choice was not rewarded")
    if set(rewards.unique()) in ({-1, 1}, {-1}):
        return rewards.clip(lower=0), "A reward of -1 is read as none."
    largest = rewards.abs().max()
    if largest in (0, 1):
        return rewards, ""
    if largest > STRAY * rewards[rewards != 0].abs().median():
        refuse(column, rewards.abs() == largest, "is far beyond the usual amount; correct it, or rescale the rewards")
    return rewards / largest, f"Rewards are amounts, and are divided by the largest, {largest:g}."
