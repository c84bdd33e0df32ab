"""Keeping a chosen run from the ways to the outside that pass its loop by."""

import asyncio
import concurrent.futures
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

from coro.aio import private
from coro.aio.schedules.aliases import StandIn, aliases
from coro.aio.schedules.loop import ChosenLoop
from coro.aio.schedules.sets import ChosenSet
from coro.observe.schedules.gaps import current, is_machinery, note
from coro.observe.schedules.lookout import CLOCKS, is_the_programs

WAYS_OUT = [
    (threading.Thread, "start", "a thread"),
    (subprocess.Popen, "__init__", "a subprocess"),
    (socket.socket, "__init__", "a socket"),
]
READ = 1e-6  # The seconds that it takes to read a clock, so that no two readings tie.

Check = Callable[..., None]
Clock = Callable[[], float]


class Fence:
    """Refuses each way out, and has the schedule move the clocks and order the sets.

    Other threads are free. `shared(kind)` is the error for a lock or a queue that
    another run has used.
    """

    def __init__(self, main: object, shared: Callable[[str], Exception]) -> None:
        def check_owner(loop: ChosenLoop, thing: object) -> None:
            if private.loop_of(thing) not in (None, loop):
                loop.refuse(shared(type(thing).__name__))

        checks: list[tuple[Any, str, Check]] = [
            *((owner, name, _refusal(what)) for owner, name, what in WAYS_OUT),
            (concurrent.futures.Future, "__init__", _check_maker),
            (concurrent.futures.Future, "add_done_callback", _check_filler),
            (threading.Condition, "notify", _note_waiters),
            (threading.Condition, "wait", _check_waiter),
            (asyncio.Timeout, "when", _note_deadline),
            (*private.BINDS_TO_A_LOOP, check_owner),
        ]
        self._stand_ins: list[StandIn] = [
            *((o, name, _after(check, vars(o)[name])) for o, name, check in checks),
            (asyncio.tasks, "set", _set),
            (asyncio.taskgroups, "set", _set),
            (asyncio, "all_tasks", _all_tasks),
            # A browser's kernel puts in a sleep of its own after this file is imported.
            *aliases({time.sleep: _virtual(time.sleep), **_TIME}, main),
        ]
        # Every run starts at the same time, which is later than any that is stored.
        self._starts: Any = {real: int(real() + 1) for real in _CLOCKS}
        self._in_place = False

    def put_round(self, loop: ChosenLoop, undo: ExitStack) -> None:
        """It also holds in a thread's function, which runs with no running loop."""
        undo.callback(setattr, current, "loop", current.loop)
        current.loop, loop.starts = loop, self._starts
        self.put_in_place(undo)

    def put_in_place(self, undo: ExitStack) -> None:
        """This is slow, so a search does it once. With no loop, it changes nothing."""
        if self._in_place:
            return
        undo.callback(setattr, self, "_in_place", False)
        self._in_place = True
        for owner, name, stand_in in self._stand_ins:
            if hasattr(owner, name):
                undo.callback(setattr, owner, name, getattr(owner, name))
            else:
                undo.callback(delattr, owner, name)
            setattr(owner, name, stand_in)


def _virtual(real: Callable[[float], None]) -> Any:
    def sleep(seconds: float) -> None:
        if current.loop is None or not seconds > 0:
            real(seconds)
        else:
            current.loop.block(seconds)

    return staticmethod(sleep)


def _moving(real: Clock) -> Clock:
    """A clock that moves with the waits of the run."""

    def read() -> float:
        loop: ChosenLoop | None = current.loop
        if loop is None or not is_the_programs(sys._getframe(1)):
            return real()
        note("clock")
        loop.readings += 1
        passed = loop.clock.now + sum(loop.naps or ()) + loop.readings * READ
        in_units = round(passed * 1e9) if real.__name__.endswith("_ns") else passed
        return loop.starts[real] + in_units

    # A class that the run defines may keep a clock, which must not become a method.
    return staticmethod(read)


_CLOCKS = {real: _moving(real) for real in map(vars(time).__getitem__, CLOCKS)}
_TIME = {**_CLOCKS, time.sleep: _virtual(time.sleep)}


def _after(check: Check, function: Any) -> Any:
    def checked(*arguments: Any, **options: Any) -> Any:
        if current.loop is not None:
            check(current.loop, *arguments)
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


def _check_waiter(loop: ChosenLoop, *_: object) -> None:
    """Nothing else runs until a thread's function ends, so it would wait for ever."""
    if loop.naps is not None:
        loop.reached_for("a thread that waits for others")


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
