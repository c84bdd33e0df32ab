"""Asking what an answer's source says."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from types import FunctionType, TracebackType, UnionType
from typing import Any

Pattern = str | type | UnionType
Function = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.For | ast.AsyncFor | ast.While
Pause = ast.Yield | ast.YieldFrom | ast.Await
# These fields of a node are no part of what a call of the function does.
_NOT_RUN = ("decorator_list", "annotation", "returns")


class NoSource(Exception):
    """Python has not kept the answer's text, so nothing can be said of it."""


class Source:
    """The code of a function or class, and of the helpers in its cell that it uses.

    A pattern is a class of `ast`, or a piece of Python in which `_` stands for any
    expression or name, and `...` for any arguments or any block.
    """

    def __init__(self, answer: Any) -> None:
        self._answer = answer
        self.functions = _functions(answer)
        self._parents: dict[ast.AST, ast.AST] = {}

    def find(self, pattern: Pattern, inside: Pattern | ast.AST = object) -> list[Any]:
        """The nodes that match, in order, with a match for `inside` around them."""
        wanted, outer = _parsed(pattern), _parsed(inside)
        return [
            node
            for node in self._nodes
            if _matches(wanted, node)
            and any(_matches(outer, each) for each in self.around(node))
        ]

    def has(self, pattern: Pattern, inside: Pattern | ast.AST = object) -> bool:
        return bool(self.find(pattern, inside))

    def mentions(self, *names: str) -> bool:
        """Whether the code has any of these names, or an attribute of such a name."""
        return any(self.has(name) or self.has(f"_.{name}") for name in names)

    def function(self, name: str) -> Any:
        """The `def` of this name, or None. Nothing is inside None."""
        return next((each for each in self.find(Function) if each.name == name), None)

    def around(self, node: ast.AST) -> Iterator[Any]:
        """The nodes that hold this one, from its parent outwards."""
        while node in self._parents:
            node = self._parents[node]
            yield node

    def parent(self, node: ast.AST) -> Any:
        return self._parents[node]

    def scope(self, node: ast.AST) -> Any:
        """The function whose own body holds the node."""
        return next((n for n in self.around(node) if isinstance(n, Function)), None)

    def own(self, pattern: Pattern, function: ast.AST) -> list[Any]:
        """The matches in a function, without those in the functions inside it."""
        return [node for node in self.find(pattern) if self.scope(node) is function]

    def stores(self, pattern: Pattern, inside: Pattern | ast.AST = object) -> list[Any]:
        """The names or attributes that match, where they are given a value."""
        return [n for n in self.find(pattern, inside) if isinstance(n.ctx, ast.Store)]

    def variables(self, inside: Pattern | ast.AST = object) -> set[str]:
        """The parameters, and the names that are given a value."""
        parameters = {each.arg for each in self.find(ast.arg, inside)}
        return parameters | {each.id for each in self.stores(ast.Name, inside)}

    def meaning(self, node: ast.AST) -> object:
        """What a global name, or a dotted one, stands for; or None."""
        match node:
            case ast.Attribute(value, name):
                holder = self.meaning(value)
                return vars(holder).get(name) if inspect.ismodule(holder) else None
            case ast.Name(name) if name not in self.variables():
                return self.functions[0].__globals__.get(name)
        return None

    def raised_at(self, error: BaseException | None) -> Any:
        """The innermost node of this code that the error came through, or None."""
        found, entry = None, error.__traceback__ if error else None
        while entry:
            found, entry = self.node_at(entry) or found, entry.tb_next
        return found

    def node_at(self, entry: TracebackType) -> Any:
        """The smallest node that holds what one line of a traceback was running."""
        code, nodes = entry.tb_frame.f_code, self._nodes
        if code.co_filename != self.functions[0].__code__.co_filename:
            return None
        places = islice(code.co_positions(), entry.tb_lasti // 2, None)
        line, last, column, end = (number or 0 for number in next(places))
        holders = [
            node
            for node in nodes
            if isinstance(node, ast.expr | ast.stmt)
            and (node.lineno, node.col_offset) <= (line, column)
            and (last, end) <= (node.end_lineno or 0, node.end_col_offset or 0)
        ]
        return holders[-1] if holders else None

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        codes = [function.__code__ for function in self.functions]
        text = "".join(linecache.getlines(codes[0].co_filename)) if codes else ""
        tree = ast.parse(text)
        for parent in ast.walk(tree):
            self._parents |= dict.fromkeys(ast.iter_child_nodes(parent), parent)
        lines = {code.co_firstlineno for code in codes}
        roots: list[Any] = [
            node
            for node in ast.walk(tree)
            if isinstance(node, Function)
            and min(each.lineno for each in (node, *node.decorator_list)) in lines
        ]
        if not roots:
            raise NoSource
        classes = getattr(self._answer, "__mro__", [self._answer])
        taken = {each.__name__ for each in (*classes, *self.functions)}
        helpers = {
            node.name: node
            for node in tree.body
            if isinstance(node, Function | ast.ClassDef) and node.name not in taken
        }
        nodes: list[ast.AST] = []
        for root in roots:
            nodes += (inner := list(_in_order(root)))
            names = [node.id for node in inner if isinstance(node, ast.Name)]
            roots += [helpers.pop(name) for name in names if name in helpers]
        return nodes


def _functions(answer: Any) -> list[FunctionType]:
    """The function itself; or a class's methods, and those it inherits in its cell."""
    members = {"": answer}
    for base in getattr(answer, "__mro__", ()):
        for name, member in vars(base).items():
            members.setdefault(name, getattr(member, "fget", member))
    found = [*filter(inspect.isfunction, members.values())]
    cell = found[0].__code__.co_filename if found else ""
    return [each for each in found if each.__code__.co_filename == cell]


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in _NOT_RUN:
                yield from _in_order(child)


def _parsed(pattern: object) -> object:
    if not isinstance(pattern, str):
        return pattern
    (statement,) = ast.parse(pattern).body
    shape = statement.value if isinstance(statement, ast.Expr) else statement
    return lambda node: _alike(shape, node)


def _matches(pattern: Any, node: ast.AST) -> bool:
    if isinstance(pattern, type | UnionType):
        return isinstance(node, pattern)
    return bool(pattern(node)) if callable(pattern) else pattern is node


def _alike(shape: Any, node: Any) -> bool:
    match shape:
        case "_" | ast.Name(id="_"):
            return node is not None
        case [ast.Expr(ast.Constant(value))] | [ast.Constant(value)] if value is ...:
            return True
        case list():
            return len(shape) == len(node) and all(map(_alike, shape, node))
        case ast.AST():
            # Keyword arguments and an `else` count only if the pattern has them.
            return type(shape) is type(node) and all(
                _alike(value, getattr(node, name, None))
                for name, value in ast.iter_fields(shape)
                if name != "ctx" and (value or name not in ("keywords", "orelse"))
            )
    return type(shape) is type(node) and bool(shape == node)
