"""What a notebook hands to the book: its figure, its verdicts, and the numbers that the prose quotes."""

import json
import os
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import Markdown, display

from .. import checks
from ..agents import HabitFormer
from ..papers.study import Study
from ..papers.verdicts import Claim
from ..player import Player
from ..plot import STYLE, Chart
from .notebooks import assignments, catalogue


class Report:
    """Checks a notebook's parameters, and shows its results. During a build it also saves them."""

    def __init__(self, id: str, namespace: dict[str, Any]) -> None:
        notebook = catalogue()[id]
        # Papermill only warns of a misspelt parameter, so compare the cell that it injects with ours.
        cells = namespace.get("In", [])
        for ours, injected in zip(cells, cells[1:], strict=False):
            if injected.startswith("# Parameters"):
                for name in assignments(injected):
                    checks.choice(f"parameter of {id}", name, assignments(ours))
        notebook.checked({name: namespace[name] for name in notebook.defaults})
        plt.style.use(["default", STYLE])
        self.id, self.folder = id, os.environ.get("MAZELIB_OUTPUT")
        self.found: dict[str, Any] = {"claims": [], "quoted": {}, "notes": []}
        episodes, after = namespace.get("episodes"), namespace.get("habits_after", HabitFormer.habits_after)
        if "episodes" in notebook.defaults and episodes <= after:
            self.found["notes"].append(
                f"Habits never began: they form after episode {after}, and a run has {episodes}."
            )
            self._write()

    def _write(self) -> None:
        if self.folder:
            Path(self.folder, "report.json").write_text(json.dumps(self.found), "utf-8")

    def figure(self, chart: Chart) -> None:
        if self.found["notes"]:
            chart.figure.suptitle(
                "\n".join([chart.figure.get_suptitle(), *self.found["notes"]]), x=0.01, ha="left", size=10
            )
        if os.environ.get("MAZELIB_DRAFT"):
            chart.figure.text(0.5, 0.5, "DRAFT", size=60, alpha=0.12, rotation=25, ha="center", va="center")
        if self.folder:
            path = Path(self.folder, self.id)
            for suffix in (".svg", ".pdf", ".png"):
                chart.save(path.with_suffix(suffix))
            chart.data.to_csv(path.with_suffix(".csv"), index=False, float_format="%.8g", lineterminator="\n")

    def check(self, study: Study, *claims: Claim) -> None:
        for claim in claims:
            self.found["claims"].append(found := claim.check(study))
            display(Markdown("**{id}, {verdict}.** {claim} Evidence: {evidence}.".format(**found)))
        self._write()

    def quote(self, **results: Any) -> None:
        """Make these results available to the book's prose."""
        self.found["quoted"] |= results
        display(results)
        self._write()

    def player(self, player: Player) -> None:
        self.found["player"] = player._repr_html_()
        display(player)
        self._write()
