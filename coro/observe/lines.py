"""Following one step from the inside: its lines, and an exception on its way out."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from coro.observe.reprs import show
from coro.observe.stacks import RESUMABLE, Stacks

MOST_EVENTS = 2_000  # in one step, after which it runs at full speed again


class LineTracer:
    """Traces the program's generators, unless a debugger is tracing already.

    Turning tracing on is slow from Python 3.12, so it stays on from step to step.
    """

    def __init__(self, stacks: Stacks) -> None:
        self._stacks = stacks
        self._on_call: Any = self._call
        self._on_event: Any = self._event
        self._events_left = -1
        self._lines: dict[tuple[int, int], None] = {}
        self._resumed_at: dict[int, int] = {}  # by the frame's id
        self._raised = 0, 0  # the ids of an exception and its frame
        self.on_error: Callable[[BaseException], None] | None = None
        self.escaped = ""  # an exception that passed from a callee into its caller

    def start(self) -> None:
        """A step begins."""
        self._lines, self._resumed_at = {}, {}
        self._raised, self.escaped = (0, 0), ""
        self._events_left = MOST_EVENTS
        if sys.gettrace() is None:
            sys.settrace(self._on_call)

    def pause(self) -> tuple[tuple[int, int], ...]:
        """The step has ended. Gives its (source, line) pairs in the order first run."""
        self._events_left = -1
        return tuple(self._lines)

    def stop(self) -> None:
        if sys.gettrace() is self._on_call:
            sys.settrace(None)

    def _call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self._events_left < 0:
            return None
        self._events_left -= 1
        if self._events_left < 0:
            return self.stop()
        code = frame.f_code
        if not code.co_flags & RESUMABLE or code.co_name == "<genexpr>":
            return None
        functions = self._stacks.functions
        if id(code) not in functions:
            self._stacks.function(frame)
        if functions[id(code)] is None:
            return None
        if frame.f_lineno != code.co_firstlineno:
            self._resumed_at[id(frame)] = frame.f_lineno
        return self._on_event

    def _event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self._events_left < 0:
            return None
        if event == "line":
            self._events_left -= 1
            if self._events_left < 0:
                return self.stop()
            if (function := self._stacks.functions.get(id(frame.f_code))) is None:
                return None
            source = function.source
            if line := self._resumed_at.pop(id(frame), None):
                self._finish_line(source, line)
            self._lines[source, frame.f_lineno] = None
        elif event == "exception":
            kind, error, _ = argument
            if not issubclass(kind, (StopIteration, StopAsyncIteration)):
                if self._raised[0] == id(error) and self._raised[1] != id(frame):
                    self.escaped = show(error)
                self._raised = id(error), id(frame)
                if self.on_error:
                    self.on_error(error)
        return None

    def _finish_line(self, source: int, line: int) -> None:
        """Python reports no line for the rest of one such as `total += yield`."""
        _, first_line, lines, _ = self._stacks.sources[source]
        text = "".join(lines[line - first_line : line - first_line + 1]).lstrip()
        if not text.startswith(("yield", "await")):
            self._lines[source, line] = None
