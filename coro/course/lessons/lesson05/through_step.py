"""Telling whether a task was run through its `step`, and to its end."""

import inspect
from traceback import walk_stack

from coro.course.authoring import Log, Loop, Miss, say
from coro.course.lessons.basics import needless_yield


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
    source, error = miss.source, str(miss.error)
    if told := needless_yield(miss):
        return told
    if "'Task' object" in error:
        return say(
            "A task is not a generator. It has `step()`, `done`, `result` and "
            "`send_value`. Which of them do you need on that line?"
        )
    if miss.error or miss.kind == "rule":
        return None
    if not source.has("_.step()"):
        return say("Nothing calls `{step}`, which is what runs the task.", step=step)
    if not source.has("_.step()", Loop):
        return say(
            "A task may need any number of steps, so `{step}` must be inside a `while` "
            "loop.",
            step=step,
        )
    tests = ("_.done", "_.done == True", "_.done is True", "_.done != False")
    if any(source.has(f"while {test}: ...") for test in tests):
        return say("Your loop runs while the task is done. It must run until then.")
    if miss.kind != "endless":
        return None
    if not source.mentions("done"):
        return say(
            "Only `done` says that a task has ended. `step` catches the "
            "`StopIteration` itself, and even the result may be `None`."
        )
    return say(
        "Does each round of your loop take a step, read `task.done` again, and stop "
        "when that is true?"
    )
