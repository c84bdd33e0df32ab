"""`timeout`: run a coroutine inside the caller's own task, against a deadline.

Staying in one task means that a lock or an item passes straight to the caller, with no
moment at which a deadline or a kill could drop it.
"""

from functools import partial
from typing import Any

from coro import mistakes
from coro.cleanup import Grace
from coro.clock import Timer
from coro.coroutines import Driven, name_of
from coro.errors import Cancelled, as_one, cancelling
from coro.net import close
from coro.requests import Helper, Runnable, Steps, SysCall, mark_used
from coro.scheduler import Scheduler
from coro.task import BLOCKED, Task


def timeout(seconds: float, coroutine: Runnable) -> Helper:
    """Give the coroutine's result, or cancel it and raise TimeoutError."""
    inner = mistakes.fresh(coroutine, "timeout")
    mistakes.number(seconds, "seconds", least=0)
    return Helper("timeout", limit(seconds, Driven([inner])))


class Alarm(SysCall):
    """Starts the timer. It rides on another yield, so it costs no step of its own."""

    def __init__(self, seconds: float) -> None:
        mark_used(self)
        self.seconds = seconds
        self.rides_on: object = None
        self.timer: Timer | None = None
        self.due: Grace | None = None

    def handle(self, task: Task, scheduler: Scheduler) -> Any:
        self.task, ring = task, partial(self._ring, task, scheduler)
        if self.timer is None:
            deadline = scheduler.clock.after(self.seconds)
            self.timer = scheduler.timers.add(deadline, ring, task)
        answer = scheduler.carry_out(task, self.rides_on)
        if self.due:
            ring()
        return answer

    def _ring(self, task: Task, scheduler: Scheduler) -> None:
        self.due = self.due or Grace()
        # A task that already has its answer keeps it: that call did happen in time.
        if task.state is BLOCKED:
            scheduler.interrupt(task, Rang(self))

    def disarm(self) -> None:
        self.due = None
        if self.timer is not None:
            self.timer.cancel()


class Rang(BaseException):
    """Travels in, through any outer timeouts, to the one whose alarm rang."""

    def __repr__(self) -> str:
        return "Cancelled('timed out')"


def limit(seconds: float, driven: Driven) -> Steps:
    """Do as `yield from inner` does, but cancel it once the alarm is due."""
    (inner,) = driven
    alarm = Alarm(seconds)
    cancelled: Cancelled | None = None
    value: Any = None
    error: BaseException | None = None
    try:
        while True:
            if isinstance(error, Cancelled):
                alarm.disarm()  # The deadline must not cut its clean-up short.
            yielded = inner.send(value) if error is None else inner.throw(error)
            value = error = None

            is_call = isinstance(call := unwrap(yielded), SysCall)
            skippable = is_call and not isinstance(call, close)  # A socket would leak.
            if skippable and alarm.due and not alarm.due.covers(inner):
                mistakes.excuse(yielded)
                error = cancelled = cancelling(inner, "timed out")
                continue
            if alarm.due or alarm.timer is None:  # Once due, it rings at a wait.
                alarm.rides_on, yielded = yielded, alarm

            try:
                value = yield yielded
            except GeneratorExit:
                inner.close()
                raise
            except BaseException as thrown:
                error = thrown
                if isinstance(thrown, Rang) and thrown.args[0] is alarm:
                    error = cancelled = cancelling(inner, "timed out")
            else:
                if not is_call and alarm.due and not alarm.due.covers(inner):
                    error = cancelled = cancelling(inner, "timed out")
    except StopIteration as stop:
        return stop.value
    except Cancelled as ending:
        if ending is not cancelled:
            raise
        cause = as_one(ending.cut_short or ()) or ending.__context__
        cancelled = None
    finally:
        alarm.disarm()
        if cancelled and cancelled.cut_short:  # No TimeoutError will carry them.
            alarm.task.cut_short += cancelled.cut_short
    too_late = TimeoutError(f"`{name_of(inner)}` did not finish within {seconds} s")
    if cause is None:  # `from None` would hide an error that the caller has in hand.
        raise too_late
    raise too_late from cause


def unwrap(yielded: object) -> object:
    """What the task itself yielded, under any alarms that ride on it."""
    while isinstance(yielded, Alarm):
        yielded = yielded.rides_on
    return yielded
