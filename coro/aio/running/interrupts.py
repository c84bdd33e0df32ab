"""Letting Ctrl+C stop the program, but never tear the record of it."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import wraps
from types import FrameType
from typing import Any


@dataclass
class _Deaf:
    """A handler that does nothing. SIG_IGN would pass to a child process too."""

    earlier: Any

    def __call__(self, number: int, frame: FrameType | None) -> None:
        pass


@contextmanager
def _handled_by(handler: Any, *, always_undo: bool = True) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # Python interrupts no other
        return
    earlier = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        if always_undo or signal.getsignal(signal.SIGINT) is handler:
            signal.signal(signal.SIGINT, earlier)


def uninterrupted() -> AbstractContextManager[None]:
    """For work of ours that is sure to end: people press Ctrl+C more than once."""
    return _handled_by(_Deaf(signal.getsignal(signal.SIGINT)))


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


@contextmanager
def put_off_while(
    busy: Callable[[FrameType], bool], loop: asyncio.AbstractEventLoop
) -> Iterator[None]:
    """If an interrupt lands in a frame that is `busy`, let the loop deliver it."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual):
        yield
        return

    @wraps(usual)
    def handle(number: int, frame: FrameType | None) -> None:
        if frame is not None and busy(frame):
            loop.call_soon_threadsafe(usual, number, None)
        else:
            usual(number, frame)

    with _handled_by(handle, always_undo=False):  # a task may set one of its own
        yield
