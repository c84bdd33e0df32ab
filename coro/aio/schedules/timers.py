"""The timers of a chosen run, each of which stands for a wait of unknown length."""

import asyncio
from bisect import insort
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from coro.aio import private
from coro.observe.schedules.runs import Choice, Kind


class Timer(NamedTuple):
    """A callback that waits for its time."""

    deadline: float
    number: int
    born: int  # the pass of the loop in which it was set
    instant: bool  # of no length, so it rings in the next pass
    kind: Kind
    task: Any  # whose sleep or timeout it is
    handle: asyncio.TimerHandle
    future: Any  # once this is done, it has nothing left to do


class Offer(NamedTuple):
    timer: Timer
    which: int  # among the timers of its kind and task; soonest first


class Timers:
    """`id_of(task)` gives the number by which a schedule names a task."""

    def __init__(self, id_of: Callable[[Any], int]) -> None:
        self._id_of = id_of
        self._pending: list[
            Timer
        ] = []  # as they would ring if each took its stated time
        self._count = 0

    def add(self, handle: asyncio.TimerHandle, born: int, instant: bool) -> None:
        self._count += 1
        kind, task = private.purpose_of(handle)
        future = private.woken_by(handle)
        timer = Timer(
            handle.when(), self._count, born, instant, kind, task, handle, future
        )
        insort(self._pending, timer, key=lambda each: (not each.instant, each[:2]))

    def remove(self, timer: Timer) -> None:
        self._pending.remove(timer)

    def pending(self) -> list[Timer]:
        """Those whose ringing would still do something."""
        self._pending = [
            t
            for t in self._pending
            if not (t.handle.cancelled() or (t.future and t.future.done()))
        ]
        return self._pending

    def any_instant(self) -> bool:
        return any(timer.instant for timer in self.pending()[:1])

    def offers(self, this_pass: int) -> dict[Choice, Offer]:
        """Those that can ring in this pass. One that must is the first."""
        offers: dict[Choice, Offer] = {}
        seen: Counter[tuple[Kind, int]] = Counter()
        hurried = False
        for timer in self.pending():
            key = timer.kind, id(timer.task)
            which = seen[key] = seen[key] + 1
            if timer.born < this_pass and not (timer.instant and hurried):
                hurried |= timer.instant
                offers[self._name(timer, which)] = Offer(timer, which)
        return offers

    def _name(self, timer: Timer, which: int) -> Choice:
        if timer.task is None:
            return "timer", which
        word = "wake" if timer.kind == "rouse" else "timeout"
        return word, self._id_of(timer.task), *[which] * (which > 1)
