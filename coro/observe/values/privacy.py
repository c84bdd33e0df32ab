"""Which attributes of an object may be shown: those that its own repr would show.

A class hides a password by leaving it out of its repr, and a page of steps gets shared.
The repr is never called. It is read, and what cannot be read for sure is left out.
"""

import ast
import linecache
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from string import Formatter
from types import CodeType, FunctionType
from typing import Any

Names = frozenset[str]

# The reprs that these modules write in Python show all that an object holds.
_OPEN_MODULES = {"argparse", "collections", "coro.requests", "enum"}
_CUTS_TEXT = re.compile(r"\.[\d*]*[sra]|\.\d+$|\{")  # as a format, such as `.4s`


def _find_shown(kind: type) -> Names | None:
    """The attributes that the class shows whole, or None if it hides nothing."""
    owner, method = _defined(kind, "__repr__")
    if type(method) is FunctionType and owner.__module__ not in _OPEN_MODULES:
        if vars(owner).get("_fields") and method.__module__ == "collections":
            return None  # a named tuple
        declared = _declared(kind, owner, method)
        return _read(kind, method) if declared is None else declared
    package = owner.__module__.partition(".")[0]
    if package not in sys.stdlib_module_names and package not in ("numpy", "coro"):
        return Names()  # it is compiled, or is no plain function
    if owner is object and any(map(_has_fields, kind.__mro__)):
        return Names()  # as after `@dataclass(repr=False)`
    writer, words = _defined(kind, "__str__")
    if type(words) is FunctionType and writer.__module__ not in _OPEN_MODULES:
        return _read(kind, words)  # the only description that its author wrote
    return None


shown_by: Callable[[type], Names | None] = lru_cache(1024)(_find_shown)


def said_by(kind: type) -> Names:
    """The attributes that the class's `__str__` shows whole."""
    return _read(kind, _defined(kind, "__str__")[1])


def _defined(kind: type, name: str) -> tuple[type, Any]:
    """The class from which it has that attribute, and the attribute."""
    found = ((base, vars(base)[name]) for base in kind.__mro__ if name in vars(base))
    return next(found, (object, None))


def _has_fields(kind: type) -> bool:
    return "__dataclass_fields__" in vars(kind) or "__attrs_attrs__" in vars(kind)


def _declared(kind: type, owner: type, method: FunctionType) -> Names | None:
    """The fields that it shows, if a library made the repr from a list of them."""
    inner = vars(method).get("__wrapped__")
    fields: dict[str, Any]
    if type(inner) is FunctionType and "__create_fn__" in inner.__code__.co_qualname:
        fields = vars(owner).get("__dataclass_fields__", {})
    elif method.__code__.co_filename.startswith("<attrs generated"):
        fields = {each.name: each for each in vars(owner).get("__attrs_attrs__", ())}
    elif all(
        _defined(kind, name)[0].__module__ == "pydantic.main"
        for name in ("__repr__", "__repr_args__", "__repr_str__")
    ):
        fields = vars(kind).get("__pydantic_fields__", {})
    else:
        return None
    # With attrs, `repr` can also be a function, which may mask the value.
    return _stored(kind, {name for name, each in fields.items() if each.repr is True})


def _stored(kind: type, names: set[str]) -> Names:
    """A property may give a masked form of what is stored under its name."""
    return Names(n for n in names if type(_defined(kind, n)[1]) is not property)


@lru_cache(1024)
def _read(kind: type, method: Any) -> Names:
    """The attributes that every `return` of the method puts whole into its text."""
    if type(method) is not FunctionType:
        return Names()
    code = method.__code__
    match _parsed(code):
        case ast.FunctionDef(args=ast.arguments(args=[first])) as function:
            returned = [
                set(_whole(node.value, first.arg))
                for node in ast.walk(function)
                if isinstance(node, ast.Return)
            ]
            # The file may have been edited since, and the compiled names have not.
            names = set(code.co_names).intersection(*returned or [set()])
            return _stored(kind, names)
    return Names()


def _parsed(code: CodeType) -> ast.stmt | None:
    last = max(end or 0 for _, end, _, _ in code.co_positions())
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 : last]
    with suppress(SyntaxError):
        # Under an `if`, a method can stay as far indented as it is.
        match ast.parse("if 1:\n" * "".join(lines[:1])[:1].isspace() + "".join(lines)):
            case ast.Module(body=[ast.If(body=[function]) | function]):
                return function
    return None


def _whole(node: ast.expr | None, this: str) -> Iterator[str]:
    """The attributes of `this` that are sure to be in the expression's text, uncut."""
    parts: list[ast.expr] = []
    match node:
        case ast.Attribute(value=ast.Name(id=name)) if name == this:
            yield node.attr
        case ast.JoinedStr(values=parts) | ast.Tuple(elts=parts):
            pass
        case ast.Call(func=ast.Name(id="repr" | "str"), args=parts):
            pass
        case ast.FormattedValue(value=value, format_spec=None):
            parts = [value]
        case ast.FormattedValue(format_spec=ast.JoinedStr([ast.Constant(str(form))])):
            parts = [] if _CUTS_TEXT.search(form) else [node.value]
        case ast.BinOp(op=ast.Add()):
            parts = [node.left, node.right]
        case ast.BinOp(left=ast.Constant(str(form)), op=ast.Mod()):
            parts = [] if _CUTS_TEXT.search(form) else [node.right]
        case ast.Call(func=ast.Attribute(value=ast.Constant(str(form)), attr="format")):
            holes = [hole for hole in Formatter().parse(form) if hole[1] is not None]
            if not any(name or _CUTS_TEXT.search(f or "") for _, name, f, _ in holes):
                parts = node.args[: len(holes)]
    for part in parts:
        yield from _whole(part, this)
