"""The statements at the top level of a cell: what each sets, and what it uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from textwrap import indent

from IPython.core.inputtransformer2 import TransformerManager

from coro.course.work.definitions import SCOPES, bound

IMPORTS = (ast.Import, ast.ImportFrom)
# Under any other cell magic, the code does not set the notebook's names.
_TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    text: str
    line: int
    spelling: str  # the same for two statements that differ only in layout
    sets: frozenset[str]  # `from x import *` sets "*"
    uses_now: frozenset[str]
    uses_later: frozenset[str]  # in the bodies of its functions
    sets_later: frozenset[str]  # by `global`


@lru_cache(maxsize=1024)
def statements_in(cell: str) -> tuple[Statement, ...]:
    """There are none in a cell that Python would refuse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            code = TransformerManager().transform_cell(_TRANSPARENT_MAGIC.sub("", cell))
            compile(code, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            return tuple(_statement(node, code) for node in ast.parse(code).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()


def as_cell(statements: Sequence[Statement]) -> str:
    """Some statements of one cell, each at its own line, so that errors point there."""
    # IPython drops the blank lines at the start of a cell.
    text = "#\n" if statements[0].line > 1 else ""
    for statement in statements:
        text += "\n" * (statement.line - 1 - text.count("\n")) + statement.text + "\n"
    return text


def _statement(node: ast.stmt, code: str) -> Statement:
    text, line = ast.get_source_segment(code, node) or "", node.lineno
    sets = set(bound(node))
    if isinstance(node, SCOPES):
        line = min(each.lineno for each in (node, *node.decorator_list))
        text = "\n".join(code.split("\n")[line - 1 : node.end_lineno])
    else:
        aliases = [each for each in ast.walk(node) if isinstance(each, ast.alias)]
        sets |= {alias.asname or alias.name.partition(".")[0] for alias in aliases}
    now, later, sets_later = set[str](), set[str](), set[str]()
    for symbol, is_later in () if isinstance(node, IMPORTS) else _symbols(node):
        if symbol.is_referenced():
            (later if is_later else now).add(symbol.get_name())
        if symbol.is_assigned() and is_later:
            sets_later.add(symbol.get_name())
    if isinstance(node, ast.AugAssign):
        now |= sets
    elif not isinstance(node, (*SCOPES, ast.Assign, ast.AnnAssign)):
        now -= sets  # A loop, for one, sets its variable before it uses it.
    names = (sets, now, later, sets_later)
    return Statement(node, text, line, ast.dump(node), *map(frozenset, names))


def _symbols(node: ast.stmt) -> Iterator[tuple[symtable.Symbol, bool]]:
    """The notebook's names in a statement, and whether each is inside a function."""
    # Only in a coroutine does `symtable` allow an `await`.
    wrapped = f"async def _():\n{indent(ast.unparse(node), ' ')}"
    top = symtable.symtable(wrapped, "", "exec").get_children()[-1]
    own = set(bound(node))
    for symbol in top.get_symbols():
        if symbol.is_global() or symbol.get_name() in own:
            yield symbol, False
    tables = [(table, False) for table in top.get_children()]
    for table, is_later in tables:
        is_later |= not isinstance(table, symtable.Class)
        yield from ((s, is_later) for s in table.get_symbols() if s.is_global())
        tables += [(child, is_later) for child in table.get_children()]
