"""Telling a program that is meant for asyncio where its schedules can be explored."""

import inspect
from asyncio import Future
from typing import Any

from coro.coroutines import is_new, name_of
from coro.observe.schedules.gaps import is_machinery, note
from coro.observe.schedules.lookout import watched
from coro.observe.watching import on_asyncio
from coro.requests import SysCall
from coro.scheduler import Scheduler
from coro.task import Task


def refuse_async_def(setup: Any) -> None:
    if inspect.iscoroutinefunction(setup) or inspect.iscoroutine(setup):
        name = name_of(getattr(setup, "func", setup))
        if inspect.iscoroutine(setup) and is_new(setup):
            setup.close()
        raise TypeError(
            f"`{name}` is an `async def`, and this takes a plain function that spawns "
            f"tasks on coro's scheduler. For an asyncio program, {_route(name)}."
        )


def _route(name: str) -> str:
    return (
        f"use `from coro import aio`, and then `aio.explore({name})`, "
        f"`aio.replay({name}, schedule)` or `ManualStepper({name})`"
    )


def _is_ours(call: SysCall) -> bool:
    code = getattr(call.handle, "__code__", None)
    return code is not None and is_machinery(code.co_filename)


class WaryScheduler(Scheduler):
    """Notices tasks that need asyncio's loop, and those that wait for a socket.

    In a script asyncio raises an error. In a notebook it finds the kernel's loop, and
    makes futures and tasks there.
    """

    _awaited_a_future = False

    def carry_out(self, task: Task, yielded: object) -> Any:
        self._awaited_a_future |= isinstance(yielded, Future)
        if isinstance(yielded, SysCall) and not _is_ours(yielded):
            answer = watched(super().carry_out, task, yielded)
        else:
            answer = super().carry_out(task, yielded)
        if self.sockets.waiting:
            note("outside")
        return answer

    def mark(self) -> None:
        """The asyncio tasks that exist now are not the program's."""
        self._outsiders = on_asyncio.tasks()

    def refuse_asyncio(self, *errors: BaseException) -> None:
        """Call this before anything else has had the kernel's loop since `mark`."""
        started = on_asyncio.tasks() - self._outsiders
        for task in started:
            task.cancel()
        raised = map(on_asyncio.came_from_asyncio, [*errors, *self.failures.values()])
        if started or self._awaited_a_future or any(raised):
            raise TypeError(
                "These tasks use asyncio, and coro's scheduler has no asyncio loop for "
                f"them. Start them in an `async def main()`, {_route('main')}."
            ) from None
