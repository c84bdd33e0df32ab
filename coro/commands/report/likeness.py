"""Telling whether an answer is the worked solution."""

import ast
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from coro.course.authoring import Exercise
from coro.course.checker.project import Stage
from coro.course.work.definitions import SCOPES, is_remark, parsed

# "natural": it is, but the solution is so short that honest work often comes out so.
Likeness = Literal["", "natural", "yes"]

SHORT = 6  # lines that a student has to write or change
# Code that is very deep, or has a huge number, parses but cannot be written out.
CANNOT_UNPARSE = (RecursionError, ValueError, SyntaxError)


@lru_cache(maxsize=1024)
def likeness(source: str, exercise: Exercise | Stage) -> Likeness:
    """Comments, layout, annotations and the names of variables do not count."""
    with suppress(*CANNOT_UNPARSE):
        if _fetches(source):
            return "yes"
        if _shapes(exercise.code) <= _shapes(source):
            stub = _lines(getattr(exercise, "stub", ""))
            fresh = [line for line in _lines(exercise.code) if line not in stub]
            return "yes" if len(fresh) > SHORT else "natural"
    return ""


def without_remarks(source: str) -> ast.Module | None:
    """A fresh tree of a cell, with no docstrings. None if it is not Python."""
    if not (original := parsed(source)):
        return None
    tree = ast.parse(ast.unparse(original))
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [each for each in body if not is_remark(each)] or [ast.Pass()]
    return tree


def _fetches(source: str) -> bool:
    """Whether the cell runs the solution, as in `exec(solution("name").code)`."""
    for node in ast.walk(parsed(source) or ast.Pass()):
        match node:
            case ast.Call(ast.Attribute(attr="solution"), []):
                return True
            case ast.Call(ast.Name("exec"), [ast.Attribute(attr="code"), *_]):
                return True
    return False


def _lines(source: str) -> list[str]:
    return [
        line.strip()
        for definition in _definitions(source)
        for line in ast.unparse(definition).splitlines()
        if line
    ]


def _definitions(source: str) -> list[ast.stmt]:
    tree = without_remarks(source)
    return [n for n in tree.body if isinstance(n, SCOPES)] if tree else []


@lru_cache(maxsize=256)
def _shapes(source: str) -> set[str]:
    definitions = _definitions(source)
    defined = {getattr(node, "name", "") for node in definitions}
    return {_shape(node, defined) for node in definitions}


def _shape(definition: ast.stmt, defined: set[str]) -> str:
    """The definition, with a number for each name that its writer chose."""
    # Each method has variables of its own, but they share the attributes.
    attributes: dict[str, str] = {}
    is_class = isinstance(definition, ast.ClassDef)
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            if is_class and isinstance(node.value, ast.Name):
                attributes.setdefault(node.attr, f"_{len(attributes)}")
    for scope in (
        definition.body if isinstance(definition, ast.ClassDef) else [definition]
    ):
        names = dict.fromkeys(defined, "_")
        for node in ast.walk(scope):
            if _chosen(node) and not (is_class and node is scope):
                names.setdefault(_chosen(node), f"_{len(names) - len(defined)}")
        for node in ast.walk(scope):
            for field in ("id", "arg", "name"):
                if getattr(node, field, None) in names and not isinstance(
                    node, ast.keyword
                ):
                    setattr(node, field, names[getattr(node, field)])
            if isinstance(node, ast.Attribute):
                node.attr = attributes.get(node.attr, node.attr)
            for field in ("annotation", "returns"):
                if hasattr(node, field) and not isinstance(node, ast.AnnAssign):
                    setattr(node, field, None)
    definition.name = "_"  # type: ignore[attr-defined]
    return ast.dump(definition)


def _chosen(node: ast.AST) -> str:
    """The name that a node gives to something, if it does."""
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name):
            return name
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.ExceptHandler(name=str(name)):
            return name
    return ""
