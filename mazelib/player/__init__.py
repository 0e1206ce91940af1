"""A player for recordings, as one piece of HTML. Python makes the frames; the script only draws them."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from .. import checks
from ..agents.own import label_of
from ..checks import MAX_LENGTH, InputError
from ..files import replacing
from ..recording import Recording, events_of
from .film import film

MAX_RUNS = 20
HERE = Path(__file__).parent


def _is_whole(recording: object) -> bool:
    return isinstance(recording, Recording) and recording.tables.keys() == events_of(recording.agent).keys()


class Player:
    """Plays recordings in Jupyter, or from a file with no Python behind it.

    :param recordings: what :func:`record` returns, or a dictionary of them by label; at most 20 runs in all.
    :param first: the first trial or episode to show. By default, where the main task or the habits begin.
    :param last: the last one. By default the film ends after 1,000 steps; it holds at most 50,000.
    """

    def __init__(
        self, recordings: Recording | Mapping[str, Recording], first: int | None = None, last: int | None = None
    ) -> None:
        named = dict(recordings) if isinstance(recordings, Mapping) else {"": recordings}
        if not all(map(_is_whole, named.values())):
            raise InputError("a player needs what record() returns, without `only`")
        if not all(recording.task.has_map for recording in named.values()):
            raise InputError("a player shows a map, and a choice task has none; read the recording's tables instead")
        for name, value in (("first", first), ("last", last)):
            if value is not None:
                checks.whole(name, value, 1, MAX_LENGTH)
        runs = [
            (label, recording, int(run))
            for label, recording in named.items()
            for run in recording.results["run"].unique()
        ]
        checks.whole("the number of runs in a player", len(runs), 1, MAX_RUNS)
        self.films = [
            {"label": f"{label or label_of(recording.agent)}, run {run}", **film(recording, run, first, last)}
            for label, recording, run in runs
        ]

    def _repr_html_(self) -> str:
        data = json.dumps(self.films, separators=(",", ":")).replace("<", "\\u003c")
        style, body, script = ((HERE / f"player.{kind}").read_text("utf-8") for kind in ("css", "html", "js"))
        return (
            f'<div class="maze-player"><style>{style}</style>{body}'
            f'<script type="application/json">{data}</script><script>{script}</script></div>'
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file that needs no network."""
        with replacing(Path(path)) as partial:
            partial.write_text(
                '<!doctype html><html lang="en"><meta charset="utf-8"><title>Maze player</title>'
                '<meta name="viewport" content="width=device-width, initial-scale=1">'
                '<main style="max-width: 52rem; margin: auto; font-family: sans-serif">'
                f"<h1>Maze player</h1>{self._repr_html_()}</main></html>",
                "utf-8",
            )
