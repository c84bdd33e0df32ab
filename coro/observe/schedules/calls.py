"""Hearing each call of a built-in function, by whatever name the program makes it."""

import sys
import threading
from collections.abc import Callable, Container
from contextlib import ExitStack
from functools import partial
from types import BuiltinFunctionType, CodeType, FrameType, MethodDescriptorType
from typing import Any, TypeVar

from coro.observe.schedules.gaps import is_known

T = TypeVar("T")
Hear = Callable[[str, object, FrameType], None]  # the name, its owner, and the caller


class ByProfile(threading.local):
    """For Python 3.11. The hook is slow, so it is set only while the program runs."""

    def __init__(self, names: Container[str], hear: Hear) -> None:
        def on_event(frame: FrameType, event: str, function: Any) -> None:
            if event == "c_call" and function.__name__ in names:
                hear(function.__name__, function.__self__, frame)

        self._on_event = on_event
        self.wanted = True  # or else the calls that follow have been heard before

    def prepare(self, undo: ExitStack) -> None:
        pass

    def watched(self, function: Callable[..., T], *arguments: Any) -> T:
        if not self.wanted:
            return function(*arguments)
        previous: Any = sys.getprofile()
        try:
            sys.setprofile(self._on_event)
            return function(*arguments)
        finally:
            # Only cProfile itself can put its hook back.
            if previous is None or callable(previous):
                sys.setprofile(previous)
            else:
                previous.enable()


class ByMonitoring:
    """For later Pythons. To turn it on is slow, so it stays on for a whole search."""

    TOOLS = 3, 5, 2, 1, 0  # The line tracer needs 4. The first that is free is taken.

    def __init__(self, names: Container[str], hear: Hear) -> None:
        self._names, self._hear = names, hear
        self._monitoring: Any = vars(sys)["monitoring"]
        self.wanted = True  # To hear a call again costs little here.

    def prepare(self, undo: ExitStack) -> None:
        monitoring, call = self._monitoring, self._monitoring.events.CALL
        tool = next((t for t in self.TOOLS if monitoring.get_tool(t) is None), 0)
        monitoring.use_tool_id(tool, "coro's search")
        undo.callback(monitoring.free_tool_id, tool)
        undo.callback(monitoring.register_callback, tool, call, None)
        undo.callback(monitoring.set_events, tool, 0)
        monitoring.register_callback(tool, call, self._on_call)
        monitoring.set_events(tool, call)

    def watched(self, function: Callable[..., T], *arguments: Any) -> T:
        return function(*arguments)

    def _on_call(self, code: CodeType, at: int, function: Any, first: object) -> object:
        if type(function) is partial:
            function = function.func
        kind = type(function)
        if kind is BuiltinFunctionType or kind is MethodDescriptorType:
            if function.__name__ in self._names:
                owner = function.__self__ if kind is BuiltinFunctionType else first
                self._hear(function.__name__, owner, sys._getframe(1))
                return None
        # In code that we know, no call is of a clock only at times.
        return self._monitoring.DISABLE if is_known(code.co_filename) else None


Calls = ByMonitoring if sys.version_info >= (3, 12) else ByProfile
