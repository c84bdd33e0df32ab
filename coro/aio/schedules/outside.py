"""Keeping a chosen run from the ways to the outside that pass its loop by."""

import asyncio
import concurrent.futures
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from coro.aio import private
from coro.aio.schedules.loop import ChosenLoop
from coro.aio.schedules.sets import ChosenSet
from coro.observe.schedules.gaps import is_machinery, note

WAYS_OUT = [
    (threading.Thread, "start", "a thread"),
    (subprocess.Popen, "__init__", "a subprocess"),
    (socket.socket, "__init__", "a socket"),
]
ABSENT = object()

Check = Callable[..., None]


class Fence:
    """Refuses each way out, and has the schedule order asyncio's sets.

    Other threads are free. `shared(kind)` is the error for a lock or a queue that
    another run has used.
    """

    def __init__(self, shared: Callable[[str], Exception]) -> None:
        def check_owner(loop: ChosenLoop, thing: object) -> None:
            if private.loop_of(thing) not in (None, loop):
                loop.refuse(shared(type(thing).__name__))

        checks: list[tuple[Any, str, Check]] = [
            *((owner, name, _refusal(what)) for owner, name, what in WAYS_OUT),
            (concurrent.futures.Future, "__init__", _check_maker),
            (concurrent.futures.Future, "add_done_callback", _check_filler),
            (threading.Condition, "notify", _note_waiters),
            (asyncio.Timeout, "when", _note_deadline),
            (*private.BINDS_TO_A_LOOP, check_owner),
        ]
        self._stand_ins: list[tuple[Any, str, Any]] = [
            *((o, name, _after(check, vars(o)[name])) for o, name, check in checks),
            (asyncio.tasks, "set", _set),
            (asyncio.taskgroups, "set", _set),
            (asyncio, "all_tasks", _all_tasks),
        ]

    @contextmanager
    def up(self) -> Iterator[None]:
        before = [
            (o, name, vars(o).get(name, ABSENT)) for o, name, _ in self._stand_ins
        ]
        try:
            for owner, name, stand_in in self._stand_ins:
                setattr(owner, name, stand_in)
            yield
        finally:
            for owner, name, original in before:
                if original is not ABSENT:
                    setattr(owner, name, original)
                elif name in vars(owner):
                    delattr(owner, name)


def _after(check: Check, function: Any) -> Any:
    def checked(*arguments: Any, **options: Any) -> Any:
        if isinstance(loop := private.running_loop(), ChosenLoop):
            check(loop, *arguments)
        return function(*arguments, **options)

    return checked


def _refusal(what: str) -> Check:
    return lambda loop, *_: loop.reached_for(what)


def _check_maker(loop: ChosenLoop, future: Any, *_: object) -> None:
    """A future is only a box, unless an executor or another loop is to fill it."""
    maker = sys._getframe(2).f_globals.get("__name__", "")
    if maker.startswith(("concurrent.futures.", "asyncio.")):
        loop.reached_for("a thread")
    loop.boxes.add(future)


def _check_filler(loop: ChosenLoop, future: Any, *_: object) -> None:
    if future not in loop.boxes and not future.done():
        loop.reached_for("a thread")


def _note_waiters(loop: ChosenLoop, condition: Any, *_: object) -> None:
    """This is how a `queue.Queue` hands work to a thread that began before the run."""
    if vars(condition)["_waiters"]:
        note("outside")


def _note_deadline(loop: ChosenLoop, *_: object) -> None:
    if not is_machinery(sys._getframe(2).f_code.co_filename):
        note("clock")


def _set(members: Iterable[Any] = ()) -> Any:
    if isinstance(loop := private.running_loop(), ChosenLoop):
        return loop.sets.made_in(sys._getframe(1), members)
    return set(members)


def _all_tasks(loop: Any = None) -> set[Any]:
    tasks = asyncio.tasks.all_tasks(loop)
    loop = loop or private.running_loop()
    if not isinstance(loop, ChosenLoop):
        return tasks
    if not is_machinery(sys._getframe(1).f_code.co_filename):
        loop.sets.give(sorted(tasks, key=loop.id_of))
    return ChosenSet(tasks)
