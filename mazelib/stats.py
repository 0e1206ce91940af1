"""Means with 95% intervals. The run is always the unit: rows of one run are never treated as independent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.special import stdtrit

from . import checks
from .checks import InputError
from .tables import declare, kind_of, run_keys

Z = 1.959963984540054
FEWEST, FEWEST_ALIKE = 10, 30  # values in a sample that a verdict can rest on; more if they are all the same
SETTLED = 20  # the periods that must follow, all predicted, before a run counts as converged


class Estimate(NamedTuple):
    """A ``value`` with its 95% interval, ``low`` to ``high``. It prints as all three."""

    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> Estimate:
        return cls(float(value), float(value), float(value))

    def __format__(self, spec: str) -> str:
        value, low, high = (format(number, "z" + (spec or ".2f")).replace("-", "−") for number in self)
        return value if self.low == self.high else f"{value} [{low}, {high}]"


class TooFew(Estimate):
    """From a sample too small for its spread to be trusted. It decides no verdict."""


def t_interval(mean: Any, deviation: Any, runs: Any) -> tuple[Any, Any]:
    """The ends of Student's 95% interval, for numbers or for columns of them."""
    half = stdtrit(runs - 1, 0.975) * deviation / np.sqrt(runs)
    return mean - half, mean + half


def _wilson_interval(share: Any, runs: Any) -> tuple[Any, Any]:
    centre, scale = share + Z**2 / (2 * runs), 1 + Z**2 / runs
    half = Z * np.sqrt(share * (1 - share) / runs + (Z / (2 * runs)) ** 2)
    return np.clip((centre - half) / scale, 0, share), np.clip((centre + half) / scale, share, 1)


def mean(per_run: Any) -> Estimate:
    """Student's interval, or Wilson's if each run gives a yes or a no."""
    values = np.asarray(per_run)
    centre = float(values.mean()) if len(values) else np.nan
    if values.dtype == bool and len(values):
        return Estimate(centre, *map(float, _wilson_interval(centre, len(values))))
    if len(values) < 2:
        return TooFew(centre, -np.inf, np.inf)
    low, high = map(float, t_interval(centre, values.std(ddof=1), len(values)))
    is_enough = len(values) >= (FEWEST if np.ptp(values) else FEWEST_ALIKE)
    return (Estimate if is_enough else TooFew)(centre, low, high)


def ratio(top: Any, bottom: Any) -> Estimate:
    """The ratio of two means over paired runs, with the delta method's interval."""
    top, bottom = np.asarray(top, float), np.asarray(bottom, float)
    if not len(top):
        return TooFew(np.nan, -np.inf, np.inf)
    if bottom.mean() == 0:
        return Estimate(np.inf if top.mean() else np.nan, -np.inf, np.inf)
    value = top.mean() / bottom.mean()
    spread = mean((top - value * bottom) / bottom.mean())
    return type(spread)(float(value), value + spread.low - spread.value, value + spread.high - spread.value)


def _is_between(results: pd.DataFrame, first: int = 1, last: int | None = None, phase: str = "main") -> pd.Series:
    time = results[kind_of(results).clock]
    kept = time.between(first, time.max() if last is None else last)
    if "phase" in results:
        kept &= results["phase"] == phase
    if not kept.any():
        raise InputError(f"the results have no {time.name} from {first} to {last}")
    return kept


def between(results: pd.DataFrame, first: int = 1, last: int | None = None, phase: str = "main") -> pd.DataFrame:
    """The rows of episodes, or of one phase's periods, from `first` to `last`."""
    return results[_is_between(results, first, last, phase)]


def window(results: pd.DataFrame, measure: str, first: int = 1, last: int | None = None, phase: str = "main") -> Any:
    """Each run's mean of a measure in a window."""
    rows = results.loc[_is_between(results, first, last, phase), results.columns.isin(["run", measure])]
    return rows.groupby("run")[measure].mean().to_numpy()


def convergence(by_period: pd.DataFrame) -> np.ndarray:
    """Each run's first main period from which all, at least 20, are predicted; infinity if it is censored."""
    main = by_period.loc[_is_between(by_period), ["run", "period", "predicted"]]
    last_wrong = main["period"].where(~main["predicted"], 0).groupby(main["run"]).max().to_numpy()
    return np.where(last_wrong <= main["period"].max() - SETTLED, last_wrong + 1.0, np.inf)


def _rows(results: pd.DataFrame, measure: str | None, by: Any) -> tuple[pd.DataFrame, pd.DataFrame, list[str], str]:
    """The results in order; each row's `value`, whether it was `cut` off and so `flattered`; the keys; the measure."""
    kind = kind_of(results)
    numeric = [str(name) for name in results.select_dtypes(["number", "bool"])]
    measure = checks.choice("measure", measure or kind.measure, numeric)
    for name in ("run", "truncated"):
        checks.choice("column", name, list(results))
    if by is None:
        up_to_clock = kind.keys[: kind.keys.index(kind.clock) + 1]
        by = [key for key in up_to_clock if key in results]
    keys = [checks.choice("column", key, list(results)) for key in ([by] if isinstance(by, str) else by)]
    results = kind.ordered(results)
    flattered = kind.flattered(results, measure) if results["truncated"].any() else None
    columns = {"value": results[measure], "cut": results["truncated"]}
    rows = pd.DataFrame(columns | {"flattered": False if flattered is None else flattered}, copy=False)
    return results, rows, keys, measure


def _per_run(rows: pd.DataFrame, results: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """`rows`, combined into one for each value of the keys, which include those of the run."""
    groups = rows.groupby([results[key] for key in dict.fromkeys(keys)], observed=True)
    return groups.agg(value=("value", "mean"), cut=("cut", "sum"), flattered=("flattered", "any"))


def _over_runs(runs: pd.DataFrame, keys: list[Any], shares: bool) -> pd.DataFrame:
    """The mean and its interval for each value of the keys. With `shares`, each run's value is a yes or a no."""
    groups = runs.groupby(keys or np.zeros(len(runs)), observed=True)
    centre, count = groups["value"].mean(), groups.size()
    low, high = _wilson_interval(centre, count) if shares else t_interval(centre, groups["value"].std(), count)
    columns = {"mean": centre, "low": low, "high": high, "runs": count, "truncated": groups["cut"].sum()}
    return pd.DataFrame(columns | {"flattered": groups["flattered"].any()}).reset_index(drop=not keys)


def leave_open(summary: pd.DataFrame, flattered: Any) -> pd.DataFrame:
    """Where a cut-off hides part of a cost, the mean is unknown, and what was seen is only a bound."""
    cost = flattered & (summary["mean"] >= 0)  # steps and errors; the other kind is a negative reward
    seen = summary["mean"]
    low = seen.where(flattered, summary["low"]).mask(flattered & ~cost, -np.inf)
    high = seen.where(flattered, summary["high"]).mask(cost, np.inf)
    return summary.assign(mean=seen.mask(flattered), low=low, high=high)


def summarize(results: pd.DataFrame, measure: str | None = None, by: str | Sequence[str] | None = None) -> pd.DataFrame:
    """A curve: ``mean``, its 95% interval ``low`` to ``high``, ``runs``, and how many rows were ``truncated``.

    A trial that was cut off hides the rest of its steps, errors and costs. Their ``mean`` is then missing;
    one end of the interval is the mean of what was seen, and the bad side is open. To pool tables of several seeds,
    give each a column ``seed``.

    It averages the table's own rows. So ``predicted`` is the share of trials, or, in a table made with
    ``per="period"``, the share of whole periods, as in the book's figures.

    :param measure: a column; by default ``steps`` in a corridor maze and ``reward`` on a cliff.
    :param by: the columns to group by; by default ``phase`` and ``period``, or ``episode``.
    """
    return _summary(*_rows(results, measure, by), grouped=False)


def summarize_groups(results: pd.DataFrame, measure: str | None = None) -> pd.DataFrame:
    """`summarize`, where rows have been given one number on purpose: a block of episodes, or a group of runs."""
    return _summary(*_rows(results, measure, None), grouped=True)


def _is_one_row_a_run(results: pd.DataFrame, keys: list[str]) -> bool:
    """Whether a group holds at most one row of each run, which spares the slow step of combining them."""
    return {key for key in kind_of(results).keys if key in results} <= set(keys)


def _summary(results: pd.DataFrame, rows: pd.DataFrame, keys: list[str], measure: str, grouped: bool) -> pd.DataFrame:
    of_run = ["run"] if grouped else run_keys(results, keys)
    if not grouped and _is_one_row_a_run(results, keys):
        runs, groups = rows.astype({"value": float}), [results[key] for key in dict.fromkeys(keys)]
    else:
        runs, groups = _per_run(rows, results, [*keys, *of_run]), keys
    is_yes_or_no = results[measure].dtype == bool and len(runs) == len(results)
    summary = _over_runs(runs, groups, shares=is_yes_or_no)
    flattered = summary.pop("flattered")
    return declare(leave_open(summary, flattered), kind_of(results))


def compare(
    results: pd.DataFrame,
    baseline: pd.DataFrame,
    measure: str | None = None,
    *,
    first: int = 1,
    last: int | None = None,
    by: str | Sequence[str] = (),
) -> pd.DataFrame:
    """How much higher a measure is in ``results`` than in ``baseline``, paired by run.

    Returns both means, their ``difference``, its 95% interval ``low`` to ``high``, ``runs`` and ``truncated``. As in
    :func:`summarize`, a mean that a cut-off hides is missing.

    :param first: with ``last``, the main periods or the episodes to average over.
    :param by: ``"period"`` or ``"episode"`` gives a row for each.
    """
    if kind_of(results) is not kind_of(baseline):
        raise InputError("results from two kinds of task cannot be compared")
    if (kind_of(results).unit in results) != (kind_of(results).unit in baseline):
        raise InputError("one table has a row for each trial and the other for each period; simulate both alike")
    windows = [between(table, first, last) for table in (results, baseline)]
    if len({frozenset(rows[kind_of(rows).clock].unique()) for rows in windows}) > 1:
        raise InputError("the two tables differ in length; choose what they share with first= and last=")
    per_run = []
    for table in windows:
        table, rows, keys, measure = _rows(table, measure, by)
        per_run.append(_per_run(rows, table, [*keys, *run_keys(table, keys)]))
    ours, theirs = per_run
    if not ours.index.equals(theirs.index):
        raise InputError("the two tables must hold the same runs, which are compared in pairs")
    pairs = (ours.astype(float) + theirs.astype(float)).assign(value=ours["value"] - theirs["value"])
    found = _over_runs(pairs.astype({"cut": int}), keys, shares=False).rename(columns={"mean": "difference"})
    found.loc[found.pop("flattered"), ["difference", "low", "high"]] = np.nan
    for place, (name, runs) in enumerate((("results", ours), ("baseline", theirs)), len(keys)):
        means = _over_runs(runs, keys, shares=False)
        found.insert(place, name, means["mean"].mask(means["flattered"]))
    found.insert(len(keys), "measure", measure)
    return found
