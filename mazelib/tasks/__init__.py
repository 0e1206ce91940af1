"""Tasks: a map and a schedule, with the rules that agents act under."""

from .base import Task
from .cliff import CliffTask
from .corridor import MazeTask

KINDS: tuple[type[Task], ...] = (MazeTask, CliffTask)
__all__ = ["KINDS", "CliffTask", "MazeTask", "Task"]
