"""Levels of a corridor maze that need no learning. Slips are ignored."""

from .corridor import MazeTask
from .walks import ordered_search_steps


def fixed_order_steps(task: MazeTask) -> float:
    """Steps per trial when every trial tries the sites in the same, best order."""
    return ordered_search_steps(task.distances, task.walks.goal_shares(task.pattern))


def no_revisit_steps(task: MazeTask) -> float:
    """Steps per trial when the sites are tried in a random order, none twice."""
    far = task.distances
    wasted = {site: sum(far[other] + 1 for other in far if other != site) / 2 for site in far}
    return sum(share * (far[site] + wasted[site]) for site, share in task.walks.goal_shares(task.pattern).items())


def shortest_route(task: MazeTask, site: str) -> list[int]:
    """The cells from the start to a site."""
    return task.walks.route_to(task.walks.state_of[site])
