"""Quoting a learner's values and errors, briefly and the same on every run."""

import ast
import linecache
import re
from typing import Any

from coro.course.checker.guard.limits import Guard
from coro.observe.frames.ownership import owner
from coro.observe.frames.tracebacks import format_traceback
from coro.observe.messages import say
from coro.observe.values.reprs import shorten, show


def plain(text: str, limit: int = 400) -> str:
    """Drop addresses and scopes from what Python wrote, and cut it short."""
    noise = r" at 0x[0-9a-fA-F]+|\b\w+\.<locals>\.|__main__\."
    return shorten(re.sub(noise, "", text[:20_000]), limit)


def quote(value: object) -> str:
    """A short repr between backticks."""
    return code(value.__name__ if isinstance(value, type) else show(value))


def code(text: str) -> str:
    """Mark any text as code, even text that holds backticks."""
    text = text.replace("\n", " ")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"


def shown(node: ast.AST) -> str:
    return code(plain(ast.unparse(node).splitlines()[0], 70))


def at(node: Any) -> str:
    """Quote a piece of the answer, and say where it is."""
    piece = ast.Expr(node) if isinstance(node, ast.expr) else node
    return say("{code} on line {line}", code=shown(piece), line=node.lineno)


def own_traceback(error: BaseException) -> str:
    """The traceback with the learner's frames only."""
    text = format_traceback(error, keep=lambda file: owner(file) == "program")
    return plain(text.rstrip(), len(text))


def where(filename: str, function: str, line: int) -> str:
    source = plain(linecache.getline(filename, line or 0).strip())
    place = say("In {function}, line {line}:", function=function, line=line)
    return f"{place}\n    {source}".rstrip()


def why_stopped(guard: Guard) -> str:
    """Say which limit an answer ran into."""
    if guard.exceeded == "memory":
        return say("Your code kept taking more memory, so it was stopped.")
    if guard.exceeded == "seconds":
        return say(
            "Your code was still busy or waiting after some seconds, so it was stopped."
        )
    return say("Your code kept running and did not end, so it was stopped.")
