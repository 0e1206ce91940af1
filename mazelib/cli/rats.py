"""`mazelib rats`."""

from argparse import Namespace

from .arguments import Commands, add_command, add_workers, any_path
lazy from ..rats import tables


def add_rats(commands: Commands) -> None:
    parser = add_command(commands, rats)
    add = parser.add_argument
    add("clone", type=any_path, metavar="FOLDER", help="a clone of dbkastner/CBAS")
    add("--check", action="store_true", help="only study two of the rats again, and compare")
    add_workers(parser)


def rats(args: Namespace) -> int:
    """Renew the book's results on 105 rats from their recordings."""
    if not args.check:
        print(f"Wrote the tables in {tables.renew(args.clone, args.workers)}")
        return 0
    differences = tables.check(args.clone, args.workers)
    print("\n".join(differences) or "The sample matches the stored tables.")
    return 1 if differences else 0
