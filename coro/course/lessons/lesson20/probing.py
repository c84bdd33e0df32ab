"""What the three checks of a loop share."""

import asyncio
from typing import Any

from coro.course.authoring import Miss
from coro.course.lessons.slips import names_in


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


def uses(miss: Miss, method: str) -> set[str]:
    """The names that one of the answer's methods mentions."""
    return names_in(getattr(miss.answer, method, None))


def raised(miss: Miss, kind: type[BaseException], method: str) -> bool:
    """Whether this kind of error ended the run, and came through that method."""
    if miss.kind != "raised" or not isinstance(miss.error, kind):
        return False
    entry = miss.error.__traceback__
    while entry and entry.tb_frame.f_code.co_name != method:
        entry = entry.tb_next
    return entry is not None
