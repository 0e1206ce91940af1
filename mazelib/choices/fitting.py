"""Fitting agents to subjects, and comparing the fits."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from .. import checks
from ..agents import Agent
from ..agents.base import UNLIMITED
from ..agents.variation import class_of, labels_of, parameters_of, varied
from ..checks import InputError, brief
from ..engine.leading import Path
from ..parallel import side_by_side
from ..progress import progress_bar
from .forecasts import COPIES, MAX_COPIES, agent_from, guide_for, is_exact
from .search import Range, Search
from .subjects import BLOCK, Subjects, beside

# The columns of the fits, after the settings.
SCORES = ["lapse", "bits", "held_out_bits", "chance_bits", "choices", "log_likelihood", "aic", "bic"]
SCORES += ["free", "note", "options", "track"]

_thread_pools = cache(ThreadpoolController)


def _range(agent: Any, name: str, given: Any) -> Range:
    about = getattr(class_of(agent), "settings", {}).get(name)
    if about and isinstance(about.default, bool):
        raise InputError(f"{name} is true or false, and cannot be fitted; give fit one agent with each")
    if given is None and about and about.high != UNLIMITED:
        given = about.fit or (about.low, about.high)
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError(f"{name} needs a range to be fitted in: free={{{name!r}: (0, 1)}}, or --free {name}=0:1")
    limits = (about.low, about.high) if about else (-UNLIMITED, UNLIMITED)
    low, high = (checks.number(f"each end of the range of {name}", end, *limits) for end in given)
    if low >= high:
        raise InputError(f"the range of {name} must rise, not go from {low:g} to {high:g}")
    return Range(low, high, bool(about and isinstance(about.default, int)))


def usually_free(agent: Any) -> list[str]:
    return [name for name, about in getattr(class_of(agent), "settings", {}).items() if about.fit]


def ranges_of(agents: list[Any], free: Any) -> list[dict[str, Range]]:
    """For each agent, the settings to fit. Its usual ones are among them, unless `free` picks some of those."""
    free = [free] if isinstance(free, str) else free
    if not isinstance(free, Iterable | None):
        raise InputError(f"free must be a list of settings, or a dictionary of their ranges, not {brief(free)}")
    wanted = dict(free) if isinstance(free, Mapping) else dict.fromkeys(free or ())
    for name in wanted:
        checks.choice("setting", name, dict.fromkeys(each for agent in agents for each in parameters_of(agent)))
    found = []
    for agent in agents:
        names = [name for name in wanted if name in parameters_of(agent)]
        if not set(names) & set(usually_free(agent)) and (wanted or free is None):
            names = usually_free(agent) + names
        found.append({name: _range(agent, name, wanted.get(name)) for name in names})
    return found


class Model:
    """An agent, with the settings to fit, ready for these subjects."""

    def __init__(self, agent: Any, ranges: dict[str, Range], subjects: Subjects, copies: int, seed: int) -> None:
        self.guide, self.ranges, self.example = guide_for(agent, subjects, seed), ranges, varied(agent, {})
        if taken := ranges.keys() & {"subject", "agent", *SCORES}:
            raise InputError(f"{min(taken)} is a column of the fits; give that setting another name")
        longest = max(subjects.paths.values(), key=lambda path: len(path.choices))
        first, second = ({name: each.at(place) for name, each in ranges.items()} for place in (0.4, 0.7))
        self.guide.expect(first, second, longest)
        self.is_exact = is_exact(self.guide, first, longest)
        self.copies = range(1 if self.is_exact else copies)
        self.has_lapse = not self.is_exact or not self.guide.lead(first, longest, self.copies).all()
        is_smooth = getattr(self.example, "is_smooth", False) and not any(each.is_whole for each in ranges.values())
        if self.is_exact:
            self.manner = "smooth" if is_smooth else "rough"
        else:
            self.manner = "sampled"
        self.given = {name: getattr(self.example, name) for name in ranges if isinstance(self.example, Agent)}

    def fit(self, part: tuple[Path, np.ndarray]) -> dict[str, Any]:
        """A row of results, for a subject's path and its uniform forecasts."""
        path, uniform = part

        def forecast(settings: dict[str, Any]) -> np.ndarray:
            return self.guide.lead(settings, path, self.copies)[0]

        search = Search(forecast, self.ranges, self.given, uniform if self.has_lapse else None, self.manner)
        best, held_out = search.run()
        count = len(uniform)
        likelihood = -math.log(2) * best.bits.sum() if self.is_exact else math.nan
        free = [*self.ranges, "lapse"] if self.has_lapse else list(self.ranges)
        notes = [f"{name} is on its bound" for name in best.on_bounds]
        if held_out is None:
            notes.append(f"holding out needs over {BLOCK} choices")
        return best.settings | {
            "lapse": best.lapse,
            "bits": best.bits.mean(),
            "held_out_bits": math.nan if held_out is None else held_out.mean(),
            "chance_bits": -np.log2(uniform).mean(),
            "choices": count,
            "log_likelihood": likelihood,
            "aic": 2 * len(free) - 2 * likelihood,
            "bic": math.log(count) * len(free) - 2 * likelihood,
            "free": " ".join(free),
            "note": "; ".join(notes),
        }


def fit(
    choices: Any,
    agents: Any,
    *,
    track: bool = False,
    free: Any = None,
    copies: int = COPIES,
    seed: int = 0,
    workers: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Fit each agent to each subject. Returns a row for each, with the settings, the scores and the subject's groups.

    ``bits`` is the mean of −log₂ p at the best settings. ``held_out_bits`` is the score to compare agents by: settings
    are fitted on alternate blocks of 50 choices, and scored on the others. ``log_likelihood``, ``aic`` and ``bic``
    are given where ``p`` is exact. An agent that can rule a choice out also gets a ``lapse``. ``note`` says which
    settings ended on a bound. The other arguments are as for :func:`replay`.

    :param agents: an agent or a list of them: instances, names or classes.
    :param free: the settings to fit, or a dictionary of their ranges such as ``{"beta": (0, 20)}``. Each agent takes
        those that it has, and also its usual ones unless some of those are named. So ``[]`` fits none. The value that
        an agent is given for a free setting is only a starting point.
    """
    agents = [agent_from(agent) for agent in (agents if isinstance(agents, list | tuple) else [agents])]
    return fit_within(Subjects(choices, track), agents, ranges_of(agents, free), copies, seed, workers, progress)


def fit_within(
    subjects: Subjects,
    agents: list[Any],
    ranges: list[dict[str, Range]],
    copies: int,
    seed: int,
    workers: int | None,
    progress: bool | None = None,
) -> pd.DataFrame:
    if not agents:
        raise InputError("fit needs at least one agent")
    workers, copies = checks.workers(workers), checks.whole("copies", copies, 1, MAX_COPIES)
    models = [Model(agent, free, subjects, copies, seed) for agent, free in zip(agents, ranges, strict=True)]
    changed = [model.example.changed_settings() for model in models if isinstance(model.example, Agent)]
    shown = list(dict.fromkeys(name for settings in (*ranges, *changed) for name in settings if name not in SCORES))
    parts, rows = [(path, subjects.uniform(path)) for path in subjects.paths.values()], []
    design = {"options": len(subjects.options), "track": subjects.track}
    doubt = "no option is ever repeated, as on a track" if subjects.seems_a_track else ""
    # The optimiser's tiny matrices would leave the threads of the BLAS library spinning on every core.
    with _thread_pools().limit(limits=1), progress_bar(len(models) * len(parts), "fit", progress) as bar:
        for label, model in zip(labels_of(agents), models, strict=True):
            held = {
                name: getattr(model.example, name) for name in shown if name in getattr(model.example, "settings", ())
            }
            # With one copy, most of the time goes on the optimiser, which is Python.
            done = side_by_side(model.fit, parts, workers, model.guide.is_compiled and not model.is_exact)
            for subject, found in zip(subjects.paths, done, strict=True):
                found["note"] = "; ".join(filter(None, [found["note"], doubt]))
                rows.append({"subject": subject, "agent": label} | held | found | design)
                bar.update()
    by_subject = [row for first in range(len(parts)) for row in rows[first :: len(parts)]]
    table = pd.DataFrame(by_subject, columns=["subject", "agent", *shown, *SCORES])
    facts = subjects.facts()
    return table.join(beside(facts, table.columns), on="subject") if len(facts.columns) else table
