"""Imports go one way, from the commands down to the runtime."""

import ast
import graphlib
import sys
from collections import defaultdict
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["runtime", "observe", "languages", "aio", "views", "course", "commands"]
STANDARD_LIBRARY_ONLY = {"runtime", "observe", "languages", "aio"}
NOTEBOOKS_AND_SERVER = {
    *("nbclient", "nbconvert", "nbformat"),
    *("jupyter_client", "jupyter_server", "jupyterlab", "tornado"),
}
# These imports still close a circle.
KNOWN = {
    ("coro.observe.frames", "coro.observe.watching"),
    ("coro.observe.values", "coro.observe.frames"),
}


class Import(NamedTuple):
    by: str
    of: str  # such as coro.task.Task
    runs: bool  # False if only a type checker follows it


def layer(name):
    """The layer of a dotted name, or None outside coro."""
    top, second, *_ = *name.split("."), ""
    return None if top != "coro" else second if second in LAYERS else "runtime"


def imports_in(node, module, package, runs=True):
    """Those inside functions too, which only put a cycle off until the call."""
    if isinstance(node, ast.Import):
        yield from (Import(module, alias.name, runs) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        source = resolve_name("." * node.level + (node.module or ""), package)
        yield from (Import(module, f"{source}.{a.name}", runs) for a in node.names)
    for_types = isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)
    for child in ast.iter_child_nodes(node):
        skipped = for_types and child in node.body
        yield from imports_in(child, module, package, runs and not skipped)


def broken_rule(by, of):
    top = of.partition(".")[0]
    if top == "coro":
        if LAYERS.index(layer(of)) > LAYERS.index(layer(by)):
            return "a layer above"
        private = [p for p in of.split(".") if p.startswith("_") and p[-2:] != "__"]
        if private and layer(of) != layer(by):
            return "a private name"
    elif layer(by) in STANDARD_LIBRARY_ONLY and top not in sys.stdlib_module_names:
        return "not the standard library"
    elif layer(by) != "commands" and top in NOTEBOOKS_AND_SERVER:
        return "only for commands"
    return None


def neighbours(by, of):
    """The two files or folders of one package that hold these modules."""
    ours, theirs = by.split("."), of.split(".")
    for depth, (our, their) in enumerate(zip(ours, theirs, strict=False), 1):
        if our != their:
            return ".".join(ours[:depth]), ".".join(theirs[:depth])
    return by, by


def faults(sources):
    """What is wrong with the imports of these files, given by their paths."""
    needs, imports = {}, []
    for path, source in sources.items():
        dotted = path.removesuffix(".py").replace("/", ".")
        module = dotted.removesuffix(".__init__")
        needs[module] = set()
        imports += imports_in(ast.parse(source), module, dotted.rpartition(".")[0])
    found, uses = [], defaultdict(set)
    for by, of, runs in imports:
        if rule := broken_rule(by, of):
            found.append(f"{by} imports {of}: {rule}")
        elif layer(of):
            module = of if of in needs else of.rpartition(".")[0]
            user, used = neighbours(by, module)
            if user != used and (user, used) not in KNOWN:
                uses[user].add(used)
            if runs:
                needs[by].add(module)
    try:
        graphlib.TopologicalSorter(needs).prepare()
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        found.append(f"{' imports '.join(reversed(cycle.args[1]))}: a cycle")
    return found


def test_the_package_keeps_to_the_rules():
    sources = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in (ROOT / "coro").rglob("*.py")
    }
    assert "coro/scheduler.py" in sources
    assert faults(sources) == []


@pytest.mark.parametrize(
    ("path", "source", "rule"),
    [
        ("coro/a.py", "def f():\n    from coro import observe", "a layer above"),
        ("coro/aio/a.py", "from ..views import b", "a layer above"),
        ("coro/a.py", "if TYPE_CHECKING:\n    import coro.course", "a layer above"),
        ("coro/observe/a.py", "import IPython.display", "not the standard library"),
        ("coro/views/a.py", "from nbformat import v4", "only for commands"),
        ("coro/views/a.py", "from coro.task import _ids", "a private name"),
        ("coro/task.py", "def f():\n    from coro.scheduler import run", "a cycle"),
    ],
)
def test_each_rule_can_be_broken(path, source, rule):
    sound = {"coro/scheduler.py": "from coro.task import _ids", "coro/task.py": ""}
    assert faults(sound) == []
    (fault,) = faults(sound | {path: source})
    assert fault.endswith(rule)


@pytest.mark.parametrize("line", ["import {}", "if TYPE_CHECKING:\n    import {}"])
def test_two_folders_may_not_need_each_other_even_through_different_files(line):
    sound = {"coro/a/x.py": "import coro.b.x", "coro/a/y.py": "", "coro/b/x.py": ""}
    assert faults(sound) == []
    (fault,) = faults(sound | {"coro/b/y.py": line.format("coro.a.y")})
    assert fault.endswith("a cycle")
