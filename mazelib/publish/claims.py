"""Gathering the notebooks' verdicts, and holding the prose and other seeds to them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..checks import InputError
from .notebooks import catalogue
from .project import BOOK, USUAL_OUT, workplace
from .runner import Result, Run, run_all

SEEDS_FILE = BOOK / "seeds.json"
Found = dict[str, Any]  # what `Claim.check` returns, with what is added here


def gather(results: Iterable[Result]) -> list[Found]:
    found = [{**claim, "notebook": result.run.notebook.id} for result in results for claim in result.report["claims"]]
    return sorted(found, key=lambda claim: claim["id"])


def with_other_seeds(found: list[Found], stored: dict[str, Found]) -> list[Found]:
    """A verdict that other seeds contradict is inconclusive. They count only if run on the present code."""
    merged = []
    for claim in found:
        entry = stored.get(claim["id"], {})
        is_current = entry.get("evidence") == claim["evidence"]
        others = entry["others"] if is_current else []
        dissent = [other for other in others if other["verdict"] != claim["verdict"]]
        final = claim | {"on_seed_0": claim["verdict"], "other_seeds": others, "dissent": dissent}
        if dissent:
            notes = "".join("; on seed {seed} it is {verdict}: {doubts}".format(**other) for other in dissent)
            final |= {"verdict": "inconclusive", "grade": "inconclusive", "evidence": claim["evidence"] + notes}
        merged.append(final)
    return merged


def published(results: Iterable[Result]) -> list[Found]:
    return with_other_seeds(gather(results), json.loads(SEEDS_FILE.read_text("utf-8")))


def _complaint(claim: Found) -> str:
    text = "claim {id} in notebook {notebook} is '{verdict}', but its prose assumes '{assumed}' ({evidence})"
    if not claim["other_seeds"]:
        text += "; its result has moved, so run `mazelib seeds --save`"
    return text.format(**claim)


def hold_prose_to(found: list[Found]) -> None:
    """Stop the build if a verdict is not the one that the prose was written for."""
    complaints = [_complaint(claim) for claim in found if claim["verdict"] != claim["assumed"]]
    if complaints:
        raise InputError("\n".join(complaints))


def runs_with_claims(**changes: Any) -> list[Run]:
    return [Run(notebook, changes) for notebook in catalogue().values() if notebook.has_claims]


def published_claims(out: Path | None, workers: int | None, ours_too: bool) -> list[Found]:
    runs = [run for run in runs_with_claims() if ours_too or not run.notebook.declared("ours")]
    with workplace(out or USUAL_OUT) as (work, scratch):
        return published(run_all(runs, work / "notebooks", scratch, workers))
