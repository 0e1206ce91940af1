"""From a recording's events to frames: what changes on the screen, and a sentence that says why."""

from dataclasses import replace
from typing import Any

from ..basics.moves import NAMES as MOVES
from ..checks import InputError
from ..recording import Recording, unit_routes

USUAL_STEPS, MAX_STEPS = 1000, 50_000
ENDINGS = {
    "explored": "Exploring found the reward",
    "as planned": "Unit {unit} ran as planned, so its trust rises and the link to it is +1",
    "unexpected reward": "A reward came earlier than unit {unit} expected, so the link to it turns −1",
    "slipped": "A slip took the agent off unit {unit}, so it explored to the reward and the link turns −1",
    "failure": "Failure: unit {unit} expected a reward here, so its trust is reset and the link to it turns −1",
    "interrupted": "The trial or the run ended first, so nothing is learned",
}
ERRORS = {"fall": "A fall: back to the start.", "miss": "This site is empty."}
SHOWN = ("steps", "plans", "endings", "units", "trusts", "links", "choices", "timers", "values", "habits", "subgoals")
EDITS = {
    "rewarded": "New habit: a freely chosen move {move} was rewarded, so the cell it left now triggers it.",
    "extended": "The habit grows backwards: the last move was also {move}, so its trigger moves one cell earlier.",
    "chained": "New habit: a free move {move} led to a trigger, so the cell it left becomes a trigger too.",
}


class Film:
    """Has a method for each table of a recording. A frame holds only what differs from the one before."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self.frames = recording, list[dict[str, Any]]()
        self.grid = recording.task.grid
        self.routes = unit_routes(recording)["route"].tolist() if "units" in recording.tables else []
        self.facts: dict[int, list[Any]] = {}  # each unit's route, value and trust
        self.time, self.cell, self.said, self.ending = 0, self.grid.start, 0, ""

    def cut(self, cell: int) -> None:
        """Begin a frame."""
        self.cell, self.said = cell, 0
        self.frames.append({"time": self.time, "cell": cell})

    def say(self, sentence: str, weight: int = 1, jump: str = "") -> None:
        """Of the things that happen in one frame, tell the weightiest."""
        if weight >= self.said:
            self.frames[-1]["say"], self.said = sentence, weight
        if jump:
            self.frames[-1]["jump"] = jump

    def show(self, layer: str, key: Any, value: Any) -> None:
        """None takes the key off the screen."""
        self.frames[-1].setdefault("show", {}).setdefault(layer, {})[str(key)] = value

    def begin(self, time: int) -> None:
        self.time = time
        self.cut(self.grid.start)
        task = self.recording.task
        if (goal := task.hidden_goal(self.recording.results.iloc[time - 1])) is not None:
            self.show("now", "goal", goal)
        if task.grid_in(time) != task.grid_in(time - 1):
            self.show("now", "tiles", task.grid_in(time).tiles)
        if not self.routes:
            self.show("now", "habit", None)
            self.say("The agent is at the start.", 0)

    def steps(self, e: Any) -> None:
        self.cut(e.next_cell)
        if e.reward > 0 and not self.routes:
            timed = "; every running timer updates its Q" * ("timers" in self.recording.tables)
            self.say(f"The goal pays {e.reward:.3g}{timed}.", 2)
        elif e.error and not self.routes:
            error = self.recording.task.error
            self.say(ERRORS[error], 2, error)
        elif not self.routes:
            self.say(f"The agent's move was {MOVES[e.move]}.", 0)

    def plans(self, e: Any) -> None:
        if self.said:
            self.cut(self.cell)
        self.show("now", "unit", e.unit)
        lost = f"Linked unit {e.rejected} lost its draw" if e.rejected else "No link leads on from the last unit"
        if e.rule == "link":
            _, value, trust = self.facts[e.unit]
            why = f"its value {value:.2f} × trust {trust:.1f} beat a random draw"
            self.say(f"The agent replays unit {e.unit}: it is linked from the last unit, and {why}.")
        elif e.rule == "value":
            self.say(f"{lost}, so the agent replays unit {e.unit}, which drew the top score of value × chance.")
        else:
            self.say(f"{lost}, and no rewarded unit came top with a score of at least ε, so the agent explores.")

    def endings(self, e: Any) -> None:
        self.ending = ENDINGS[e.ending].format(unit=e.unit)
        self.say(f"{self.ending}.", jump="failure" * (e.ending == "failure"))

    def units(self, e: Any) -> None:
        self.facts[e.unit] = [self.routes[e.unit - 1], e.value, self.recording.agent.initial_trust]
        if e.source == "merge":
            self.cut(self.cell)
            why = f"the {e.b} successes that led up to this failure"
            self.say(f"Merge: {why} become unit {e.unit}, worth {e.value:.2f}.", jump="merge")
        else:
            self.say(f"{self.ending}; the walk is stored as unit {e.unit}.")
        self._show_unit(e.unit)

    def trusts(self, e: Any) -> None:
        self.facts[e.unit][2] = e.trust
        self._show_unit(e.unit)

    def _show_unit(self, unit: int) -> None:
        route, value, trust = self.facts[unit]
        self.show("units", unit, [route, round(value, 2), round(trust, 2)])

    def links(self, e: Any) -> None:
        self.show("links", f"{e.source} {e.target}", e.w or None)

    def choices(self, e: Any) -> None:
        move = MOVES[e.move]
        self.show("now", "habit", e.habit if e.habit == e.move else None)
        if e.habit >= 0 and e.move != e.habit:
            self.say(f"An exploratory move {move} leaves the habit.", 1)
        elif e.triggered:
            self.say(f"This cell triggers a habit: go {move} until its destination.", 1)
        elif e.habit >= 0:
            self.say(f"The running habit goes on {move}; nothing is decided.", 1)
        else:
            self.say(
                f"No habit runs, so the agent takes {'an exploratory' if e.explored else 'its best'} move: {move}.", 1
            )

    def timers(self, e: Any) -> None:
        self.show("timers", 4 * e.cell + e.move, 1)

    def values(self, e: Any) -> None:
        self.show("timers", 4 * e.cell + e.move, None)
        self.show("q", 4 * e.cell + e.move, round(e.q, 2))

    def habits(self, e: Any) -> None:
        self.show("habits", e.cell, None if e.move < 0 else e.destination)
        if e.edit == "erased":
            self.say("A habit is erased from the table.", 3, "erased habit")
        elif e.edit != "absorbed":
            self.say(EDITS[e.edit].format(move=MOVES[e.move]), 3, "new habit")

    def subgoals(self, e: Any) -> None:
        self.show("now", "goal", e.cell if e.cell >= 0 else None)


def _usual_first(recording: Recording) -> int:
    task = recording.task
    after = getattr(recording.agent, "habits_after", 0)
    return max(task.main_begins, after + 1 if after < task.length else 1)


def film(recording: Recording, run: int, first: int | None, last: int | None) -> dict[str, Any]:
    """One run's frames from trial or episode `first` to `last`. Earlier changes are folded into the first."""
    tables = {name: rows[rows["run"] == run] for name, rows in recording.tables.items() if name in SHOWN}
    recording = replace(recording, results=recording.results.query(f"run == {run}"), tables=tables)
    unit = recording.task.unit
    steps, first = recording.steps, first or _usual_first(recording)
    if steps.empty or steps["step"].iloc[0] != 1:
        raise InputError("a player needs a recording from the beginning of the run, without `since`")
    shown = steps[steps[unit].between(first, last or recording.task.length)].iloc[: None if last else USUAL_STEPS]
    if not 0 < len(shown) <= MAX_STEPS:
        raise InputError(
            f"{unit}s {first} to {last or 'the end'} hold {len(shown):,} steps; a player shows 1 to {MAX_STEPS:,}"
        )
    final = shown.iloc[-1]
    events = [
        (event.Index, name, event)
        for name, rows in tables.items()
        for event in rows[(rows["step"] <= final["step"]) & (rows[unit] <= final[unit])].itertuples()
    ]
    made = Film(recording)
    for _, name, event in sorted(events):
        if getattr(event, unit) > made.time:
            made.begin(getattr(event, unit))
        getattr(made, name)(event)
    frames = [frame for frame in made.frames if frame["time"] >= first]
    opening: dict[str, Any] = {}
    for frame in made.frames[: len(made.frames) - len(frames) + 1]:
        for layer, changes in frame.get("show", {}).items():
            opening.setdefault(layer, {}).update(changes)
    frames[0]["show"] = opening
    grid = made.grid
    return {"unit": unit, "tiles": grid.tiles, "width": grid.width, "frames": frames}
