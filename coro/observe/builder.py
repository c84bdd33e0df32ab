"""Putting a Trace together, from whatever watches the run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import get_ident
from types import TracebackType
from typing import Any, Literal

from coro.coroutines import name_of
from coro.observe.facts import Cause, Failure, Halt, Remark, Stuck, Who
from coro.observe.frames.stacks import Stacks
from coro.observe.frames.tracebacks import (
    error_line,
    format_traceback,
    is_a_new_timeout,
)
from coro.observe.lines import LineTracer
from coro.observe.messages import say
from coro.observe.output import Tap
from coro.observe.queues import apply_splices
from coro.observe.trace import (
    Change,
    Earlier,
    Queue,
    Resource,
    Splice,
    Stack,
    Step,
    Stop,
    TaskInfo,
    Trace,
    Way,
)
from coro.observe.values.numbers import Numbers
from coro.observe.values.reprs import show
from coro.observe.window import without_first
from coro.requests import Request, is_syscall
from coro.timeouts import unwrap

MOST_PRINTED = 1_000_000  # characters in one step
FEW_WRITES = 100  # a step that prints this seldom is in no endless loop


class Flood(SystemExit):
    """Ends a step that prints without end. Loops let a SystemExit straight out."""


class Draft:
    """The latest step, which stays open to consequences until the next begins."""

    ran_dry = False
    cause: Cause | None = None
    stop: Stop = "yield"
    value = "None"
    call = traceback = escaped = ""
    lines: tuple[tuple[int, int], ...] = ()
    stack = Stack()
    values: tuple[tuple[int, str], ...] = ()
    before: tuple[Change, ...] = ()
    resources: tuple[Resource, ...] = ()
    remarks: tuple[Remark, ...] = ()

    def __init__(self, task: int, time: float, way: Way, sent: str) -> None:
        self.task, self.start, self.end = task, time, time
        self.way, self.sent = way, sent
        self.printed: list[str] = []
        self.printed_after: list[str] = []
        self.changes: list[Change] = []
        self.forked: list[int] = []
        self.killed: list[int] = []
        self.queue: list[Splice] = []

    def freeze(self) -> Step:
        fields = (
            self.task,
            self.start,
            self.end,
            self.way,
            self.sent,
            self.ran_dry,
            self.cause,
            self.stop,
            self.value,
            self.call,
            self.traceback,
            self.escaped,
            "".join(self.printed),
            "".join(self.printed_after),
            self.lines,
            self.stack,
            self.values,
            self.before,
            tuple(self.changes),
            tuple(self.forked),
            tuple(self.killed),
            tuple(self.queue),
            self.resources,
            self.remarks,
        )
        return tuple.__new__(Step, fields)


class Builder:
    """Collects tasks and steps. Before the first step, `draft` holds the start.

    With `show`, prints reach the screen too. With `stop_floods`, a step that prints
    without end is ended, and otherwise only its recording is.
    """

    def __init__(
        self,
        clock: Literal["simulated", "real"],
        *,
        show: bool = False,
        stop_floods: bool = True,
    ) -> None:
        self.clock = clock
        self.tasks: dict[int, TaskInfo] = {}
        self.notes: dict[str, None] = {}
        self.draft = self._start = Draft(0, 0, "start", "")
        self.steps = 0
        self.stepping = False
        self.halt: Halt | None = None  # once it is set, no more prints are kept
        self.numbers = Numbers()
        self.stacks = Stacks()
        self.tracer = LineTracer(self.stacks)
        self.tap = Tap(self._print, show)
        self._stop_floods = stop_floods
        self._printed = 0
        self._thread = get_ident()  # that takes the steps
        # Other threads add only to this, so that none writes into a finished step.
        self._elsewhere: deque[str] = deque()
        self.is_acting: Callable[[], object] = lambda: True  # the step's task, just now
        self._timeout = 0  # the id of a TimeoutError that was made in this step
        self.tracer.on_error = self.raised
        self.done: list[Step] = []
        self.earlier = Earlier()

    @contextmanager
    def attached(self) -> Iterator[None]:
        """Hear prints and follow lines."""
        try:
            with self.tap.listening(), self.numbers.in_use():
                yield
        finally:
            if not self.stepping or not self.tap.open:
                self.tracer.stop()

    def _print(self, text: str) -> None:
        draft = self.draft
        in_a_step = self.stepping and get_ident() == self._thread
        printed: list[str] | deque[str] = self._elsewhere
        if get_ident() == self._thread:
            self._gather_prints()
            # What follows another's print stays behind it, to keep the order.
            own = in_a_step and not draft.printed_after and self.is_acting()
            printed = draft.printed if own else draft.printed_after
        if self._printed > MOST_PRINTED and len(printed) > FEW_WRITES:
            running = (self.who(draft.task),) if in_a_step else ()
            self.halt = self.halt or Halt("flood", MOST_PRINTED, running)
            if self._stop_floods:
                raise Flood
        elif self.halt is None:
            printed.append(text)
            self._printed += len(text)

    def _gather_prints(self) -> None:
        """What other threads print follows the step, and is no task's."""
        while self._elsewhere:
            self.draft.printed_after.append(self._elsewhere.popleft())

    def raised(self, error: BaseException, link: TracebackType | None) -> None:
        """An exception has reached the program's code in this step."""
        if is_a_new_timeout(error, link):
            self._timeout = id(error)

    def refresh(self) -> None:
        """Read shared values again, since code outside any task has changed them."""
        self.draft.values += self.stacks.shared.changed()

    def who(self, task: int) -> Who:
        return Who(task, self.tasks[task].name)

    def begin(self, task: int, time: float, way: Way, sent: object) -> Draft:
        """Open the next step. Start the tracer just before the task itself runs."""
        self.stacks.shared.release(task)
        self._gather_prints()
        if self.steps:
            self.done.append(self.draft.freeze())
        draft = Draft(task, time, way, "" if way == "start" else show(sent))
        draft.ran_dry = way == "throw" and type(sent) is StopIteration
        self.draft, self.stepping, self._printed = draft, True, 0
        self._thread = get_ident()
        self.steps += 1
        return draft

    def pause(self) -> None:
        """The task's own code has stopped running."""
        self.draft.lines, self.draft.escaped = self.tracer.pause(), self.tracer.escaped

    def yielded(self, value: Any) -> None:
        """The step came to a yield."""
        draft, value = self.draft, unwrap(value)
        self.pause()
        draft.value = show(value)
        if value is not None and is_syscall(value):
            ours = issubclass(type(value), Request)
            draft.stop = "call"
            draft.call = name_of(value) if ours else type(value).__name__

    def ended(self, ending: BaseException, failed: bool) -> None:
        """The step came to the end of its task."""
        draft = self.draft
        self.pause()
        if type(ending) is TimeoutError and self._timeout == id(ending):
            self._timeout = 0  # the failure tells of it
        if isinstance(ending, StopIteration):
            draft.stop, draft.value = "return", show(ending.value)
        else:
            draft.stop, draft.value = "raise", show(ending)
        # A cancellation can cut short the clean-up after an error, which must show too.
        had_an_error = draft.stop == "raise" and isinstance(
            ending.__context__, Exception
        )
        if failed or had_an_error:
            draft.traceback = format_traceback(ending)

    def finish(self, time: float, stack: Stack) -> None:
        """The step is over, and has left its task with this stack."""
        draft = self.draft
        draft.end, draft.stack = time, stack
        self.stepping = False
        draft.values = self.stacks.shared.changed(draft.task)
        if self.stacks.shared.overflowed:
            stale = say(
                "The tasks hold too many objects to read after every step, so a card "
                "may show an older state of one until its own task runs again."
            )
            self.notes[stale] = None
        if self._timeout:
            draft.remarks, self._timeout = (*draft.remarks, Remark("timeout")), 0

    def drop_step(self) -> None:
        """Forget the latest step, which is half made, but not what it printed."""
        printed = "".join(self.draft.printed + self.draft.printed_after)
        self.steps -= 1
        self.draft = self._start
        if self.steps:
            last = self.done[-1]
            self.done[-1] = last._replace(printed_after=last.printed_after + printed)
        else:
            self._start.printed_after.append(printed)

    def forget(self, count: int) -> None:
        """Let go of the oldest steps, and of all that only they needed."""
        rest = without_first(self.trace("ordered", ()), count)
        del self.done[:count]
        self.earlier, self._start = rest.earlier, Draft(0, 0, "start", "")
        self._start.changes += rest.initial
        self._start.queue.append(Splice(0, 0, rest.initial_queue))
        self.tasks = {task.id: task for task in rest.tasks}
        self.stacks.pairs.clear()
        self.tracer.paths.clear()

    def failure(self, task: int, error: BaseException) -> Failure:
        """The failure of a task in the latest step."""
        return Failure(self.who(task), error_line(error), self.steps)

    def trace(
        self,
        queue: Queue,
        failures: Iterable[Failure],
        deadlock: Iterable[Stuck] = (),
        halt: Halt | None = None,
        *,
        asyncio: bool = False,
    ) -> Trace:
        """The trace so far."""
        self._gather_prints()
        initial_queue: list[int] = []
        apply_splices(initial_queue, self._start.queue)
        latest = [] if self.draft is self._start else [self.draft.freeze()]
        return Trace(
            tasks=tuple(self.tasks.values()),
            sources=tuple(self.stacks.sources),
            steps=(
                *self.done[: self.steps - self.earlier.steps - len(latest)],
                *latest,
            ),
            initial=tuple(self._start.changes),
            initial_queue=tuple(initial_queue),
            printed_before="".join(self._start.printed_after),
            queue=queue,
            clock=self.clock,
            asyncio=asyncio,
            failures=tuple(failures),
            deadlock=tuple(deadlock),
            halt=self.halt or halt,
            notes=tuple(self.notes),
            earlier=self.earlier,
        )
