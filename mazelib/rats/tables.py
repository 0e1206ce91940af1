"""The study's results, as the book stores them."""

import io
from pathlib import Path

import pandas as pd

from ..checks import InputError
from ..files import replace_together, scratch_in
from ..publish.project import BOOK, INSTALLED
lazy from .recordings import load
lazy from .study import study

FOLDER = BOOK / "rats"
SAMPLE = ["0", "104"]  # the first rat and the last
TOLERANCE = 1e-3


def stored(name: str) -> pd.DataFrame:
    """One of ``fits``, ``behaviour``, ``situations``, ``copies`` and ``curves``."""
    return pd.read_csv(FOLDER / f"{name}.csv", dtype={"subject": str})


def _as_stored(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def renew(clone: Path, workers: int | None) -> Path:
    if INSTALLED:
        raise InputError("renewing the tables changes the book's sources, so it needs a checkout; or add --check")
    choices = load(clone)
    with scratch_in(FOLDER) as scratch:
        for name, table in study(choices, workers).items():
            (scratch / f"{name}.csv").write_text(_as_stored(table), "utf-8")
        replace_together(list(scratch.iterdir()), FOLDER)
    return FOLDER


def check(clone: Path, workers: int | None) -> list[str]:
    """How the stored rows of a sample of rats differ from new ones."""
    choices = load(clone)
    differences = []
    for name, table in study(choices[choices["subject"].isin(SAMPLE)], workers).items():
        if "subject" in table:  # the curves pool all the rats, so a sample cannot check them
            old = stored(name).query("subject in @SAMPLE").reset_index(drop=True)
            new = pd.read_csv(io.StringIO(_as_stored(table)), dtype=old.dtypes.to_dict())
            try:
                pd.testing.assert_frame_equal(old, new, rtol=TOLERANCE, atol=TOLERANCE)
            except AssertionError as error:
                differences.append(f"{name}.csv: {' '.join(str(error).split())[:300]}")
    return differences
