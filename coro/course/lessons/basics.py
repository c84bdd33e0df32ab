"""Running a learner's generator by hand, as the first lessons do."""

import inspect
from typing import Any

from coro.course.authoring import Log
from coro.course.lessons.slips import NEEDS_YIELD


class Halt(BaseException):
    """Like `KeyboardInterrupt`, it is not an `Exception`."""


def as_generator(made: Any, log: Log) -> Any:
    """What a call of the answer made. The case ends unless that is a generator."""
    log.require(inspect.isgenerator(made), NEEDS_YIELD)
    return made


def run_to_end(generator: Any, reply: object = None) -> tuple[list[Any], Any]:
    """Answer each yield with `reply`. Gives all that was yielded, and the result."""
    yielded = []
    try:
        yielded.append(next(generator))
        while True:
            yielded.append(generator.send(reply))
    except StopIteration as stop:
        return yielded, stop.value
