"""What a statement at the top level of a cell does to the notebook's names.

It is read, and not run. Whatever is not plainly a read may be a change.
"""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

from coro.course.work.definitions import (
    SCOPES,
    bound,
    digest,
    imports_of,
    is_remark,
    parsed,
)

ANY = "*"  # stands for a name that the code does not spell, as in `exec(text)`

_SET_ANY = {"exec", "globals"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CONSTANT = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp)
_READING_CALLS = {*vars(builtins), "check"} - {"next"}
_READING_METHODS = {"copy", "count", "get", "index", "items", "keys", "values"}


class Touch(IntEnum):
    """What code does with an object. Each can change all that the one before can."""

    READ = 0
    PASSED = 1  # `sort(prices)` can change a value.
    CALLED = 2  # `Shop.reset()` can change a class too.
    STORED = 3  # `asyncio.sleep = fake` changes anything.


@dataclass
class Effect:
    fingerprint: str
    only_defines: bool
    # The names that it sets, each with the least touch that can change its object.
    sets: dict[str, Touch]
    is_sure: bool = True  # It is under no `if`, loop or `try`.
    module: str = ""  # that it imports
    inner_modules: set[str] = field(default_factory=set)  # in a function, or an `if`
    # The names that it touches as it runs, and those that its functions do if called.
    now: dict[str, Touch] = field(default_factory=dict)
    later: dict[str, Touch] = field(default_factory=dict)
    exercises: set[str] = field(default_factory=set)  # that it gives to `check`


@lru_cache(maxsize=4096)
def effects(source: str) -> list[Effect]:
    """Of each statement. A cell that is not Python runs none."""
    nodes = tree.body if (tree := parsed(source)) else []
    try:
        return [effect for node in nodes for effect in effects_of(node)]
    except RecursionError:
        return [Effect(source, False, {}, now={ANY: Touch.STORED})]


def effects_of(node: ast.stmt) -> Iterator[Effect]:
    """An import has one for each name, and a docstring has none."""
    if is_remark(node):
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        for name, module, alone in imports_of(node):
            yield Effect(digest([alone]), True, {name: Touch.STORED}, module=module)
        return
    is_sure = isinstance(node, (*SCOPES, ast.Assign, ast.AnnAssign))
    effect = Effect(digest([node]), isinstance(node, SCOPES), {}, is_sure)
    if isinstance(node, SCOPES):
        is_class = isinstance(node, ast.ClassDef)
        effect.sets[node.name] = Touch.CALLED if is_class else Touch.STORED
    parents = {child: p for p in ast.walk(node) for child in ast.iter_child_nodes(p)}
    for each in ast.walk(node):
        around = [*_around(each, parents)]
        functions = [scope for scope in around if isinstance(scope, _FUNCTIONS)]
        touched = effect.later if functions else effect.now
        if isinstance(each, ast.Name):
            if any(each.id in _own_names(scope) for scope in around):
                continue
            if _names_the_exercise(each, parents):
                effect.exercises.add(each.id)
                continue  # The file that holds it is no part of the answer.
            if isinstance(each.ctx, ast.Store) and around and not functions:
                continue  # It is an attribute of a class.
            if isinstance(each.ctx, ast.Store) and not around:
                effect.sets[each.id] = Touch.STORED if _is_fixed(node) else Touch.PASSED
                if not isinstance(parents[each], ast.AugAssign):
                    continue
            name = ANY if each.id in _SET_ANY else each.id
            touch = Touch.STORED if name == ANY else _touch(each, parents)
            touched[name] = max(touch, touched.get(name, touch))
        elif isinstance(each, ast.Import | ast.ImportFrom):
            for name, module, _ in imports_of(each):
                effect.inner_modules.add(module)
                if not around:
                    effect.sets[name] = Touch.STORED
        elif isinstance(each, SCOPES) and not around:
            effect.sets.setdefault(each.name, Touch.CALLED)
    yield effect


def _around(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> Iterator[ast.AST]:
    """The functions, classes and comprehensions in whose bodies a node is."""
    while parent := parents.get(node):
        if isinstance(parent, _COMPREHENSIONS):
            yield parent
        elif isinstance(parent, ast.Lambda) and node is parent.body:
            yield parent
        elif isinstance(parent, SCOPES) and node in parent.body:
            yield parent
        node = parent


def _names_the_exercise(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    match parents[node]:
        case ast.Attribute() as longer:
            return _names_the_exercise(longer, parents)
        case ast.Call(ast.Name("check"), [first, *_]):
            return first is node
    return False


@lru_cache(maxsize=64)
def _own_names(scope: ast.AST) -> set[str]:
    """The local variables of a function. A class may read a name before it sets it."""
    if isinstance(scope, _COMPREHENSIONS):
        return {name for loop in scope.generators for name in bound(loop.target)}
    if not isinstance(scope, _FUNCTIONS):
        return set()
    own = {node.arg for node in ast.walk(scope.args) if isinstance(node, ast.arg)}
    for node in [] if isinstance(scope, ast.Lambda) else scope.body:
        own.update(bound(node, through=False))
    shared = [node.names for node in ast.walk(scope) if isinstance(node, ast.Global)]
    return own.difference(*shared)


def _is_fixed(node: ast.stmt) -> bool:
    """Whether it assigns a number, a string or a tuple of them."""
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
    parts = [p for p in ast.walk(value or node) if isinstance(p, ast.expr | ast.stmt)]
    return all(isinstance(part, _CONSTANT) for part in parts)


def _touch(name: ast.Name, parents: dict[ast.AST, ast.AST]) -> Touch:
    """Follow `shop.prices["tea"].clear()` outwards from `shop`."""
    node: ast.AST = name
    while isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        match parent := parents[node]:
            case ast.Attribute(inner) | ast.Subscript(inner) if inner is node:
                pass
            case ast.Call(ast.Attribute(attr=method) as called) if called is node:
                if method not in _READING_METHODS:
                    return Touch.CALLED
            case ast.Call(called) if called is node:
                pass
            case ast.Call(ast.Name("setattr" | "delattr"), [first, *_]) if (
                first is node
            ):
                return Touch.STORED
            case ast.Call(ast.Name(function)) if function in _READING_CALLS:
                return Touch.READ
            case ast.Call() | ast.keyword() if not isinstance(node, ast.Call):
                return Touch.PASSED
            case _:
                return Touch.READ
        node = parent
    return Touch.STORED
