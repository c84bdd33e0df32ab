"""Following one step from the inside: its lines, and an exception on its way out."""

import sys
from types import FrameType
from typing import Any

from coro.observe.stacks import Stacks, is_plumbing
from coro.requests import RESUMABLE

MOST_EVENTS = 2_000  # in one step, after which it runs at full speed again


class LineTracer:
    """Traces the program's generators, unless a debugger is tracing already."""

    def __init__(self, stacks: Stacks) -> None:
        self._stacks = stacks
        self._tracer: Any = self._trace
        self._reset()

    def _reset(self) -> None:
        self.escaped: BaseException | None = None  # from a callee into its caller
        self._lines: dict[tuple[int, int], None] = {}
        self._resumed_at: dict[int, int] = {}  # by the frame's id
        self._raised: tuple[int, int] = 0, 0  # the ids of an exception and its frame
        self._events_left = MOST_EVENTS

    def start(self) -> None:
        self._reset()
        if sys.gettrace() is None:
            sys.settrace(self._tracer)

    def stop(self) -> tuple[tuple[int, int], ...]:
        """Give the (source, line) pairs in the order first run."""
        if sys.gettrace() is self._tracer:
            sys.settrace(None)
        return tuple(self._lines)

    def _trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._events_left -= 1
        if self._events_left < 0:
            self.stop()
        elif event == "call":
            code = frame.f_code
            if not code.co_flags & RESUMABLE or code.co_name == "<genexpr>":
                return None
            if is_plumbing(frame) or code in self._stacks.trampolines:
                return None
            if frame.f_lineno != code.co_firstlineno:
                self._resumed_at[id(frame)] = frame.f_lineno
        elif event == "line":
            source = self._stacks.source_of(frame)
            if line := self._resumed_at.pop(id(frame), None):
                self._finish_line(source, line)
            self._lines[source, frame.f_lineno] = None
        elif event == "exception" and not issubclass(argument[0], StopIteration):
            if self._raised[0] == id(argument[1]) and self._raised[1] != id(frame):
                self.escaped = argument[1]
            self._raised = id(argument[1]), id(frame)
        return self._tracer

    def _finish_line(self, source: int, line: int) -> None:
        """Python reports no line for the rest of one such as `total += yield`."""
        _, first_line, lines = self._stacks.sources[source]
        text = "".join(lines[line - first_line : line - first_line + 1]).strip()
        if not text.startswith(("yield", "await")):
            self._lines[source, line] = None
