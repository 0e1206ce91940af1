"""A reader's subclass is honoured, compiled, and recompiled when it changes; or it is refused at its own line."""

import os
import random
import subprocess
import sys
import textwrap
from fractions import Fraction

import numpy as np
import pytest

import mazelib as ml

CLIFF, T = ml.CliffTask("..C\nS.G", 40), ml.MazeTask("t", "AAB", 12)
BONUS = 0.0


def both_ways(task, kind, runs=3, **settings):
    compiled, plain = (ml.simulate(task, kind(compiled=way, **settings), runs) for way in (True, False))
    assert compiled.equals(plain)
    return compiled


def shaped(reward):
    return reward + BONUS


class Kitchen(ml.Sarsa):
    """Everything that a variant can add."""

    alpha = 0.5
    patience = 3
    mode = "on"
    surprise = ml.column(0.0, "sum")
    steps_seen = ml.column(0, "last")
    keen = ml.column(False, "any")
    events = {"shocks": {"cell": int, "size": float, "sign": ("down", "up")}}

    def reset(self, rng):
        super().reset(rng)
        self.recency, self.rewards, self.visits = np.zeros(self.cells), ml.Growing(float), ml.Table()

    @property
    def is_on(self):
        return self.mode == "on"

    def learn(self, cell, move, reward, next_cell, done):
        before = self.q[cell, move]
        super().learn(cell, move, shaped(reward), next_cell, done)
        self.recency *= 0.5
        self.recency[cell] = 1
        self.rewards.append(reward)
        self.visits[1000 * cell + len(self.rewards) % 50] += 1
        self.surprise, self.steps_seen = self.q[cell, move] - before, len(self.rewards)
        self.keen = self.is_on and self.visits[1000 * cell] > self.patience
        self.note("shocks", cell, self.surprise, self.surprise > 0)


class Stubborn(ml.Episodic):
    def act(self, cell, legal):
        return legal[0] if self.rng.random() < 0.8 else self.rng.choice(legal)


def test_a_variant_adds_settings_state_columns_and_events():
    table = both_ways(CLIFF, Kitchen, patience=0)
    assert list(table)[-4:] == ["surprise", "steps_seen", "keen", "truncated"]
    assert table.steps.equals(ml.simulate(CLIFF, ml.Sarsa(alpha=0.5), 3).steps)
    assert table.steps_seen.equals(table.groupby("run").steps.cumsum()) and table.keen.any()
    assert (table.surprise % 1).any()
    shocks = ml.record(CLIFF, Kitchen()).shocks
    assert list(shocks.groupby("episode")["size"].last()) == list(table.surprise[:40])
    assert list(shocks.sign == "up") == list(shocks["size"] > 0)
    agent = ml.train(CLIFF, Kitchen())
    assert agent.rewards.to_numpy().sum() == pytest.approx(table.reward[:40].sum()) and agent.recency.max() == 1


def test_declared_columns_reduce_as_they_say():
    trials, periods = (ml.simulate(T, Kitchen(compiled=False, patience=0), 2, per=per) for per in (None, "period"))
    expected = trials.groupby(["run", "period"]).agg({"surprise": "sum", "steps_seen": "last", "keen": "any"})
    assert np.allclose(periods[list(expected)].astype(float), expected.astype(float))


def test_a_subclass_with_its_own_act_is_honoured():
    steps = ml.record(T, Stubborn(compiled=False), range(20)).steps.query("cell == 2")
    assert (steps.move == 1).mean() == pytest.approx(0.9, abs=0.02)


def test_a_changed_constant_or_method_takes_effect(monkeypatch):
    class Shaped(ml.QLearning):
        def learn(self, cell, move, reward, next_cell, done):
            ml.QLearning.learn(self, cell, move, shaped(reward), next_cell, done)

    assert ml.train(CLIFF, Shaped()).q.min() == 0
    monkeypatch.setattr(sys.modules[__name__], "BONUS", -1.0)
    assert ml.train(CLIFF, Shaped()).q.min() < 0
    Shaped.update = lambda self, cell, move, target: None
    assert not ml.train(CLIFF, Shaped()).q.any()


def test_a_softmax_variant_chooses_in_proportion():
    class Softmax(ml.QLearning):
        @staticmethod
        def weight(move):
            return 1.0 + move

        def choose(self, cell, legal):
            return self.rng.choice(legal, p=np.array([self.weight(move) for move in legal]))

    both_ways(CLIFF, Softmax)
    moves = ml.record(CLIFF, Softmax(), range(30)).steps.move
    assert list(moves.value_counts(normalize=True).sort_index()) == pytest.approx([0.1, 0.2, 0.3, 0.4], abs=0.01)


def test_epsilon_can_be_changed_after_training():
    agent = ml.train(CLIFF, ml.QLearning()).with_settings(epsilon=0.0)
    assert {agent.act(3, (0, 1, 2, 3)) for _ in range(200)} == {agent.q[3].argmax()}


def test_a_misspelt_override_is_pointed_out():
    with pytest.warns(UserWarning, match="did you mean learn"):
        type("Mine", (ml.Sarsa,), {"lern": lambda self: None})


def test_a_reset_that_draws_numbers_draws_them_for_each_run():
    class Biased(ml.Random):
        bias = ml.column(0.0)

        def reset(self, rng):
            super().reset(rng)
            self.bias = rng.normal()

    table = both_ways(T, Biased)
    assert table.groupby("run").bias.first().nunique() == 3
    assert table.query("run == 2").reset_index(drop=True).equals(ml.simulate(T, Biased(), range(2, 3)))


def test_an_edit_to_a_file_or_its_helper_takes_effect_in_the_next_process(mazelib, tmp_path):
    agent = """
        import mazelib as ml, helper
        class Mine(ml.Random):
            score = ml.column(0)
            def learn(self, cell, move, reward, next_cell, done):
                self.score = helper.score() + {}
    """
    for own, helped, expected in ((1, 10, 11), (1, 20, 21), (2, 20, 22)):
        (tmp_path / "mine.py").write_text(textwrap.dedent(agent.format(own)))
        (tmp_path / "helper.py").write_text(f"def score():\n    return {helped}\n")
        for path in tmp_path.glob("*.py"):
            os.utime(path, (0, 0))  # as an edit within the same second would look
        run = ["run", "--goals", "A", "--periods", 1, "--runs", 1, "--agent", "mine.py:Mine", "--out", "-"]
        done = mazelib(*run, env={key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"})
        assert done.stdout.split(",")[-2] == str(expected)


def test_saved_code_loads_in_a_process_that_lacks_its_module():
    source = "class Mine(ml.Random):\n    def end_run(self): self.rng.random()\nml.simulate(ml.MazeTask(), Mine())"
    for module in ("first", "second"):
        program = f"import mazelib as ml; exec({source!r}, dict(ml=ml, __name__={module!r}))"
        assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr == ""


class Faulty(ml.Random):
    def reset(self, rng):
        super().reset(rng)
        self.total, self.seen, self.small = 0, {}, np.zeros(2)


class Truncates(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        self.total += reward


class UsesDictionary(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        self.seen[cell] = move


class ForgetsToReset(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        self.count = 1


class IgnoresSeed(Faulty):
    def act(self, cell, legal):
        return legal[np.random.randint(len(legal))]


class IgnoresSeedToo(Faulty):
    def act(self, cell, legal):
        return legal[random.randrange(len(legal))]


class Opens(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        sorted(os.listdir())


class Overruns(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        self.small[cell] = 1


class Replaces(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        self.small = self.small + 1


class Generates(Faulty):
    def act(self, cell, legal):
        return max(move for move in legal)


class Keyed(Faulty):
    def act(self, cell, legal):
        return max(legal, key=lambda move: self.small[0])


class Lists(Faulty):
    def act(self, cell, legal):
        return self.small[list(legal)].argmax()


class Matches(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        match (move, done):
            case (1, True):
                self.small[0] = 1


class Formats(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        print(f"{cell=} {reward:.2f}")


class Imports(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        import math

        self.small[0] = math.sqrt(reward)


class Zips(Faulty):
    def learn(self, cell, move, reward, next_cell, done):
        for first, second in zip(self.small, self.small, strict=True):
            self.small[0] = first + second


class Silent(Faulty):
    def act(self, cell, legal):
        pass


class Cheats(Faulty):
    def act(self, cell, legal):
        return 2


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (Truncates, r"line \d+ \(`self.total \+= reward`\): total begins as int64.*begin it as 0.0"),
        (UsesDictionary, r"\(`self.seen\[cell\] = move`\): seen holds a dict"),
        (ForgetsToReset, r"\(`self.count = 1`\).*give it a first value"),
        (IgnoresSeed, r"randint.*take random numbers from self.rng"),
        (IgnoresSeedToo, r"randrange.*take random numbers from self.rng"),
        (Opens, r"\(`sorted\(os.listdir\(\)\)`\): compiled code cannot use .listdir"),
        (Generates, r"for move in legal\)`\): compiled code has no generator expressions"),
        (Keyed, r"no key= or lambda"),
        (Lists, r"argmax\(\)`\): compiled code has no (?!find)"),
        (Matches, r"\(`case \(1, True\):`\): compiled code can match only single values"),
        (Formats, r"\(`print.*`\): compiled code has no formats"),
        (Imports, r"\(`import math`\): compiled code cannot import"),
        (Zips, r"zip's strict="),
        (Silent, r"act must return a move"),
        (Overruns, r"IndexError"),
        (Replaces, r"self.small\[:\] = "),
    ],
)
def test_what_cannot_be_compiled_gets_a_short_error(kind, message):
    with pytest.raises(ml.InputError, match=message) as refusal:
        ml.simulate(T, kind())
    said = str(refusal.value)
    assert "compiled = False" in said and "\n" not in said and len(said) < 330


@pytest.mark.parametrize("compiled", [True, False])
def test_an_illegal_move_stops_a_variant(compiled):
    with pytest.raises(ml.InputError, match=r"Cheats chose 2 at cell 12; legal were: 0 \(up\)"):
        ml.simulate(T, Cheats(compiled=compiled), 50)


def test_a_fraction_in_a_whole_column_is_refused_in_plain_python_too():
    class Own:
        score = ml.column(0)

        def reset(self, rng):
            pass

        def act(self, cell, legal):
            return legal[-1]

        def learn(self, cell, move, reward, next_cell, done):
            self.score += 0.5

    with pytest.raises(ml.InputError, match=r"begin it as ml.column\(0.0\)"):
        ml.simulate(ml.MazeTask("S..A\n", "A", 1), Own())
    Own.score = type(Own.score)(0.0, "mean", "score", "score")
    assert ml.simulate(ml.MazeTask("S..A\n", "A", 1), Own()).score.item() == 1.5


SCRIPT = """
import mazelib as ml
class Mine(ml.Sarsa):
    def update(self, cell, move, target):
        super().update(cell, move, 2 * target)
print(ml.simulate(ml.MazeTask(periods=5), Mine(), 16).steps.sum())
"""


def test_it_runs_with_no_source_file_no_cache_folder_or_no_compiler(tmp_path):
    (tmp_path / "file").touch()
    outputs = {
        subprocess.check_output([sys.executable, "-"], input=SCRIPT, text=True, env=os.environ | change)
        for change in ({"NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache")}, {"NUMBA_DISABLE_JIT": "1"})
    }
    assert len(outputs) == 1


DEFERRING = """
import typing
lazy import math
lazy import not_installed
lazy from math import sqrt
import mazelib as ml

if typing.TYPE_CHECKING:
    from somewhere import Cell, Notes

class Rooted(ml.Sarsa):
    notes: Notes
    scale: float = 1

    def learn(self, cell: Cell, move, reward, next_cell: Cell, done):
        super().learn(cell, move, self.scale * sqrt(math.fabs(reward)), next_cell, done)

class Plain:
    def __init__(self, move: Cell = 0):
        self.move = move

    def reset(self, rng): ...

    def learn(self, *step): ...

    def act(self, cell, legal):
        return legal[self.move]
"""


def test_lazy_imports_and_annotations_that_only_a_type_checker_can_read(mazelib, tmp_path):
    (tmp_path / "late.py").write_text(DEFERRING)
    (tmp_path / "map.txt").write_text("..C\nS.G")
    run = ["run", "--maze", "map.txt", "--episodes", 5, "--max-moves", 50, "--runs", 2, "--out", "-", "--agent"]
    rooted = [*run, "late.py:Rooted", "-p", "scale=0.5"]
    assert mazelib(*rooted).stdout == mazelib(*rooted, "-p", "compiled=false").stdout
    assert len(mazelib(*run, "late.py:Plain", "-p", "move=1").stdout.splitlines()) == 1 + 2 * 5


class Slotted:
    __slots__ = ("count",)


@pytest.mark.parametrize(("state", "message"), [(Slotted(), "a Slotted with __slots__,"), (Fraction(), "a Fraction,")])
def test_slots_are_blamed_only_in_a_class_of_the_readers(state, message):
    class Keeps(ml.Random):
        def reset(self, rng):
            super().reset(rng)
            self.kept = state

        def learn(self, cell, move, reward, next_cell, done):
            self.kept.count += 1

    with pytest.raises(ml.InputError, match=message):
        ml.simulate(T, Keeps())
