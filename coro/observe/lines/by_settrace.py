"""Following lines with `sys.settrace`, which is all that Python 3.11 has."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from coro.coroutines import RESUMABLE
from coro.observe.frames.stacks import Stacks
from coro.observe.lines.tracer import Lines, Tracer


class LineTracer(Tracer):
    """Traces during each step, unless a debugger is tracing already."""

    def __init__(self, stacks: Stacks) -> None:
        super().__init__(stacks)
        self._on_call: Any = self._call
        self._on_event: Any = self._event

    def start(self) -> None:
        super().start()
        if sys.gettrace() is None:
            sys.settrace(self._on_call)

    def pause(self) -> Lines:
        if sys.gettrace() is self._on_call:
            sys.settrace(None)
        return super().pause()

    stop = pause

    def aside(self, function: Callable[..., Any], arguments: Any, options: Any) -> Any:
        if sys.gettrace() is not self._on_call:
            return function(*arguments, **options)
        sys.settrace(None)
        try:
            return function(*arguments, **options)
        finally:
            sys.settrace(self._on_call)

    def _call(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._events_left -= 1
        code = frame.f_code
        if self._events_left <= 0:
            self.pause()
        elif code.co_flags & RESUMABLE and self._functions.get(id(code), True):
            if self._follows(frame):
                self._enter(frame)
                return self._on_event
        return None

    def _event(self, frame: FrameType, event: str, argument: Any) -> None:
        if self._events_left <= 0:
            self.pause()
        elif event == "line":
            self._line(frame, frame.f_lineno)
        elif event == "return":
            if (caller := frame.f_back) and caller.f_code is self.runs_tasks:
                sys.settrace(None)
        elif event == "exception" and argument[0] is not StopIteration:
            self._error(frame, *argument[1:])
