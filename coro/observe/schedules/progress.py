"""Attending to the person who waits for a long search."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from coro.observe.schedules.lookout import watched

QUIET, EVERY = 3, 0.5  # seconds of work before the first report, and between two


@contextmanager
def attending(report: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """Gives a function to call between two runs, which shows progress on one line.

    Ctrl+C in the middle of our own work is put off until then, since a run has parts of
    the standard library to put back.
    """
    due, width, pressed = time.process_time() + QUIET, 0, False

    def between_runs() -> None:
        nonlocal due, width
        if pressed:
            raise KeyboardInterrupt
        if (now := time.process_time()) > due:
            line = report()
            due, width = now + EVERY, max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal pressed
        again, pressed = pressed, True
        if again or any(
            each.f_code is watched.__code__ for each, _ in walk_stack(frame)
        ):
            raise KeyboardInterrupt

    usual = signal.getsignal(signal.SIGINT)
    ours = callable(usual) and threading.current_thread() is threading.main_thread()
    try:
        if ours:
            signal.signal(signal.SIGINT, on_interrupt)
        yield between_runs
    finally:
        if ours:
            signal.signal(signal.SIGINT, usual)
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
