"""Recording an asyncio run: which of its steps are kept, and how the record ends."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic, perf_counter
from traceback import walk_stack
from types import FrameType
from typing import Any

from coro.aio import private
from coro.aio.following.deadlocks import all_waiting
from coro.aio.following.steps import StepWriter
from coro.aio.following.stopwatch import Stopwatch
from coro.aio.following.tasks import Seen
from coro.clock import TickClock
from coro.observe.facts import Failure, Halt, Remark, Signal, Stuck, Who
from coro.observe.frames.places import place_of, running_in
from coro.observe.frames.tracebacks import error_line
from coro.observe.trace import Trace
from coro.observe.window import renumbered

LONG_STEP = 0.1  # seconds, as in asyncio's own debug mode


class AsyncioRecorder:
    """Records the tasks of one loop, or of several that run one after another.

    With a `clock`, time is simulated. With `show`, prints reach the screen too. It
    keeps at least the latest `keep` steps.
    """

    def __init__(
        self,
        max_steps: int,
        clock: TickClock | None,
        *,
        show: bool = False,
        keep: float = math.inf,
    ) -> None:
        self._max_steps, self._keep = max_steps, keep
        self._full_at = keep * 1.25  # steps are forgotten many at a time, for speed
        self.writer = writer = StepWriter(clock, show, self.interrupted, self._ctrl_c)
        self.builder, self.tasks, self.time = writer.builder, writer.tasks, writer.time
        self.primitives, self.errors = writer.primitives, writer.errors
        self.builder.tracer.runs_tasks = AsyncioRecorder.step.__code__
        self.stopwatch = Stopwatch()
        self.recording = True
        self.closed = False  # after a fault it is not recording, yet the program runs
        self.cut_short = False
        self.interruption: Halt | None = None  # the clean-up after it is recorded
        self.asked_to_stop = math.inf  # when Ctrl+C cancelled the main task
        self._deadlock: tuple[Stuck, ...] = ()
        self._signal: Signal | None = None
        self._round_the_signal: Trace | None = None  # if the run goes on long after it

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
        try:
            self.writer.begin(seen, arguments[0] if arguments else None)
            self.stopwatch.start()
            self.builder.tracer.start()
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
                self.builder.pause()
                if self.recording:
                    self.writer.finish(seen, self.stopwatch.if_at_least(LONG_STEP))
                    if self.builder.halt:
                        self.stop(self.builder.halt)
                    elif self.builder.steps >= self._full_at:
                        self._forget()
            except BaseException as error:
                self.give_up(error)

    def signalled(self, frame: FrameType | None) -> None:
        """Ctrl+C or SIGTERM has come in this frame, and no handler has run yet."""
        if self._signal or not self.recording or not self.tasks.live:
            return
        running, steps = self.tasks.running, self.builder.steps
        try:
            waiting = tuple(each for each in self.stuck() if each.wait)
        except Exception as error:
            return self.give_up(error)
        self._signal = Signal(steps, self.time() - self.writer.zero, waiting)
        if running:
            place = place_of(running_in(frame, AsyncioRecorder.step.__code__))
            self._signal = self._signal._replace(running=running.who, place=place)
        self._full_at = steps + self._keep

    def _ctrl_c(self) -> None:
        self.interrupted(KeyboardInterrupt())
        self.asked_to_stop = monotonic()
        # asyncio waits for the next `await`, which a task that spins never reaches.
        if self.tasks.running and perf_counter() - self.stopwatch.began > 1:
            raise KeyboardInterrupt

    def interrupted(self, error: BaseException, *tasks: Who) -> None:
        """This ends the run. It may cost a task its next step, which is no deadlock."""
        # The exception may go on to tasks that await this one, and are not to blame.
        if self.interruption is None or (tasks and not self.interruption.tasks):
            exits = isinstance(error, SystemExit) and not self._signal
            kind: Any = "exit" if exits else "interrupt"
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
                self.writer.settle()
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

    def stuck(self) -> tuple[Stuck, ...]:
        """What each task that is left waits for."""
        self.writer.refresh_waits()
        return all_waiting(self.tasks, self.primitives)

    def _forget(self) -> None:
        builder = self.builder
        if self._signal and not self._round_the_signal:
            self._round_the_signal = self._trace(None)
        builder.forget(builder.steps - builder.earlier.steps - int(self._keep))
        self.errors.forget(builder.earlier.steps)
        self._full_at = builder.steps + self._keep / 4

    def trace(
        self, escaped: BaseException | None = None, halt: Halt | None = None
    ) -> Trace:
        """The trace so far. `escaped` is the exception with which the program ended."""
        if self.recording:
            self.writer.forgive_a_flood()
            try:
                self.writer.settle()
            except Exception as error:
                self.give_up(error)
        trace = (
            self._trace(self.interruption or halt) if self.recording else self._final
        )
        if escaped is not None:
            failure = Failure(None, error_line(escaped), self.builder.steps)
            main = self.writer.main_failure
            if main and main.error == failure.error:
                failure = main
            trace = replace(trace, failures=(failure, *trace.failures))
        if early := self._round_the_signal:
            later = self.builder.steps - early.earlier.steps - len(early.steps)
            trace = replace(
                early, failures=trace.failures, halt=trace.halt, later=later
            )
        return renumbered(trace, trace.earlier.steps)

    def _trace(self, halt: Halt | None) -> Trace:
        """Its failures and its signal count steps from the start of the whole run."""
        builder = self.builder
        failures = [f for f in self.errors.failures() if f.step <= builder.steps]
        trace = builder.trace("ordered", failures, self._deadlock, halt, asyncio=True)
        steps, earlier = list(trace.steps), trace.earlier
        complete = halt is None and not self._signal
        for number, remark in self.errors.remarks(complete):
            if 0 <= (at := number - earlier.steps - 1) < len(steps):
                steps[at] = steps[at]._replace(remarks=(remark, *steps[at].remarks))
            elif at < 0 and remark.kind == "dropped":
                remarks = (*earlier.remarks, (remark.tasks[0], remark))
                earlier = earlier._replace(remarks=remarks)
        return replace(trace, steps=tuple(steps), earlier=earlier, signal=self._signal)


def is_writing(innermost: FrameType) -> bool:
    """Whether a recorder is at its own work, and not only running a task's code."""
    in_a_task = False
    for frame, _ in walk_stack(innermost):
        module = frame.f_globals.get("__name__", "")
        if module in (__name__, StepWriter.__module__):
            return not (in_a_task and frame.f_code is AsyncioRecorder.step.__code__)
        # Besides the task's code, a step calls the tracer, and the loop to requeue it.
        in_a_task = not module.startswith(("coro.aio.", "coro.observe."))
    return False
