"""Which statements of a notebook to run.

All that the student wrote or changed is run, since any of it may matter to an answer.
Of the cells that we handed out, only what that code needs is run.
"""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from coro.commands.report.recheck.job import Cell
from coro.course.work import statements
from coro.course.work.definitions import definitions

# These give a verdict or show something, and change nothing that an answer uses.
_ONLY_SHOW = {"check", "hint", "solution", "quiz", "practice", "progress", "review"}
_ONLY_SHOW |= {"Stepper", "ManualStepper", "timeline", "side_by_side"}
_CHECK = re.compile(r"(?m)^[^#\n]*\bcheck\(")
_WRAPPER = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*")
# A recheck installs nothing and has no screen, and the last two leave no name behind.
_NOT_RUN = re.compile(
    r"""get_ipython\(\)\.(?:system|getoutput|run_\w+_magic\(
        '(?:pip|conda|mamba|micromamba|uv|sx|system|bash|sh|script|matplotlib
        |stepper|timeit)')""",
    re.VERBOSE,
)


class Statement(statements.Statement):
    """One of a cell whose magics IPython has turned into calls."""

    @cached_property
    def takes(self) -> set[str]:
        names = super().takes
        # A magic holds its code as a string.
        is_magic = "get_ipython" in names
        return names | {*re.findall(r"\w+", self.text)} if is_magic else names


@dataclass
class Step:
    cell: Cell
    text: str  # as plain Python
    statements: list[Statement]
    error: Exception | None = None  # why it is not Python

    @property
    def checks(self) -> bool:
        return bool(_CHECK.search(self.text))


def plan(cells: list[Cell]) -> list[Step]:
    # A student's own function may have the name of one that only shows something.
    own = {name for cell in cells for name in definitions(cell.source) or ()}
    steps = [_step(cell, _ONLY_SHOW - own) for cell in cells]
    chosen = {s for step in steps if step.cell.is_students for s in step.statements}
    ours = [s for step in steps if not step.cell.is_students for s in step.statements]
    # `scheduler.spawn(...)` sets no name, but changes what one stands for.
    values = {name for each in ours if not each.only_defines for name in each.gives}
    fresh = chosen
    while needed := {name for each in fresh for name in each.takes}:
        fresh = {
            each
            for each in {*ours} - chosen
            if needed & each.gives
            or "*" in each.gives
            or (not each.only_defines and needed & values & each.takes)
        }
        chosen = chosen | fresh
    for step in steps:
        step.statements = [each for each in step.statements if each in chosen]
    return steps


def needs(name: str, steps: Iterable[Step]) -> set[str]:
    """The names from which these steps make the value of `name`, at any remove."""
    code = [each for step in steps for each in step.statements]
    found: set[str] = set()
    fresh = {name}
    while fresh:
        takes = {n for each in code if each.gives & fresh for n in each.takes}
        fresh = takes - found - {name}
        found |= fresh
    return found


def _step(cell: Cell, unrun: set[str]) -> Step:
    text = _WRAPPER.sub("", dedent(cell.source))
    try:
        try:
            tree = ast.parse(text, cell.filename)
        except SyntaxError:
            if not (cell.is_students and re.search(r"(?m)[%!?]|^>>>", text)):
                raise
            from IPython.core.inputtransformer2 import TransformerManager

            text = TransformerManager().transform_cell(text)
            tree = ast.parse(text, cell.filename)
        nodes = [node for node in tree.body if _matters(node, unrun)]
        return Step(cell, text, [Statement(node, text) for node in nodes])
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return Step(cell, text, [], error)


def _matters(node: ast.stmt, unrun: set[str]) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name))) if name in unrun:
            return False
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))))):
            return not _NOT_RUN.match(ast.unparse(node))
    return True
