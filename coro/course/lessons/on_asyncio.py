"""Running an answer on asyncio in simulated time, and the slips that any can have."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from coro import Deadlock
from coro.course.authoring import Log, Miss
from coro.course.simulation import Endless, now, simulate

# A program that goes round in circles is stopped long before the check's own limits.
MOST_ROUNDS = 2_000
# The exceptions that cases cause on purpose. Any other is shown with its traceback.
PLANNED = (ConnectionError, TimeoutError, PermissionError, asyncio.CancelledError)

CALL = "the call"
END = "the time at which it ends"
LEFT = "the number of its tasks that are still running when it ends"


class Ending(NamedTuple):
    """How a call ended, and how things stood at that very moment."""

    result: Any
    error: BaseException | None
    time: float
    tasks_left: int
    seen: Any

    def outcome(self) -> Any:
        """Give the result, or raise the error without the groups around it."""
        error = self.error
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if error is not None:
            raise error
        return self.result

    def log_outcome(self, log: Log) -> None:
        log.call(CALL, self.outcome, catch=PLANNED, tag="call")


def run(
    call: Callable[[], Any],
    cancel_at: float | None = None,
    look: Callable[[], Any] = lambda: None,
) -> Ending:
    """Await `call()` as the main task. What `look()` then gives is kept as `seen`."""

    async def main() -> Ending:
        result, error = None, None
        if cancel_at is not None and (task := asyncio.current_task()):
            asyncio.get_running_loop().call_at(cancel_at, task.cancel)
        try:
            result = await call()
        except (Exception, asyncio.CancelledError, BaseExceptionGroup) as raised:
            error = raised
        return Ending(result, error, now(), len(asyncio.all_tasks()) - 1, look())

    return simulate(main(), max_rounds=MOST_ROUNDS)


def describe(miss: Miss) -> str | None:
    if miss.kind == "raised" and isinstance(miss.error, Deadlock):
        return "The run hangs: every task waits, and nothing is left to wake one."
    if miss.kind == "raised" and isinstance(miss.error, Endless):
        return "The run took thousands of steps, and had not ended."
    return None


def asyncio_slip(miss: Miss) -> str | None:
    """Name a mistake that has nothing to do with the exercise's own subject."""
    answer, error = miss.answer, miss.error
    if inspect.isasyncgenfunction(answer):
        return (
            f"A `yield` makes `{answer.__name__}` an async generator, which cannot be "
            "awaited. Wait with `await`, and give the result with `return`."
        )
    if inspect.isfunction(answer) and not inspect.iscoroutinefunction(answer):
        return f"`{answer.__name__}` is awaited, so write it with `async def`."
    if miss.forgotten or (
        isinstance(error, RuntimeError) and "bad yield" in str(error)
    ):
        return "This runs on asyncio, where `coro`'s calls do not work. Use asyncio's."
    if isinstance(error, asyncio.InvalidStateError):
        return "`result()` does not wait, and that task had not ended yet."
    values = miss.actual.values() if isinstance(miss.actual, dict) else miss.actual
    held = list(values) if isinstance(miss.actual, dict | list) else [values]
    if any(map(asyncio.isfuture, held)):
        return "You give back a task. The caller wants that task's result."
    misused = isinstance(error, AttributeError) and inspect.iscoroutine(error.obj)
    if misused and hasattr(asyncio.Task, getattr(error, "name", "")):
        return "That is a coroutine, and not a task. `create_task` makes a task of it."
    unawaited = any("never awaited" in text for text in miss.warnings)
    if (
        misused
        or any(map(inspect.iscoroutine, held))
        or (isinstance(error, TypeError) and "'coroutine'" in str(error))
        or (unawaited and error is None)
    ):
        return "A coroutine was made and never ran. Which call has no `await`?"
    return None
