"""Letting Ctrl+C or SIGTERM stop the program, but never tear the record of it."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

from coro.aio import private

Handler = Callable[[int, FrameType | None], object]
STOPS = signal.SIGINT, signal.SIGTERM


class Terminated(SystemExit):
    """Ends a script that got SIGTERM, and has no handler of its own for it."""


@dataclass
class _Deaf:
    """A handler that does nothing. SIG_IGN would pass to a child process too."""

    earlier: Any

    def __call__(self, number: int, frame: FrameType | None) -> None:
        pass


@contextmanager
def _handled_by(handler: Any, number: int = signal.SIGINT) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # Python interrupts no other
        return
    earlier = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, earlier)


def uninterrupted(number: int = signal.SIGINT) -> AbstractContextManager[None]:
    """For work of ours that is sure to end: people press Ctrl+C more than once."""
    return _handled_by(_Deaf(signal.getsignal(number)), number)


@contextmanager
def only_noted() -> Iterator[list[int]]:
    """For such work before the program, which must not begin after a Ctrl+C."""
    heard: list[int] = []
    with _handled_by(lambda number, frame: heard.append(number)):
        yield heard


def interruptible() -> AbstractContextManager[None]:
    """For the program's own code, in the middle of such work."""
    handler = signal.getsignal(signal.SIGINT)
    while isinstance(handler, _Deaf):
        handler = handler.earlier
    # In a cell that awaits, the kernel leaves Ctrl+C to its loop, which we hold up.
    if getattr(handler, "__module__", "") == "ipykernel.ipkernel":
        handler = signal.default_int_handler
    return _handled_by(handler)


def terminable() -> AbstractContextManager[None]:
    """For a script's own code, where SIGTERM would otherwise leave no trace."""
    process = os.getpid()

    def terminate(number: int, frame: FrameType | None) -> None:
        if os.getpid() != process:  # a child that the script forked has no trace
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        signal.signal(number, _Deaf(None))  # `timeout` sends it twice
        raise Terminated(128 + number)

    return _handled_by(terminate, signal.SIGTERM)


class _Overheard:
    def __init__(self, usual: Handler, hear: Callable[..., None]) -> None:
        self.__wrapped__, self._hear = usual, hear

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self._hear(self.__wrapped__, number, frame)


def overhear(hear: Callable[[Handler, int, FrameType | None], None] | None) -> None:
    """Have Ctrl+C and SIGTERM call `hear` with their handlers. None undoes that."""
    if threading.current_thread() is threading.main_thread():
        for number in STOPS:
            if type(handler := private.handler_of(number)) is _Overheard:
                if hear is None:
                    signal.signal(number, handler.__wrapped__)
            elif hear and callable(handler):
                signal.signal(number, _Overheard(handler, hear))
