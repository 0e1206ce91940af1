"""The commands that run the book's notebooks: `build`, `figure`, `claims`, `seeds` and `verify`."""

import json
import textwrap
from argparse import Namespace
from os.path import expanduser
from typing import Any

from .arguments import Commands, add_command, add_parameters, add_workers, any_path, read_pairs
lazy from ..publish.claims import published_claims
lazy from ..publish.figures import make_figure
lazy from ..publish.seeds import check_seeds
lazy from ..publish.site import build_book
lazy from ..publish.verifying import verify_record


def add_build(commands: Commands) -> None:
    parser = add_command(commands, build)
    add = parser.add_argument
    add("--quick", action="store_true", help="a draft, from a tenth of the runs")
    add("--out", type=any_path, metavar="DIR", help="the site goes to DIR/html")
    add_workers(parser)


def build(args: Namespace) -> None:
    """Run the notebooks and build the book."""
    site = build_book(args.out, args.quick, args.workers)
    print(f"The book is at {site / 'index.html'}")


def add_figure(commands: Commands) -> None:
    parser = add_command(commands, figure)
    add = parser.add_argument
    add("id", metavar="ID", type=expanduser, help="such as episodic-07, or a notebook of yours: FILE.ipynb")
    add_parameters(parser, "set a parameter of the page, or a setting of its task or agents")
    add("--out", type=any_path, metavar="DIR", help="where its files go (default, if anything is changed: my-figures)")
    add("--width", type=float, metavar="CM", help="lay the plot out for this width, such as a column's 8.5")
    add_workers(parser)


def figure(args: Namespace) -> None:
    """Run one figure's notebook."""
    made = make_figure(args.id, read_pairs(args.parameters), args.out, args.workers, args.width)
    _print_claims(made.verdicts)
    for note in made.notes:
        print(note)
    print(f"Wrote {made.picture} and its companions.")
    if made.earlier:
        print(f"The earlier set, which differs, is kept in {made.earlier}")


def add_claims(commands: Commands) -> None:
    parser = add_command(commands, claims)
    add = parser.add_argument
    add("--json", action="store_true", help="as a JSON list")
    add("--all", action="store_true", help="add the targets for our own agents")
    add("--out", type=any_path, metavar="DIR", help="reuse the results of `build --out DIR`")
    add_workers(parser)


def claims(args: Namespace) -> None:
    """Print the verdict on each of the papers' claims."""
    found = published_claims(args.out, args.workers, args.all)
    if args.json:
        keys = ("id", "where", "claim", "verdict", "evidence", "kind")
        print(json.dumps([{key: claim[key] for key in keys} for claim in found], indent=2))
    else:
        _print_claims(found)


def _print_claims(found: list[dict[str, Any]]) -> None:
    for claim in found:
        aside = f" (not counted: {claim['uncounted']})" if claim["uncounted"] else ""
        print(f"{claim['id']}  {claim['verdict']:<16} {claim['where']}{aside}")
        evidence = [f"- {part}" for part in claim["evidence"].split("; ")]
        for text in (claim["claim"], *evidence):
            print(textwrap.fill(text, 100, initial_indent=" " * 5, subsequent_indent=" " * 7))


def add_seeds(commands: Commands) -> None:
    parser = add_command(commands, seeds)
    parser.add_argument("--save", action="store_true", help="update book/seeds.json, which the build reads")
    add_workers(parser)


def seeds(args: Namespace) -> None:
    """Check every claim again on five other seeds."""
    print(check_seeds(args.save, args.workers))


def add_verify(commands: Commands) -> None:
    parser = add_command(commands, verify)
    add = parser.add_argument
    add("record", type=any_path, metavar="ID.json", help="the record that came with the figure")
    add("--notebook", type=any_path, metavar="FILE", help="the notebook of your own that made it; its code is run")
    add_workers(parser)


def verify(args: Namespace) -> int:
    """Re-run a figure from its record, and compare the data."""
    matches, findings = verify_record(args.record, args.notebook, args.workers)
    print("\n".join(findings))
    return 0 if matches else 1
