"""Putting a Trace together from what `record` or a `Recorder` sees."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TextIO

from coro.observe.lines import LineTracer
from coro.observe.queues import splices
from coro.observe.reprs import Reprs, error_line, format_traceback
from coro.observe.stacks import Stacks
from coro.observe.trace import (
    Change,
    Outcome,
    Queue,
    Resource,
    Stack,
    Step,
    Stop,
    TaskInfo,
    TaskState,
    Trace,
    Way,
    count,
)
from coro.requests import is_syscall
from coro.timeouts import unwrap

MOST_FAILURES = 3  # named in a trace's problem


@dataclass
class Draft:
    """The latest step, which stays open to consequences until the next begins."""

    task: int = 0
    start: float = 0
    end: float = 0
    way: Way = "start"
    sent: str = ""
    stop: Stop = "yield"
    value: str = "None"
    call: str = ""
    traceback: str = ""
    escaped: str = ""
    lines: tuple[tuple[int, int], ...] = ()
    stack: Stack = Stack()
    printed: list[str] = field(default_factory=list)
    printed_after: list[str] = field(default_factory=list)
    before: list[Change] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    forked: list[int] = field(default_factory=list)
    killed: list[int] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)


class Capture(io.TextIOBase):
    """Stands in for `sys.stdout`, and passes the text on if given somewhere to."""

    encoding = "utf-8"

    def __init__(self, builder: "Builder", shown: TextIO | None = None) -> None:
        self.builder, self.shown = builder, shown

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if not self.builder.quiet:
            self.builder.print(text)
            if self.shown is not None:
                self.shown.write(text)
        return len(text)

    def flush(self) -> None:
        if self.shown is not None and not self.shown.closed:
            self.shown.flush()


class Builder:
    """Collects tasks and steps. Before the first step, `draft` holds the start."""

    def __init__(self, clock: Literal["simulated", "real"]) -> None:
        self.clock = clock
        self.tasks: dict[int, TaskInfo] = {}
        self.states: dict[int, TaskState] = {}
        self.notes: dict[str, None] = {}
        self.draft = self._start = Draft()
        self.steps = 0
        self.stepping = False
        self.queue: list[int] = []  # as the draft leaves it
        self.quiet = False  # what a learner's __repr__ prints for us is not output
        self.full = False  # past the limit, nothing more is kept
        self._reprs = Reprs()
        self.stacks = Stacks(self.show)
        self.tracer = LineTracer(self.stacks)
        self._done: list[Step] = []
        self._initial_queue: list[int] = []
        self._last_queue: list[int] = []

    def _quietly(self, describe: Callable[[Any], str], value: object) -> str:
        self.quiet = True
        try:
            return describe(value)
        finally:
            self.quiet = False

    def show(self, value: object) -> str:
        """A short repr."""
        return self._quietly(self._reprs, value)

    def print(self, text: str) -> None:
        if not self.full:
            draft = self.draft
            (draft.printed if self.stepping else draft.printed_after).append(text)

    def change(self, change: Change) -> None:
        self.states[change.task] = change.state
        self.draft.changes.append(change)

    def begin(self, task: int, time: float, way: Way, sent: object) -> None:
        """Open the next step."""
        if self.steps:
            self._done.append(self._freeze())
        else:
            self._initial_queue = self.queue
        self._last_queue = self.queue
        shown = "" if way == "start" else self.show(sent)
        self.draft = Draft(task, time, time, way, shown)
        self.steps += 1
        self.stepping = True
        self.tracer.start()

    def stop_tracing(self) -> None:
        """The task's own code has stopped running."""
        self.draft.lines = self.tracer.stop()
        if self.tracer.escaped is not None:
            self.draft.escaped = self.show(self.tracer.escaped)
            self.tracer.escaped = None

    def yielded(self, value: object) -> None:
        """The step came to a yield."""
        draft, value = self.draft, unwrap(value)
        self.stop_tracing()
        draft.value = self.show(value)
        if is_syscall(value):
            draft.stop, draft.call = (
                "call",
                getattr(value, "_name", type(value).__name__),
            )

    def ended(self, ending: BaseException, failed: bool) -> None:
        """The step came to the end of its task."""
        draft = self.draft
        self.stop_tracing()
        if isinstance(ending, StopIteration):
            draft.stop, draft.value = "return", self.show(ending.value)
        else:
            draft.stop, draft.value = "raise", self.show(ending)
        if failed:
            draft.traceback = self._quietly(format_traceback, ending)

    def label(self, task: int) -> str:
        return f"`{self.tasks[task].name}` (task {task})"

    def _freeze(self) -> Step:
        fields: dict[str, Any] = {
            name: tuple(value) if type(value) is list else value
            for name, value in vars(self.draft).items()
        }
        for name in ("printed", "printed_after"):
            fields[name] = "".join(fields[name])
        return Step(**fields, queue=splices(self._last_queue, self.queue))

    def trace(
        self,
        queue: Queue,
        failures: dict[int, BaseException],
        outcome: Outcome,
        problem: str,
    ) -> Trace:
        """The trace so far. Failures come first, as the likely cause of the rest."""
        problems = [
            f"{self.label(task)} raised {error_line(error)}"
            for task, error in list(failures.items())[:MOST_FAILURES]
        ]
        if len(failures) > MOST_FAILURES:
            problems.append(f"and {len(failures) - MOST_FAILURES:,} more failed")
        if problem:
            problems.append(problem)
        return Trace(
            tasks=tuple(self.tasks.values()),
            sources=tuple(self.stacks.sources),
            steps=(*self._done, self._freeze()) if self.steps else (),
            initial=tuple(self._start.changes),
            initial_queue=tuple(self._initial_queue if self.steps else self.queue),
            printed_before="".join(self._start.printed_after),
            queue=queue,
            clock=self.clock,
            outcome="failed" if failures else outcome,
            problem="\n".join(problems),
            notes=tuple(self.notes),
        )


def past_limit(max_steps: int) -> str:
    """Why a recording stopped, and how to go further."""
    return (
        f"still running at the limit of {count(max_steps, 'step')}; if it does end, "
        "pass a larger max_steps"
    )
