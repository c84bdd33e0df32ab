"""Telling whether a task was run through its `step`, and to its end."""

import inspect
from traceback import walk_stack

from coro.course.authoring import Log, Loop, Miss, say


def require_step(log: Log) -> None:
    """Call this inside the coroutine."""
    callers = [frame.f_code.co_name for frame, _ in walk_stack(inspect.currentframe())]
    log.require(
        "step" in callers,
        say(
            "The coroutine was resumed without `task.step()`. Leave the resuming to "
            "`step`, which also sets `done` and `result`."
        ),
    )


def diagnose_loop(miss: Miss, step: str) -> str | None:
    """The mistakes of a loop that should call `step` until a task is done."""
    source = miss.source
    if miss.error or miss.kind == "rule" or not source.has("_.step()"):
        return None
    recurses = source.has(f"{miss.answer.__name__}(...)")
    if not (recurses or source.has("_.step()", Loop)):
        return say(
            "A task may need any number of steps, so `{step}` must be inside a `while` "
            "loop.",
            step=step,
        )
    tests = ("_.done", "_.done == True", "_.done is True", "_.done != False")
    if any(source.has(f"while {test}: ...") for test in tests):
        return say("Your loop runs while the task is done. It must run until then.")
    if miss.kind == "endless" and not source.mentions("done"):
        return say(
            "Only `done` says that a task has ended. `step` catches the "
            "`StopIteration` itself, and even the result may be `None`."
        )
    return None


def stops_early(miss: Miss) -> str | None:
    """For an answer that returns before its task is done."""
    if miss.source.mentions("done") or not miss.source.has("_.step()"):
        return None
    return say("A task may yield `None` and go on. Only `task.done` shows its end.")
