"""Event loops that are asyncio's own, but for telling a recorder what they do."""

import asyncio
import math
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Thread
from types import FrameType
from typing import Any

from coro.aio import private
from coro.aio.following import waits
from coro.aio.following.deadlocks import are_knotted
from coro.aio.following.recorder import AsyncioRecorder, is_writing
from coro.aio.running.browser import BrowserLoop
from coro.aio.running.interrupts import Handler, Terminated, overhear
from coro.aio.running.threads import any_at_work, handles_signals
from coro.aio.winding_up import GRACE_PASSES, WindUp
from coro.clock import TickClock
from coro.observe import wording

if sys.platform == "win32":
    UsualLoop = asyncio.ProactorEventLoop
elif sys.platform == "emscripten":
    UsualLoop = BrowserLoop
else:
    UsualLoop = asyncio.SelectorEventLoop

GLANCE = 0.05  # seconds between two looks at the threads
# Once a recording has stopped, a cancelled task gets this long before the next cancel.
GRACE_SECONDS = 1


class Halted(SystemExit):
    """Leaves a program whose recording has stopped. Its tasks have been cancelled."""


class WatchedLoop(asyncio.BaseEventLoop):
    """Tells `recorder` of each task that is queued, and lets it run each step."""

    recorder: AsyncioRecorder
    _unsure = False  # whether an eager task may have begun, which no callback shows

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        recorder, task = self.recorder, private.task_stepped_by(callback)
        if task is not None and recorder.recording:
            try:
                if seen := recorder.writer.queued(task):
                    step = partial(recorder.step, seen, callback)
                    callback = private.as_step_of(task, step)
            except BaseException as error:
                handle = super().call_soon(callback, *args, context=context)
                recorder.give_up(error)
                return handle
        return super().call_soon(callback, *args, context=context)

    def create_task(self, coro: Any, **options: Any) -> Any:
        was_unsure = self._unsure
        task = super().create_task(coro, **options)
        if self._unsure and self.recorder.recording:
            self._unsure = was_unsure
            self.recorder.writer.adopt(task, coro)
        return task

    def is_running(self) -> bool:
        self._unsure = True  # an eager task asks this before it starts
        return super().is_running()

    def find_eager_tasks(self) -> None:
        """After each pass or step, for those made by `Task(..., eager_start=True)`."""
        if self._unsure and self.recorder.recording:
            self._unsure = False
            for task in asyncio.all_tasks(self):
                self.recorder.writer.adopt(task, task.get_coro())

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if isinstance(context.get("exception"), KeyboardInterrupt):
            return  # it ended the run, and is no task's lost error
        if self.recorder.recording:
            self.recorder.complained(context)
        elif self.recorder.cut_short:
            return  # what follows from our stopping it is not the program's fault
        super().call_exception_handler(context)


class RealLoop(WatchedLoop, UsualLoop):
    """The loop that `asyncio.run` would use. It ends a deadlock, and can fake time."""

    def __init__(
        self,
        recorder: AsyncioRecorder,
        clock: TickClock | None,
        other_threads: list[Thread],
        *arguments: Any,
        **options: Any,
    ) -> None:
        self.recorder, self._clock, self._other_threads = recorder, clock, other_threads
        self._jobs = 0  # in executors
        self._deadlines: dict[float, float] = {}
        self._winding = WindUp()
        self._cancelled_at = math.inf
        self._left = recorder.closed
        self._has_warned = False
        recorder.asked_to_stop = math.inf
        super().__init__(*arguments, **options)
        private.hook_waiting(self, self._wait)

    def time(self) -> float:
        return super().time() if self._clock is None else self.recorder.time()

    def call_at(self, when: float, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        if self._clock is not None and isinstance(when, (int, float)):
            # On a real clock, of two equal sleeps the first to be asked for ends first.
            tie = round(when, 9)
            when = self._deadlines.get(tie, tie)
            self._deadlines[tie] = math.nextafter(when, math.inf)
        timer = super().call_at(when, *args, **options)
        if seen := self.recorder.tasks.live.get(private.limited_by(timer)):
            seen.timeouts = (*filter(private.is_set, seen.timeouts), timer)
        return timer

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:  # type: ignore[override]
        future = super().run_in_executor(executor, func, *args)
        if isinstance(executor, ProcessPoolExecutor):
            waits.IN_PROCESSES.add(future)
        self._jobs += 1
        future.add_done_callback(self._job_done)
        return future

    def _job_done(self, future: object) -> None:
        self._jobs -= 1

    def run_forever(self) -> None:
        try:
            overhear(self._signalled)
            super().run_forever()
        except (KeyboardInterrupt, SystemExit) as error:
            self.recorder.interrupted(error)
            is_final = self._has_warned or isinstance(error, Terminated)
            if is_final and not self.recorder.closed:
                self._end_by_force()
            raise
        finally:
            overhear(None)
        if self.recorder.closed and not self._left:
            self._left = True
            raise Halted

    def _signalled(self, usual: Handler, number: int, frame: FrameType | None) -> None:
        """Note who waits before the handler wakes them, and never tear a step."""
        if frame is not None and is_writing(frame) and not self.is_closed():
            self.call_soon_threadsafe(self._signalled, usual, number, None)
        else:
            self.recorder.signalled(frame)
            usual(number, frame)

    def _warn_if_it_goes_on(self) -> None:
        """Ctrl+C only cancels the main task, and a task can catch that."""
        recorder = self.recorder
        if time.monotonic() - recorder.asked_to_stop > GRACE_SECONDS:
            recorder.asked_to_stop = math.inf
            if left := [seen.who for seen in recorder.tasks.live.values()]:
                recorder.builder.tap.say(wording.as_text(wording.not_stopping(left)))
                self._has_warned = True

    def _end_by_force(self) -> None:
        """`asyncio.run` would only cancel the tasks once more, and wait again."""
        self.recorder.stop(None)
        self._winding, self._left = WindUp(ignored=True), True
        with suppress(Halted):
            super().run_forever()

    def _wait(
        self, select: Callable[[float | None], Any], timeout: float | None
    ) -> Any:
        """Wait as the loop asks, unless nothing can come of that."""
        self.find_eager_tasks()
        if self.recorder.closed:
            return select(self._wind_up(timeout))
        overhear(self._signalled)  # a task may have set a handler of its own
        self._warn_if_it_goes_on()
        if timeout == 0:
            return select(0)
        deadline = private.next_deadline(self)
        if deadline < math.inf and self._clock is None:
            due = self.recorder.asked_to_stop < math.inf
            return select(min(timeout or GLANCE, GLANCE) if due else timeout)
        # Simulated time must not outrun a thread or a socket, so with those it is real.
        patience = time.monotonic() + deadline - self.time()
        while (
            self._can_be_woken(deadline) and (left := patience - time.monotonic()) > 0
        ):
            if (events := select(min(left, GLANCE))) or private.ready_queue(self):
                return events
            self._warn_if_it_goes_on()
        if (events := select(0)) or private.ready_queue(self):
            return events
        if self._clock is not None and deadline < math.inf:
            self._clock.wait_until(round(self._clock.now + deadline - self.time(), 9))
            private.set_resolution(self, max(2e-9, deadline * 1e-11))
        else:
            self.recorder.stop(None)
        return events

    def _can_be_woken(self, deadline: float) -> bool:
        tasks = self.recorder.tasks
        if self._jobs or tasks.wait_outside() or any_at_work(self._other_threads):
            return True
        if deadline < math.inf:
            return private.has_sockets(self)
        if private.has_signal_handlers(self) or handles_signals():
            return True
        # Tasks that wait only for one another are stuck, whatever sockets are open.
        return private.has_sockets(self) and not are_knotted(
            tasks, self.recorder.primitives
        )

    def _wind_up(self, timeout: float | None) -> float | None:
        """Give cancelled tasks time to clean up, but not for ever."""
        left = asyncio.all_tasks(self)
        if left and all(map(private.is_housekeeping, left)):
            return timeout
        self._winding.passes += 1
        self._cancelled_at = min(self._cancelled_at, time.monotonic())
        overdue = time.monotonic() - self._cancelled_at > GRACE_SECONDS
        hopeless = timeout is None and not (self._jobs or private.has_sockets(self))
        spins = self._winding.passes > GRACE_PASSES
        if not left and (timeout != 0 or spins):
            self.stop()
        elif overdue or hopeless or spins:
            self._cancelled_at = math.inf
            if not self._winding.again(left):
                raise Halted
        elif timeout != 0 and self._clock is not None and timeout is not None:
            self._clock.wait_until(self._clock.now + timeout)
        else:
            return GLANCE if timeout is None else min(timeout, GLANCE)
        return 0
