"""On asyncio, which waits a schedule may end next, and what it calls them."""

import asyncio
import math
import sys
from bisect import insort
from functools import cache
from operator import attrgetter
from typing import Any

from coro.observe.schedules.gaps import is_machinery, note
from coro.observe.schedules.runs import Choice, Kind

SOONEST = attrgetter("has_length", "deadline")


class Timer(asyncio.TimerHandle):
    """A callback that waits for its time."""

    __slots__ = (
        *("has_length", "deadline", "number", "born"),
        *("kind", "task", "future", "name", "is_over"),
    )
    has_length: bool  # or else it rings in the next pass
    deadline: float
    number: int  # in the order of setting
    born: int  # the pass of the loop in which it was set
    kind: Kind
    task: int | None  # the id of the task whose sleep or timeout it is
    future: Any  # once this is done, it has nothing left to do
    name: Choice  # if no timer of its kind and task is sooner
    is_over: bool  # whether it has rung, or been cancelled

    def cancel(self) -> None:
        self._cancelled = self.is_over = True
        self._callback, self._args = None, ()

    def when(self) -> float:
        if not is_machinery(sys._getframe(1).f_code.co_filename):
            note("clock")
        return self.deadline


Timer.__name__ = Timer.__qualname__ = "TimerHandle"  # A stepper shows this name.


class Timers:
    """Those of one loop, the soonest first."""

    def __init__(self) -> None:
        self._pending: list[Timer] = []
        self._count = 0

    def add(self, timer: Timer, kind: Kind, task: int | None, future: Any) -> None:
        self._count = timer.number = self._count + 1
        timer.kind, timer.task, timer.future = kind, task, future
        timer.name, timer.is_over = _name(kind, task, 1), False
        insort(self._pending, timer, key=SOONEST)

    def any_instant(self) -> bool:
        """Whether one must ring in the next pass."""
        if not self._pending or self._pending[0].has_length:
            return False
        return any(not timer.has_length for timer in self.offers().values())

    def offers(self, this_pass: float = math.inf) -> dict[Choice, Timer]:
        """Those that can ring in this pass. One that must is the first."""
        offers: dict[Choice, Timer] = {}
        namesakes: dict[Choice, int] = {}
        pending = []
        for timer in self._pending:
            if timer.is_over or (timer.future and timer.future.done()):
                continue
            pending.append(timer)
            if (name := timer.name) in namesakes:
                namesakes[name] += 1
                name = _name(timer.kind, timer.task, namesakes[name])
            else:
                namesakes[name] = 1
            if timer.born < this_pass and (timer.has_length or not offers):
                offers[name] = timer
        self._pending = pending
        return offers


def oldest_first(offers: dict[Choice, Timer]) -> dict[Choice, Timer]:
    def age(name: Choice) -> tuple[bool, bool, int]:
        timer = offers[name]
        return timer.has_length, timer.kind == "cancel", timer.number

    return {name: offers[name] for name in sorted(offers, key=age)}


@cache  # The schedules that a search keeps then share their entries.
def _name(kind: Kind, task: int | None, which: int) -> Choice:
    if kind == "timer":
        return kind, which
    return "wake" if kind == "rouse" else kind, task, *[which] * (which > 1)


def which_of(name: Any) -> int:
    """The place of a timer among those of its kind and task."""
    return int(name[-1]) if name[0] == "timer" or len(name) > 2 else 1
