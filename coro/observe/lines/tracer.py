"""What is kept of one step: its lines, and an exception on its way out."""

from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from coro.observe.frames.stacks import Stacks
from coro.observe.values.reprs import show

MOST_EVENTS = 2_000  # in one step, after which it runs at full speed again

Lines = tuple[tuple[int, int], ...]  # (source, line) pairs, in the order first run


class Tracer:
    """A subclass hears of the step from Python, between its `start` and `pause`."""

    def __init__(self, stacks: Stacks) -> None:
        self._stacks, self._functions = stacks, stacks.functions
        self._events_left = 0
        self._lines: dict[tuple[int, int], None] = {}
        self._resumed_at: dict[int, int] = {}  # by the frame's id
        self._raised = 0, 0  # the ids of an exception and its frame
        self.paths: dict[Lines, Lines] = {}  # most steps take one of a few
        self.runs_tasks: CodeType | None = None  # a step ends on returning to this
        self.on_error: Callable[[BaseException, Any], None] | None = None
        self.escaped = ""  # an exception that passed from a callee into its caller

    def start(self) -> None:
        """A step begins."""
        self._lines, self._resumed_at = {}, {}
        self._raised, self.escaped, self._events_left = (0, 0), "", MOST_EVENTS

    def pause(self) -> Lines:
        """The step has ended."""
        self._events_left = 0
        return self.paths.setdefault(path := tuple(self._lines), path)

    def aside(self, function: Callable[..., Any], arguments: Any, options: Any) -> Any:
        """Call a function in which no generator runs."""
        return function(*arguments, **options)

    def _follows(self, frame: FrameType) -> bool:
        is_shown = self._stacks.function(frame) is not None
        return is_shown and frame.f_code.co_name != "<genexpr>"

    def _enter(self, frame: FrameType) -> None:
        """A generator starts, or resumes."""
        if (line := frame.f_lineno) != frame.f_code.co_firstlineno:
            self._resumed_at[id(frame)] = line

    def _line(self, frame: FrameType, line: int) -> None:
        self._events_left -= 1
        if function := self._functions.get(id(frame.f_code)):
            # Python reports no line for the rest of one such as `total += yield`.
            resumed_at = self._resumed_at.pop(id(frame), None)
            if resumed_at and resumed_at not in function.bare_pauses:
                self._lines[function.source, resumed_at] = None
            self._lines[function.source, line] = None

    def _error(self, frame: FrameType, error: BaseException, traceback: Any) -> None:
        # Python 3.11 gives the error its traceback only once it is caught.
        if not issubclass(type(error), (StopIteration, StopAsyncIteration)):
            if self._raised[0] == id(error) and self._raised[1] != id(frame):
                self.escaped = show(error)
            self._raised = id(error), id(frame)
            if self.on_error:
                self.on_error(error, traceback)
