"""Running a learner's generator on the lesson's trampoline."""

import inspect
from typing import Any

from coro.course.authoring import Log
from coro.course.lessons.lesson09.built import trampoline

BOXED = (
    "`return retval(x)` returns the box itself. Write `return x` or `yield retval(x)`."
)


def run(generator: Any, log: Log, turns: list[object]) -> Any:
    """Run to the end, and answer every yield with `"ok"`. Keeps what was yielded."""
    log.require(
        inspect.isgenerator(generator),
        "With no `yield` in it, your function is not a generator and can call none.",
    )
    outer = trampoline(generator)
    try:
        turns.append(next(outer))
        while True:
            turns.append(outer.send("ok"))
    except StopIteration as stop:
        return stop.value
