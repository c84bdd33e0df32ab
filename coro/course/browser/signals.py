"""An alarm, an interrupt, and a sleep that both can end. A browser has none of them."""

import _thread
import signal
import sys
import time
from typing import Any

from coro.course.browser import javascript


def install(shell: Any) -> None:
    source = javascript.call("signals.js", int(signal.SIGINT), int(signal.SIGALRM))

    def setitimer(which: int, seconds: float, interval: float = 0) -> tuple[float, ...]:
        return tuple(source.setAlarm(seconds, interval))

    def sleep(seconds: float, /) -> None:
        if not hasattr(seconds, "__float__"):
            kind = type(seconds).__name__
            raise TypeError(f"'{kind}' object cannot be interpreted as a number")
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        sys.stdout.flush()  # An installed kernel has a thread that does this.
        end = clock() + seconds
        while (left := end - clock()) > 0:
            if number := source.nap(left):
                _thread.interrupt_main(number)

    def tell_the_page(cell: object) -> None:
        source.listen(shell.kernel.get_parent()["header"]["session"])

    clock = time.monotonic
    vars(signal).update(setitimer=setitimer, ITIMER_REAL=0)
    vars(time).update(sleep=sleep)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    shell.events.register("pre_run_cell", tell_the_page)
