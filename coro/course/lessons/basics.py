"""Slips that several of the first lessons share."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Miss, say


def needless_yield(miss: Miss) -> str | None:
    """For an answer that must be an ordinary function."""
    if not inspect.isgeneratorfunction(miss.answer):
        return None
    return say(
        "A `yield` makes `{name}` a generator function, so a call runs none of it. It "
        "must be an ordinary function.",
        name=miss.answer.__name__,
    )


def discarded(miss: Miss, *calls: str, inside: Any = object) -> Any:
    """The first of these calls that is a line by itself, so that its value is lost."""
    alone = [line.value for line in miss.source.find(ast.Expr, inside)]
    return next((n for c in calls for n in miss.source.find(c) if n in alone), None)
