"""The statements at the top level of a cell, and what each does to the names.

A statement is read, and not run. Whatever is not plainly a read may be a change.
Catching up, updating and rechecking all read a cell here, and so agree with a verdict.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator
from copy import copy
from enum import IntEnum
from functools import cached_property, lru_cache

from coro.course.work.definitions import SCOPES, bound, digest, is_remark, parsed

ANY = "*"  # stands for a name that the code does not spell, as in `exec(text)`

_SET_ANY = {"exec", "globals"}
_IMPORTS = (ast.Import, ast.ImportFrom)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CONSTANT = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp)
_READING_CALLS = {*vars(builtins), "check"} - {"next"}
_READING_METHODS = {"copy", "count", "get", "index", "items", "keys", "values"}

Parents = dict[ast.AST, ast.AST]


class Touch(IntEnum):
    """What code does with an object. Each can change all that the one before can."""

    READ = 0
    PASSED = 1  # `sort(prices)` can change a value.
    CALLED = 2  # `Shop.reset()` can change a class too.
    STORED = 3  # `asyncio.sleep = fake` changes anything.


class Statement:
    def __init__(self, node: ast.stmt, source: str) -> None:
        self.node = node
        self.source = source  # of its whole cell
        self.fingerprint = digest([node])
        self.imports = isinstance(node, _IMPORTS)
        self.only_defines = self.imports or isinstance(node, SCOPES)
        # Under an `if`, a loop or a `try`, a name may keep its old value.
        self.is_sure = self.only_defines or isinstance(node, ast.Assign | ast.AnnAssign)
        # The names that it sets, each with the least touch that can change its object.
        self.sets: dict[str, Touch] = {}
        # The names that it touches as it runs, and when its functions are called.
        self.now: dict[str, Touch] = {}
        self.later: dict[str, Touch] = {}
        self.exercises: set[str] = set()  # the names that it gives to `check` first
        self.imported: list[tuple[str, str]] = []  # even in a function; see `_imported`
        parents = {c: p for p in ast.walk(node) for c in ast.iter_child_nodes(p)}
        for each in ast.walk(node):
            self._read(each, parents)

    @property
    def line(self) -> int:
        """Its first, which may be that of a decorator."""
        decorators = getattr(self.node, "decorator_list", ())
        return min(each.lineno for each in (self.node, *decorators))

    @property
    def text(self) -> str:
        """Its lines, as they were typed."""
        return "\n".join(self.source.split("\n")[self.line - 1 : self.node.end_lineno])

    @property
    def packages(self) -> set[str]:
        return {origin.partition(".")[0] for _, origin in self.imported}

    @cached_property
    def gives(self) -> set[str]:
        """`Task.step = step` gives `Task`, and `from x import *` gives "*"."""
        return {*self.sets, *bound(self.node)}

    @cached_property
    def takes(self) -> set[str]:
        """The names that it needs, now or when its functions are called."""
        names = {*self.now, *self.later, *self.exercises}
        if isinstance(self.node, ast.For):
            return names - {*bound(self.node.target, through=False)}
        if isinstance(self.node, ast.With):
            own = (item.optional_vars for item in self.node.items if item.optional_vars)
            return names.difference(*(bound(each, through=False) for each in own))
        return names

    def _read(self, node: ast.AST, parents: Parents) -> None:
        if isinstance(node, ast.Name):
            self._read_name(node, parents)
        elif isinstance(node, _IMPORTS):
            self.imported += _imported(node)
            if not _around(node, parents):
                self.sets |= {name: Touch.STORED for name, _ in _imported(node)}
        elif isinstance(node, SCOPES) and not _around(node, parents):
            is_class = isinstance(node, ast.ClassDef)
            self.sets[node.name] = Touch.CALLED if is_class else Touch.STORED

    def _read_name(self, node: ast.Name, parents: Parents) -> None:
        around = _around(node, parents)
        if any(node.id in _own_names(scope) for scope in around):
            return
        if _names_the_exercise(node, parents):
            self.exercises.add(node.id)
            return  # The file that holds it is no part of the answer.
        is_later = any(isinstance(scope, _FUNCTIONS) for scope in around)
        if isinstance(node.ctx, ast.Store) and not is_later:
            if around:
                return  # It is an attribute of a class.
            self.sets[node.id] = Touch.STORED if _is_fixed(self.node) else Touch.PASSED
            if not isinstance(parents[node], ast.AugAssign):
                return
        name = ANY if node.id in _SET_ANY else node.id
        touch = Touch.STORED if name == ANY else _touch(node, parents)
        touched = self.later if is_later else self.now
        touched[name] = max(touch, touched.get(name, touch))


@lru_cache(maxsize=4096)
def statements(source: str) -> list[Statement]:
    """An import is one for each name. A cell that is not Python has none."""
    nodes: list[ast.stmt] = []
    for node in tree.body if (tree := parsed(source)) else ():
        if isinstance(node, _IMPORTS):
            for alias in node.names:
                nodes.append(alone := copy(node))
                alone.names = [alias]
        elif not is_remark(node):
            nodes.append(node)
    return [Statement(node, source) for node in nodes]


def statements_in(cells: Iterable[str]) -> list[Statement]:
    return [each for source in cells for each in statements(source)]


def _imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that an import sets, and the full name of what it stands for."""
    module = getattr(node, "module", None)
    for alias in node.names:
        own = alias.name if alias.asname else alias.name.partition(".")[0]
        yield alias.asname or own, f"{module}.{own}" if module else own


def _around(node: ast.AST, parents: Parents) -> list[ast.AST]:
    """The functions, classes and comprehensions in whose bodies a node is."""
    scopes: list[ast.AST] = []
    while parent := parents.get(node):
        if (
            isinstance(parent, _COMPREHENSIONS)
            or (isinstance(parent, ast.Lambda) and node is parent.body)
            or (isinstance(parent, SCOPES) and node in parent.body)
        ):
            scopes.append(parent)
        node = parent
    return scopes


def _names_the_exercise(node: ast.AST, parents: Parents) -> bool:
    while isinstance(parents[node], ast.Attribute):
        node = parents[node]
    match parents[node]:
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


def _touch(name: ast.Name, parents: Parents) -> Touch:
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
