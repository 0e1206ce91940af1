"""What `mazelib fit` writes: the fits, the forecasts, the plot and a summary."""

import math
from argparse import Namespace
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..agents.variation import labels_of
from ..checks import InputError
from ..choices.comparing import compare_fits, simulate_fitted, trials_taken
from ..choices.fitting import fit_within
from ..choices.forecasts import replay
from ..choices.subjects import Subjects
from ..files import replacing
from ..tasks import ChoiceTask
from .outputs import TableFormat, check_picture, stream_for_messages
lazy from ..plot import Chart, plot_fits, plot_learning

SIMULATED_RUNS = 400  # for each agent's learning curve, shared among the subjects
CURVES_HEIGHT = 3.2  # inches


class Fitted(NamedTuple):
    label: str
    agent: Any
    rows: pd.DataFrame  # its own, in the table of fits


def _by_agent(fits: pd.DataFrame, agents: list[Any]) -> list[Fitted]:
    labels = labels_of(agents)
    return [Fitted(label, agent, fits[fits["agent"] == label]) for label, agent in zip(labels, agents, strict=True)]


def task_like(subjects: Subjects, arguments: Mapping[str, Any]) -> ChoiceTask:
    """The task with the subjects' options, and the sessions of the subject of median length."""
    table = subjects.table
    trials = trials_taken(table, ["subject"]).astype(int)
    session_lengths = trials.groupby([table["subject"], table["session"]], sort=False).sum()
    totals = session_lengths.groupby("subject").sum().sort_values(kind="stable")
    median_subject = totals.index[len(totals) // 2]
    sessions = session_lengths[median_subject].tolist()
    return ChoiceTask(trials=sum(sessions), options=subjects.options, session=sessions, **arguments)


def _forecasts(choices: pd.DataFrame, fits: pd.DataFrame, agents: list[Any], args: Namespace) -> pd.DataFrame:
    """A row for each agent and choice."""
    labels, parts = [], []
    for label, agent, rows in _by_agent(fits, agents):
        part = replay(
            choices, agent, fits=rows, track=args.track, copies=args.copies, seed=args.seed, workers=args.workers
        )
        labels.append(label)
        parts.append(part.rename(columns={"agent": "agent_in_file"}))
    table = pd.concat(parts)
    table.insert(1, "agent", pd.Index(labels).repeat(len(choices)))
    return table.reset_index(allow_duplicates=True)


def _draw(
    path: Path, subjects: Subjects, fits: pd.DataFrame, agents: list[Any], task: ChoiceTask | None, args: Namespace
) -> None:
    simulated = {}
    if task:
        runs_per_subject = math.ceil(SIMULATED_RUNS / len(subjects.paths))
        for label, agent, rows in _by_agent(fits, agents):
            simulated[label] = simulate_fitted(task, agent, rows, runs_per_subject, args.seed)
    comparison_height = 1.1 + 0.25 * len(compare_fits(fits, args.by))
    # The empty row between the two panels lets each have its own margins.
    chart = Chart.stacked("", [1, 0, 1], [comparison_height, 0.01, CURVES_HEIGHT], comparison_height + CURVES_HEIGHT)
    above, below = chart
    plot_fits(fits, args.by, above.ax)
    plot_learning(subjects.table, simulated, task, below.ax)
    chart.save(path)


def _comparison(fits: pd.DataFrame, by: str | None) -> str:
    table = compare_fits(fits, by).to_string(index=False, float_format="{:.3f}".format)
    return f"Bits per choice; less is better, and chance is {fits['chance_bits'].mean():.3f}.\n{table}"


def _settings_found(rows: pd.DataFrame) -> str:
    """One agent's median settings, and for how many subjects each note was made."""
    medians = ", ".join(f"{name} {rows[name].median():.3g}" for name in rows["free"].iloc[0].split())
    notes = rows["note"].str.split("; ").explode().value_counts().drop("", errors="ignore")
    remarks = [f"{note} in {count:,} of {len(rows):,}" for note, count in notes.items()]
    return "; ".join([f"median {medians}" if medians else "nothing fitted", *remarks])


def _summary(fits: pd.DataFrame, by: str | None, is_scored: bool) -> str:
    lines = [_comparison(fits, by) if is_scored else "No subject has enough choices to hold some out."]
    for label, rows in fits.groupby("agent", sort=False):
        lines.append(f"{label}: {_settings_found(rows)}.")
    return "\n".join(lines)


def write_fits(
    subjects: Subjects, agents: list[Any], ranges: list[dict[str, Any]], task: ChoiceTask | None, args: Namespace
) -> None:
    """Every output is checked before the fit begins, and each is written whole or not at all."""
    choices = subjects.table
    messages = stream_for_messages(args.out, args.forecasts)
    with ExitStack() as later:
        if args.plot:
            check_picture(args.plot)
            if not subjects.can_hold_out:
                raise InputError("no subject has enough choices to hold some out, so there is nothing to plot")
            picture = later.enter_context(replacing(args.plot))
        formats = {path: TableFormat(path) for path in (args.out, args.forecasts) if path}
        writers = {path: later.enter_context(each.writing()) for path, each in formats.items()}

        def write(path: Path, table: pd.DataFrame) -> None:
            writers[path](formats[path].encode(table, is_first=True))

        sizes = f"Subjects: {len(subjects.paths):,}. Choices: {len(choices):,}."
        print(sizes, choices.attrs["notes"], file=messages, flush=True)
        fits = fit_within(subjects, agents, ranges, args.copies, args.seed, args.workers)
        if args.out:
            write(args.out, fits)
        if args.forecasts:
            write(args.forecasts, _forecasts(choices, fits, agents, args))
        if args.plot:
            _draw(picture, subjects, fits, agents, task, args)
    print(_summary(fits, args.by, subjects.can_hold_out), file=messages)
    if args.plot and not task:
        print("To draw the fitted agents' own learning curves too, give the task's --rule.", file=messages)
