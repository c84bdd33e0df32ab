"""Telling whether a task was run through its `step`, and to its end."""

import inspect
from traceback import walk_stack

from coro.course.authoring import Log, Loop, Miss


def require_step(log: Log) -> None:
    """Call this inside the coroutine."""
    callers = [frame.f_code.co_name for frame, _ in walk_stack(inspect.currentframe())]
    log.require("step" in callers, "The coroutine was resumed without the task's help.")


def diagnose_loop(miss: Miss, step: str) -> str | None:
    """The mistakes of a loop that should call `step` until a task is done."""
    source = miss.source
    if not source.has("_.step()"):
        return f"Nothing calls `{step}`, so the task never runs."
    if not source.has(Loop):
        return "A task may need any number of steps, so you need a `while` loop."
    if not source.has("_.step()", Loop):
        return (
            f"`{step}` is outside the loop. Indent it, so that it runs in each round."
        )
    if any(
        source.has(f"while {test}: ...")
        for test in (
            "_.done",
            "_.done == True",
            "_.done is True",
            "_.done != False",
            "_.done is not False",
        )
    ):
        return "Your loop runs while the task is done. It must run while it is not."
    if miss.kind != "endless":
        return None
    if source.mentions("StopIteration"):
        return "`step` catches `StopIteration` itself. Look at `task.done` to stop."
    if not source.mentions("done"):
        return "Only `done` says that a task has ended. Even its result may be `None`."
    if not source.has("_.done", Loop):
        return "`done` is read once, before the loop. Read it again in each round."
    return "The loop goes on after the task is done. When is its condition false?"
