"""Feeding a stage of a pipeline, and watching how far it reads."""

from collections.abc import Iterable, Iterator
from typing import Any

from coro.course.authoring import Log, Miss
from coro.course.lessons.slips import NEEDS_YIELD


class Stream:
    """An iterator that counts what is read from it."""

    def __init__(self, items: Iterable[Any], log: Log) -> None:
        self._items, self._log = iter(items), log
        self.read = 0

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Any:
        self._log.require(self.read < 100, "It reads on and on without yielding.")
        item = next(self._items)
        self.read += 1
        return item


def drain(generator: Any, calls: int, log: Log, stream: Stream | None) -> list[Any]:
    """Call `next` up to `calls` times, noting how far `stream` has been read."""
    log.require(isinstance(generator, Iterator), NEEDS_YIELD)
    values = []
    for call in range(1, calls + 1):
        value = log.call(f"call {call} of `next`", next, generator, catch=StopIteration)
        if value is StopIteration:
            break
        values.append(value)
        if stream:
            log.value(
                f"the number of items read by the end of call {call}",
                stream.read,
                tag="read",
            )
    return values


def diagnose_reading(miss: Miss) -> str | None:
    """The mistakes that any stage of a pipeline can make with its input."""
    if miss.error and isinstance(miss.error.__cause__, StopIteration):
        return (
            "`next` found the input empty, and a `StopIteration` that escapes from a "
            "generator becomes this `RuntimeError`. Catch it, or read with `for`."
        )
    if "is not an iterator" in str(miss.error):
        return "The input may be only an iterable. Use `for`, or call `iter` first."
    if any(words in str(miss.error) for words in ("has no len", "not subscriptable")):
        return "A stream has no length and no indexes. Go through it with `for`."
    if miss.kind == "rule" and miss.case[0] is None:
        return "An endless input never fits in a list. Yield as you read."
    if miss.expected_tag == "read" and miss.kind == "differs":
        return "It reads ahead. Yield as soon as you can, before you read any more."
    return None
