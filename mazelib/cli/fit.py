"""`mazelib fit`: from its options to subjects, agents and the settings to fit."""

from argparse import Namespace
from os.path import expanduser
from typing import Any

from .. import checks
from ..checks import InputError
from . import arguments
from .arguments import RULE_OPTIONS, Commands, any_path, file_path, files_of, given
lazy from ..agents import own, several
lazy from ..choices.fitting import ranges_of
lazy from ..choices.reading import read_choices
lazy from ..choices.subjects import Subjects
lazy from .fit_results import task_like, write_fits

COLUMNS = ("subject", "session", "trial", "choice", "reward")


def add_fit(commands: Commands) -> None:
    parser = arguments.add_command(commands, fit)
    add = parser.add_argument
    add("file", type=any_path, metavar="FILE", help="a row for each choice: CSV, TSV or .xlsx")
    add("--agent", action="append", type=expanduser, help="a name or FILE.py:CLASS, once for each (default: softmax-q)")
    arguments.add_parameters(parser, "hold a setting at this value, in each agent that has it")
    about_free = "settings to fit; an agent's usual ones are fitted too, unless you name some of them"
    add("--free", action="append", metavar="NAME[=LOW:HIGH]", help=about_free)
    add("--copies", type=int, default=100, help="of an agent with hidden random state (default: 100)")
    arguments.add_seed(parser)
    arguments.add_workers(parser)

    add = parser.add_argument_group("reading the file").add_argument
    add("--column", action="append", default=[], metavar="OURS=YOURS", help="name a column, such as choice=arm")
    add("--missing", action="append", default=[], metavar="MARK", help="a further mark for no response")
    add("--sheet", help="which sheet of a workbook")
    add("--track", action="store_true", help="the option just chosen cannot be chosen next")
    add("--options", help="all the options, such as ABCDEF or left,right")

    add = parser.add_argument_group("results").add_argument
    add("--by", metavar="COLUMN", help="compare the agents within these groups of subjects")
    add("--out", type=file_path, metavar="FILE", help="the fits, in any format that `run` writes")
    add("--forecasts", type=file_path, metavar="FILE", help="each choice's forecast and variables, as fitted")
    add("--plot", type=file_path, metavar="FILE", help="the comparison and the learning curves: .png, .svg or .pdf")

    add = parser.add_argument_group("the task, so that the plot can show the agents' own curves").add_argument
    arguments.add_rule(add)
    add("--goals", help="the pattern of --rule pattern, such as AAB")


def fit(args: Namespace) -> None:
    """Fit agents to a file of recorded choices. A setting given with -p is held fixed, unless --free names it."""
    names = args.agent or ["softmax-q"]
    rule = given(args, RULE_OPTIONS)
    if rule and not args.rule:
        raise InputError(f"--{next(iter(rule))} needs --rule")
    own_code = [*names, args.rule or ""]
    arguments.keep_apart([args.file, *files_of(own_code)], [args.out, args.forecasts, args.plot])
    reading = _read_columns(args.column) | given(args, ("options", "missing", "sheet"))
    settings = arguments.read_settings(args.parameters)

    with own.blaming(*own_code):
        agents = several(names, settings)
        rule = arguments.with_own_rule(rule)
        subjects = Subjects(read_choices(args.file, **reading), args.track)
        task = task_like(subjects, rule | {"track": args.track}) if rule else None
        if args.by is not None:
            checks.choice("column with one value for each subject", args.by, list(subjects.facts()))
        write_fits(subjects, agents, _ranges_to_fit(agents, args.free, settings), task, args)


def _read_columns(pairs: list[str]) -> dict[str, str]:
    """The file's name for each of our columns that --column names."""
    columns = {}
    for typed, yours in arguments.read_pairs(pairs, "--column").items():
        ours = checks.choice("column", typed.lower(), COLUMNS)
        if ours in columns:
            raise InputError(f"--column sets {ours} twice")
        columns[ours] = yours
    return columns


def _read_free(typed: list[str]) -> dict[str, Any]:
    """Each name in `alpha,beta=0:20`, and its range or None."""
    free = {}
    for word in " ".join(typed).replace(",", " ").split():
        name, _, span = word.partition("=")
        if name in free:
            raise InputError(f"--free names {name} twice")
        free[name] = tuple(checks.read_value(end) for end in span.split(":")) if span else None
    return free


def _ranges_to_fit(agents: list[Any], typed_free: list[str] | None, settings: dict[str, Any]) -> list[dict[str, Any]]:
    """For each agent, the range of each setting that is not held fixed."""
    free = _read_free(typed_free) if typed_free else None
    held = set(settings) - set(free or ())
    return [{name: span for name, span in ranges.items() if name not in held} for ranges in ranges_of(agents, free)]
