"""Which code a check judged: the answer as the kernel holds it, not as it is typed."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any

from coro.course.work.definitions import bindings, definitions, fingerprint, parsed


def judged(answer: object) -> dict[str, str]:
    """The fingerprint of `answer`, and of all that it uses from the notebook, by name.

    It is empty if Python has not kept the answer's text.
    """
    found: dict[str, str] = {}

    def add_object(value: object) -> bool:
        places = list(_places(value))
        fresh = [(n, s, g) for n, s, g in places if n not in found]
        # All come before what they use: a base class may have been defined again since.
        for name, source, _ in reversed(fresh):
            found[name] = bindings(source)[name].fingerprint
        for place in fresh:
            add_uses(*place)
        return bool(places)

    def add_uses(name: str, source: str, namespace: dict[str, Any]) -> None:
        for used in sorted(bindings(source)[name].uses):
            value = namespace.get(used)
            is_plain = not (used in found or add_object(value) or _is_imported(value))
            # A plain value does not know its cell.
            ran = _ran(namespace, used) if is_plain and used in namespace else ()
            for cell in (source, *ran):
                names = bindings(cell) if cell is source else definitions(cell)
                if used not in found and names and used in names:
                    found[used] = names[used].fingerprint
                    add_uses(used, cell, namespace)

    add_object(answer)
    return found


def _ran(namespace: dict[str, Any], name: str) -> Iterator[str]:
    """The cells that IPython has run and that mention `name`, the latest first."""
    for cell in reversed(namespace.get("_ih", [])):
        if name in cell:
            match parsed(cell) if "run_cell_magic('time'" in cell else None:
                case ast.Module(
                    [ast.Expr(ast.Call(args=[*_, ast.Constant(str(code))]))]
                ):
                    yield code
                case _:
                    yield cell


def _is_imported(value: object) -> bool:
    if isinstance(value, type | FunctionType):
        return value.__module__ != "__main__"
    return inspect.ismodule(value)


def _places(value: object) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The name, cell and namespace of each definition that `value` is made of."""
    for function in _functions(value, set()):
        code, namespace = function.__code__, function.__globals__
        if namespace.get("__name__") == "__main__":
            source = "".join(linecache.getlines(code.co_filename))
            if not source and code.co_filename.startswith("<timed"):
                # `%%time` keeps the text of its cell only in the history.
                top = code.co_qualname.partition(".")[0]
                source = next(
                    (c for c in _ran(namespace, top) if fingerprint(c, top)), ""
                )
            for name, definition in (definitions(source) or {}).items():
                if code.co_firstlineno in definition.lines:
                    yield name, source, namespace


def _functions(value: object, seen: set[int]) -> Iterator[FunctionType]:
    """The functions in a class and its bases, or inside decorators."""
    if id(value) in seen:
        return
    seen.add(id(value))
    parts: list[object] = []
    if isinstance(value, FunctionType):
        yield value
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # the variable has no value yet
                parts.append(cell.cell_contents)
    elif isinstance(value, type):
        if not _is_imported(value):
            parts = [*vars(value).values(), *value.__bases__]
    elif isinstance(value, partial):
        parts = [value.func]
    elif isinstance(value, property):
        parts = [value.fget]
    elif isinstance(value, staticmethod | classmethod):
        parts = [value.__func__]
    else:
        parts = [inspect.getattr_static(value, "__wrapped__", None)]
    for part in parts:
        yield from _functions(part, seen)
