"""A number for each lock or queue of a run, whatever each task calls it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from coro.observe.values.identity import ByIdentity

_in_use = threading.local()


class Numbers:
    """Counts from 1, in the order in which things are first shown or used."""

    def __init__(self) -> None:
        self._given: ByIdentity[int] = ByIdentity()
        self._count = 0

    def of(self, thing: object) -> int:
        if (number := self._given.get(thing)) is None:
            number = self._given[thing] = self._count = self._count + 1
        return number

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Meanwhile, `tag` gives these numbers in this thread."""
        earlier, _in_use.numbers = getattr(_in_use, "numbers", None), self
        try:
            yield
        finally:
            _in_use.numbers = earlier


def tag(thing: object) -> str:
    """What follows its class in a repr, such as " #2". Outside a recording, nothing."""
    numbers = getattr(_in_use, "numbers", None)
    return f" #{numbers.of(thing)}" if numbers else ""
