"""Imports point one way, and the public names can be seen by an editor."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from mazelib.basics.columns import columns_of
from mazelib.publish.project import ROOT
from mazelib.tasks import KINDS

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "mazelib").rglob("*.py")
}


@cache
def imports(name):
    """Every module that this one imports, even lazily."""
    path, found = MODULES[name], set()
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                found.add(submodule if submodule in MODULES else source)
    return found


def users_of(prefix):
    users = [name for name in MODULES if any(used.startswith(prefix) for used in imports(name))]
    return {name.removeprefix("mazelib.").partition(".")[0] for name in users}


def test_there_is_no_import_circle():
    order = list(TopologicalSorter({name: imports(name) for name in MODULES}).static_order())
    assert order.index("mazelib.agents.episodic") < order.index("mazelib.engine.jobs") < order.index("mazelib.cli")


def test_each_room_knows_only_what_it_may():
    assert users_of("numba") == {"engine"}
    assert users_of("mazelib.publish") == {"cli", "publish", "rats"}
    assert users_of("mazelib.cli") == {"cli", "__main__"}
    assert not {"agents", "tasks", "basics"} & (users_of("mazelib.engine") | users_of("mazelib.plot"))
    assert "agents" not in users_of("mazelib.tasks") and "tasks" not in users_of("mazelib.agents")


def test_a_type_checker_sees_the_public_names():
    program = "import mazelib as ml; reveal_type(ml.train(ml.CliffTask(), ml.Sarsa(alpha=0.1))); ml.simulat"
    # A reader's options differ from ours, and would void our cache.
    options = ["--config-file=", "--follow-imports=silent", "--cache-dir=.mypy_cache/as-a-reader"]
    command = [sys.executable, "-m", "mypy", *options, "-c", program]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert "mazelib.agents.sarsa.Sarsa" in said and 'no attribute "simulat"' in said


def test_each_kind_of_task_has_its_own_clock_and_reports_its_measure_and_cut_offs():
    assert len({kind.clock for kind in KINDS}) == len(KINDS)
    for kind in KINDS:
        assert {kind.measure, "truncated"} <= {column.name for column in columns_of(kind.World)}
