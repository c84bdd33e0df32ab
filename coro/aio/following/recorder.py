"""Turning the steps of an asyncio loop into a Trace."""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic, perf_counter
from traceback import walk_stack
from types import FrameType, TracebackType
from typing import Any

from coro.aio import private
from coro.aio.following import waits
from coro.aio.following.crossings import ending_of, is_left_behind, what_goes_in
from coro.aio.following.deadlocks import circle_through, stuck
from coro.aio.following.errors import Errors
from coro.aio.following.primitives import UNKNOWN, Primitives
from coro.aio.following.stopwatch import Stopwatch
from coro.aio.following.tasks import OUTSIDE, Seen, Tasks
from coro.clock import TickClock
from coro.observe.builder import Builder
from coro.observe.facts import Cause, Failure, Halt, Remark, Stuck, Who
from coro.observe.frames.stacks import Link, chain
from coro.observe.frames.tracebacks import error_line
from coro.observe.lines.tracer import Lines
from coro.observe.trace import Change, Splice, TaskInfo, Trace, Way

LONG_STEP = 0.1  # seconds, as in asyncio's own debug mode
FLOOD = "Some prints are left out, since there were too many to keep."

_LEAVES_THE_FRONT = Splice(0, 1, ())
_new = tuple.__new__  # twice as quick as calling a NamedTuple


class AsyncioRecorder:
    """Records the tasks of one loop, or of several that run one after another.

    With a `clock`, time is simulated. With `show`, prints reach the screen too.
    """

    def __init__(
        self, max_steps: int, clock: TickClock | None, *, show: bool = False
    ) -> None:
        self._max_steps, self._clock = max_steps, clock
        self.time: Callable[[], float] = monotonic  # what the loops go by
        if clock is not None:
            start = clock.now
            self.time = lambda: clock.now - start
        self._zero = self.time()
        kind: Any = "real" if clock is None else "simulated"
        self.builder = Builder(kind, show=show, stop_floods=not show)
        self._show = show
        self.builder.tracer.on_error = self._raised
        self.builder.tracer.runs_tasks = AsyncioRecorder.step.__code__
        self.tasks = Tasks(self._cancelled)
        self.builder.is_acting = self.tasks.acting
        self.primitives = Primitives(self.builder)
        self.stopwatch = Stopwatch()
        self.errors = Errors()
        self.recording = True
        self.closed = False  # after a fault it is not recording, yet the program runs
        self.cut_short = False
        self.interruption: Halt | None = None  # the clean-up after it is recorded
        self.asked_to_stop = math.inf  # when Ctrl+C cancelled the main task
        self._deadlock: tuple[Stuck, ...] = ()
        self._main_failure: Failure | None = None
        self._unlisted: dict[int, Seen] = {}  # asyncio names a task after making it
        self._eager_in = 0  # the latest step in which an eager task began
        self._changes: list[Change] = []
        self._queue: list[int] = []
        self._splices: list[Splice] = []

    @contextmanager
    def attached(self) -> Iterator[None]:
        """Hear what the loop cannot tell. It must enclose all running of the loop."""

        def is_ours() -> bool:
            loop = private.running_loop()
            return self.recording and getattr(loop, "recorder", None) is self

        with (
            self.builder.attached(),
            self.primitives.listening(is_ours),
            self.stopwatch.listening(),
            private.telling_of_unawaited(self.unawaited),
        ):
            yield

    # What the loop tells it

    def queued(self, task: asyncio.Task[Any]) -> Seen | None:
        """The task's next step has joined the ready queue."""
        seen = self.tasks.live.get(task)
        if seen is None:
            if private.is_housekeeping(task):
                return None
            seen = self.adopt(task, task.get_coro())
        elif seen is not self.tasks.running and seen.id not in self._unlisted:
            now = self.time() - self._zero
            self._changes.append(_new(Change, (seen.id, "ready", now, None)))
        seen.queued = True
        if seen.joins.at != len(self._queue):
            seen.joins = _new(Splice, (len(self._queue), 0, (seen.id,)))
        self._splices.append(seen.joins)
        self._queue.append(seen.id)
        return seen

    def adopt(self, task: asyncio.Task[Any], coroutine: Any) -> Seen:
        """Start to follow a task."""
        seen = self.tasks.add(task, coroutine)
        self._unlisted[seen.id] = seen
        return seen

    def step(
        self, seen: Seen, callback: Callable[..., object], *arguments: Any
    ) -> None:
        """Run a step of a task, in place of the loop."""
        if self.recording and self.builder.steps >= self._max_steps:
            self.errors.excuse(map(id, arguments))
            self.stop(Halt("limit", self._max_steps))
        if not self.recording:
            callback(*arguments)
            return
        tracer, stopwatch = self.builder.tracer, self.stopwatch
        try:
            self._begin(seen, arguments[0] if arguments else None)
            stopwatch.start()
            tracer.start()
        except BaseException as error:
            try:
                self.give_up(error)
            finally:
                callback(*arguments)
            return
        try:
            callback(*arguments)
        finally:
            # On Python 3.12 a traceback keeps this frame, and that would make a cycle.
            del callback, arguments
            try:
                lines = tracer.pause()
                if self.recording:
                    self._finish(seen, lines, stopwatch.if_at_least(LONG_STEP))
            except BaseException as error:
                self.give_up(error)

    def interrupted(self, error: BaseException, *tasks: Who) -> None:
        """This ends the run. It may cost a task its next step, which is no deadlock."""
        # The exception may go on to tasks that await this one, and are not to blame.
        if self.interruption is None or (tasks and not self.interruption.tasks):
            kind: Any = "exit" if isinstance(error, SystemExit) else "interrupt"
            self.interruption = Halt(kind, tasks=tasks)

    def give_up(self, error: BaseException) -> None:
        """Our own work broke off. Keep the whole steps, and leave the program be."""
        if not isinstance(error, Exception):
            self.interrupted(error)
        if self.recording:
            self.recording = False
            if self.tasks.running is not None:
                self.builder.drop_step()
            self.errors.excuse()
            fault = Halt("fault", error=error_line(error))
            self._final = self._trace(self.interruption or fault)
            self.builder.tap.deaf = True
            self._let_go()
        if not isinstance(error, Exception):
            raise error

    def unawaited(self, coroutine: Any) -> None:
        if self.recording and self.builder.steps:
            self.builder.draft.remarks += (Remark("unawaited", coroutine.__name__),)

    def complained(self, context: dict[str, Any]) -> None:
        """The loop is about to log an error that it can give to nobody."""
        task = context.get("future", context.get("task"))
        self.errors.logged(context.get("exception"), task, self.builder.steps)

    def stop(self, halt: Halt | None) -> None:
        """Record no more, and cancel what is left. With no `halt`, it is a deadlock."""
        if self.closed:
            return
        if self.recording:
            try:
                self._settle()
                self.errors.excuse(private.being_handed_on(private.running_loop()))
                if halt is None and self.interruption is None:
                    self._deadlock = self.stuck()
                self._final = self._trace(self.interruption or halt)
            except Exception as error:
                self.give_up(error)
        self.cut_short = True
        self.close()

    def close(self) -> None:
        """Let go of the program, and cancel what is left of it."""
        self.recording, self.closed = False, True
        for task in self._let_go():
            if not task.get_loop().is_closed():
                task.cancel()

    def _let_go(self) -> list[Any]:
        self.builder.halt = self.builder.halt or Halt("unfinished")
        self.builder.tracer.stop()
        self.tasks.running, left = None, list(self.tasks.live)
        for seen in list(self.tasks.live.values()):
            self.builder.stacks.shared.release(seen.id)
            self.tasks.remove(seen)
        return left

    # One step

    def _begin(self, seen: Seen, woken_by: Any) -> None:
        builder = self.builder
        if self._unlisted:
            self._list_new_tasks()
        if not builder.steps:
            self._settle()
        if self.errors.all:
            self.errors.poll(None, builder.steps)
        way: Way = "send"
        sent = None
        if woken_by is not None or not seen.started or private.must_cancel(seen.task):
            way, sent = what_goes_in(seen, woken_by)
        if not seen.started:
            seen.main = private.is_main(seen.task)
            self.primitives.use_in(seen.coroutine)
        if self._queue[0] == seen.id:
            del self._queue[0]
            self._splices.append(_LEAVES_THE_FRONT)
        else:  # the loop that held those before it was closed
            self._splices.append(Splice(self._queue.index(seen.id), 1, ()))
            self._queue.remove(seen.id)

        draft = builder.begin(seen.id, self.time() - self._zero, way, sent)
        seen.started, seen.queued, self.tasks.running = True, False, seen
        if self._changes:
            draft.before, self._changes = tuple(self._changes), []
        if way == "throw" and isinstance(sent, asyncio.CancelledError):
            cancelled = self.tasks.among([woken_by])
            draft.cause = seen.cause or (
                Cause("awaited", *cancelled) if cancelled else None
            )
        if self.errors.all:
            self.errors.arrived(sent, seen.id, builder.steps, way == "throw", woken_by)
        if seen.awaited and seen.awaited.kind in waits.ON_PRIMITIVES:
            self.primitives.use(seen.awaited.thing)
        seen.cause = seen.awaited = seen.wait = None
        seen.thrown = way == "throw"

    def _finish(self, seen: Seen, lines: Lines, seconds: float) -> None:
        builder, draft, task = self.builder, self.builder.draft, seen.task
        draft.lines, draft.escaped = lines, builder.tracer.escaped
        if builder.halt:
            self._forgive_a_flood()
        if self._clock is not None:
            self._clock.wait_until(self._clock.after(0))
        now = self.time() - self._zero
        links = [] if task.done() else chain(seen.coroutine)[0]
        if self.primitives.used:
            self.primitives.follow_all(seen.shared_name)
        task.get_loop().find_eager_tasks()
        if self._unlisted:
            self._list_new_tasks()
        if self.errors.all:
            self.errors.poll(seen.id, builder.steps)
        if seconds and not builder.halt:
            draft.remarks += (Remark("blocking", seconds=round(seconds, 1)),)
        if task.done():
            own = self._ended(seen, now)
        else:
            draft.stop, draft.value = "await", ""
            own = self._state(seen, links, now)
        builder.finish(now, builder.stacks.take(seen.id, links))
        self._changes.insert(0, own)
        self._settle()
        self.tasks.running = None
        if self.primitives.used or self.primitives.followed:
            draft.resources = self.primitives.changed(self._on_behalf(seen))
        if own.wait is not None and own.wait.kind in ("lock", "task"):
            if circle := circle_through(seen, self.tasks, self.primitives):
                draft.remarks += (Remark("circle", tasks=circle),)
        if builder.halt:
            self.stop(builder.halt)

    def _on_behalf(self, seen: Seen) -> int:
        """A task that is only a `lock.acquire()` takes the lock for its parent."""
        if self._eager_in == self.builder.steps:
            return UNKNOWN  # any of the tasks that ran in this step may have taken it
        is_a_call = seen.task is None and not self.builder.tasks[seen.id].stack.depth
        return seen.parent.id if is_a_call and seen.parent else seen.id

    def _forgive_a_flood(self) -> None:
        """What reaches the screen may be the program's results, so it must go on."""
        if self._show and self.builder.halt and self.builder.halt.kind == "flood":
            self.builder.halt, self.builder.notes[FLOOD] = None, None

    def _state(self, seen: Seen, links: list[Link], now: float) -> Change:
        if seen.queued:
            return _new(Change, (seen.id, "ready", now, None))
        seen.awaited = found = waits.awaited(seen.task, links)
        if found.kind == "gather":
            for child in found.thing:
                if child in self.tasks.live:
                    self.tasks.live[child].gathered = True
        seen.wait = waits.as_fact(found, self._zero, self.tasks.among)
        if found.kind in waits.ON_PRIMITIVES:
            self.primitives.follow(found.thing, seen.shared_name)
            seen.wait = self.primitives.resources.named(seen.wait, found.thing, links)
        else:
            if seen.wait.kind in OUTSIDE:
                self.tasks.outside.add(seen)
            seen.awaited = found._replace(thing=None)  # tasks must be free to go
        return _new(Change, (seen.id, "blocked", now, seen.wait))

    def _ended(self, seen: Seen, now: float) -> Change:
        builder, task = self.builder, seen.task
        builder.tasks[seen.id] = builder.tasks[seen.id]._replace(name=seen.name)
        state, error = ending_of(task)
        if seen is self.tasks.running:
            ending = StopIteration(private.result_of(task)) if error is None else error
            builder.ended(ending, failed=state == "failed")
        if isinstance(error, (KeyboardInterrupt, SystemExit)):
            self.interrupted(error, self.tasks.who(seen.id))
        elif error is not None and seen.main:
            self._main_failure = builder.failure(seen.id, error)
        elif error is not None and state == "failed":
            self.errors.failed(task, builder.failure(seen.id, error), seen.gathered)
        self.errors.ended(seen.id, error)
        self.tasks.remove(seen)
        if seen.main and error is None:
            self._main_failure = None
            left = filter(is_left_behind, self.tasks.live.values())
            if tasks := tuple(self.tasks.who(each.id) for each in left):
                builder.draft.remarks += (Remark("abandoned", tasks=tasks),)
        return Change(seen.id, state, now)

    def _list_new_tasks(self) -> None:
        builder, now = self.builder, self.time() - self._zero
        new, self._unlisted = list(self._unlisted.values()), {}
        for seen in new:
            parent = seen.parent.id if seen.parent else None
            stack = builder.stacks.take(seen.id, *chain(seen.coroutine))
            builder.tasks[seen.id] = TaskInfo(seen.id, seen.name, parent, 0, stack)
            if seen.parent and seen.parent is self.tasks.running:
                builder.draft.forked.append(seen.id)
        eager = [
            s
            for s in new
            if not s.queued or getattr(s.coroutine, "cr_suspended", False)
        ]
        if eager and builder.stepping:
            draft, self._eager_in = builder.draft, builder.steps
            draft.remarks += (
                Remark("eager", tasks=tuple(builder.who(s.id) for s in eager)),
            )
        for seen in eager:
            seen.started = True
        for seen in new:
            if seen.task.done():
                self._changes.append(self._ended(seen, now))
            else:
                self._changes.append(self._state(seen, chain(seen.coroutine)[0], now))

    def _settle(self) -> None:
        """Put what has happened since into the latest step."""
        if self._unlisted:
            self._list_new_tasks()
        builder = self.builder
        for change in self._changes:
            builder.change(change)
        builder.draft.queue += self._splices
        self._changes, self._splices = [], []

    def _raised(self, error: BaseException, link: TracebackType | None) -> None:
        if self.errors.all and self.tasks.running:
            self.errors.arrived(error, self.tasks.running.id, self.builder.steps, True)
        self.builder.raised(error, link)

    def _cancelled(self, seen: Seen, cause: Cause) -> None:
        seen.cause = seen.cause or cause
        first, seen.cancelled_in = (
            seen.cancelled_in < self.builder.steps,
            self.builder.steps,
        )
        if cause.kind == "interrupt":
            self.interrupted(KeyboardInterrupt())
            self.asked_to_stop = monotonic()
            # asyncio waits for the next `await`, which a task that spins never reaches.
            if self.tasks.running and perf_counter() - self.stopwatch.began > 1:
                raise KeyboardInterrupt
        elif first and self.tasks.acting():
            # A TaskGroup cancels its own task again, only to pass a cancellation on.
            if seen is not self.tasks.running or cause.kind != "group":
                self.builder.draft.killed.append(seen.id)

    # The result

    def stuck(self) -> tuple[Stuck, ...]:
        """What each task that is left waits for."""
        self._settle()
        for seen in self.tasks.live.values():
            if seen.awaited and seen.awaited.kind in waits.ON_TASKS and not seen.queued:
                self._state(seen, chain(seen.coroutine)[0], 0)  # some may have ended
        live = self.tasks.live.values()
        return tuple(stuck(seen, self.tasks, self.primitives) for seen in live)

    def trace(
        self, escaped: BaseException | None = None, halt: Halt | None = None
    ) -> Trace:
        """The trace so far. `escaped` is the exception with which the program ended."""
        if self.recording:
            self._forgive_a_flood()
            try:
                self._settle()
            except Exception as error:
                self.give_up(error)
        trace = (
            self._trace(self.interruption or halt) if self.recording else self._final
        )
        if escaped is None:
            return trace
        failure = Failure(None, error_line(escaped), len(trace.steps))
        if self._main_failure and self._main_failure.error == failure.error:
            failure = self._main_failure._replace(
                step=min(self._main_failure.step, failure.step)
            )
        return replace(trace, failures=(failure, *trace.failures))

    def _trace(self, halt: Halt | None) -> Trace:
        builder = self.builder
        failures = [f for f in self.errors.failures() if f.step <= builder.steps]
        trace = builder.trace("ordered", failures, self._deadlock, halt, asyncio=True)
        steps = list(trace.steps)
        for number, remark in self.errors.remarks(complete=halt is None):
            if 0 < number <= len(steps):
                step = steps[number - 1]
                steps[number - 1] = step._replace(remarks=(remark, *step.remarks))
        return replace(trace, steps=tuple(steps))


def is_writing(innermost: FrameType) -> bool:
    """Whether a recorder is at its own work, and not only running a task's code."""
    in_a_task = False
    for frame, _ in walk_stack(innermost):
        if frame.f_globals is globals():
            return not (in_a_task and frame.f_code is AsyncioRecorder.step.__code__)
        # Besides the task's code, a step calls the tracer, and the loop to requeue it.
        module = frame.f_globals.get("__name__", "")
        in_a_task = not module.startswith(("coro.aio.", "coro.observe."))
    return False
