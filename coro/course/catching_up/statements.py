"""The statements at the top level of a notebook's cells, and the names of each."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coro.course.work.basis import Names
from coro.course.work.definitions import SCOPES, parsed
from coro.course.work.effects import effects


@dataclass(frozen=True)
class Statement:
    cell: int
    node: ast.stmt
    fingerprints: frozenset[str]
    sets: frozenset[str]  # `from x import *` sets "*"
    changes: frozenset[str]  # as `line.append(x)` does
    uses_now: frozenset[str]
    uses_later: frozenset[str]  # in the bodies of its functions


def statements_in(cells: list[str]) -> Iterator[Statement]:
    """They are read as a verdict reads them, so that the two agree."""
    names = Names([])
    for number, source in enumerate(cells):
        for node in tree.body if (tree := parsed(source)) else ():
            code, old = ast.unparse(node), dict(names)
            names.run_cell(code)
            found = effects(code)
            sets = {name for each in found if each.is_sure for name in each.sets}
            changes = {name for name in names if names[name] is not old.get(name)}
            yield Statement(
                number,
                node,
                frozenset(each.fingerprint for each in found),
                frozenset(sets),
                frozenset(changes - sets),
                frozenset(name for each in found for name in each.now),
                frozenset(name for each in found for name in each.later),
            )


def only(nodes: Sequence[ast.stmt], source: str) -> str:
    """Some statements of a cell, each at its own line, so that errors point there."""
    # IPython drops the blank lines at the start of a cell, but not a comment.
    cell = "" if nodes[0].lineno == 1 else "#\n"
    for node in nodes:
        text, line = ast.get_source_segment(source, node), node.lineno
        if isinstance(node, SCOPES):
            line = min(each.lineno for each in (node, *node.decorator_list))
            text = "\n".join(source.split("\n")[line - 1 : node.end_lineno])
        cell += "\n" * (line - 1 - cell.count("\n")) + f"{text}\n"
    return cell
