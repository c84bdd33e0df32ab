"""What goes into an asyncio task at a step, and what comes out at its end."""

import asyncio
from typing import Any

from coro.aio import private
from coro.aio.following.tasks import Seen
from coro.observe.frames.ownership import is_shown
from coro.observe.trace import TaskState, Way


def what_goes_in(seen: Seen, woken_by: Any) -> tuple[Way, object]:
    """What the program's `await` is about to give or raise."""
    if (error := private.thrown_into(seen.task, woken_by)) is not None:
        return "throw", error
    # The program never sees the result of a future in a lock or a library.
    if seen.wait and seen.wait.kind in ("task", "gather", "thread", "future"):
        return "send", private.result_of(woken_by)
    return "send" if seen.started else "start", None


def ending_of(task: asyncio.Task[Any]) -> tuple[TaskState, BaseException | None]:
    """The state of a task that is done, and its exception."""
    if task.cancelled():
        return "killed", asyncio.CancelledError()
    error = private.error_of(task)
    if error is None or type(error) is SystemExit:
        return "done", error
    was_stopped = isinstance(error, KeyboardInterrupt | SystemExit)
    return "killed" if was_stopped else "failed", error


def is_left_behind(seen: Seen) -> bool:
    """Whether it is the program's own task, and nobody has told it to stop."""
    frames = seen.frames
    own = any(is_shown(frame.f_code.co_filename) for frame in frames)
    asyncios = frames and all(map(private.is_asyncios, frames))
    return not seen.task.cancelling() and bool(own or asyncios)
