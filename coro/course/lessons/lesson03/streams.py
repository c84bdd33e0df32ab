"""Feeding a stage of a pipeline, and watching how far it reads."""

import ast
import re
from collections.abc import Iterable, Iterator
from inspect import isgeneratorfunction
from typing import Any

from coro.course.authoring import Log, Miss, say
from coro.course.checker.quoting import at
from coro.course.lessons.lesson02.iterators import call_of_next, needs_iter
from coro.course.lessons.slips import NEEDS_YIELD


class Stream:
    """An iterator that counts what is read from it."""

    def __init__(self, items: Iterable[Any], log: Log) -> None:
        self._items, self._log = iter(items), log
        self.read = 0

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Any:
        greedy = say("It keeps reading and does not yield.")
        self._log.require(self.read < 100, greedy, tag="read")
        item = next(self._items)
        self.read += 1
        return item


def drain(generator: Any, calls: int, log: Log, stream: Stream | None) -> list[Any]:
    """Call `next` up to `calls` times, noting how far `stream` has been read."""
    log.require(isinstance(generator, Iterator), NEEDS_YIELD)
    values = []
    for call in range(1, calls + 1):
        value = log.call(call_of_next(call), next, generator, catch=StopIteration)
        if value is StopIteration:
            break
        values.append(value)
        if stream:
            log.value(
                say(
                    "the number of items read by the end of call {number}", number=call
                ),
                stream.read,
                tag="read",
            )
    return values


def diagnose_reading(miss: Miss) -> str | None:
    """The mistakes that any stage of a pipeline can make with its input."""
    source, error = miss.source, str(miss.error)
    if miss.error and isinstance(miss.error.__cause__, StopIteration):
        return say(
            "`next` found the input empty. A `StopIteration` that comes out of a "
            "generator becomes this `RuntimeError`. Catch it, or read with `for`."
        )
    if re.search("'Stream' (has no len|object is not subscriptable)", error):
        return say("A stream has no length and no indexes. Go through it with `for`.")
    if miss.expected_tag == "read":
        return say("It reads ahead. Yield as soon as you can, before you read more.")
    if miss.actual is StopIteration and isgeneratorfunction(miss.answer):
        for line in source.own(ast.Return, source.function(miss.answer.__name__)):
            if isinstance(line.value, ast.Name | ast.Subscript | ast.Call):
                return say(
                    "{code} ends the generator, and a `for` loop never sees its value. "
                    "To give a value, use `yield`.",
                    code=at(line),
                )
    return needs_iter(miss)
