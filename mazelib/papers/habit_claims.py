"""The claims of Kohno et al. Rewards are per episode; differences and ratios are paired by run."""

from typing import Any

from ..agents import Agent, HabitFormer, QTimer, Sarsa, SarsaLambda
from ..measures import habits
from ..stats import mean, ratio, window
from ..tasks import CliffTask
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

# Spans of episodes.
WHOLE = (1, 1000)
FORMED = (551, 600)  # the habits have formed by then
LATE = (951, 1000)


def reward(study: Study, task: CliffTask, agent: Any, episodes: tuple[int, int], **changes: Any) -> Any:
    return window(study.table(task, agent, **changes), "reward", *episodes)


def tasks(study: Study) -> list[tuple[str, CliffTask]]:
    return list(zip(("plain task", "conditional task"), study.cliffs, strict=True))


def keep_use(study: Study, task: CliffTask, agent: Agent, use: habits.HabitUse) -> None:
    """Take the habit use that a notebook has measured, so that its runs are not simulated twice."""
    study.memo["habit use", task, repr(agent)] = use


def habit_use(study: Study, task: CliffTask) -> habits.HabitUse:
    agent = study.agent(HabitFormer)
    key = ("habit use", task, repr(agent))
    if key not in study.memo:
        keep_use(study, task, agent, habits.habit_use(task, agent, study.runs, study.seed))
    return study.memo[key]


@claim("H01", "§4, §5", PARTLY, CITED)
def timer_matches_traces(study: Study) -> list[Test]:
    """Q-Timer does about as well as Sarsa(λ)."""
    tests = []
    for name, task in tasks(study):
        timers, traces = (reward(study, task, agent, WHOLE) for agent in (QTimer, SarsaLambda))
        tests.append(about(f"reward over all episodes, Q-Timer ÷ Sarsa(λ), {name}", ratio(timers, traces)))
    return tests


@claim("H02", "§6.1, Fig. 4", REPRODUCED)
def habits_start_at_turns(study: Study) -> list[Test]:
    """On the plain task, habits start at the turns, and hardly at all between them."""
    task = study.cliffs[0]
    use = habit_use(study, task)
    own = habits.between_to_turns(use, task.grid)
    mean_map = habits.between_to_turns(use, task.grid, shared=True)
    turns, _ = habits.use_along_routes(use, task.grid)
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


@claim("H04", "§7", INCONCLUSIVE)
def habits_do_not_improve(study: Study) -> list[Test]:
    """A habit, once formed, does not improve."""
    what = "share of its gap to the optimum that the usual route closes after episodes 551–600"
    tests = []
    for name, task in tasks(study):
        closed = habits.gap_closed(study.table(task, HabitFormer), task, FORMED, LATE)
        tests.append(at_most(f"{what}, {name}", closed, ABOUT, ".1%"))
    return tests


@claim("H05", "§7.2, Fig. 6", REPRODUCED)
def triggers_are_subgoals(study: Study) -> list[Test]:
    """The cells where habits start can be seen as subgoals."""
    cell = study.cliffs[1].grid.tiles.index("C")
    plain, conditional = (habit_use(study, task).triggered[:, cell] for task in study.cliffs)
    return [
        above("habit use at C, the one cell that we know to be a subgoal", mean(conditional), TYPICALLY, ".1%"),
        above("less that at the same cell in the plain task", mean(conditional - plain), 0, ".1%"),
    ]
