"""What a cell defines, and a fingerprint of each definition.

Fingerprints are stored, and read by other versions of Python. So they are made from the
syntax tree, without comments, docstrings, layout or the fields that only some versions
have.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from secrets import token_hex
from textwrap import dedent

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w+ *= *)?(?:%%?\w|!(?!=)).*|[\w.]+\?+)$", re.MULTILINE
)
_TIMED = re.compile(r"^([ \t]*(?:\w+ *= *)?)%time +", re.MULTILINE)
_SETS_NAMES = re.compile(r"^([ \t]*)%(run|store|xdel)\b.*", re.MULTILINE)
# Any other magic of a cell does not run its text among the notebook's names.
_ELSEWHERE = re.compile(r"\s*%%(?!time\b|capture\b|prun\b)")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
_LONG = 2_000  # bits: Python may refuse to write a longer number in decimal


@dataclass(frozen=True)
class Definition:
    """All the statements at the top level of a cell that give a value to one name."""

    fingerprint: str
    lines: frozenset[int]
    blank: bool  # a function or class with nothing in it


def plain_tree(source: str) -> ast.Module | None:
    """None unless Python itself would compile the cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # Only the compiler refuses a `return` outside a function.
            compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parsed(source: str) -> ast.Module | None:
    """A cell's code, with plain Python for each magic. None if it would not compile."""
    typed = dedent(_PROMPT.sub("", source) if ">>>" in source else source)
    typed = _SETS_NAMES.sub(r"\1exec(\2)", _TIMED.sub(r"\1", typed))
    typed = "" if _ELSEWHERE.match(source) else _MAGIC.sub(r"\1pass", typed)
    return plain_tree(source) or plain_tree(typed)


@lru_cache(maxsize=1024)
def definitions(source: str) -> dict[str, Definition] | None:
    """By name, without imports. None if the cell is not Python."""
    if (tree := parsed(source)) is None:
        return None
    statements: dict[str, list[ast.stmt]] = {}
    for statement in tree.body:
        for name in dict.fromkeys(bound(statement)):
            statements.setdefault(name, []).append(statement)
    return {name: _definition(each) for name, each in statements.items()}


def fingerprint(source: str, name: str) -> str | None:
    """Of the definition of `name` in a cell, if it has one."""
    found = (definitions(source) or {}).get(name) if name in source else None
    return found.fingerprint if found else None


def opens_definition(source: str, name: str) -> bool:
    """Whether a line begins that function or class, even in code with a mistake."""
    return bool(re.search(rf"(?m)^(async def|def|class) +{re.escape(name)}\b", source))


def digest(statements: list[ast.stmt]) -> str:
    try:
        return sha256(_spelt(statements).encode()).hexdigest()[:16]
    except RecursionError:
        return token_hex(8)  # Code that is too deep to follow is like no other.


def _definition(statements: list[ast.stmt]) -> Definition:
    nodes = [node for statement in statements for node in ast.walk(statement)]
    lines = frozenset(getattr(node, "lineno", 0) for node in nodes)
    return Definition(digest(statements), lines, all(map(_is_blank, statements)))


def bound(code: ast.AST, *, through: bool = True) -> Iterator[str]:
    """The names that a statement sets. With `through`, `Task.step = 1` sets `Task`."""
    nodes = [code]
    for node in nodes:
        if isinstance(node, SCOPES):
            yield node.name
        elif not isinstance(node, ast.comprehension):
            nodes += ast.iter_child_nodes(node)
        if isinstance(getattr(node, "ctx", None), ast.Store):
            while through and isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            if isinstance(node, ast.Name):
                yield node.id


def _spelt(value: object) -> str:
    if isinstance(value, list):
        return ",".join(_spelt(item) for item in value if not is_remark(item))
    if isinstance(value, ast.JoinedStr):
        # Some versions of Python put empty strings between the parts.
        return f"f({_spelt([v for v in value.values if getattr(v, 'value', 1) != ''])})"
    if isinstance(value, int) and value.bit_length() > _LONG:
        return hex(value)
    if not isinstance(value, ast.AST):
        return ascii(value)
    fields = [
        f"{name}={_spelt(field)}"
        for name, field in sorted(ast.iter_fields(value))
        if field is not None and field != [] and name not in ("ctx", "kind")
    ]
    return f"{type(value).__name__}({' '.join(fields)})"


def is_remark(node: object) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def _is_blank(node: ast.stmt) -> bool:
    if isinstance(node, SCOPES):
        return all(map(_is_blank, node.body))
    match node:
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name), [], []), None):
            return name == "NotImplementedError"
        case ast.Expr(ast.Constant(value)):
            return value is ... or is_remark(node)
    return isinstance(node, ast.Pass)
