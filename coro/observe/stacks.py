"""Reading a task's generator stack, its source, and the lines that a step runs."""

import inspect
import linecache
import sys
import sysconfig
import textwrap
from collections.abc import Callable
from itertools import islice
from types import CodeType, FrameType, GeneratorType
from typing import Any

from coro import stack, timeouts
from coro.mistakes import frame_of
from coro.observe.trace import Frame, Source, Stack

MOST_FRAMES = 12
MOST_LOCALS = 40
MOST_TRACED = 2_000  # events in one step, after which it runs at full speed again

_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE
_RECORDER = "coro.observe.recorder"
_LIBRARIES = "<frozen ", *map(sysconfig.get_path, ("stdlib", "purelib"))


def _is_plumbing(frame: FrameType) -> bool:
    """Whether this is the runtime's code or a library's, and not the program's."""
    package = frame.f_globals.get("__package__") or ""
    if package.split(".")[0] == "coro":
        return package == "coro" or frame.f_globals["__name__"] == _RECORDER
    return frame.f_code.co_filename.startswith(_LIBRARIES)


class Stacks:
    """Takes snapshots of stacks, and collects the sources that they refer to."""

    def __init__(self, show: Callable[[object], str]) -> None:
        self.sources: list[Source] = []
        self._show = show
        self._indexes: dict[tuple[str, CodeType], int] = {}
        self._trampolines: set[CodeType] = set()
        self._lines: dict[tuple[int, int], None] = {}
        self._events_left = 0
        self._tracer: Any = self._trace

    def take(self, coroutine: Any, list_name: str | None = None) -> Stack:
        """Snapshot a stack. `list_name` names the list in a learner's trampoline."""
        frame = frame_of(coroutine)
        if frame is not None and list_name is not None:
            self._trampolines.add(frame.f_code)
            frames, depth = _walk_list(_trampoline_list(frame, list_name))
        else:
            frames, depth = _walk(coroutine)
        if len(frames) > MOST_FRAMES:
            frames = [frames[0], *frames[1 - MOST_FRAMES :]]
        return Stack(tuple(map(self._frame, frames)), depth)

    def _frame(self, frame: FrameType) -> Frame:
        named = [item for item in frame.f_locals.items() if item[0].isidentifier()]
        shown = [(name, self._show(value)) for name, value in named[:MOST_LOCALS]]
        if len(named) > MOST_LOCALS:
            shown.append(("…", f"{len(named) - MOST_LOCALS:,} more"))
        line = frame.f_lineno or frame.f_code.co_firstlineno
        return Frame(self._source(frame), line, tuple(shown))

    def _source(self, frame: FrameType) -> int:
        code = frame.f_code
        key = code.co_filename, code
        if key not in self._indexes:
            first = code.co_firstlineno
            last = max(end or first for _, end, _, _ in code.co_positions())
            lines = linecache.getlines(code.co_filename, frame.f_globals)
            text = textwrap.dedent("".join(islice(lines, first - 1, last)))
            shown = tuple(text.rstrip("\n").split("\n")) if text else ()
            self._indexes[key] = len(self.sources)
            self.sources.append(Source(code.co_name, first, shown))
        return self._indexes[key]

    def start_lines(self) -> None:
        """Note each line that generators run, unless a debugger is tracing already."""
        self._lines = {}
        self._events_left = MOST_TRACED
        if sys.gettrace() is None:
            sys.settrace(self._tracer)

    def stop_lines(self) -> tuple[tuple[int, int], ...]:
        """Stop, and give the (source, line) pairs in the order first run."""
        if sys.gettrace() is self._tracer:
            sys.settrace(None)
        return tuple(self._lines)

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        self._events_left -= 1
        if self._events_left < 0:
            self.stop_lines()
        elif event == "line":
            self._lines[self._source(frame), frame.f_lineno] = None
        elif event == "call":
            code = frame.f_code
            if not code.co_flags & _RESUMABLE or code.co_name == "<genexpr>":
                return None
            if _is_plumbing(frame) or code in self._trampolines:
                return None
        return self._tracer


def _walk(coroutine: Any) -> tuple[list[FrameType], int]:
    """Follow `yield from`, `await`, `timeout` and `stacked` to the innermost frame."""
    frames: list[FrameType] = []
    while (frame := frame_of(coroutine)) is not None:
        if frame.f_code is stack.trampoline.__code__:
            inner, depth = _walk_list(frame.f_locals["stack"])
            return frames + inner, len(frames) + depth
        if frame.f_code is timeouts.limit.__code__:
            coroutine = frame.f_locals["inner"]
            continue
        if not _is_plumbing(frame):
            frames.append(frame)
        awaited = "gi_yieldfrom" if isinstance(coroutine, GeneratorType) else "cr_await"
        coroutine = getattr(coroutine, awaited, None)
    return frames, len(frames)


def _walk_list(generators: list[Any]) -> tuple[list[FrameType], int]:
    """Walk a trampoline's list, but not the middle of a very long one."""
    skipped = max(0, len(generators) - MOST_FRAMES)
    frames, depth = [], skipped
    for generator in (*generators[:1], *generators[1 + skipped :]):
        inner, inner_depth = _walk(generator)
        frames += inner
        depth += inner_depth
    return frames, depth


def _trampoline_list(frame: FrameType, list_name: str) -> list[Any]:
    """A learner's stack. Some keep the current generator beside the list, not in it."""
    variables = frame.f_locals
    generators = list(variables.get(list_name, ()))
    for value in variables.values():
        live = isinstance(value, GeneratorType) and value.gi_frame is not None
        if live and value not in generators:
            generators.append(value)
    return generators
