"""`mazelib run`: from its options to a task and an agent."""

from argparse import Namespace
from os.path import expanduser

from ..checks import MAX_STEPS, InputError
from . import arguments
from .arguments import RULE_OPTIONS, Commands, file_path, files_of, given
lazy from ..agents import named, own
lazy from ..engine.jobs import Job
lazy from ..tasks import ChoiceTask, CliffTask, MazeTask
lazy from .run_results import write_results

CORRIDOR_OPTIONS = ("maze", "goals", "periods", "pretrain", "slip", "noise", "max_steps")
CLIFF_OPTIONS = ("maze", "episodes", "max_moves")
CHOICE_OPTIONS = (*RULE_OPTIONS, "trials", "options", "track", "session", "lapse")
# The options of each kind of task, by the one that is its sign. A choice task may have --goals too, so it comes first.
OPTIONS_BY_SIGN = {"rule": CHOICE_OPTIONS, "episodes": CLIFF_OPTIONS, "goals": CORRIDOR_OPTIONS}


def add_run(commands: Commands) -> None:
    parser = arguments.add_command(commands, run)
    add = parser.add_argument
    add("--agent", required=True, type=expanduser, help="a name, such as episodic or habit-former, or FILE.py:CLASS")
    arguments.add_parameters(parser, "set one of the agent's settings")
    add("--maze", type=expanduser, help="t, cross, cliff, cliff-conditional, or a map file")
    add("--runs", type=int, default=100, help="how many agents live through the task (default: 100)")
    arguments.add_seed(parser)
    formats = ".csv, .tsv, either with .gz, .parquet; or - for standard output"
    add("--out", type=file_path, metavar="FILE", help=f"the table: {formats}")
    add("--plot", type=file_path, metavar="FILE", help="draw the learning curve: .png, .svg or .pdf")
    arguments.add_workers(parser)

    add = parser.add_argument_group("a corridor maze, chosen by --goals").add_argument
    add("--goals", help="a pattern, such as AAB; also that of --rule pattern")
    add("--periods", type=int, help="passes through the pattern (default: 200)")
    add("--pretrain", help='earlier phases, such as "A*200 B*200"')
    add("--slip", type=float, help="the chance that a move is replaced by another")
    add("--noise", type=float, help="the chance that a trial's goal is another site")
    add("--max-steps", type=int, help=f"cut a trial off after this many steps (default: {MAX_STEPS:,})")

    add = parser.add_argument_group("a cliff walk, chosen by --episodes").add_argument
    add("--episodes", type=int, help="the episodes in a run")
    add("--max-moves", type=int, help="cut an episode off after this many moves (default: 10,000)")

    add = parser.add_argument_group("a choice task, chosen by --rule").add_argument
    arguments.add_rule(add)
    add("--options", help="all the options, such as ABCDEF or left,right")
    add("--trials", type=int, help="the trials in a run (default: 400)")
    add("--session", type=int, help="the trials in each session")
    add("--track", action="store_true", default=None, help="the option just chosen cannot be chosen next")
    add("--lapse", type=float, help="the chance that a choice is replaced by a random one")


def run(args: Namespace) -> None:
    """Run an agent in a task."""
    sign = _sign_of_task(args)
    own_code = [args.agent, args.rule or ""]
    arguments.keep_apart([args.maze, *files_of(own_code)], [args.out, args.plot])

    kind = {"rule": ChoiceTask, "episodes": CliffTask, "goals": MazeTask}[sign]
    with own.blaming(*own_code):
        task = kind(**arguments.with_own_rule(given(args, OPTIONS_BY_SIGN[sign])))
        agent = named(args.agent, arguments.read_settings(args.parameters))
        write_results(Job(task, agent, args.runs, args.seed, args.workers), args.out, args.plot)


def _sign_of_task(args: Namespace) -> str:
    """The option that tells the kind of task. An option of another kind is refused."""
    signs = list(given(args, OPTIONS_BY_SIGN))
    if not signs:
        raise InputError("give --goals for a corridor maze, --episodes for a cliff walk, or --rule for a choice task")
    sign = signs[0]
    for name in given(args, CORRIDOR_OPTIONS + CLIFF_OPTIONS + CHOICE_OPTIONS):
        if name not in OPTIONS_BY_SIGN[sign]:
            option = name.replace("_", "-")
            raise InputError(f"--{option} and --{sign} belong to different kinds of task; give one kind")
    return sign
