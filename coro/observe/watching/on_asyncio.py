"""Noticing asyncio where it is not being recorded whole, so as to say so."""

import asyncio
import traceback
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from coro.observe.frames.ownership import is_shown
from coro.observe.frames.stacks import chain
from coro.observe.watching.standin import StandIn


def tasks() -> set[asyncio.Task[Any]]:
    """The tasks of the running loop, if there is one."""
    try:
        return asyncio.all_tasks()
    except RuntimeError:
        return set()


def came_from_asyncio(error: BaseException) -> bool:
    """Whether asyncio's own code raised it, as it does when it has no loop."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if frames and frames[-1].f_globals.get("__package__") == "asyncio":
        return True
    # Some of asyncio is written in C, and leaves no frame.
    return type(error) is RuntimeError and error.args == ("no running event loop",)


class Strangers:
    """Finds the program's tasks that began while a Recorder was not watching them."""

    def __init__(self) -> None:
        self._known = WeakSet(tasks())

    def excuse_the_caller(self) -> None:
        """The task that hands over the others is no stranger."""
        with suppress(RuntimeError, TypeError):
            self._known.add(asyncio.current_task())  # type: ignore[arg-type]

    def any_new(self) -> bool:
        new = tasks().difference(self._known)
        self._known.update(new)
        return any(map(_is_the_programs, new))


def _is_the_programs(task: asyncio.Task[Any]) -> bool:
    coroutine = task.get_coro()
    if type(coroutine) is StandIn:
        return False
    return any(is_shown(frame.f_code.co_filename) for _, frame in chain(coroutine)[0])
