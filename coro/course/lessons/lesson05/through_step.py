"""Telling whether a task's coroutine was resumed through the task."""

import inspect
from traceback import walk_stack

from coro.course.authoring import Log


def require_step(log: Log) -> None:
    """Call this inside the coroutine."""
    callers = [frame.f_code.co_name for frame, _ in walk_stack(inspect.currentframe())]
    log.require("step" in callers, "The coroutine was resumed without the task's help.")
