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
        self._has_a_rest: dict[tuple[int, int], bool] = {}
        self.runs_tasks: CodeType | None = None  # a step ends on returning to this
        self.on_error: Callable[[BaseException, Any], None] | None = None
        self.escaped = ""  # an exception that passed from a callee into its caller

    def aside(self, function: Callable[..., Any], arguments: Any, options: Any) -> Any:
        """Call a function in which no generator runs."""
        return function(*arguments, **options)

    def _follows(self, frame: FrameType) -> bool:
        code = frame.f_code
        if id(code) not in self._functions:
            self._stacks.function(frame)
        return self._functions[id(code)] is not None and code.co_name != "<genexpr>"

    def _line(self, frame: FrameType, line: int) -> None:
        self._events_left -= 1
        if function := self._functions.get(id(frame.f_code)):
            source = function.source
            if self._resumed_at and (at := self._resumed_at.pop(id(frame), None)):
                place = source, at
                if self._has_a_rest.get(place) is not False:
                    self._finish_line(place)
            self._lines[source, line] = None

    def _finish_line(self, place: tuple[int, int]) -> None:
        """Python reports no line for the rest of one such as `total += yield`."""
        _, first_line, lines, *_ = self._stacks.sources[place[0]]
        text = "".join(lines[place[1] - first_line :][:1]).lstrip()
        self._has_a_rest[place] = not text.startswith(("yield", "await"))
        if self._has_a_rest[place]:
            self._lines[place] = None

    def _error(self, frame: FrameType, error: BaseException, traceback: Any) -> None:
        # Python 3.11 gives the error its traceback only once it is caught.
        if not issubclass(type(error), (StopIteration, StopAsyncIteration)):
            if self._raised[0] == id(error) and self._raised[1] != id(frame):
                self.escaped = show(error)
            self._raised = id(error), id(frame)
            if self.on_error:
                self.on_error(error, traceback)
