"""What the three checks of a loop share."""

import asyncio
import inspect
from typing import Any

from coro.course.authoring import Miss
from coro.course.lessons.on_asyncio import not_awaitable


def quiet(answer: Any, **methods: Any) -> Any:
    """A loop of the answer's class, with some methods replaced."""
    # The tasks that a failed case leaves behind would complain in some later cell.
    methods["call_exception_handler"] = lambda loop, details: None
    return type(answer.__name__, (answer,), methods)()


async def has_ended(task: "asyncio.Task[Any]") -> bool:
    """Give the task a few rounds. Say whether it has ended, or raise its error."""
    for _ in range(6):
        await asyncio.sleep(0)
    if task.done():
        task.result()
    return task.done()


def still_yields(miss: Miss) -> str | None:
    for method in filter(inspect.isasyncgenfunction, miss.source.functions):
        return not_awaitable(method, method.__name__)
    return None
