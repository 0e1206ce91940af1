"""Pictures of tasks and results, in one style."""

from .chart import BLUE, GREEN, GREY, RED, STYLE, Chart, Panel
from .curves import curve_chart, mark_task, plot_curves, timeline
from .mazes import (
    draw_arrows,
    draw_grid,
    draw_heat,
    draw_path,
    draw_route,
    draw_task,
    draw_walk,
    name_of,
    picture,
    title_of,
)
from .policy import draw_policy
