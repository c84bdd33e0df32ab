"""A `setup` function as a program whose steps are chosen, on coro's scheduler."""

import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from coro.clock import Timer
from coro.observe.on_scheduler.recorder import SchedulerRecorder
from coro.observe.schedules.foreign import WaryScheduler, refuse_async_def
from coro.observe.schedules.gaps import is_machinery, note
from coro.observe.schedules.lookout import watched
from coro.observe.schedules.runs import (
    Choice,
    Ending,
    Meaning,
    Pick,
    Program,
    Run,
    first,
)
from coro.observe.schedules.sleeps_and_alarms import ChosenTimers, Offers, WatchedClock
from coro.observe.schedules.watched_tasks import WatchedTask
from coro.observe.trace import Change, Trace
from coro.scheduler import Scheduler
from coro.task import Task

Setup = Callable[[Scheduler], Any]


def as_program(source: Setup | Program) -> Program:
    return source if isinstance(source, Program) else SetupProgram(source)


class SetupProgram(Program):
    """The tasks that `setup(scheduler)` spawns."""

    refuses_asyncio = True  # or else its use is a failure like any other

    def __init__(self, setup: Setup) -> None:
        refuse_async_def(setup)
        if not callable(setup):
            raise TypeError(
                "setup must be a function that takes a scheduler and spawns tasks on "
                f"it, but got a {type(setup).__name__}."
            )
        self._setup = setup

    def start(self, *, recorded: bool = False) -> "SetupRun":
        return SetupRun(self._setup, recorded, self.refuses_asyncio)

    def not_repeatable(self, difference: str) -> RuntimeError:
        return RuntimeError(
            f"setup does not repeat itself: {difference}. Make all that the tasks "
            "change (lists, accounts, locks) inside setup, and give any randomness a "
            "seed."
        )


class Chooser:
    """A policy that runs the task that it is told to."""

    def __init__(self, watches: bool) -> None:
        self._watches = watches
        self.tasks: dict[int, Task] = {}
        self.names: dict[int, str] = {}  # of every task that it has held
        self.next = 0
        self.any_asleep = False

    def push(self, task: Task) -> None:
        self.tasks[task.id], self.names[task.id] = task, task.name
        if self._watches and type(task) is Task:
            task.__class__ = WatchedTask

    def pop(self) -> Task:
        return self.tasks.pop(self.next)

    def __len__(self) -> int:
        # In a real run, a sleeper may be in the queue by now.
        if self.any_asleep and not is_machinery(sys._getframe(1).f_code.co_filename):
            note("state")
        return len(self.tasks)


class SetupRun(Run):
    """A fresh scheduler, filled by `setup`."""

    def __init__(self, setup: Setup, recorded: bool, refuses_asyncio: bool) -> None:
        self._refuses_asyncio = refuses_asyncio
        self._driving = False
        self._chooser = Chooser(watches=not recorded)
        self.names = self._chooser.names
        self._clock = WatchedClock()
        self._scheduler = WaryScheduler(self._chooser, self._clock)
        self._scheduler.timers = self._timers = ChosenTimers(self._clock)
        self._clock.in_program = self._in_program
        self._scheduler.mark()
        try:
            returned = watched(setup, self._scheduler)
        except Exception as error:
            self._check(error)
            raise
        if not self._scheduler.tasks or recorded:
            self._check()
        if not self._scheduler.tasks:
            raise ValueError(
                "setup spawned no task. It must be a plain function that calls "
                "`spawn` on the scheduler that it is given."
            )
        self._outcome = _outcome_function(returned)
        self._recording = SchedulerRecorder(self._scheduler) if recorded else None
        self._roused: list[Change] = []  # by timers, since the last step
        self._look_ahead()

    def _check(self, *errors: Exception) -> None:
        if self._refuses_asyncio:
            self._scheduler.refuse_asyncio(*errors)

    def _in_program(self) -> bool:
        return not self._driving or self._scheduler.current is not None

    def _look_ahead(self) -> None:
        ready, sockets = self._chooser.tasks, self._scheduler.sockets
        if not ready and sockets.waiting and self._timers.heap:
            sockets.evict_closed()
        elif not ready and sockets.waiting:
            self._scheduler.wait_for_ready()
        # Most programs have no timer, and a search makes millions of choices.
        ids: list[Any] = sorted(ready)
        self._offers: Offers = self._timers.offers(ids) if self._timers.heap else {}
        self._chooser.any_asleep = bool(self._offers)
        self.choices, self.plain = tuple(self._offers or ids), len(ids)
        if self._offers:
            self.plain = max(1, sum(each.plain for each, _ in self._offers.values()))

    def meaning(self, choice: Any) -> Meaning:
        return self._offers[choice][0] if self._offers else Meaning("run", choice, True)

    def take(self, choice: Choice, pick: Pick = first) -> bool:
        self._driving = True
        try:
            if self._recording is None:
                return self._take(choice)
            self._scheduler.mark()
            with self._recording.attached():
                taken = self._take(choice)
            self._check()
            return taken
        finally:
            self._driving = False

    def _take(self, choice: Any) -> bool:
        # A task's id alone says nothing of alarms, so they pass as on a TickClock.
        while choice not in self.choices:
            due = (c for c, (m, _) in self._offers.items() if m.plain and not m.is_step)
            if not isinstance(choice, int) or (ring := next(due, None)) is None:
                return False
            self._take(ring)

        id = choice
        if self._offers:
            meaning, timer = self._offers[choice]
            id = meaning.task if meaning.is_step else None
            if meaning.is_step:
                self._timers.hold(bool(self._chooser.tasks))
            if timer is not None:
                self._ring(timer)
        if id in self._chooser.tasks:
            self._chooser.next = id
            (self._recording or self._scheduler).step()
            self._roused.clear()
        self._look_ahead()
        return True

    def _ring(self, timer: Timer) -> None:
        ready = set(self._chooser.tasks)
        self._clock.wait_until(timer.deadline)
        self._driving = False  # The timer may be one that the program has set.
        watched(timer.ring)
        self._driving = True
        for id in self._chooser.tasks.keys() - ready:
            self._roused.append(Change(id, "ready", self._clock.time))

    def ending(self) -> Ending:
        if self._recording is None:  # once for the whole run, since it is not free
            self._check()
        scheduler, stopped = self._scheduler, bool(self.choices)
        failures = {task.id: error for task, error in scheduler.failures.items()}
        ending = Ending(failures, bool(scheduler.tasks) and not stopped, stopped)
        if ending.finished and self._outcome is not None:
            return ending._replace(outcome=watched(self._outcome))
        return ending

    def trace(self) -> Trace:
        assert self._recording is not None
        trace = self._recording.trace("schedule")
        if not (self._roused and trace.steps):
            return trace
        # A recording tells of these with the next step, and none has been chosen yet.
        *steps, last = trace.steps
        last = last._replace(changes=(*last.changes, *self._roused))
        return replace(trace, steps=(*steps, last))

    def abandon(self) -> None:
        if not self._scheduler.tasks:
            return
        with warnings.catch_warnings(action="ignore"):
            for task in list(self._scheduler.tasks.values()):
                for _ in range(10):  # a `finally` that yields refuses a close
                    with suppress(Exception):
                        task.coroutine.close()
                        break
        self._scheduler.sockets.close()


def _outcome_function(returned: Any) -> Callable[[], Any] | None:
    # A one-line setup such as `lambda s: s.spawn(...)` returns tasks by accident.
    parts = returned if isinstance(returned, (list, tuple)) else [returned]
    if returned is None or (parts and all(isinstance(part, Task) for part in parts)):
        return None
    if not callable(returned):
        raise TypeError(
            "setup must return nothing, or a function that gives the outcome at the "
            f"end, but it returned a {type(returned).__name__}. Did you mean "
            "`return lambda: ...`?"
        )
    return returned  # type: ignore[no-any-return]
