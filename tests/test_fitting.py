"""Replay and fit, against hand traces, sampling, and a separate likelihood."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy import optimize

import mazelib as ml
from mazelib import parallel

TASK = ml.ChoiceTask("reversal", 400, session=100)
FEW = pd.DataFrame({"choice": list("AABAB"), "reward": [1, 0, 1, 1, 0]})
OWN = """
class Sticky:
    def __init__(self, stay=0.5):
        self.stay = stay
    def reset(self, rng):
        self.rng, self.last = rng, 0
    def act(self, cell, legal):
        return self.last if self.rng.random() < self.stay else 1 - self.last
    def learn(self, cell, move, reward, next_cell, done):
        self.last = move

class Stated(Sticky):
    def chance(self, cell, legal, move):
        return self.stay if move == self.last else 1 - self.stay
"""
exec(OWN, own := {"__name__": "elsewhere"})


@pytest.fixture(scope="module")
def choices():
    return ml.read_choices(ml.simulate(TASK, ml.SoftmaxQ(alpha=0.3, beta=4), 4))


def bits_of(rows, alpha, beta):
    """Rescorla–Wagner for two options, written apart from the library."""
    values, bits = {"A": 0.0, "B": 0.0}, []
    for choice, reward in zip(rows["choice"], rows["reward"], strict=True):
        bits.append(math.log2(1 + math.exp(beta * (sum(values.values()) - 2 * values[choice]))))
        values[choice] += alpha * (reward - values[choice])
    return np.array(bits)


def best_for(rows, part):
    bounds = [(0, 1), (0, 50)]
    return optimize.minimize(lambda x: bits_of(rows, *x)[part].sum(), [0.3, 4], method="Nelder-Mead", bounds=bounds).x


def test_softmax_q_by_hand():
    rows = ml.replay(FEW, ml.SoftmaxQ(alpha=0.5, beta=2))
    assert list(rows["value"]) == [0, 0.5, 0, 0.25, 0.5]
    assert list(rows["prediction_error"]) == [1, -0.5, 1, 0.75, -0.5]
    assert list(rows["p"]) == pytest.approx([1 / (1 + math.exp(-2 * gap)) for gap in (0, 0.5, -0.25, -0.25, -0.125)])


def test_memory_restarts_with_a_session_and_values_are_kept():
    table = pd.DataFrame({"session": [1, 1, 2, 2], "choice": list("ABAB"), "reward": 1})
    assert list(ml.replay(table, ml.ChoiceKernel(alpha=0.5, memory=1))["value"]) == [0, 0, 0.5, 0.5]


def test_the_episodic_agent_by_hand():
    """With no threshold it replays its one unit, A, until that fails."""
    rows = ml.replay(FEW.assign(choice=list("AAABA"), reward=[1, 1, 1, 1, 0]), ml.Episodic(epsilon=0), copies=4000)
    assert list(rows["replaying"][:4]) == [0, 1, 1, 1]
    assert list(rows["trust"][:4]) == pytest.approx([0, 0.1, 0.4, 0.7])
    assert list(rows["p"][:4]) == pytest.approx([0.5, 1, 1, 0], abs=0.03)


@pytest.mark.parametrize("kind", [ml.SoftmaxQ, ml.ChoiceKernel, ml.QLearning, ml.QTimer, ml.ProfitSharing, ml.Random])
def test_a_stated_chance_is_how_often_the_agent_would_choose_so(kind):
    class Sampled(kind):
        compiled = False

        def act(self, cell, legal):
            return super().act(cell, legal)

    rows = ml.simulate(ml.ChoiceTask("w-track", 20, options=4, arms="ABC", track=True), ml.Random())
    exact, sampled = (
        ml.replay(rows, agent, track=True, copies=1000)["p"] for agent in (kind(compiled=False), Sampled())
    )
    assert list(exact) == pytest.approx(list(sampled), abs=0.06) and list(exact) != list(sampled)


@pytest.mark.parametrize("agent", [ml.SoftmaxQ(memory=1), ml.Episodic(), ml.Sarsa()])
def test_a_forecast_uses_only_the_past_and_is_the_same_interpreted(agent, choices):
    rows = choices.head(60)
    whole = ml.replay(rows, agent, copies=5)
    pd.testing.assert_frame_equal(
        whole.head(30), ml.replay(rows.head(30), agent.with_settings(compiled=False), copies=5)
    )
    other = rows.head(30).copy()
    other.loc[other.index[-1], ["choice", "reward"]] = "B" if other["choice"].iloc[-1] == "A" else "A", 0.5
    assert whole["p"].iloc[29] + ml.replay(other, agent, copies=5)["p"].iloc[29] == pytest.approx(1)


def test_a_fit_is_the_maximum_likelihood_and_its_held_out_score_is_held_out(choices):
    found, rows = ml.fit(choices, ml.SoftmaxQ()).iloc[0], choices.query("subject == '0'")
    best, odd = best_for(rows, slice(None)), np.arange(400) // 50 % 2 == 1
    assert [found["alpha"], found["beta"]] == pytest.approx(best, rel=1e-3)
    assert found["aic"] == pytest.approx(4 + 2 * math.log(2) * bits_of(rows, *best).sum())
    held_out = sum(bits_of(rows, *best_for(rows, part))[~part].sum() for part in (odd, ~odd)) / 400
    assert found["held_out_bits"] == pytest.approx(held_out, abs=1e-5) and held_out > found["bits"]


@pytest.mark.parametrize("agent", [ml.SoftmaxQ(memory=1), ml.QTimer(L=2), ml.Episodic()], ids=repr)
def test_the_fitted_settings_give_the_fitted_bits_for_any_workers(agent, choices):
    fits = ml.fit(choices, agent, copies=10, workers=1)
    pd.testing.assert_frame_equal(fits, ml.fit(choices, agent, copies=10, workers=3))
    rows = ml.replay(choices, type(agent)(), fits=fits, copies=10)
    assert list((-np.log2(rows["p"])).groupby(rows["subject"]).mean()) == pytest.approx(list(fits["bits"]))
    assert fits["aic"].isna().all() == fits["lapse"].notna().all() == isinstance(agent, ml.Episodic)


def test_a_variant_that_draws_while_learning_gets_no_likelihood(choices):
    class Distracted(ml.SoftmaxQ):
        attention = ml.setting(0.5, fit=(0, 1))

        def update(self, move, reward, next_state):
            if self.rng.random() < self.attention:
                super().update(move, reward, next_state)

    (found,) = ml.fit(choices.head(200), Distracted(), copies=5).itertuples()
    assert found.free == "alpha beta attention lapse" and np.isnan(found.aic) and found.bits < 0.9


def test_a_setting_that_reset_reads_is_fitted_rightly(choices):
    class Late(ml.SoftmaxQ):
        switch = ml.setting(0.0, fit=(0, 1))

        def reset(self, rng):
            super().reset(rng)
            self.is_on = self.switch > 0.6

        def preference(self, cell, move):
            return super().preference(cell, move) * self.is_on

    found = ml.fit(choices.head(200), Late(), free="switch").iloc[0]
    assert found["switch"] > 0.6 and found["bits"] < 0.9


def test_a_new_setting_is_fitted_beside_the_usual_ones(choices):
    fits = ml.fit(choices.head(100), [ml.SoftmaxQ(), ml.SoftmaxQ(memory=1)], free={"gamma": (0, 0.5)})
    assert set(fits["free"]) == {"alpha beta gamma"}
    rows = ml.replay(choices.head(100), ml.SoftmaxQ(memory=1), fits=fits)
    assert -np.log2(rows["p"]).mean() == pytest.approx(fits["bits"][1])


def test_fits_remember_their_track():
    made = ml.simulate(ml.ChoiceTask(options=3, track=True), ml.Random())
    on, off = (ml.fit(made, ml.Random(), track=track) for track in (True, False))
    assert "as on a track" in off["note"][0] and not on["note"][0]
    with pytest.raises(ml.InputError, match="made with track = True"):
        ml.replay(made, ml.Random(), fits=on)
    with pytest.raises(ml.InputError, match="differ in track"):
        ml.compare_fits(pd.concat([on, off.assign(agent="other")]))


def test_a_learning_curve_keeps_the_places_of_omitted_trials():
    table = pd.DataFrame({"trial": range(1, 7), "choice": ["A", "", "", "B", "A", "B"], "reward": [0, 0, 0, 0, 1, 1]})
    curve = ml.learning_curve(ml.read_choices(table), block=2)
    assert dict(zip(curve["trial"], curve["mean"], strict=True)) == {1.5: 0, 3.5: 0, 5.5: 1}


def test_a_setting_on_its_bound_is_noted(choices):
    found = ml.fit(choices, ml.SoftmaxQ(), free={"alpha": None, "beta": (0, 1)})
    assert set(found["beta"]) == {1} and found["note"].str.contains("beta is on its bound").all()
    assert "over 50 choices" in ml.fit(FEW, "softmax-q")["note"][0]


def test_own_agents_are_fitted_alike_in_other_processes(choices, monkeypatch):
    stays = choices["choice"].eq(choices.groupby("subject")["choice"].shift(fill_value="A"))
    here = ml.fit(choices, own["Stated"], free={"stay": (0.01, 0.99)}, workers=1)
    assert list(here["stay"]) == pytest.approx(list(stays.groupby(choices["subject"]).mean()), abs=2e-3)
    monkeypatch.setattr(parallel, "WORTH_PROCESSES", 0)
    pd.testing.assert_frame_equal(here, ml.fit(choices, own["Stated"], free={"stay": (0.01, 0.99)}, workers=2))
    pd.testing.assert_frame_equal(*(ml.fit(choices, "softmax-q", workers=count) for count in (1, 2)))


def test_agents_are_compared_in_pairs_within_groups():
    fits = pd.DataFrame({"subject": [*"abcd"] * 2, "agent": [*"XXXXYYYY"], "sex": [*"ffmm"] * 2})
    table = ml.compare_fits(fits.assign(held_out_bits=[2, 4, 6, 8, 1, 3, 4, 5]), by="sex").set_index(["sex", "agent"])
    assert list(table["difference"]) == [0, 1, 0, 2.5] and table.loc[("f", "X"), "low"] == 1
    assert table.loc[("m", "X"), "high"] == pytest.approx(2.5 + 12.706 * 0.5, abs=1e-3)


def test_the_fitted_agents_learn_as_the_subjects_did(choices):
    simulated = ml.simulate_fitted(TASK, ml.SoftmaxQ(), ml.fit(choices, ml.SoftmaxQ()), runs=50)
    drawn = ml.Chart.of(ml.plot_learning(choices, {"fitted": simulated}, TASK)).data.groupby("series")["mean"]
    assert drawn.mean()["fitted"] == pytest.approx(drawn.mean()["Subjects"], abs=0.03)
    assert drawn.first()["Subjects"] == choices.query("trial <= 20")["reward"].mean()


def test_the_command(mazelib, tmp_path, choices):
    names = {"0": "=1+1", "1": "007", "2": 'a,"b"', "3": "$x$"}
    table = choices.assign(subject=choices["subject"].map(names), group=choices["subject"] < "2")
    table.rename(columns={"choice": "Lever"}).to_csv(tmp_path / "lab.csv", index=False)
    (tmp_path / "mine.py").write_text(OWN)
    agents = ["--agent", "softmax-q", "--agent", "mine.py:Stated", "--free", "stay=0.01:0.99", "-p", "beta=4"]
    files = ["--out", "fits.csv", "--forecasts", "rows.parquet", "--plot", "fits.svg"]
    said = mazelib("fit", "lab.csv", "--column", "choice=lever", *agents, *files, "--by", "group", "--rule", "reversal")
    assert re.search(r"Softmax-Q: median alpha 0\.\d+\.\nStated: median stay", said.stdout)
    fits = pd.read_csv(tmp_path / "fits.csv", dtype={"subject": str}).query("agent == 'Softmax-Q'")
    assert set(fits["subject"]) == {"'=1+1", "007", 'a,"b"', "$x$"}
    expected = ml.fit(table, ml.SoftmaxQ(beta=4), free="alpha")
    assert sorted(fits["held_out_bits"]) == pytest.approx(sorted(expected["held_out_bits"]))
    rows = pd.read_parquet(tmp_path / "rows.parquet").query("agent == 'Softmax-Q'")
    assert -np.log2(rows["p"]).mean() == pytest.approx(fits["bits"].mean()) and rows["row"].min() == 2
    assert "Softmax-Q forecasts best" in (tmp_path / "fits.svg").read_text("utf-8")

    before = (tmp_path / "fits.csv").read_bytes()
    for options, message in [
        (["--track"], "twice running"),
        (["--by", "trial"], "choose from: group"),
        (["--free", "memory=0:99"], "from 0 to 12"),
        (["--free", "beta=0:20,beta=1:5"], "beta twice"),
        (["--column", "choice=a", "--column", "Choice=b"], "choice twice"),
        (["--agent", "habit-subgoal"], "not in a choice task"),
        (["--forecasts", "lab.csv"], "named twice"),
    ]:
        assert message in mazelib("fit", "lab.csv", "--column", "choice=Lever", *files, *options, status=2).stderr
    assert (tmp_path / "fits.csv").read_bytes() == before


def test_fits_that_contradict_other_input_are_refused(choices):
    fits = ml.fit(choices, [ml.SoftmaxQ(), ml.ChoiceKernel()], free=[])
    with pytest.raises(ml.InputError, match="fits or lapse"):
        ml.replay(choices, ml.SoftmaxQ(), fits=fits, lapse=0.1)
    with pytest.raises(ml.InputError, match="two rows for one subject"):
        ml.simulate_fitted(TASK, ml.SoftmaxQ(), pd.concat([fits, fits]))
    with pytest.raises(ml.InputError, match="several values for one subject"):
        ml.compare_fits(fits, by="bits")


@pytest.mark.parametrize(("rival", "title"), [([0.9, 0.91, 0.92], "forecasts best"), ([0.4, 0.9, 0.92], "not clearly")])
def test_a_plot_names_a_best_agent_only_if_the_interval_excludes_0(rival, title):
    fits = pd.DataFrame({"subject": [1, 2, 3] * 2, "agent": list("AAABBB"), "held_out_bits": [0.5] * 3 + rival})
    assert title in ml.plot_fits(fits).get_title("left")
