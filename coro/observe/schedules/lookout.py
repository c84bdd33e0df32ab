"""Noticing that a run reads a clock, draws a random number or reaches outside."""

import _random
import _socket
import _thread
import datetime
import os
import random
import sys
import time
from queue import SimpleQueue
from types import FrameType
from typing import Any

from coro import clock
from coro.observe.schedules import gaps
from coro.observe.schedules.calls import Calls
from coro.observe.schedules.gaps import Gap, Gaps

SEED = 0  # Each run draws the same numbers from `random`, so that it can be replayed.

CLOCKS = [
    name + unit
    for name in ("time", "monotonic", "perf_counter")
    for unit in ("", "_ns")
]
_OTHER_CLOCKS = [
    *("process_time", "process_time_ns", "thread_time", "thread_time_ns"),
    *("clock_gettime", "clock_gettime_ns"),
    *("localtime", "gmtime", "ctime", "asctime", "strftime"),
]
# The built-in functions that show a gap, by the module or the class that has them.
_SOURCES: list[tuple[Gap, Any, list[str]]] = [
    ("clock", time, CLOCKS + _OTHER_CLOCKS),
    ("clock", datetime.date, ["now", "utcnow", "today"]),
    ("clock", sys.modules[os.name], ["times"]),
    ("chance", sys.modules[os.name], ["urandom", "getrandom"]),
    ("chance", _random.Random, ["random", "getrandbits", "seed"]),
    ("outside", _thread, ["start_new_thread", "start_joinable_thread"]),
    ("outside", sys.modules[os.name], ["fork", "posix_spawn", "system", "waitpid"]),
    ("outside", _socket.socket, ["recv", "recv_into", "recvfrom", "_accept"]),
    ("outside", SimpleQueue, ["put", "put_nowait"]),
]
_BY_NAME = {name: (gap, home) for gap, home, names in _SOURCES for name in names}
_SHARED: Any = vars(random)["_inst"]  # what `random.random()` and its kin draw from


class Lookout:
    """Adds what a run shows to `found`. It is entered for each run of a search."""

    def __init__(self, found: Gaps) -> None:
        self.found = found
        self.saw_dice = False  # in any run

    def __enter__(self) -> None:
        self._seeded: list[object] = []  # by the run itself
        self._callers_dice: Any = None
        self._outer, gaps.current.lookout = gaps.current.lookout, self

    def __exit__(self, *error: object) -> None:
        calls.wanted = True
        gaps.current.lookout = self._outer
        if self._callers_dice is not None:
            random.setstate(self._callers_dice)

    def seeds(self, generator: object, seed: object) -> None:
        self.saw_dice = True
        self._seeded = [each for each in self._seeded if each is not generator]
        if seed is not None:
            self._seeded.append(generator)

    def draws(self, generator: object) -> None:
        self.saw_dice = True
        if any(each is generator for each in self._seeded):
            return
        gaps.note("chance")
        # Seeding takes time, so only a run that draws a number pays for it.
        if generator is _SHARED and self._callers_dice is None:
            self._callers_dice = random.getstate()
            random.seed(SEED)


def _hear(name: str, owner: object, caller: FrameType) -> None:
    gap, home = _BY_NAME[name]
    kind = owner if isinstance(owner, type) else type(owner)
    is_source = owner is home or (isinstance(home, type) and issubclass(kind, home))
    if not is_source or (lookout := gaps.current.lookout) is None:
        return
    if home is not _random.Random:
        if is_the_programs(caller):
            gaps.note(gap)
            if gap == "clock" and gaps.current.loop is not None:
                gaps.note("real clock")
    elif name == "seed":
        lookout.seeds(owner, caller.f_locals.get("a"))  # as `Random.seed` calls it
    else:
        lookout.draws(owner)


def is_the_programs(caller: FrameType) -> bool:
    file = caller.f_code.co_filename
    # A check's guard reads the clock from a signal handler, in the middle of any step.
    is_ours = gaps.is_machinery(file) and file != clock.__file__
    # The time on a log record is not given back to the code that logs.
    return not is_ours and caller.f_globals.get("__name__") != "logging"


calls = Calls(_BY_NAME, _hear)
watched = calls.watched  # Each call into the program goes through this.
