"""An alarm, an interrupt, and a sleep that both can end. A browser has none of them."""

import _thread
import builtins
import signal
import sys
import time
from typing import Any

from coro.commands.live.kernel import javascript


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

    def ask(prompt: object = "") -> Any:
        line = shell.input(prompt)
        # The stop button ends the wait with a line that the cell must not get.
        if number := source.look():
            _thread.interrupt_main(number)
        return line

    def tell_the_page(cell: object) -> None:
        source.listen(shell.kernel.get_parent()["header"]["session"])
        vars(builtins).update(input=ask)  # JupyterLite sets its own before each cell.

    clock = time.monotonic
    vars(signal).update(setitimer=setitimer, ITIMER_REAL=0)
    vars(time).update(sleep=sleep)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    shell.events.register("pre_run_cell", tell_the_page)
