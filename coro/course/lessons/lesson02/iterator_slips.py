"""The mistakes that any iterator class can make."""

import inspect
from contextlib import suppress
from typing import Any

from coro.course.authoring import Miss, say
from coro.course.checker.quoting import at, quote
from coro.observe.messages import series


def first_values(iterator: Any, most: int = 7) -> list[Any]:
    """What `next` gives, with no call of `__iter__`, which may be wrong as well."""
    values = []
    with suppress(StopIteration):
        for _ in range(most):
            values.append(next(iterator))
    return values


def call_of_next(number: int) -> str:
    return say("call {number} of `next`", number=number)


def gives(call: str, values: list[Any], most: int = 7) -> str:
    """Tell the learner of a further trial."""
    if not values:
        return say("`{call}` gives nothing.", call=call)
    shown = series(map(quote, values))
    if len(values) == most:
        return say("`{call}` gives {values}, and so on.", call=call, values=shown)
    return say("`{call}` gives {values}.", call=call, values=shown)


def diagnose_protocol(miss: Miss) -> str | None:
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
            "Does it reach a `raise StopIteration`?"
        )
    return None
