"""Trying an iterator once more, and the mistakes that any iterator class can make."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

from coro.course.authoring import Miss, say
from coro.course.checker.quoting import at, quote
from coro.observe.messages import series, together

SHOWN = 8  # values of a further trial

Explain = Callable[[list[Any]], str | None]


def call_of_next(number: int) -> str:
    return say("call {number} of `next`", number=number)


def trial(
    miss: Miss, arguments: list[Any], right: list[Any], explain: Explain
) -> str | None:
    """Say what the answer gives for them, and what that shows, unless it is `right`."""
    call = f"{miss.answer.__name__}({', '.join(map(repr, arguments))})"
    iterator, values = miss.answer(*arguments), []
    # A `for` loop would call `__iter__`, which may be wrong as well.
    with suppress(StopIteration):
        for _ in range(SHOWN):
            values.append(copy(next(iterator)))
    if values == right:
        return None
    shown = series(map(quote, values))
    if not values:
        gives = say("`{call}` gives nothing.", call=call)
    elif len(values) == SHOWN:
        gives = say("`{call}` gives {values}, and so on.", call=call, values=shown)
    else:
        gives = say("`{call}` gives {values}.", call=call, values=shown)
    return together(gives, explain(values))


def restarts(miss: Miss) -> str | None:
    """For an iterator that gives a value too many, or an earlier one again."""
    if not miss.source.has(ast.Assign, miss.source.function("__iter__")):
        return None
    return say(
        "It started again. Does `__iter__` reset the position? Every loop calls it, so "
        "it should only return `self`."
    )


def needs_iter(miss: Miss) -> str | None:
    iterable = re.match("'(list|str|range|dict)' .* not an iterator", str(miss.error))
    if not iterable or not miss.source.raised_at(miss.error):
        return None
    return say(
        "`next` needs an iterator, and this is only an iterable. Call `iter` once, "
        "keep what it returns, and give that to `next`."
    )


def protocol_slip(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    if inspect.isgeneratorfunction(getattr(miss.answer, "__next__", None)):
        return say("`__next__` gives one value at a time: use `return`, not `yield`.")
    for call in source.find("next(_)", source.function("__next__")):
        if source.meaning(call.args[0]) is not None:
            return say(
                "{call} uses a variable from outside your class. An object keeps its "
                "own iterator on `self`.",
                call=at(call),
            )
    if miss.how == "gives" and StopIteration in (miss.actual, type(miss.actual)):
        return say("You return `StopIteration` as a value. It has to be raised.")
    if miss.expected_tag == "iter" or "non-iterator" in str(error):
        if not source.has("return self", source.function("__iter__")):
            return say(
                "An iterator is its own iterator: `__iter__` should `return self`."
            )
    if miss.expected is StopIteration and miss.how == "gives" and miss.actual is None:
        return say(
            "At the end it returns `None`, which is one more value to a `for` loop. "
            "Only a raised `StopIteration` ends the loop."
        )
    return needs_iter(miss)
