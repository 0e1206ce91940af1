"""The options that several commands share, and reading what was typed for them."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from collections.abc import Callable, Iterable
from os.path import expanduser
from pathlib import Path
from typing import Any, NoReturn

from .. import checks
from ..checks import InputError, brief
lazy from ..agents import own

type Commands = _SubParsersAction[Parser]
RULE_OPTIONS = ("rule", "arms", "pays", "block", "goals")


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def add_command(commands: Commands, action: Callable[[Namespace], int | None]) -> Parser:
    """A command has its action's name, and its docstring as help. The action may return an exit status."""
    parser = commands.add_parser(action.__name__, help=action.__doc__, description=action.__doc__, allow_abbrev=False)
    parser.set_defaults(action=action)
    return parser


def add_parameters(parser: Parser, help: str) -> None:
    parser.add_argument("-p", dest="parameters", action="append", default=[], metavar="NAME=VALUE", help=help)


def add_workers(parser: Parser) -> None:
    parser.add_argument("--workers", type=int, help="how many work at once (default: one for each core, up to 8)")


def add_seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="of the random numbers (default: 0)")


def add_rule(add: Callable[..., Any]) -> None:
    """The options that say which choices pay. `add` is the `add_argument` of a group of options."""
    add("--rule", type=expanduser, help="alternate, w-track, reversal, pattern, or FILE.py:FUNCTION")
    add("--arms", help="a W-track's arms, with the centre second, such as BCD or 1,2,3")
    add("--pays", help="a reversal's probabilities, such as 0.8,0.2")
    add("--block", type=int, help="the trials between reversals")


def any_path(typed: str) -> Path:
    return Path(expanduser(typed))  # noqa: PTH111 - the shell leaves the ~ of --out=~/x, and Path's can raise


def file_path(typed: str) -> Path:
    path = any_path(typed)
    if typed.endswith(("/", os.sep)) or path.is_dir():
        raise ArgumentTypeError(f"{brief(typed)} is a folder; name a file in it")
    return path


def read_pairs(pairs: list[str], option: str = "-p") -> dict[str, str]:
    """Each NAME=VALUE of a repeated option. The values stay text."""
    values = {}
    for pair in pairs:
        name, equals, value = (part.strip(" ") for part in pair.partition("="))
        if not equals:
            raise InputError(f"{option} needs NAME=VALUE, not {brief(pair)}")
        if name in values:
            raise InputError(f"{option} sets {name} twice")
        values[name] = value
    return values


def read_settings(pairs: list[str]) -> dict[str, Any]:
    return {name: checks.read_value(value) for name, value in read_pairs(pairs).items()}


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of these options that were typed."""
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def with_own_rule(arguments: dict[str, Any]) -> dict[str, Any]:
    """A task's arguments, with the function in place of a rule that is given as FILE.py:FUNCTION."""
    if ":" not in arguments.get("rule", ""):
        return arguments
    return arguments | {"rule": own.load_named(arguments["rule"], "function")}


def files_of(references: list[str]) -> list[str]:
    """The file of each FILE.py:NAME. A built-in name has none."""
    return [reference.rpartition(":")[0] for reference in references if ":" in reference]


def keep_apart(inputs: list[str | Path | None], outputs: list[Path | None]) -> None:
    """Refuse an output that is also an input, or another output."""
    files = [Path(path).resolve() for path in (*inputs, *outputs) if path]
    for target in outputs:
        if target and files.count(target.resolve()) > 1:
            raise InputError(f"{target} is named twice, and would be overwritten")
