"""Keeping a chosen run from the ways to the outside that pass its loop by."""

import concurrent.futures
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from inspect import isbuiltin
from typing import Any

from coro.aio import private
from coro.aio.schedules.loop import ChosenLoop, beyond_reach
from coro.observe.ownership import is_shown

WAYS_OUT = [
    (threading.Thread, "start", "a thread"),
    (concurrent.futures.Future, "__init__", "a thread"),
    (concurrent.futures.Future, "add_done_callback", "a thread"),
    (subprocess.Popen, "__init__", "a subprocess"),
    (socket.socket, "__init__", "a socket"),
]
CLOCKS = [
    n + unit for n in ("time", "monotonic", "perf_counter") for unit in ("", "_ns")
]

Check = Callable[..., None]


class Fence:
    """Refuses each way out, and notes a look at a real clock. Other threads are free.

    `module` is the program's, which may have imported a clock by name. `shared(kind)`
    is the error for a lock or a queue that another run has used.
    """

    def __init__(self, module: object, shared: Callable[[str], Exception]) -> None:
        def check_owner(loop: ChosenLoop, thing: object) -> None:
            if private.loop_of(thing) not in (None, loop):
                loop.refuse(shared(type(thing).__name__))

        clocks = {id(getattr(time, name)) for name in CLOCKS}
        self._checks: list[tuple[Any, str, Check]] = [
            *((owner, name, _refusal(what)) for owner, name, what in WAYS_OUT),
            *(
                (owner, name, _note_clock)
                for owner in filter(None, (time, module))
                for name, value in vars(owner).items()
                if id(value) in clocks
            ),
            (*private.BINDS_TO_A_LOOP, check_owner),
        ]

    @contextmanager
    def up(self) -> Iterator[None]:
        with ExitStack() as undo:
            for owner, name, check in self._checks:
                if callable(original := vars(owner).get(name)):
                    undo.callback(setattr, owner, name, original)
                    setattr(owner, name, _after(check, original))
            yield


def _after(check: Check, function: Any) -> Any:
    def checked(*arguments: Any, **options: Any) -> Any:
        if isinstance(loop := private.running_loop(), ChosenLoop):
            check(loop, *arguments)
        return function(*arguments, **options)

    # A class that the run defines may keep a clock, which must not become a method.
    return staticmethod(checked) if isbuiltin(function) else checked


def _refusal(what: str) -> Check:
    return lambda loop, *_: loop.refuse(beyond_reach(what))


def _note_clock(loop: ChosenLoop, *_: object) -> None:
    # A library's look, such as that of `logging`, is seldom the program's concern.
    loop.reads_clock |= is_shown(sys._getframe(2).f_code.co_filename)
