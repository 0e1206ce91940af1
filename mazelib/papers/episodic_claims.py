"""The claims of Aota and Yamaguchi. Steps are per trial; differences and ratios are paired by run."""

from dataclasses import replace
from typing import Any

from ..agents import Episodic, ProfitSharing
from ..measures.speed import convergence_rates
from ..stats import Estimate, mean, ratio, window
from ..tasks import MazeTask
from . import episodic_experiments as experiments
from .episodic_experiments import CROSS, CROSS_PRETRAINED, EARLY, LATE, NESTED, T_PRETRAINED, WHOLE, T, conditions
from .study import Study
from .verdicts import (
    EXAMPLE,
    MUCH,
    NEARLY_ALL,
    NOT_REPRODUCED,
    REPRODUCED,
    SET_UP,
    TYPICALLY,
    Test,
    about,
    above,
    at_least,
    at_most,
    below,
    claim,
    strictly_within,
    within,
)


def steps(
    study: Study, task: MazeTask, periods: tuple[int, int | None], agent: Any = Episodic, phase: str = "main"
) -> Any:
    """Each run's mean steps per trial in these periods."""
    return window(study.table(task, agent), "steps", *periods, phase)


def all_predicted(study: Study, task: MazeTask, first: int, last: int, **changes: Any) -> Any:
    """For each run, whether it predicted the goal throughout these periods."""
    return window(study.table(task, Episodic, **changes), "predicted", first, last) == 1


def _beats_random(study: Study, task: MazeTask) -> list[Test]:
    return [
        below(f"steps in the main task, {name}", mean(steps(study, variant, WHOLE)), task.random_level)
        for name, variant in conditions(task).items()
    ]


def _pretraining_shortens(study: Study, task: MazeTask) -> Test:
    plain, pretrained = (steps(study, variant, WHOLE) for variant in conditions(task).values())
    return above("steps saved by pre-training in the main task", mean(plain - pretrained), 0)


@claim("E01", "§2.5, Fig. 5", REPRODUCED, EXAMPLE)
def worked_example(study: Study) -> list[Test]:
    """In the worked example, three episodes give four units, and the merged one has the highest value."""
    example = experiments.worked_example(study)
    if example is None:
        return [at_least("runs in 10,000 that follow the example", Estimate.exact(0), 1, ".0f")]
    made = example.units.query("step <= 17")
    merged = made["source"] == "merge"
    best_merged = made["value"].where(merged, 0).max()  # 0 if there is none
    lead = best_merged - made["value"][~merged].max()
    return [
        within("units after the third episode", Estimate.exact(len(made)), 4, 4, ".0f"),
        above("the merged unit's lead in value", Estimate.exact(lead), 0, ".3f"),
    ]


@claim("E02", "§3.1", REPRODUCED, SET_UP)
def random_level(study: Study) -> list[Test]:
    """Random choice takes 9 steps a trial in the T-maze."""
    return [within("expected steps of a random walker", Estimate.exact(T.random_level), 9, 9)]


@claim("E03", "§3.2, Fig. 7", REPRODUCED)
def fixed_goal(study: Study) -> list[Test]:
    """Over the 200 periods with the goal at A, Profit Sharing learns the more efficiently."""
    ours, theirs = (steps(study, T_PRETRAINED, WHOLE, agent, "pretrain-1") for agent in (Episodic, ProfitSharing))
    return [above("steps a trial that it saves", mean(ours - theirs), 0, ".3f")]


@claim("E04", "§3.2, Fig. 7", REPRODUCED)
def interference(study: Study) -> list[Test]:
    """When the goal moves to B, Profit Sharing suffers large interference, and the episodic agent far less."""
    ours, theirs = (steps(study, T_PRETRAINED, EARLY, agent, "pretrain-2") for agent in (Episodic, ProfitSharing))
    return [
        at_least("Profit Sharing's steps in the first 10 B trials", mean(theirs), MUCH * T.random_level, ".0f"),
        at_most("the episodic agent's, as a ratio to that", ratio(ours, theirs), 1 / MUCH, ".3f"),
    ]


@claim("E05", "§3.2, Fig. 7", REPRODUCED)
def sharing_is_random(study: Study) -> list[Test]:
    """After pre-training, Profit Sharing does about as well as random choice on AAB."""
    return [about("its steps in the main task", mean(steps(study, T_PRETRAINED, WHOLE, ProfitSharing)), T.random_level)]


@claim("E06", "§3.2, Fig. 7", REPRODUCED)
def sharing_is_worse(study: Study) -> list[Test]:
    """Without pre-training, Profit Sharing does worse than random choice."""
    return [above("its steps in the main task", mean(steps(study, T, WHOLE, ProfitSharing)), T.random_level)]


@claim("E07", "§3.2, Fig. 7", REPRODUCED)
def beats_random(study: Study) -> list[Test]:
    """The episodic agent beats random choice, with and without pre-training."""
    return _beats_random(study, T_PRETRAINED)


@claim("E08", "§3.2, Fig. 7", REPRODUCED)
def shorter_paths(study: Study) -> list[Test]:
    """Pre-training gives shorter paths."""
    return [_pretraining_shortens(study, T_PRETRAINED)]


@claim("E09", "§3.2, Fig. 8", REPRODUCED)
def predicts(study: Study) -> list[Test]:
    """Nearly all agents predict the goal by period 30."""
    return [
        at_least(f"agents predicted in period 30, {name}", mean(all_predicted(study, task, 30, 30)), NEARLY_ALL, ".1%")
        for name, task in conditions(T_PRETRAINED).items()
    ]


@claim("E10", "§3.2, Fig. 8", REPRODUCED)
def slower_learning(study: Study) -> list[Test]:
    """Pre-training slows learning slightly."""
    plain, pretrained = (1 - window(study.table(task, Episodic), "predicted", 1, 30) for task in (T, T_PRETRAINED))
    what = "unpredicted periods among the first 30, with ÷ without"
    return [strictly_within(what, ratio(pretrained, plain), 1, MUCH)]


@claim("E11", "§3.3, Figs 9, 10", REPRODUCED, EXAMPLE)
def typical_solutions(study: Study) -> list[Test]:
    """A pre-trained agent can end on one three-episode unit, merged from units of its pre-training, and an agent
    without pre-training on a long unit."""
    plain, pretrained = (experiments.outcomes(study, task) for task in (T, T_PRETRAINED))
    neat = pretrained["one_period"] & (pretrained["reused"] == len(T.pattern))
    return [
        above("pre-trained agents that end on such a unit", mean(neat), 0, ".1%"),
        above("others that end on a unit of over three episodes", mean(plain["rewards"] > 3), 0, ".1%"),
    ]


@claim("E20", "§3.3", REPRODUCED)
def reuse_matters(study: Study) -> list[Test]:
    """Units from pre-training are reused, and it matters that the old sequences are parts of the new one."""
    related, unrelated = (steps(study, task, WHOLE) for task in (experiments.RELATED, experiments.UNRELATED))
    reuses = experiments.outcomes(study, T_PRETRAINED)["first_merge_reuses"]
    return [
        above("agents whose first merge in the main task reuses such a unit", mean(reuses), TYPICALLY, ".1%"),
        above(
            "steps saved on AAB in the cross maze by pre-training on A and B, not on C", mean(unrelated - related), 0
        ),
    ]


@claim("E12", "§3.3", REPRODUCED)
def merging_matters(study: Study) -> list[Test]:
    """Merging consecutive successes into one unit is important for learning."""
    without, usual = all_predicted(study, T, 30, 30, merge_cap=0), all_predicted(study, T, 30, 30)
    test = at_most("agents predicted in period 30, without ÷ with merging", ratio(without, usual), 1 / MUCH, ".3f")
    return [test._replace(undecided=study.settings.get("merge_cap") == 0)]  # then there is nothing to compare


@claim("E13", "§3.5, Fig. 12", REPRODUCED)
def errors_stop(study: Study) -> list[Test]:
    """In the cross maze, agents in both conditions stop making errors in the end."""
    tests = []
    for name, task in conditions(replace(CROSS_PRETRAINED, periods=3000)).items():
        halfway, end = (all_predicted(study, task, last - 19, last) for last in (1500, 3000))
        test = at_least(f"agents with no error in the last 20 of 3000 periods, {name}", mean(end), NEARLY_ALL, ".1%")
        # The paper sets no deadline, so a share that is still rising has not failed.
        is_rising = mean(end.astype(float) - halfway).low > 0
        tests.append(test._replace(undecided=test.outcome == "fails" and is_rising))
    return tests


@claim("E14", "§3.5, Fig. 13", REPRODUCED)
def cross_steps(study: Study) -> list[Test]:
    """In the cross maze both conditions beat random choice, and pre-training gives shorter paths."""
    return [*_beats_random(study, CROSS_PRETRAINED), _pretraining_shortens(study, CROSS_PRETRAINED)]


@claim("E15", "§3.5, Fig. 14", REPRODUCED, EXAMPLE)
def choices_narrow(study: Study) -> list[Test]:
    """An agent can narrow its choices to recent units, and end on a combination of several."""
    found = experiments.outcomes(study, CROSS)
    recent = found["recent"].dropna()
    several = found["converged"] & (found["units"] > 1)
    return [
        above("replays before the last error that use the newer half of the units", mean(recent), TYPICALLY, ".1%"),
        above("agents that converge on two units or more", mean(several), 0, ".1%"),
    ]


@claim("E16", "§4.1", REPRODUCED)
def structure_and_pretraining(study: Study) -> list[Test]:
    """A doubly periodic task after pre-training is learned much faster than a plain 42-trial one without."""
    nested = convergence_rates(experiments.structure_table(study, NESTED, False))
    plain = convergence_rates(experiments.structure_table(study, replace(NESTED, pretrain=""), True))
    # A ratio is unstable when its divisor is near 0, so test "twice as large" as a difference.
    what = "runs that converge in 100 periods of trying, beyond twice the plain task's rate"
    return [above(what, mean(nested - MUCH * plain), 0, ".3f")]


@claim("E17", "§4.1", NOT_REPRODUCED)
def three_trial_pieces(study: Study) -> list[Test]:
    """Pre-trained agents find their solution by cutting the doubly periodic task into three-trial pieces."""
    share = experiments.outcomes(study, NESTED).query("converged")["three_trials"].dropna()
    what = "in runs that find a solution, replays on the way there that use a three-trial unit"
    return [above(what, mean(share), TYPICALLY, ".1%")]


@claim("E18", "§4.2", REPRODUCED)
def units_multiply(study: Study) -> list[Test]:
    """Random transitions would make units multiply without end."""
    tables = (study.table(replace(experiments.T_LONG, slip=slip), Episodic) for slip in (0.0, 0.1))
    firm, slippery = (experiments.units_at(table, 2000) - experiments.units_at(table, 1900) for table in tables)
    what = "units still made in periods 1901–2000 with slip 0.1, beyond those without"
    return [above(what, mean(slippery - firm), 0, ".1f")]


@claim("E19", "§4.3", REPRODUCED)
def more_pretraining(study: Study) -> list[Test]:
    """Adding ABAB… to the pre-training helps a little, but not as far as the optimum."""
    usual, more = steps(study, T_PRETRAINED, LATE), steps(study, experiments.T_ALTERNATED, LATE)
    return [
        strictly_within("steps in periods 101–200, with ÷ without the extra phase", ratio(more, usual), 1 / MUCH, 1),
        above("steps with the extra phase", mean(more), T.optimum),
    ]
