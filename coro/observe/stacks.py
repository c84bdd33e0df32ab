"""Reading a task's generator stack, with its source and locals."""

import linecache
import sysconfig
import textwrap
from collections.abc import Callable
from itertools import islice
from types import CodeType, FrameType, GeneratorType
from typing import Any

from coro.coroutines import driven_by, frame_of
from coro.observe.trace import Frame, Source, Stack

MOST_FRAMES = 12
MOST_LOCALS = 40

_RECORDER = "coro.observe.watching.recorder"
_LIBRARIES = "<frozen ", *map(sysconfig.get_path, ("stdlib", "purelib"))


def is_plumbing(frame: FrameType) -> bool:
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
        self.trampolines: set[CodeType] = set()

    def take(self, coroutine: Any, list_name: str | None = None) -> Stack:
        """Snapshot a stack. `list_name` names the list in a learner's trampoline."""
        frame = frame_of(coroutine)
        if frame is not None and list_name is not None:
            self.trampolines.add(frame.f_code)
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
        return Frame(self.source_of(frame), line, tuple(shown))

    def source_of(self, frame: FrameType) -> int:
        """The index of the frame's source."""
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


def _walk(coroutine: Any) -> tuple[list[FrameType], int]:
    """Follow `yield from`, `await`, `timeout` and `stacked` to the innermost frame."""
    frames: list[FrameType] = []
    while (frame := frame_of(coroutine)) is not None:
        if (driven := driven_by(coroutine)) is not None:
            inner, depth = _walk_list(list(driven))
            return frames + inner, len(frames) + depth
        if not is_plumbing(frame):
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
