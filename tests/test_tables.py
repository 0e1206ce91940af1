"""A table means the same after a trip through a file, and tables that are joined or compared are not confused."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

import mazelib as ml

TASK = ml.MazeTask("t", "AAB", 6, " ".join(["A*2 B*1"] * 6))
STORED = Path(__file__).with_name("records")


def drawn(table):
    line = ml.plot_curves(table, task=TASK).lines[0]
    return np.column_stack([line.get_xdata(), line.get_ydata()])


def test_phases_keep_their_order_through_a_file(tmp_path):
    table = ml.simulate(TASK, ml.Episodic(), 5)
    table.to_csv(tmp_path / "s.csv", index=False)
    again = pd.read_csv(tmp_path / "s.csv")
    assert np.allclose(drawn(again), drawn(table)) and np.allclose(drawn(again.iloc[::-1]), drawn(table))
    assert list(drawn(again)[:, 0]) == list(range(1, 25))


def test_a_table_stored_by_release_1_0_is_what_is_written_now(mazelib, tmp_path):
    mazelib(
        "run",
        "--goals",
        "AAB",
        "--periods",
        3,
        "--pretrain",
        "A*2",
        "--agent",
        "episodic",
        "--runs",
        2,
        "--out",
        "s.csv",
    )
    assert (tmp_path / "s.csv").read_text() == (STORED / "steps.csv").read_text()
    assert list(ml.summarize(pd.read_csv(STORED / "steps.csv")).phase) == ["pretrain-1"] * 2 + ["main"] * 3


def test_joined_seeds_are_told_apart_or_refused():
    tables = [ml.simulate(TASK, ml.Episodic(), 30, seed) for seed in (0, 1)]
    with pytest.raises(ml.InputError, match="run 0 more than once"):
        ml.summarize(pd.concat(tables))
    marked = pd.concat([table.assign(seed=seed) for seed, table in enumerate(tables)])
    renumbered = pd.concat([table.assign(run=table.run + 30 * seed) for seed, table in enumerate(tables)])
    pd.testing.assert_frame_equal(ml.summarize(marked), ml.summarize(renumbered))
    assert set(ml.summarize(marked).runs) == {60}
    assert list(ml.summarize(marked.rename(columns={"seed": "group"}), by="group").runs) == [30, 30]


def test_compare_is_the_paired_t_interval():
    task = ml.MazeTask(periods=20)
    ours, theirs = (ml.simulate(task, agent, 40) for agent in (ml.Episodic(), ml.Episodic(merge_cap=0)))
    per_run = [table.query("period >= 11").groupby("run").steps.mean() for table in (ours, theirs)]
    found = ml.compare(ours, theirs, first=11).iloc[0]
    assert [found.low, found.high] == pytest.approx(ttest_rel(*per_run).confidence_interval())
    assert [found.results, found.baseline] == pytest.approx([means.mean() for means in per_run])
    assert len(ml.compare(ours, theirs, by="period")) == 20
    for other, message in (
        (theirs.query("run > 0"), "same runs"),
        (theirs.query("period < 9"), "differ in length"),
        (ml.simulate(task, ml.Episodic(), 40, per="period"), "both alike"),
    ):
        with pytest.raises(ml.InputError, match=message):
            ml.compare(ours, other)


def test_a_column_called_reward_does_not_make_a_corridor_a_cliff():
    table = ml.simulate(TASK, ml.Random(), 3)
    assert ml.summarize(table.assign(reward=1.0)).equals(ml.summarize(table))


def test_a_sweep_tells_agents_of_one_class_apart():
    agents = [ml.Episodic(), ml.Episodic(merge_cap=2), ml.Random(), ml.Random()]
    assert list(ml.sweep(TASK, agents, runs=2).agent) == [
        "Episodic",
        "Episodic (merge_cap=2)",
        "Random #3",
        "Random #4",
    ]


def test_a_recordings_results_can_be_edited_and_any_label_is_in_the_legend():
    results = ml.record(TASK, ml.Episodic()).results
    for column in ("run", "period", "steps"):
        results.loc[0, column] = 0
    assert not results.loc[0, ["run", "period", "steps"]].any()
    legend = ml.plot_curves({"_mine": ml.simulate(TASK, ml.Random(), 2)}).figure.legends[0]
    assert [text.get_text() for text in legend.texts] == ["_mine"]
