"""The layouts that two notebooks share."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .. import plot, stats
from ..plot import Chart
from ..tasks import CliffTask, MazeTask
from .habit_experiments import HabitUse, commonest, route
from .verdicts import VERDICTS

PLAIN_WORDS = ("holds", "partly", "fails", "inconclusive")
VERDICT_LOOKS = dict(zip(VERDICTS, ("✓", "◐", "✗", "?"), strict=True))


def learning_curves(tables: Mapping[str, pd.DataFrame], task: MazeTask) -> Chart:
    """The share of agents whose main period is predicted, and the share that make no miss in it."""
    chart = Chart(task.title, columns=2, sharey=True)
    for name, table in tables.items():
        main = stats.between(table).assign(flawless=lambda rows: rows["misses"] == 0)
        for panel, measure in zip(chart, ("predicted", "flawless"), strict=True):
            panel.curve(name, stats.summarize(main, measure), "period")
    chart[0].label("Every reward predicted", "Period of the main task", "Agents (%)", ylim=(0, 1.02), xscale="log")
    chart[1].label("No visit to an empty site", "Period of the main task", xscale="log")
    chart.legend()
    return chart


def reward_curves(tables: Mapping[str, pd.DataFrame], task: CliffTask, habits_after: int) -> Chart:
    """Every agent in every episode; and below, the two that differ only by habits, in blocks of episodes."""
    whole, close = chart = Chart(task.title, rows=2, height=5.4, height_ratios=[3, 2], sharex=True)
    block = max(1, task.episodes // 40)
    for name, table in tables.items():
        whole.curve(name, stats.summarize(table), "episode")
        if name in ("Q-Timer", "Habit-Former"):
            blocks = table.assign(episode=np.minimum(-(-table["episode"] // block) * block, task.episodes))
            line = whole.named[name]
            look = {"color": line.get_color(), "linestyle": ":" if name == "Q-Timer" else "-."}
            close.curve(name, stats.summarize_groups(blocks).iloc[task.episodes // block // 5 :], "episode", **look)
    plot.mark_task(whole, task, "reward")
    for panel in chart if habits_after < task.episodes else ():
        panel.mark("habits begin", "episode", habits_after + 0.5, height=0.93)
    whole.label(y="Reward per episode")
    close.label(f"Close up, in blocks of {block} episodes", "Episode", "Reward per episode")
    chart.legend()
    return chart


def habit_maps(use: HabitUse, task: CliffTask) -> Chart:
    """The mean over runs, and the first three runs."""
    chart = Chart(task.title, rows=2, columns=2, height=4.6)
    mean, low, high = np.array([stats.mean(cell) for cell in use.triggered.T]).T
    mesh = plot.draw_heat(chart[0], task.grid, mean, low=low, high=high)
    chart[0].label(f"Mean of {len(use.triggered)} runs")
    routes = [route(task.grid, moves) for moves in use.usual_move]
    for panel, cells in zip(chart, [commonest(routes), *routes], strict=False):
        plot.draw_route(panel.ax, task.grid, cells)
    for run, (panel, shares) in enumerate(zip(chart.panels[1:], use.triggered, strict=False)):
        plot.draw_heat(panel, task.grid, shares)
        panel.label(f"Run {run}")
    label = "Late episodes in which a habit starts here"
    chart.figure.colorbar(mesh, ax=[panel.ax for panel in chart], label=label, shrink=0.8, format="{x:.0%}")
    return chart


def verdict_grid(table: pd.DataFrame, title: str) -> Chart:
    """Readings against claims. A verdict that differs from the first row's is boxed."""
    import seaborn
    from matplotlib.patches import Rectangle

    verdicts = table.pivot(index="reading", columns="claim", values="grade").loc[table["reading"].unique()]
    (panel,) = chart = Chart(title, height=1.3 + 0.3 * len(verdicts))
    codes, symbols = verdicts.map(VERDICTS.index), verdicts.map(VERDICT_LOOKS.get)
    colours = ["#b5dcf2", "#fbe7a8", "#f3b48c", "#e4e4e4"]
    look = {"fmt": "", "cbar": False, "linewidths": 1, "annot_kws": {"color": "black"}, "xticklabels": True}
    seaborn.heatmap(codes, vmin=-0.5, vmax=3.5, cmap=colours, annot=symbols, ax=panel.ax, **look)
    for row, column in np.argwhere(verdicts != verdicts.iloc[0]):
        panel.ax.add_patch(Rectangle((column + 0.08, row + 0.08), 0.84, 0.84, fill=False, linewidth=1.2))
    panel.ax.tick_params(length=0, labelsize=9, labeltop=True, labelbottom=False)
    panel.ax.tick_params(axis="x", rotation=90 if verdicts.shape[1] > 8 else 0)
    panel.label()
    chart.figure.supxlabel(
        "     ".join(f"{symbol} {name}" for name, symbol in zip(PLAIN_WORDS, VERDICT_LOOKS.values(), strict=True)),
        size=9,
    )
    panel.keep("verdict", table[["reading", "claim", "runs", "verdict"]])
    return chart
