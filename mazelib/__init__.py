"""Mazes, agents and experiments for two papers on how animals learn mazes.

Each name loads on first use, so that `mazelib --help` does not wait for numba or matplotlib.
"""

import sys
from importlib import import_module
from types import LazyImportType
from typing import TYPE_CHECKING, Any

lazy from . import plot as plot
lazy from . import stats as stats
lazy from .agents import ChoiceKernel as ChoiceKernel
lazy from .agents import Episodic as Episodic
lazy from .agents import EpisodicShortcut as EpisodicShortcut
lazy from .agents import HabitFormer as HabitFormer
lazy from .agents import HabitSubgoal as HabitSubgoal
lazy from .agents import LongestSuffix as LongestSuffix
lazy from .agents import ProfitSharing as ProfitSharing
lazy from .agents import QLearning as QLearning
lazy from .agents import QTimer as QTimer
lazy from .agents import Random as Random
lazy from .agents import Sarsa as Sarsa
lazy from .agents import SarsaLambda as SarsaLambda
lazy from .agents import SoftmaxQ as SoftmaxQ
lazy from .agents import WindowQ as WindowQ
lazy from .agents.base import Agent as Agent
lazy from .agents.base import setting as setting
lazy from .agents.own import OwnAgent as OwnAgent
lazy from .basics.columns import column as column
lazy from .basics.containers import Growing as Growing
lazy from .basics.containers import Table as Table
lazy from .basics.variables import variable as variable
lazy from .checks import InputError as InputError
lazy from .choices.comparing import compare_fits as compare_fits
lazy from .choices.comparing import learning_curve as learning_curve
lazy from .choices.comparing import simulate_fitted as simulate_fitted
lazy from .choices.fitting import fit as fit
lazy from .choices.forecasts import replay as replay
lazy from .choices.reading import read_choices as read_choices
lazy from .player import Player as Player
lazy from .plot import Chart as Chart
lazy from .plot import draw_policy as draw_policy
lazy from .plot import draw_task as draw_task
lazy from .plot import plot_curves as plot_curves
lazy from .plot import plot_fits as plot_fits
lazy from .plot import plot_learning as plot_learning
lazy from .recording import Recording as Recording
lazy from .recording import record as record
lazy from .simulation import simulate as simulate
lazy from .simulation import train as train
lazy from .stats import compare as compare
lazy from .stats import summarize as summarize
lazy from .sweeps import sweep as sweep
lazy from .tasks import ChoiceTask as ChoiceTask
lazy from .tasks import CliffTask as CliffTask
lazy from .tasks import MazeTask as MazeTask
lazy from .tasks import Task as Task

if TYPE_CHECKING:  # which would take `__getattr__` to allow any name
    __version__: str
else:
    __all__ = [name for name, value in globals().copy().items() if isinstance(value, LazyImportType)]

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> str:
        if name != "__version__":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module("importlib.metadata").version("maze-companion")


def load_ipython_extension(shell: Any) -> None:
    """In Jupyter a task shows itself as a picture."""
    shell.display_formatter.formatters["image/png"].for_type_by_name(
        "mazelib.tasks.base", "Task", lambda task: plot.picture(task)
    )


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
