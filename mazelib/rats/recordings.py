"""The recordings, from a clone of their authors' repository, dbkastner/CBAS."""

import hashlib
import io
from pathlib import Path

import pandas as pd

from ..checks import InputError
from ..choices.reading import read_choices
from ..files import read_text
from ..tasks import ChoiceTask

COMMIT = "dd36ec1dd323f016084fc8253065b3d4222bfb84"
# The SHA-256 of the rats' files in order, and then of their list, with Unix line ends.
CHECKSUM = "a63b5fc8afcfa9db90b6b088b7b07ad323a99a20bbf91b0d2df65eb029acc806"
RATS = 105
ARMS = "012345"
LEFT, CENTRE, RIGHT = 1, 2, 3


def w_track(sessions: list[int]) -> ChoiceTask:
    """The rats' task, with sessions of these lengths."""
    return ChoiceTask("w-track", sum(sessions), options=ARMS, arms=(LEFT, CENTRE, RIGHT), track=True, session=sessions)


def load(clone: Path) -> pd.DataFrame:
    """The choices of the alternation phase, with each rat's `group` and `cohort`."""
    names = [*(f"an{rat}.txt" for rat in range(RATS)), "animalInfo.txt"]
    *texts, listing = (read_text(clone / "data" / name) for name in names)
    if hashlib.sha256("".join([*texts, listing]).encode()).hexdigest() != CHECKSUM:
        raise InputError(f"the files in {clone / 'data'} are not those that we studied; check out commit {COMMIT}")
    columns = ["session", "choice", "reward", "centre", "left"]
    visits = pd.concat(
        pd.read_csv(io.StringIO(text), names=columns).assign(subject=rat) for rat, text in enumerate(texts)
    )
    rats = pd.read_csv(io.StringIO(listing), index_col="number")
    groups = rats["lesion status"].map({"control": "control", "hippocampal lesion": "lesion"})
    alternation = visits.dropna().drop(columns=["centre", "left"])  # before it, nearly every visit paid
    facts = {"group": alternation["subject"].map(groups), "cohort": alternation["subject"].map(rats["experiment"])}
    return read_choices(alternation.assign(**facts), options=ARMS)
