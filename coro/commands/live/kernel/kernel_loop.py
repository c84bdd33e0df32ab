"""Putting asyncio's own loop under the browser's cells, in place of Pyodide's.

Pyodide's has no passes, takes a short sleep for none, runs `to_thread` in the same
thread, and lets `asyncio.run` nest. What the lessons say of asyncio is not true of it.
"""

import asyncio
import math
import signal
from typing import Any

from pyodide.webloop import WebLoop

from coro.aio import private
from coro.aio.running.browser import GLANCE, BrowserLoop


class KernelLoop(BrowserLoop, WebLoop):  # type: ignore[misc]
    """Never waits: it asks the page to call it when its next pass is due."""

    _due = math.inf
    _alarm: asyncio.Handle | None = None

    def wait(self, seconds: float | None) -> None:
        pass

    def call_soon(self, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        self._pass_at(-math.inf)
        return super().call_soon(*args, **options)

    call_soon_threadsafe = call_soon  # type: ignore[assignment]

    def call_at(self, when: float, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        handle = super().call_at(when, *args, **options)
        self._pass_at(when)
        return handle

    def _pass_at(self, when: float) -> None:
        if when < self._due:
            if self._alarm is not None:
                self._alarm.cancel()
            self._due = when
            self._alarm = WebLoop.call_later(self, when - self.time(), self._pass)

    def _pass(self) -> None:
        self._due, self._alarm = math.inf, None
        try:
            private.set_running(self)
            private.run_pass(self)
        finally:
            ready = private.ready_queue(self)
            self._pass_at(-math.inf if ready else private.next_deadline(self))


def _watch(cell: asyncio.Task[Any]) -> None:
    """Let the stop button cancel a cell that awaits, as an installed kernel does."""
    loop = cell.get_loop()

    def stop(number: int, frame: object) -> None:
        # Between two steps, an exception would hit the loop and not the cell.
        if private.running_loop() is not loop or asyncio.current_task():
            raise KeyboardInterrupt
        loop.call_soon(cell.cancel)

    def glance() -> None:
        # The button is noticed only while some Python runs.
        if cell.done():
            return
        signal.signal(signal.SIGINT, stop)
        loop.call_later(GLANCE, glance)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    loop.call_soon(glance)


def install(shell: Any) -> None:
    """From now on, asyncio does here what it does in an installed kernel."""
    loop: Any = asyncio.get_event_loop()
    # It stays the same object, since the kernel's tasks and futures are bound to it.
    loop.__class__ = KernelLoop
    loop.__init__()
    private.set_running(loop)
    private.make_loops_with(BrowserLoop)
    asyncio.set_event_loop(loop)
    vars(asyncio).update(
        run=asyncio.runners.run, EventLoop=BrowserLoop, SelectorEventLoop=BrowserLoop
    )

    def before_a_cell(info: object) -> None:
        if private.running_loop() is loop and (cell := asyncio.current_task()):
            _watch(cell)

    shell.events.register("pre_run_cell", before_a_cell)
