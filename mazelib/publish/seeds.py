"""`mazelib seeds`: checking every claim again on other seeds."""

import json

from ..checks import InputError
from ..files import replacing
from .claims import SEEDS_FILE, Found, gather, runs_with_claims, with_other_seeds
from .project import INSTALLED, USUAL_OUT, workplace
from .runner import run_all

OTHER_SEEDS = (1, 2, 3, 4, 5)


def _doubts(first: Found, again: Found) -> str:
    """The tests of a claim that came out otherwise on another seed."""
    pairs = zip(first["tests"], again["tests"], strict=True)
    return "; ".join(f"{new['what']}: {new['measured']}" for old, new in pairs if new["outcome"] != old["outcome"])


def _save(stored: dict[str, Found]) -> None:
    """A claim to a line, so that a change is easy to see."""
    lines = [f'"{id}": {json.dumps(entry, ensure_ascii=False)}' for id, entry in stored.items()]
    with replacing(SEEDS_FILE) as partial:
        partial.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def _line(name: str, cells: list[str]) -> str:
    return f"{name:<7}" + "".join(f"{cell:<17}" for cell in cells).rstrip()


def _table(found: list[Found]) -> str:
    headings = [f"seed {seed}" for seed in (0, *OTHER_SEEDS)]
    lines = [_line("claim", [*headings, "verdict"])]
    for claim in found:
        others = [other["verdict"] for other in claim["other_seeds"]]
        lines.append(_line(claim["id"], [claim["on_seed_0"], *others, claim["verdict"]]))
    return "\n".join(lines)


def check_seeds(save: bool, workers: int | None) -> str:
    """A table of each claim's verdict on the published seed and the others."""
    if save and INSTALLED:
        raise InputError("--save changes the book's sources, so it needs a checkout")
    with workplace(USUAL_OUT) as (work, scratch):
        found = gather(run_all(runs_with_claims(), work / "notebooks", scratch, workers))
        stored: dict[str, Found] = {claim["id"]: {"evidence": claim["evidence"], "others": []} for claim in found}
        for seed in OTHER_SEEDS:
            repeats = gather(run_all(runs_with_claims(seed=seed), work / "notebooks", scratch, workers))
            for first, again in zip(found, repeats, strict=True):
                other = {"seed": seed, "verdict": again["verdict"], "doubts": _doubts(first, again)}
                stored[first["id"]]["others"].append(other)
    if save:
        _save(stored)
    return _table(with_other_seeds(found, stored))
