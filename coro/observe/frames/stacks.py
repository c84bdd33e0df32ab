"""Reading a task's stack of generators, with their source and locals."""

import gc
import linecache
import textwrap
from collections.abc import Callable, Sequence
from inspect import CO_OPTIMIZED
from itertools import starmap
from types import (
    AsyncGeneratorType,
    CodeType,
    CoroutineType,
    FrameType,
    FunctionType,
    GeneratorType,
    ModuleType,
)
from typing import Any, NamedTuple

from coro.coroutines import GO_BETWEENS, RESUMABLE, driven_by
from coro.observe.frames.ownership import is_shown, owner
from coro.observe.frames.places import file_name
from coro.observe.frames.variables import cells, closure_names, variables
from coro.observe.messages import say
from coro.observe.trace import Frame, Source, Stack
from coro.observe.values.reprs import show, way_of
from coro.observe.values.shared import Shared, Variable
from coro.observe.watching.standin import StandIn

MOST_FRAMES = 12
MOST_LOCALS = 40
QUICK = 2**30

Link = tuple[Any, FrameType]  # a generator of any kind, and its frame


def chain(coroutine: Any) -> tuple[list[Link], int]:
    """Follow `yield from`, `await`, `timeout` and `stacked`, outermost first.

    Also gives how many it passed over, in the middle of a trampoline's long list.
    """
    links: list[Link] = []
    while coroutine is not None:
        kind = type(coroutine)
        if kind is CoroutineType:
            frame, inner = coroutine.cr_frame, coroutine.cr_await
        elif kind is GeneratorType:
            frame, inner = coroutine.gi_frame, coroutine.gi_yieldfrom
            ours = frame and not inner and frame.f_globals.get("__package__") == "coro"
            if ours and (driven := driven_by(coroutine)) is not None:
                more, skipped = chain_of_list(driven)
                return links + more, skipped
        elif kind is AsyncGeneratorType:
            frame, inner = coroutine.ag_frame, coroutine.ag_await
        elif kind is StandIn:
            frame, inner = None, coroutine.inner
        elif kind.__name__ in GO_BETWEENS:
            frame, inner = None, next(iter(gc.get_referents(coroutine)), None)
        else:
            break
        if frame is not None:
            links.append((coroutine, frame))
        coroutine = inner
    return links, 0


def chain_of_list(generators: Sequence[Any]) -> tuple[list[Link], int]:
    """The same for a trampoline's list."""
    skipped = max(0, len(generators) - MOST_FRAMES)
    links: list[Link] = []
    for generator in (*generators[:1], *generators[1 + skipped :]):
        more, passed_over = chain(generator)
        links += more
        skipped += passed_over
    return links, skipped


def _named_by(cell: FrameType) -> dict[str, Any]:
    """The data that a cell mentions. Its card must not hold the whole notebook."""
    scope, definitions = cell.f_globals, (ModuleType, FunctionType, type)
    return {
        name: scope[name]
        for name in filter(scope.__contains__, cell.f_code.co_names)
        if name[0] != "_" and not issubclass(type(scope[name]), definitions)
    }


class Function(NamedTuple):
    """What is known of one of the program's functions."""

    source: int
    closure: tuple[str, ...]
    is_a_cell: bool  # that awaits at its top level, so that its variables are globals
    bare_pauses: set[int]  # the lines that start with `yield` or `await`


class Stacks:
    """Takes snapshots of stacks, and collects the sources that they refer to."""

    def __init__(self) -> None:
        self.shared = Shared()
        # Keyed by id, since hashing code is slow. `_codes` keeps those ids in use.
        self.functions: dict[int, Function | None] = {}
        self._codes: list[CodeType] = []
        self.sources: dict[Source, int] = {}  # each with its index
        # Most locals repeat, and each new object is work for the garbage collector.
        self.pairs: dict[tuple[str, str], tuple[str, str]] = {}
        self._files: dict[str, int] = {}
        self.on_function: Callable[[CodeType, dict[str, Any]], None] | None = None

    def take(self, task: int, links: list[Link], skipped: int = 0) -> Stack:
        """Snapshot the program's own part of a chain."""
        own = []
        for coroutine, frame in links:
            if function := self.function(frame):
                own.append((task, coroutine, frame, function))
        depth = len(own) + skipped
        if len(own) > MOST_FRAMES:
            own[1 : 1 - MOST_FRAMES] = []
        return tuple.__new__(Stack, (tuple(starmap(self._frame, own)), depth))

    def _frame(
        self, task: int, coroutine: Any, frame: FrameType, function: Function
    ) -> Frame:
        named = _named_by(frame) if function.is_a_cell else variables(frame)
        shown: list[tuple[str, str]] = []
        shared = []
        closure = cells(coroutine, function.closure) if function.closure else None
        for name, value in named.items():
            kind = type(value)
            # Most locals are short numbers and strings, and this is the hottest loop.
            if kind is int and -QUICK < value < QUICK or kind is str and len(value) < 8:
                text, changes = repr(value), False
            elif name[0] == ".":  # a generator expression's own iterator
                continue
            else:
                text, changes = show(value), way_of(kind).changes
            if closure and name in closure:
                value, changes = closure[name], True
            elif function.is_a_cell:
                value, changes = Variable(frame.f_globals, name), True
            if changes:
                shared.append((len(shown), self.shared.hold(task, value, text)))
            shown.append(self.pairs.setdefault(pair := (name, text), pair))
            if len(shown) == MOST_LOCALS < len(named):
                shown.append(("…", say("{n:,} more", n=len(named) - MOST_LOCALS)))
                break
        line = frame.f_lineno or frame.f_code.co_firstlineno
        fields = function.source, line, tuple(shown), tuple(shared)
        return tuple.__new__(Frame, fields)  # twice as quick as calling the class

    def function(self, frame: FrameType) -> Function | None:
        """The function that a frame runs, or None unless it is shown."""
        code = frame.f_code
        if (key := id(code)) not in self.functions:
            self.hide(code)
            if code.co_flags & RESUMABLE and is_shown(code.co_filename):
                self.functions[key] = self._read(frame)
        return self.functions[key]

    def hide(self, code: CodeType) -> None:
        """Leave out a function, such as a library's or a learner's trampoline."""
        self._codes.append(code)
        self.functions[id(code)] = None

    def _read(self, frame: FrameType) -> Function:
        code = frame.f_code
        if self.on_function:
            self.on_function(code, frame.f_globals)
        first = code.co_firstlineno
        last = max(end or first for _, end, _, _ in code.co_positions())
        lines = linecache.getlines(code.co_filename, frame.f_globals)[first - 1 : last]
        text = textwrap.dedent("".join(lines))
        shown = tuple(text.rstrip("\n").split("\n")) if text else ()
        file = self._files.setdefault(code.co_filename, len(self._files))
        name = file_name(frame) if owner(code.co_filename) == "program" else ""
        source = Source(code.co_name, first, shown, file, name)
        index = self.sources.setdefault(source, len(self.sources))
        is_a_cell = not code.co_flags & CO_OPTIMIZED
        bare_pauses = {
            number
            for number, line in enumerate(lines, first)
            if line.lstrip().startswith(("yield", "await"))
        }
        return Function(index, closure_names(code), is_a_cell, bare_pauses)
