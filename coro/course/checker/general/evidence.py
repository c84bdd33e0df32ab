"""What the general diagnoses share."""

import ast
import inspect
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from coro.course.checker.quoting import code, plain
from coro.course.checker.reading import Function, Source
from coro.observe.messages import say

Pause = ast.Yield | ast.YieldFrom | ast.Await


def shown(node: ast.AST) -> str:
    return code(plain(ast.unparse(node).splitlines()[0], 70))


def at(node: Any) -> str:
    """Quote a piece of the answer, and say where it is."""
    piece = ast.Expr(node) if isinstance(node, ast.expr) else node
    return say("{code} on line {line}", code=shown(piece), line=node.lineno)


def nearest(name: str, names: Iterable[str]) -> str | None:
    """The name of which `name` looks like a misspelling."""
    bare = {each.lower().strip("_"): each for each in sorted(names) if each != name}
    wanted = name.lower().strip("_")
    close = get_close_matches(wanted, bare, 1, 0.8)
    close += [each for each in bare if sorted(each) == sorted(wanted)]
    return bare[close[0]] if close else None


def parent(source: Source, node: ast.AST) -> Any:
    return next(source.around(node))


def scope(source: Source, node: ast.AST) -> Any:
    """The function whose own body holds the node."""
    return next((n for n in source.around(node) if isinstance(n, Function)), None)


def own(source: Source, kind: Any, function: ast.AST) -> list[Any]:
    """The nodes of a function, without those of the functions inside it."""
    return [node for node in source.find(kind) if scope(source, node) is function]


def is_stored(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def is_called(source: Source, node: ast.AST) -> bool:
    return getattr(parent(source, node), "func", None) is node


def meaning(source: Source, node: ast.AST) -> object:
    """What a global name, or a dotted one, stands for; or None."""
    if isinstance(node, ast.Attribute):
        holder = meaning(source, node.value)
        return vars(holder).get(node.attr) if inspect.ismodule(holder) else None
    if not isinstance(node, ast.Name):
        return None
    local = {each.arg for each in source.find(ast.arg)}
    local |= {each.id for each in source.find(ast.Name) if is_stored(each)}
    return None if node.id in local else source.functions[0].__globals__.get(node.id)
