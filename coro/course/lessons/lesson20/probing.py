"""What the three checks of a loop share."""

import asyncio
import inspect
import re
from typing import Any

from coro.course.authoring import Log, Miss, say


def quiet(answer: Any, **methods: Any) -> Any:
    """A loop of the answer's class, with some methods replaced."""
    # The tasks that a failed case leaves behind would complain in some later cell.
    methods["call_exception_handler"] = lambda loop, details: None
    return type(answer.__name__, (answer,), methods)()


class Unmet(Exception):
    """A story's demand. `log.require` there would blame a line of `run_round`."""


def demand(condition: object, message: str, tag: object = None) -> None:
    if not condition:
        raise Unmet(message, tag)


def play(loop: Any, story: Any, log: Log) -> None:
    try:
        loop.run_until_complete(story)
    except Unmet as unmet:
        log.require(False, unmet.args[0], tag=unmet.args[1])


async def has_ended(task: "asyncio.Task[Any]") -> bool:
    """Give the task a few rounds. Say whether it has ended, or raise its error."""
    for _ in range(6):
        await asyncio.sleep(0)
    if task.done():
        task.result()
    return task.done()


def error_has(miss: Miss, pattern: str) -> bool:
    """Whether the run ended in one of Python's errors whose text has this pattern."""
    return miss.kind == "raised" and bool(re.search(pattern, str(miss.error)))


def still_yields(miss: Miss) -> str | None:
    for method in filter(inspect.isasyncgenfunction, miss.source.functions):
        return say(
            "A `yield` makes `{name}` an async generator. Wait with `await`.",
            name=method.__name__,
        )
    return None
