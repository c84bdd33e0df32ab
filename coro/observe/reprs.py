"""Values and errors as short text that is the same in every run."""

import os
import re
import traceback
from collections import deque
from collections.abc import Iterable
from itertools import islice
from socket import socket
from types import CoroutineType, FunctionType, GeneratorType, TracebackType
from typing import Any

from coro.requests import is_syscall
from coro.sync import Channel, Lock, Put
from coro.syscalls import kill, wait
from coro.task import Task

LONGEST = 80  # characters
MOST_ITEMS = 10
DEEPEST = 3
HUGE = 10_000  # a repr this long is too slow to take again at every step
MOST_TRACEBACK_FRAMES = 30

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_SCOPE = re.compile(r"\b__main__\.|(?:\w+\.)*<locals>\.")
_BRACKETS = {list: "[]", tuple: "()", set: "{}", dict: "{}", deque: "[]"}
_RUNTIME = os.path.dirname(os.path.dirname(__file__))


def shorten(text: str, limit: int) -> str:
    """Cut text to `limit` characters, of which the last then shows the cut."""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


class Reprs:
    """Takes short reprs, and never fails or dwells on one."""

    def __init__(self) -> None:
        self._huge: dict[tuple[type, int], str] = {}

    def __call__(self, value: object) -> str:
        try:
            text = self._show(value, DEEPEST)
        except Exception as error:
            return f"<{type(value).__name__}: its repr raised {type(error).__name__}>"
        return shorten(text, LONGEST)

    def _show(self, value: Any, depth: int) -> str:
        kind: Any = type(value)
        if value is None or kind in (int, float, bool):
            return repr(value)
        if kind in (str, bytes, bytearray):
            if len(value) <= LONGEST - 2:
                return repr(value)
            return f"{repr(value[: LONGEST // 2])[:-1]}… (length {len(value):,})"
        if kind in _BRACKETS:
            return self._container(value, depth)
        # Their state would go stale, since a stack is taken only when its task runs.
        if kind is Task:
            return f"<Task {value.id} {value.name}>"
        if kind in (Lock, Channel):
            return f"<{kind.__name__}{f' {value.name}' if value.name else ''}>"
        if kind in (kill, wait):
            return self._plain_object(value, depth)
        if kind is Put:
            return f"{value.subject}.put({self._show(value.item, depth - 1)})"
        if isinstance(value, (GeneratorType, CoroutineType, FunctionType)):
            return f"<{value.__class__.__name__} {value.__name__}>"
        if isinstance(value, socket):
            return "<socket>" if value.fileno() >= 0 else "<closed socket>"
        if kind.__repr__ is object.__repr__:
            return self._plain_object(value, depth)
        return self._own_repr(value)

    def _container(self, value: Any, depth: int) -> str:
        kind: Any = type(value)
        if not value:
            return repr(value)
        first: list[Any] = list(islice(value, MOST_ITEMS if depth > 0 else 0))
        parts = [self._show(item, depth - 1) for item in first]
        if kind is dict:
            values = (self._show(value[key], depth - 1) for key in first)
            parts = [f"{k}: {v}" for k, v in zip(parts, values, strict=True)]
        elif kind is set:
            parts.sort(key=lambda part: (len(part), part))  # hashes vary between runs
        while len(parts) > 1 and len(", ".join(parts)) > LONGEST - 24:
            parts.pop()
        if len(parts) < len(value):
            parts.append(f"… {len(value):,} items" if depth > 0 else "…")
        elif kind is tuple and len(value) == 1:
            parts[0] += ","
        text = ", ".join(parts).join(_BRACKETS[kind])
        return f"deque({text})" if kind is deque else text

    def _plain_object(self, value: object, depth: int) -> str:
        """Show the attributes of an object whose own repr is only an address."""
        name = type(value).__name__
        attributes = getattr(value, "__dict__", {}).items()
        public = [(key, item) for key, item in attributes if not key.startswith("_")]
        if is_syscall(value):
            return f"{name}({self._join((item for _, item in public), depth)})"
        # The rest of a learner's Task is long, and goes stale as it runs.
        is_task = any(isinstance(item, GeneratorType) for _, item in public)
        if depth < DEEPEST or is_task:
            public = [(key, item) for key, item in public if key in ("id", "name")]
        shown = (f" {key}={self._show(item, depth - 1)}" for key, item in public[:4])
        return f"<{name}{''.join(shown) if depth > 0 else ''}>"

    def _join(self, values: Iterable[object], depth: int) -> str:
        if depth <= 0:
            return "…"
        return ", ".join(self._show(value, depth - 1) for value in values)

    def _own_repr(self, value: object) -> str:
        key = type(value), id(value)
        if key not in self._huge:
            text = repr(value)
            if len(text) < HUGE:
                return _SCOPE.sub("", _ADDRESS.sub("", text))
            self._huge[key] = f"<{type(value).__name__}, too large to show>"
        return self._huge[key]


def error_line(error: BaseException) -> str:
    """An exception as the last line of its traceback."""
    try:
        message = str(error)
    except Exception:
        message = "<its message raised>"
    line = f"{type(error).__name__}: {message}" if message else type(error).__name__
    return shorten(line, 500)


def format_traceback(error: BaseException) -> str:
    """The traceback of the learner's own frames, with no folder names."""
    entries: deque[TracebackType | None] = deque([None], maxlen=MOST_TRACEBACK_FRAMES)
    entry = error.__traceback__
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    first = next(filter(None, entries), None)
    report = traceback.TracebackException(type(error), error, first)
    _tidy(report)
    text = "".join(report.format())
    return text if len(text) <= HUGE else f"{text[:HUGE]}… (cut short)\n"


def _tidy(report: traceback.TracebackException) -> None:
    ours = _RUNTIME, os.path.dirname(__file__)
    report.stack[:] = [
        frame for frame in report.stack if os.path.dirname(frame.filename) not in ours
    ]
    for frame in report.stack:
        in_cell = "ipykernel_" in frame.filename
        frame.filename = "cell" if in_cell else os.path.basename(frame.filename)
    for other in (report.__cause__, report.__context__, *(report.exceptions or ())):
        if other is not None:
            _tidy(other)
