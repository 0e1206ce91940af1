"""The claims of Kohno et al. Rewards are per episode; differences and ratios are paired by run."""

from typing import Any

from ..agents import HabitFormer, QTimer, Sarsa, SarsaLambda
from ..stats import Estimate, mean, ratio, window
from ..tasks import CliffTask
from . import habit_experiments as ex
from .study import Study
from .verdicts import (
    ABOUT,
    CITED,
    INCONCLUSIVE,
    MUCH,
    PARTLY,
    REPRODUCED,
    TYPICALLY,
    Test,
    about,
    above,
    at_most,
    below,
    claim,
)

BEFORE, FORMED, LATE = (451, 500), (551, 600), (951, 1000)


def reward(study: Study, task: CliffTask, agent: Any, episodes: tuple[int, int], **changes: Any) -> Any:
    return window(study.table(task, agent, **changes), "reward", *episodes)


def tasks(study: Study) -> list[tuple[str, CliffTask]]:
    return list(zip(("plain task", "conditional task"), study.cliffs, strict=True))


@claim("H01", "§4, §5", PARTLY, CITED)
def timer_matches_traces(study: Study) -> list[Test]:
    """Q-Timer does about as well as Sarsa(λ)."""
    return [
        about(
            f"reward over all episodes, Q-Timer ÷ Sarsa(λ), {name}",
            ratio(*(reward(study, task, agent, (1, 1000)) for agent in (QTimer, SarsaLambda))),
        )
        for name, task in tasks(study)
    ]


@claim("H02", "§6.1, Fig. 4", REPRODUCED)
def habits_start_at_turns(study: Study) -> list[Test]:
    """On the plain task, habits start at the turns, and hardly at all between them."""
    own, mean_map = ex.between_to_turns(study, study.cliffs[0])
    turns, _ = ex.use_along_routes(ex.habit_use(study, study.cliffs[0]), study.cliffs[0].grid)
    return [
        above("habit use at the turns of a run's own route", mean(turns), TYPICALLY, ".1%"),
        at_most("use between those turns ÷ use at them", own, 1 / MUCH, ".3f"),
        at_most("the same ratio on the mean map, along the commonest route", mean_map, 1 / MUCH, ".3f"),
    ]


@claim("H03", "§6, Fig. 5", REPRODUCED)
def learns_the_condition(study: Study) -> list[Test]:
    """The conditional task is hard for ordinary TD learning, and Habit-Former learns it."""
    task = study.cliffs[1]
    plain, ours = (reward(study, task, agent, LATE) / task.optimum for agent in (Sarsa, HabitFormer))
    return [
        below("Sarsa's share of the optimum in episodes 951–1000", mean(plain), 1 / MUCH, ".1%"),
        above("Habit-Former's", mean(ours), 1 / MUCH, ".1%"),
    ]


def gap_closed(study: Study, task: CliffTask, agent: Any) -> Estimate:
    """The share of the usual route's shortfall from the optimum that goes between episodes 551–600 and 951–1000."""
    formed, late = (ex.usual_reward(study.table(task, agent), *episodes) for episodes in (FORMED, LATE))
    has_route = formed > 0  # in the other runs a habit that pays is still to be formed
    return ratio((late - formed)[has_route], task.optimum - formed[has_route])


@claim("H04", "§7", INCONCLUSIVE)
def habits_do_not_improve(study: Study) -> list[Test]:
    """A habit, once formed, does not improve."""
    what = "share of its gap to the optimum that the usual route closes after episodes 551–600, {}"
    return [
        at_most(what.format(name), gap_closed(study, task, HabitFormer), ABOUT, ".1%") for name, task in tasks(study)
    ]


@claim("H05", "§7.2, Fig. 6", REPRODUCED)
def triggers_are_subgoals(study: Study) -> list[Test]:
    """The cells where habits start can be seen as subgoals."""
    cell = study.cliffs[1].grid.tiles.index("C")
    plain, conditional = (ex.habit_use(study, task).triggered[:, cell] for task in study.cliffs)
    return [
        above("habit use at C, the one cell that we know to be a subgoal", mean(conditional), TYPICALLY, ".1%"),
        above("less that at the same cell in the plain task", mean(conditional - plain), 0, ".1%"),
    ]
