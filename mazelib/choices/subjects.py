"""A table of choices, as the path of each subject."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..checks import InputError, brief
from ..engine.leading import Path
from ..tasks.machine import Places
from .header import OWN_COLUMNS
from .reading import as_choices

BLOCK = 50  # choices; alternate blocks are held out


def _is_in_order(sessions: np.ndarray, trials: np.ndarray, ends: np.ndarray) -> bool:
    """Whether the trials rise in each session, and no session comes back, as after sorting or joining tables."""
    rises = trials[1:] > trials[:-1]
    return bool((rises | ends[:-1]).all()) and len(set(sessions[ends].tolist())) == ends.sum()


class Subjects:
    """`table` is the clean table of choices, and `paths` holds each subject's part of it, by name."""

    def __init__(self, choices: Any, track: bool) -> None:
        table = self.table = as_choices(choices)
        self.options = list(table["choice"].cat.categories)
        self.track = checks.flag("track", track)
        self.places = Places.of(len(self.options), track)
        self.rows: dict[str, np.ndarray] = table.groupby("subject", sort=False, observed=True).indices
        codes, rewards = table["choice"].cat.codes.to_numpy(int), table["reward"].to_numpy(float)
        sessions = pd.factorize(table["session"])[0]
        trials = table["trial"].to_numpy()
        self.paths: dict[str, Path] = {}
        for name, rows in self.rows.items():
            ends = np.diff(sessions[rows], append=-1) != 0
            if not _is_in_order(sessions[rows], trials[rows], ends):
                raise InputError(
                    f"the choices of the subject {brief(name)} are out of order, or occur twice; "
                    "pass the table through read_choices again"
                )
            self.paths[name] = self._path(codes[rows], rewards[rows], ends, rows)

    def _path(self, choices: np.ndarray, rewards: np.ndarray, ends: np.ndarray, rows: np.ndarray) -> Path:
        next_cells = self.places.after[choices]
        cells = np.where(np.roll(ends, 1), self.places.start, np.roll(next_cells, 1))
        is_legal = (self.places.legal[cells] >> choices) & 1
        if not is_legal.all():
            repeat = is_legal.argmin()
            raise InputError(
                f"row {self.table.index[rows[repeat]]}: {brief(self.options[choices[repeat]])} is chosen twice "
                "running, which is impossible on a track; does a new session begin there?"
            )
        arrays = (cells, choices, rewards, next_cells, ends, self.places.legal)
        return Path(*map(np.array, arrays))

    @property
    def can_hold_out(self) -> bool:
        return any(len(path.choices) > BLOCK for path in self.paths.values())

    @property
    def seems_a_track(self) -> bool:
        """Whether it is not declared to be one, and yet no choice in many is the same as the one before."""
        repeats = ((np.diff(path.choices) == 0) & ~path.session_ends[:-1] for path in self.paths.values())
        return not self.track and len(self.table) > BLOCK and not any(each.any() for each in repeats)

    def uniform(self, path: Path) -> np.ndarray:
        """The forecast of each choice by pure chance."""
        return 1 / np.bitwise_count(self.places.legal)[path.cells].astype(float)

    def facts(self) -> pd.DataFrame:
        """The other columns that have one value for each subject, such as its group."""
        others = self.table[[name for name in self.table if name not in OWN_COLUMNS]]
        by_subject = others.groupby(self.table["subject"], sort=False)
        if others.empty:
            return pd.DataFrame(index=list(self.rows))
        return by_subject.first().loc[:, (by_subject.nunique() <= 1).all()]


def beside(theirs: pd.DataFrame, ours: Collection[str]) -> pd.DataFrame:
    """A user's columns, renamed where one of ours has the same name."""
    return theirs.rename(columns={name: f"{name}_in_file" for name in theirs if name in ours})
