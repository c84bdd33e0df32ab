"""Stopping code that does not end, without harm to the kernel.

Two limits work together. A count of lines run catches a busy loop soon, and does not
depend on the machine's speed. A clock catches what runs few lines, such as a sleep.
"""

import sys
import time
from collections.abc import Callable, Iterable
from traceback import walk_stack
from types import FrameType
from typing import Any, Literal, NoReturn

from coro.course.checker.guard.system import TICK, memory_capped, ticking
from coro.observe.frames.ownership import owner

LINES = 1_000_000
SECONDS = 3.0

Place = tuple[str, str, int]  # a file, a function and a line


class Stopped(SystemExit):
    """Ends guarded code. Schedulers, asyncio's too, let a SystemExit straight out."""


class Guard:
    """Runs one function within limits, and keeps what it cost."""

    def __init__(self, lines: float = LINES, seconds: float = SECONDS) -> None:
        self.max_lines, self.max_seconds = lines, seconds
        self.lines, self.seconds = 0, 0.0
        self.exceeded: Literal["lines", "seconds", "memory"] | None = None
        self.places: list[Place] = []  # where it was stopped
        self._active = self._stopping = False
        self._clocks = (0.0, 0.0)
        self._kept: BaseException | None = None

    def run(self, function: Callable[[], object]) -> BaseException | None:
        """Call `function` and return what it raised, unless that was our doing."""
        # Raising into the first line of a handler leaves Python "handling" an error for
        # ever. A generator has its own record of that, which ends with it.
        return next(self._run(each) for each in [function])

    def _run(self, function: Callable[[], object]) -> BaseException | None:
        previous = sys.gettrace()
        self._clocks = (time.monotonic(), time.process_time())
        with memory_capped(), ticking(self._on_tick):
            try:
                try:
                    self._active = True
                    sys.settrace(self._on_call)
                    function()
                finally:
                    self._active = False
                    sys.settrace(previous)
                    self._count_time()
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                # Dropping it runs the `finally` of each generator that its frames hold.
                self._kept = error
                if isinstance(error, MemoryError):
                    self.exceeded, self._stopping = self.exceeded or "memory", True
                return None if self._stopping else error
        return None

    def renew(self) -> None:
        """Start both counts again, for a caller that bounds its own repeats."""
        self.lines, self.seconds = 0, 0.0

    def abandon(self) -> NoReturn:
        """End the guarded code now, whatever it catches."""
        self._stopping = True
        raise Stopped

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        if owner(frame.f_code.co_filename) == "library":
            return None
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, arg: object) -> Any:
        if event != "line" or not self._active:
            return None
        self.lines += 1
        if self.lines > self.max_lines and not self._stopping:
            self._exceed("lines", frame)
        # An exercise's own code gets a moment to clean up; the learner's gets none.
        if self._stopping and (
            owner(frame.f_code.co_filename) == "program" or self.lines % 1000 == 0
        ):
            frame.f_trace = _Rearm(self, frame)
            raise Stopped
        return None

    def _on_tick(self, frame: FrameType | None) -> None:
        if not self._active:
            return
        self._count_time()
        if self.seconds > self.max_seconds:
            if not self._stopping:
                self._exceed("seconds", frame)
            # Raised inside the trace function, it would turn tracing off for good.
            if frame and frame.f_code.co_filename != __file__:
                raise Stopped

    def _count_time(self) -> None:
        now = (time.monotonic(), time.process_time())
        wall, cpu = now[0] - self._clocks[0], now[1] - self._clocks[1]
        self._clocks = now
        # A late tick means that the machine stalled, which is not the answer's fault.
        self.seconds += min(wall, cpu + 2 * TICK)

    def _exceed(
        self, limit: Literal["lines", "seconds"], frame: FrameType | None
    ) -> None:
        self.exceeded, self._stopping = limit, True
        self.places = own_places(walk_stack(frame)) if frame else []


def own_places(frames: Iterable[tuple[FrameType, int]]) -> list[Place]:
    """Those of the frames, from the innermost outwards, that are the learner's."""
    places = []
    for frame, line in frames:
        if frame.f_code is Guard.run.__code__:
            break  # Further out is the cell that called `check`.
        if owner(frame.f_code.co_filename) == "program":
            places.append((frame.f_code.co_filename, frame.f_code.co_name, line))
    return places


class _Rearm:
    """Turns tracing on again after the trace function has raised.

    Python answers such an exception by turning tracing off and then dropping the
    frame's `f_trace`, so a bare `except:` in a loop would go on for ever. Being dropped
    is this object's cue, and the first line of the `except` block raises again.
    """

    def __init__(self, guard: Guard, frame: FrameType) -> None:
        self.guard, self.frame = guard, frame

    def __call__(self, frame: FrameType, event: str, arg: object) -> Any:
        return None

    def __del__(self) -> None:
        if self.guard._active:
            sys.settrace(self.guard._on_call)
            self.frame.f_trace = self.guard._on_line
