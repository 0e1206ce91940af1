"""An agent's forecast of each choice that a subject made."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..agents import named, runnable
from ..agents.variation import class_of, labels_of, parameters_of, varied
from ..checks import MAX_SEED, InputError
from ..engine.leading import Guide, Path
from ..parallel import side_by_side
from ..progress import progress_bar
from ..tasks import ChoiceTask
from .subjects import Subjects, beside

COPIES, MAX_COPIES = 100, 100_000


def agent_from(given: Any) -> Any:
    return named(given, {}) if isinstance(given, str) else given


def guide_for(agent: Any, subjects: Subjects, seed: int) -> Guide:
    example = runnable(varied(agent, {}), ChoiceTask.kind)
    size = len(subjects.places.legal), len(subjects.options)
    return Guide(example, partial(varied, agent), *size, checks.whole("seed", seed, 0, MAX_SEED))


def is_exact(guide: Guide, settings: Mapping[str, Any], path: Path) -> bool:
    """Whether one copy's forecast is the likelihood: the agent states its chances, and they hide no random draw."""
    if not guide.by_chance:
        return False
    first, *others = (guide.lead(settings, path, range(copy, copy + 1)) for copy in range(3))
    return all(np.array_equal(first, other) for other in others)


def fitted_settings(
    agent: Any, fits: pd.DataFrame, options: int, track: bool
) -> dict[str, tuple[dict[str, Any], float]]:
    """Each subject's settings and lapse, from the rows of `fit`'s table that are this agent's."""
    if not isinstance(fits, pd.DataFrame) or not {"subject", "agent", "lapse"} <= set(fits):
        raise InputError("fits must be the table that fit returns")
    for name, value in {"options": options, "track": track}.items():
        if name in fits and (fits[name] != value).any():
            raise InputError(f"the fits were made with {name} = {fits[name].iloc[0]}, but here it is {value}")
    (label,) = labels_of([agent])
    rows = fits[(fits["agent"] == label) | fits["agent"].str.startswith((f"{label} (", f"{label} #"))]
    if rows["agent"].nunique() > 1:  # then it is the one with this agent's settings
        rows = rows[rows["agent"] == labels_of([agent, agent])[0].removesuffix(" #1")]
    if rows["agent"].nunique() != 1:
        found = ", ".join(fits["agent"].unique())
        raise InputError(f"fits must hold exactly one agent called {label}; select its rows from: {found}")
    if rows["subject"].duplicated().any():
        raise InputError("fits has two rows for one subject and agent; give each agent its own label")
    names = [name for name in parameters_of(agent) if name in rows and rows[name].notna().all()]
    # A column with gaps has turned whole numbers and flags into floats.
    kinds = {name: type(about.default) for name, about in getattr(class_of(agent), "settings", {}).items()}
    by_subject = {}
    for row in rows.to_dict("records"):
        settings = {name: kinds.get(name, float)(row[name]) for name in names}
        by_subject[str(row["subject"])] = settings, np.nan_to_num(row["lapse"])
    return by_subject


def replay(
    choices: Any,
    agent: Any,
    *,
    track: bool = False,
    fits: pd.DataFrame | None = None,
    lapse: float = 0.0,
    copies: int = COPIES,
    seed: int = 0,
    workers: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Lead an agent through each subject's choices. Returns those rows, with ``p`` and the agent's variables.

    ``p`` is its forecast of the choice that was made, from the past alone. It then learns from the subject's choice
    and reward. An agent with hidden random state is led as many copies, and all columns are means over them.

    :param choices: a table from :func:`read_choices`, or anything that it reads.
    :param track: the subject stays where it chose, and cannot choose that option next.
    :param fits: a table from :func:`fit`, to use each subject's own settings and lapse.
    :param lapse: the share of choices that are taken to be uniformly random.
    :param copies: how many, where they are needed.
    """
    subjects, agent = Subjects(choices, track), agent_from(agent)
    guide = guide_for(agent, subjects, seed)
    usual: tuple[dict[str, Any], float] = ({}, checks.number("lapse", lapse))
    checks.whole("copies", copies, 1, MAX_COPIES)
    if fits is None:
        own = dict.fromkeys(subjects.paths, usual)
        guide.expect({}, {}, next(iter(subjects.paths.values())))  # one compiled state then serves all subjects
    elif lapse:
        raise InputError("fits holds each subject's own lapse; give fits or lapse, and not both")
    else:
        own = fitted_settings(agent, fits, len(subjects.options), track)
    for name in subjects.paths:
        if name not in own:
            raise InputError(f"fits has no row for the subject {checks.brief(name)}")

    def forecast(part: tuple[Path, np.ndarray, dict[str, Any], float]) -> np.ndarray:
        path, uniform, settings, lapse = part
        needed = 1 if is_exact(guide, settings, path) else copies
        found = guide.lead(settings, path, range(needed), with_variables=True)
        found[0] = (1 - lapse) * found[0] + lapse * uniform
        return found

    parts = [(path, subjects.uniform(path), *own[name]) for name, path in subjects.paths.items()]
    names = ["p", *(each.name for each in guide.variables)]
    columns = np.empty((len(names), len(subjects.table)))
    with progress_bar(len(parts), "subject", progress) as bar:
        done = side_by_side(forecast, parts, checks.workers(workers), guide.is_compiled)
        for rows, found in zip(subjects.rows.values(), done, strict=True):
            columns[:, rows] = found
            bar.update()
    return beside(subjects.table, names).assign(**dict(zip(names, columns, strict=True)))
