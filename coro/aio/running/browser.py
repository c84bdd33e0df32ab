"""The loop for Python in a browser, where asyncio's own cannot even be made."""

import os
import time
from typing import NoReturn

from coro.aio.sealed import SealedLoop

TICK = 1e-9  # seconds
GLANCE = 0.05  # seconds between two looks at the stop button


class BrowserLoop(SealedLoop):
    """Runs tasks and timers in real time, and has no sockets, threads or processes."""

    def __init__(self) -> None:
        self._now = 0.0
        super().__init__()

    def time(self) -> float:
        # Browsers make their clocks coarse on purpose, and asyncio's heap has nothing
        # to break a tie. Of two equal sleeps, the first must still end first.
        self._now = max(time.monotonic(), self._now + TICK)
        return self._now

    def wait(self, seconds: float | None) -> None:
        if seconds is None:
            raise RuntimeError(
                "Deadlock: every task waits, and nothing is left that could wake one."
            )
        if seconds:
            # A signal's handler may make a callback ready, and that ends no sleep.
            time.sleep(min(seconds, GLANCE))

    def reached_for(self, what: str) -> NoReturn:
        __tracebackhide__ = True
        page = os.environ.get("CORO_INSTALL_PAGE", "docs/install.md")
        raise NotImplementedError(
            f"This needs {what}, and Python in a browser cannot have one. Here, "
            "`await asyncio.sleep(1)` can stand for the wait. To run it as it is, "
            f"install the course: {page}"
        )
