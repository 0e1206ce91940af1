"""Cuts a film out of a recording: chooses the stretch to show, and has a narrator turn its events into frames."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from ..agents import Episodic, HabitSubgoal, QTimer
from ..checks import InputError
from ..recording import Recording
from .habit_narrator import HabitNarrator
from .narrator import Frame, Narrator
from .unit_narrator import UnitNarrator

USUAL_STEPS, MAX_STEPS = 1000, 50_000


def film(recording: Recording, run: int, first: int | None, last: int | None) -> dict[str, Any]:
    """One run's frames, from trial or episode `first` to `last`, and the map that they are drawn on."""
    recording = _one_run(recording, run)
    first = first or _usual_first(recording)
    task, final = recording.task, _final_step(recording, first, last)
    frames = _narrate(_until(recording, final[task.unit]), final["step"])
    return {
        "unit": task.unit,
        "tiles": task.grid.tiles,
        "width": task.grid.width,
        "cliffs": task.cliffs,
        "frames": _starting_at(first, frames),
    }


def _one_run(recording: Recording, run: int) -> Recording:
    results = recording.results[recording.results["run"] == run]
    tables = {name: rows[rows["run"] == run] for name, rows in recording.tables.items()}
    if tables["steps"].empty or tables["steps"]["step"].iloc[0] != 1:
        raise InputError("a player needs a recording from the beginning of the run, without `since`")
    return replace(recording, results=results, tables=tables)


def _until(recording: Recording, last: int) -> Recording:
    """The recording to the end of this trial or episode."""
    unit = recording.task.unit
    tables = {name: rows[rows[unit] <= last] for name, rows in recording.tables.items()}
    return replace(recording, results=recording.results.head(last), tables=tables)


def _usual_first(recording: Recording) -> int:
    """Where the main task begins, or the habits if they begin later."""
    task = recording.task
    habits_after = getattr(recording.agent, "habits_after", 0)
    return max(task.main_begins, habits_after + 1 if habits_after < task.length else 1)


def _final_step(recording: Recording, first: int, last: int | None) -> Any:
    """The row of `steps` with which the film ends."""
    steps, unit = recording.steps, recording.task.unit
    shown = steps[steps[unit].between(first, last or recording.task.length)]
    if last is None:
        shown = shown.head(USUAL_STEPS)
    if not 0 < len(shown) <= MAX_STEPS:
        raise InputError(
            f"{unit}s {first} to {last or 'the end'} hold {len(shown):,} steps; a player shows 1 to {MAX_STEPS:,}"
        )
    return shown.iloc[-1]


def _narrator_for(recording: Recording) -> Narrator:
    if isinstance(recording.agent, Episodic):
        return UnitNarrator(recording)
    if isinstance(recording.agent, QTimer | HabitSubgoal):
        return HabitNarrator(recording)
    return Narrator(recording)


def _events(name: str, rows: pd.DataFrame) -> Iterator[tuple[int, str, Any]]:
    """Each row after its table's index, which is the order of its events among all the others."""
    return ((event.Index, name, event) for event in rows.itertuples())


def _narrate(recording: Recording, final_step: int) -> Iterator[Frame]:
    """The frames from the beginning of the run to this step."""
    narrator, unit = _narrator_for(recording), recording.task.unit
    told = {name: rows for name, rows in recording.tables.items() if name in narrator.tables}
    streams = [_events(name, rows[rows["step"] <= final_step]) for name, rows in told.items()]
    for _, name, event in heapq.merge(*streams):
        if getattr(event, unit) > narrator.time:
            yield from narrator.frames
            narrator.frames.clear()
            narrator.begin(getattr(event, unit))
        getattr(narrator, name)(event)
    yield from narrator.frames


def _starting_at(first: int, frames: Iterator[Frame]) -> list[Frame]:
    """Drop the frames before `first`. What they left on the screen goes into the opening frame."""
    screen: dict[str, Any] = {}
    for frame in frames:
        for layer, changes in frame.get("show", {}).items():
            screen.setdefault(layer, {}).update(changes)
        if frame["time"] >= first:
            break
    return [{**frame, "show": screen}, *frames]
