"""Turns the steps of any agent into frames: what changes on the screen, and sentences that say why."""

from typing import Any

from ..basics.moves import NAMES as MOVES
from ..basics.moves import RETURN
from ..recording import Recording
from ..tasks import CliffTask
from ..tasks.cliff_world import FALL_STEPS

Frame = dict[str, Any]


class Narrator:
    """Tells one run. For each of its `tables`, the method of that name takes one event.

    A frame has a ``time`` (the trial or episode), the agent's ``cell``, and what to ``say``. It may also have:

    - ``show``: by layer and key, what differs from the frame before. It stays on the screen until it is changed.
    - ``mark``: what is new, to be pointed out in this frame alone.
    - ``jump``: the name of the button that leads here.
    """

    tables: tuple[str, ...] = ("steps",)

    def __init__(self, recording: Recording) -> None:
        self.recording, self.task = recording, recording.task
        self.frames: list[Frame] = []
        self.sentences: list[str] = []  # of the latest frame
        self.time = 0
        self.tiles = self.task.grid.tiles
        self.passed_c = False
        last_steps = recording.steps.groupby(self.task.unit)["step"].max()
        self.cut_off_steps = set(last_steps[recording.results["truncated"].to_numpy() > 0])
        self.results = recording.results.to_dict("records")

    def new_frame(self, cell: int, caption: str = "") -> None:
        """The caption stands if nothing else is said in the frame."""
        self.frames.append({"time": self.time, "cell": cell, "say": caption})
        self.sentences = []

    def say(self, sentence: str, jump: str = "") -> None:
        self.sentences.append(sentence)
        self.frames[-1]["say"] = " ".join(self.sentences)
        if jump:
            self.frames[-1]["jump"] = jump

    def show(self, layer: str, key: Any, value: Any) -> None:
        """None takes the key off the screen."""
        self.frames[-1].setdefault("show", {}).setdefault(layer, {})[str(key)] = value

    def mark(self, name: str, value: int) -> None:
        self.frames[-1].setdefault("mark", {})[name] = value

    def begin(self, time: int) -> None:
        """A trial or an episode begins."""
        self.time = time
        self.new_frame(self.task.grid.start, f"A new {self.task.unit} begins at S.")
        goal = self.task.hidden_goal(self.results[time - 1])
        if goal is not None:
            self.show("now", "goal", goal)
        if self.task.grid_in(time).tiles != self.tiles:
            self.tiles = self.task.grid_in(time).tiles
            self.show("now", "tiles", self.tiles)
            self.say("The map has changed. The agent is not told.")
        if self.passed_c:
            self.passed_c = False
            self.show("now", "passed", None)

    def steps(self, step: Any) -> None:
        caption = "The agent returns to S." if step.move == RETURN else f"The agent's move was {MOVES[step.move]}."
        self.new_frame(step.next_cell, caption)
        self.tell_step(step)
        if step.step in self.cut_off_steps:
            self.say(f"The {self.task.unit} has reached its limit of moves, and is cut off.")

    def tell_step(self, step: Any) -> None:
        if isinstance(self.task, CliffTask):
            self._tell_cliff_step(step, self.task)
        elif step.reward > 0:
            self.say(f"The agent finds the reward at {self.tiles[step.next_cell]}.")
        elif step.error:
            self.say(f"A miss: {self.tiles[step.next_cell]} is empty.", "miss")

    def _tell_cliff_step(self, step: Any, task: CliffTask) -> None:
        tile, move = self.tiles[step.next_cell], MOVES[step.move]
        needs_c = "C" in self.tiles and not self.passed_c and (task.reward == "goal" or task.goal_waits)
        if step.error:
            result = "ends the episode" if task.fall_ends else f"costs {FALL_STEPS} steps and leads back to S"
            self.say(f"The move {move} was a fall off the cliff, which {result}.", "fall")
        elif step.next_cell == step.cell:
            self.say(f"The move {move} was blocked.")
        elif tile == "C" and needs_c:
            self.passed_c = True
            self.show("now", "passed", True)
            self.say("The agent passes C, so G will now count.")
        elif tile == "G" and needs_c:
            result = "nothing happens" if task.goal_waits else "the episode ends and pays nothing"
            self.say(f"The agent reaches G without having passed C, so {result}.", "G without C")
        elif tile == "G":
            result = f"pays {step.reward:.3g}" if step.reward > 0 else "ends the episode"
            self.say(f"The agent reaches G, which {result}.")
