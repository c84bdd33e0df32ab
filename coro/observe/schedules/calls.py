"""Hearing each call of a built-in function, by whatever name the program makes it."""

import asyncio
import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import BuiltinFunctionType, CodeType, FrameType, MethodDescriptorType
from typing import Any, TypeVar

from coro.observe.schedules.gaps import is_machinery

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

    @contextmanager
    def ready(self) -> Iterator[None]:
        yield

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

    @contextmanager
    def ready(self) -> Iterator[None]:
        monitoring, call = self._monitoring, self._monitoring.events.CALL
        tool = next((t for t in self.TOOLS if monitoring.get_tool(t) is None), 0)
        monitoring.use_tool_id(tool, "coro's search")
        try:
            monitoring.register_callback(tool, call, self._on_call)
            monitoring.set_events(tool, call)
            yield
        finally:
            monitoring.set_events(tool, 0)
            monitoring.register_callback(tool, call, None)
            monitoring.free_tool_id(tool)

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
        return self._monitoring.DISABLE if _is_known(code.co_filename) else None


@cache
def _is_known(filename: str) -> bool:
    """Whether it is coro's or asyncio's, where no call is of a clock only at times."""
    return is_machinery(filename) or filename.startswith(asyncio.__path__[0])


Calls = ByMonitoring if sys.version_info >= (3, 12) else ByProfile
