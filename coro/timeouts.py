"""`timeout`: run a coroutine inside the caller's own task, against a deadline.

Staying in one task means that a lock or an item passes straight to the caller, with no
moment at which a deadline or a kill could drop it.
"""

from functools import partial
from typing import Any

from coro import mistakes
from coro.clock import Timer
from coro.coroutines import Driven, Resumable, name_of
from coro.errors import Cancelled
from coro.requests import Helper, Request, Steps, SysCall, mark_used
from coro.scheduler import Scheduler
from coro.task import BLOCKED, Task


def timeout(seconds: float, coroutine: Resumable | Request) -> Helper:
    """Give the coroutine's result, or cancel it and raise TimeoutError."""
    inner = mistakes.fresh(coroutine, "timeout")
    mistakes.number(seconds, "seconds", least=0)
    driven = Driven([inner])
    steps = limit(seconds, driven)
    driven.by(steps)
    return Helper("timeout", steps)


class Alarm(SysCall):
    """Starts the timer. It rides on the first yield, so it costs no step of its own."""

    _used = True

    def __init__(self, seconds: float, first: object) -> None:
        self.seconds, self.first = seconds, first
        self.timer: Timer | None = None
        self.due = False
        self._skippable = getattr(first, "_skippable", True)

    def handle(self, task: Task, scheduler: Scheduler) -> Any:
        deadline = scheduler.clock.after(self.seconds)
        ring = partial(self._ring, task, scheduler)
        self.timer = scheduler.timers.add(deadline, ring, task)
        return scheduler.carry_out(task, self.first)

    def _ring(self, task: Task, scheduler: Scheduler) -> None:
        self.due = True
        # A task that already has its answer keeps it: that call did happen in time.
        if task.state is BLOCKED:
            scheduler.interrupt(task, Rang(self))

    def disarm(self) -> None:
        self.due = False
        if self.timer is not None:
            self.timer.cancel()


class Rang(BaseException):
    """Travels in, through any outer timeouts, to the one whose alarm rang."""

    def __repr__(self) -> str:
        return "Cancelled('timed out')"


def limit(seconds: float, driven: Driven) -> Steps:
    """Do as `yield from inner` does, but cancel it once the alarm is due."""
    (inner,) = driven
    alarm: Alarm | None = None
    cancelled = Cancelled("timed out")
    value: Any = None
    error: BaseException | None = None
    try:
        while True:
            if alarm is not None and isinstance(error, Cancelled):
                alarm.disarm()  # the deadline must not cut its clean-up short
            yielded = inner.send(value) if error is None else inner.throw(error)
            value = error = None

            if isinstance(yielded, SysCall):
                mark_used(yielded)
                if alarm is not None and alarm.due and yielded._skippable:
                    error = cancelled
                    continue
            if alarm is None:
                yielded = alarm = Alarm(seconds, yielded)

            try:
                value = yield yielded
            except GeneratorExit:
                inner.close()
                raise
            except BaseException as thrown:
                ours = isinstance(thrown, Rang) and thrown.args[0] is alarm
                error = cancelled if ours else thrown
            else:
                if alarm.due and not isinstance(unwrap(yielded), SysCall):
                    error = cancelled
    except StopIteration as stop:
        return stop.value
    except Cancelled as ending:
        if ending is not cancelled:
            raise
        name = name_of(inner)
        raise TimeoutError(f"`{name}` did not finish within {seconds} s") from None
    finally:
        if alarm is not None:
            alarm.disarm()


def unwrap(yielded: object) -> object:
    """What the task itself yielded, under any alarms that ride on it."""
    while isinstance(yielded, Alarm):
        yielded = yielded.first
    return yielded
