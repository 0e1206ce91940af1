"""What a notebook uses to show its results, in Jupyter and as a page of the book."""

import html
import inspect
import json
import os
import shlex
import textwrap
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

lazy import matplotlib.pyplot as plt
lazy import pandas as pd
lazy from IPython.display import Image, display

from .. import checks
from ..checks import InputError
from .notebooks import Notebook, catalogue, flattened, in_words, literals, task_fields
from .project import BOOK
lazy from ..agents import HabitFormer
lazy from ..papers.study import Study
lazy from ..papers.verdicts import Claim
lazy from ..plot import Chart

PHONE_WIDTH = 3.4  # inches
PIXELS_PER_INCH = 100


def command(id: str, changes: Mapping[str, Any]) -> str:
    """What makes this figure, in a shell."""
    words = ["mazelib", "figure", id]
    for name, value in changes.items():
        words += ["-p", f"{name}={value}"]
    return shlex.join(words)


def _show(part: str, **forms: Any) -> None:
    """Display something in Jupyter. The `part` tells the book to set it in its own way."""
    display({f"text/{form}": text for form, text in forms.items()}, raw=True, metadata={"mazelib": part})


class Page:
    """Declares a notebook's figure, checks its parameters, and shows its results. In a build it also saves them.

    :param namespace: the notebook's ``globals()``.
    :param id: the book's page that the notebook is, or began as.
    :param title: the figure's title, in its caption and citation.
    :param subject: what is plotted. It takes the title's place when the task, the agents or the code are changed.
    :param paper: ``episodic``, ``habit`` or ``both``.
    :param figure: the number of the paper's figure that this reproduces.
    :param ours: the experiment is ours, and not the paper's.
    :param author: of a notebook that you have edited, for its citation: ``"Ann Lee and Bo Sato"``.
    :param task: the kind of task, whose arguments ``-p`` puts into ``task_settings``.
    :param agents: the classes whose settings ``-p`` puts into ``agent_settings``.
    """

    def __init__(
        self,
        namespace: dict[str, Any],
        *,
        id: str,
        title: str,
        subject: str,
        paper: str,
        figure: int | None = None,
        ours: bool = False,
        author: str = "",
        task: Any = None,
        agents: Sequence[Any] = (),
    ) -> None:
        # The arguments that are not used here are read from the notebook's text, by `Notebook.declared`.
        self.id = id
        self.namespace = namespace
        self.build = json.loads(os.environ.get("MAZELIB_RUN", "{}"))  # the runner's options; empty in Jupyter
        self.found: dict[str, Any] = {"claims": [], "notes": []}
        of_agents = dict.fromkeys(name for agent in agents for name in agent.settings)
        self._take_injected({"task_settings": task_fields(task), "agent_settings": of_agents})
        for name in namespace.get("agent_settings", ()):
            checks.choice("setting of this page's agents", name, of_agents)

        original = catalogue().get(id)
        has_books_title = original and original.declared("title") == title
        self.own_title = "" if has_books_title else title
        self.departures: dict[str, Any] = self.build.get("own_changes", {})
        self.published = False  # whether even the runs and the seed are the book's
        self._has_usual_settings = False
        self._has_usual_task = False
        if original and not self.build.get("own") and original.parameter_cell.keys() <= namespace.keys():
            self._compare_with(original)
        self._warn_of_short_runs(of_agents)

    def _compare_with(self, original: Notebook) -> None:
        """Find how the parameters differ from those of the book's own notebook."""
        values = flattened({name: self.namespace[name] for name in original.parameter_cell})
        known = {name: value for name, value in values.items() if name in original.accepted}
        self.departures = original.departures(original.checked(known))
        self.published = values == original.defaults
        self._has_usual_settings = not self.departures
        self._has_usual_task = not original.task_departures(self.departures)

    def _is_edited(self) -> bool:
        """In Jupyter only the cells that have run can tell. A build knows whose notebook it has."""
        return not self.build and catalogue()[self.id].is_edited_in(self.namespace.get("In", []))

    @property
    def usual(self) -> bool:
        """Whether this is the book's experiment, up to its runs and seed, so that the page's findings apply."""
        return self._has_usual_settings and not self._is_edited()

    @property
    def usual_task(self) -> bool:
        """Whether the task and the code are the book's, so that the paper's claims apply."""
        return self._has_usual_task and not self._is_edited()

    def _take_injected(self, groups: Mapping[str, Mapping[str, Any]]) -> None:
        """Put what `papermill -p` has set into its group. Papermill itself only warns of a misspelt name."""
        written, injected = {}, {}
        for before, cell in pairwise(self.namespace.get("In", [])):
            if cell.startswith("# Parameters\n"):  # papermill's cell, which follows the notebook's own
                written, injected = literals(before), literals(cell)
        group_of = {name: group for group in groups if group in written for name in groups[group]}
        for name, value in injected.items():
            checks.choice(f"parameter of {self.id}", name, written | group_of)
            if name not in written:
                self.namespace[group_of[name]][name] = value

    def _warn_of_short_runs(self, of_agents: Mapping[str, Any]) -> None:
        episodes = self.namespace.get("episodes")
        after = self.namespace.get("agent_settings", {}).get("habits_after", HabitFormer.habits_after)
        if "habits_after" in of_agents and episodes and episodes <= after:
            self.found["notes"].append(
                f"Habits never began: they form after episode {after}, and a run has {episodes}."
            )

    def _save_report(self) -> None:
        if self.build:
            Path(self.build["folder"], "report.json").write_text(json.dumps(self.found), "utf-8")

    def figure(self, plot: Any, caption: str = "", alt: str = "") -> None:
        """Show the page's figure, which is the one that gets files and a record.

        :param plot: a :class:`~mazelib.Chart`, or Matplotlib axes such as :func:`~mazelib.plot_curves` returns.
        :param alt: what it shows, for a reader who cannot see it.
        """
        chart = Chart.of(plot)
        caption = " ".join(caption.split())
        if self.own_title:
            chart.set_title(self.own_title)
        if self.departures:
            chart.add_note(in_words(self.departures))
        for note in self.found["notes"]:
            chart.add_note(note)
        shown: Any = chart.figure
        if self.build:
            self.found |= {"caption": caption, "alt": " ".join(alt.split())}
            folder = Path(self.build["folder"])
            inches = self.build["width"] or chart.figure.get_figwidth()
            self._save_files(chart, folder)
            shown = Image(folder / "figure.png", width=round(PIXELS_PER_INCH * inches), alt=self.found["alt"])
        display(shown, metadata={"mazelib": "figure"})
        _show("caption", markdown=caption)
        plt.close(chart.figure)

    def _save_files(self, chart: Any, folder: Path) -> None:
        data = chart.data
        if data.empty:
            raise InputError("the figure holds no numbers; draw with a Chart's panels, or give each line a label")
        if self.build["draft"]:
            chart.figure.text(0.5, 0.5, "DRAFT", size=60, alpha=0.12, rotation=25, ha="center", va="center")
        data.to_csv(folder / "figure.csv", index=False, float_format="%.8g", lineterminator="\n")
        if self.build["width"]:
            chart.set_width(self.build["width"])
        for suffix in ("svg", "pdf", "png"):
            chart.save(folder / f"figure.{suffix}")
        if self.build["for_site"]:
            chart.set_width(PHONE_WIDTH)
            chart.save(folder / "narrow.svg")
        self._save_report()

    def say(self, text: str) -> None:
        """Show Markdown. Prose that quotes a result is written as an f-string, so that no number is typed."""
        _show("text", markdown=inspect.cleandoc(text))

    def rests_on(self, holds: Any, finding: str) -> None:
        """Stop the book's build if a finding that the prose puts into words is no longer so."""
        if self.build and self.published and not holds:
            raise InputError(f"the prose assumes that {finding}, which is not what the run found")

    def table(self, table: pd.DataFrame) -> None:
        """Show a small table of text or numbers. Its index is the first column."""
        header = [table.index.name or "", *table.columns]
        rows = [header, ["---"] * len(header), *table.itertuples()]
        _show("table", markdown="\n".join(f"| {' | '.join(map(str, row))} |" for row in rows))

    def rule(self, *methods: Any, folded: bool = False) -> None:
        """Show the library's own source of these methods."""
        source = "\n".join(textwrap.dedent(inspect.getsource(method)) for method in methods)
        names = ", ".join(f"`{method.__qualname__}`" for method in methods)
        _show("folded" if folded else "text", markdown=f"In the library: {names}\n\n```python\n{source}```")

    def diagram(self, name: str, caption: str) -> None:
        """Show one of the book's drawings."""
        style = (BOOK / "diagrams" / "style.css").read_text("utf-8")
        drawing = (BOOK / "diagrams" / f"{name}.svg").read_text("utf-8")
        figure = f'<figure class="diagram">{drawing}<figcaption>{html.escape(caption)}</figcaption></figure>'
        _show("html", html=f"<style>{style}</style>{figure}")

    def what_if(self, *changes: dict[str, Any]) -> None:
        """Offer the figure under other parameters. The book runs each; a notebook shows their commands."""
        commands = "\n".join(command(self.id, each) for each in changes)
        _show("what_if", markdown=f"Change the parameters above, or run one of these:\n\n```text\n{commands}\n```")

    @cached_property
    def study(self) -> Study:
        """The runs, seed and settings under which the paper's claims are checked."""
        # The settings of a reader's variant would be unknown to it.
        settings = self.namespace.get("agent_settings", {}) if self.usual_task else {}
        return Study(self.namespace.get("runs", 1), self.namespace["seed"], **settings)

    def check(self, *claims: Claim, on: Any = None) -> None:
        """Show the verdicts on these claims, if the task is the one that they are about.

        :param on: what the claims measure; by default `study`.
        """
        if not self.usual_task:
            _show("text", markdown="The verdicts are left off: they are about the book's own task and code.")
            return
        found = [claim.check(self.study if on is None else on) for claim in claims]
        self.found["claims"] += found
        lines = ["**{id}, {verdict}.** {claim} Evidence: {evidence}.".format(**each) for each in found]
        _show("claims " + " ".join(claim.id for claim in claims), markdown="\n\n".join(lines))
        self._save_report()
