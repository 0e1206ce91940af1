"""The checks can fail: cripple an agent, and the verdict flips."""

import pytest

import mazelib as ml
from mazelib.checks import InputError
from mazelib.papers import Study, verdicts
from mazelib.papers import beyond_claims as beyond
from mazelib.papers import episodic_claims as episodic
from mazelib.papers import habit_claims as habit
from mazelib.papers.beyond_experiments import memory_in_use
from mazelib.papers.episodic_experiments import merges, walks, worked_example
from mazelib.publish.claims import hold_prose_to, with_other_seeds
from mazelib.stats import Estimate

NEVER_REPLAYS = {"epsilon": 1000.0, "initial_trust": 0.0}
NEVER_SHARES = {"gamma": 0.0}


@pytest.mark.parametrize(
    ("claim", "runs", "crippled"),
    [
        (episodic.worked_example, 1, {"merge_cap": 0}),
        (episodic.fixed_goal, 200, NEVER_SHARES),
        (episodic.interference, 100, NEVER_SHARES),
        (episodic.sharing_is_random, 200, {"gamma": 1.0}),
        (episodic.sharing_is_worse, 500, NEVER_SHARES),
        (episodic.beats_random, 200, NEVER_REPLAYS),
        (episodic.shorter_paths, 200, NEVER_REPLAYS),
        (episodic.predicts, 1000, {"merge_cap": 0}),
        (episodic.slower_learning, 500, {"epsilon": 3.0}),
        (episodic.typical_solutions, 1000, NEVER_REPLAYS),
        (episodic.reuse_matters, 1000, NEVER_REPLAYS),
        (episodic.merging_matters, 200, NEVER_REPLAYS),
        (episodic.errors_stop, 200, {"inhibition": False}),
        (episodic.cross_steps, 200, NEVER_REPLAYS),
        (episodic.choices_narrow, 50, {"merge_cap": 0}),
        (episodic.structure_and_pretraining, 200, {"merge_cap": 0}),
        (episodic.units_multiply, 20, NEVER_REPLAYS),
        (episodic.more_pretraining, 500, NEVER_REPLAYS),
        (habit.timer_matches_traces, 1000, {"L": 10}),
        (habit.habits_start_at_turns, 30, {"habits_after": 1000}),
        (habit.learns_the_condition, 50, {"L": 5}),
        (habit.triggers_are_subgoals, 1000, {"habits_after": 1000}),
        (beyond.window_must_fit, 30, {"alpha": 0.0}),
        (beyond.suffix_wins, 20, {"span": 1}),
        (beyond.shortcut_is_optimal, 4, {"max_lag": 2}),
        (beyond.shortcut_bears_chance, 2, {"votes": 1}),
        (beyond.shortcut_solves_loops, 4, {"max_lag": 1}),
        (beyond.subgoal_is_optimal, 5, {"epsilon": 0.1}),
        (beyond.subgoal_acts_by_habit, 5, {"epsilon": 0.5}),
        (beyond.subgoal_generalises, 5, {"subgoals": False}),
        (beyond.subgoal_recovers, 5, {"curiosity": 0.0}),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_crippled_agent_flips_the_verdict(claim, runs, crippled):
    healthy = claim.check(Study(runs))["grade"]
    assert healthy in ("reproduced", "partly")
    assert claim.check(Study(runs, **crippled))["grade"] not in (healthy, "reproduced")


def test_a_route_that_goes_on_improving_fails_the_claim_that_habits_do_not():
    plain_task = [
        habit.habits_do_not_improve.measure(Study(200, **change))[0] for change in ({}, {"habits_after": 1000})
    ]
    assert [test.outcome for test in plain_task] == ["holds", "fails"]


@pytest.mark.parametrize(("agent", "grows"), [(ml.EpisodicShortcut(), False), (ml.WindowQ(k=20), True)])
def test_the_memory_probe_sees_growth(agent, grows):
    short, long = (memory_in_use(ml.MazeTask(periods=periods, noise=0.1), agent, 0) for periods in (300, 3000))
    assert (long > 1.1 * short) == grows


def test_too_few_runs_decide_nothing():
    for claim in (episodic.structure_and_pretraining, episodic.three_trial_pieces, episodic.beats_random):
        assert claim.check(Study(2))["verdict"] == "inconclusive"


def test_the_parts_of_a_merge_in_the_worked_example():
    example = worked_example(Study(1))
    assert merges(example, walks(example)).iloc[0][["unit", "parts", "reused"]].tolist() == [4, 2, 0]


def test_a_failure_to_differ_is_not_about_the_same():
    tight, wide, far = (verdicts.about("x", Estimate(*e)) for e in [(1, 0.95, 1.05), (1, 0.5, 1.5), (2, 1.5, 2.5)])
    cases = [[tight], [wide], [far], [tight, far], [tight, wide]]
    expected = ["reproduced", "inconclusive", "not reproduced", "partly", "inconclusive"]
    assert [verdicts.verdict(tests) for tests in cases] == expected


FOUND = {"id": "E99", "notebook": "n", "verdict": "reproduced", "assumed": "reproduced", "evidence": "1.0"}


def test_one_dissenting_seed_makes_a_verdict_inconclusive_and_stops_the_build():
    stored = {"E99": {"evidence": "1.0", "others": [{"seed": 1, "verdict": "partly", "doubts": "x: 0.5"}]}}
    with pytest.raises(InputError, match="claim E99 in notebook n is 'inconclusive'"):
        hold_prose_to(with_other_seeds([FOUND], stored))


def test_seeds_from_other_code_are_not_shown():
    stored = {"E99": {"evidence": "2.0", "others": [{"seed": 1, "verdict": "reproduced", "doubts": ""}]}}
    assert with_other_seeds([FOUND], stored)[0]["other_seeds"] == []
