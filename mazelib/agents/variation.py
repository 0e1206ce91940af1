"""Other settings for an agent or a task, whether it is given as an instance, a class or a partial class."""

import dataclasses
import inspect
from annotationlib import Format
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

from ..checks import InputError
from .base import Agent
from .own import label_of


def class_of(thing: Any) -> Any:
    return thing.func if isinstance(thing, partial) else thing if inspect.isclass(thing) else type(thing)


@cache
def _named_arguments(method: Any) -> tuple[str, ...]:
    _, *listed = inspect.signature(method, annotation_format=Format.STRING).parameters.values()
    return tuple(about.name for about in listed if about.kind not in (about.VAR_KEYWORD, about.VAR_POSITIONAL))


def parameters_of(thing: Any) -> list[str]:
    cls = class_of(thing)
    names = list(_named_arguments(cls.__init__))
    return [*names, *cls.settings] if issubclass(cls, Agent) else names


def varied(thing: Any, settings: Mapping[str, Any]) -> Any:
    """An instance with those of these settings that it has."""
    known = parameters_of(thing)
    own = {name: value for name, value in settings.items() if name in known}
    if inspect.isclass(thing) or isinstance(thing, partial):
        return thing(**own)
    if not own:
        return thing
    if isinstance(thing, Agent) and own.keys() <= thing.settings.keys():
        return thing.with_settings(**own)
    if dataclasses.is_dataclass(thing):
        return dataclasses.replace(thing, **own)  # type: ignore[type-var]
    raise InputError(f"to vary {', '.join(own)}, give the class {type(thing).__name__}, not an instance")


def labels_of(agents: Sequence[Any]) -> list[str]:
    """Agents of the same name are told apart by their settings, or else by their place in the list."""
    names = [label_of(agent.func if isinstance(agent, partial) else agent) for agent in agents]
    labels = list(names)
    for index, agent in enumerate(agents):
        changes = agent.changed_settings() if isinstance(agent, Agent) else {}
        if changes and names.count(names[index]) > 1:
            labels[index] += f" ({', '.join(f'{name}={value}' for name, value in changes.items())})"
    return [f"{label} #{place}" if labels.count(label) > 1 else label for place, label in enumerate(labels, 1)]
