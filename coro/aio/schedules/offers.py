"""On asyncio, which waits a schedule may end next, and what it calls them."""

import asyncio
from bisect import insort
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from coro.observe.schedules.runs import Choice, Kind


class Timer(NamedTuple):
    """A callback that waits for its time. Those that would ring sooner sort first."""

    has_length: bool  # or else it rings in the next pass
    deadline: float
    number: int
    born: int  # the pass of the loop in which it was set
    kind: Kind
    task: Any  # whose sleep or timeout it is
    id: int  # of that task, or 0
    handle: asyncio.TimerHandle
    future: Any  # once this is done, it has nothing left to do


Offer = tuple[Timer, int]  # with its place among the timers of its kind and task
Purpose = tuple[Kind, Any, Any]  # a timer's kind, task and future


class Timers:
    """`id_of(task)` gives the number by which a schedule names a task."""

    def __init__(self, id_of: Callable[[Any], int]) -> None:
        self._id_of = id_of
        self._pending: list[Timer] = []
        self._count = 0

    def add(
        self, handle: asyncio.TimerHandle, born: int, instant: bool, purpose: Purpose
    ) -> None:
        self._count += 1
        kind, task, future = purpose
        when, id = handle.when(), 0 if task is None else self._id_of(task)
        insort(
            self._pending,
            Timer(not instant, when, self._count, born, kind, task, id, handle, future),
        )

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
        if not self._pending or self._pending[0].has_length:
            return False
        return any(not timer.has_length for timer in self.pending()[:1])

    def offers(self, this_pass: int, oldest_first: bool) -> dict[Choice, Offer]:
        """Those that can ring in this pass. One that must is the first."""
        offers: dict[Choice, Offer] = {}
        seen: dict[tuple[Kind, int], int] = {}
        hurried = False
        for timer in self.pending():
            key = timer.kind, timer.id
            which = seen[key] = seen.get(key, 0) + 1
            if timer.born < this_pass and (timer.has_length or not hurried):
                hurried |= not timer.has_length
                offers[_name(key, which)] = timer, which
        return dict(sorted(offers.items(), key=_by_age)) if oldest_first else offers


def _by_age(offer: tuple[Choice, Offer]) -> tuple[bool, bool, int]:
    _, (timer, _) = offer
    return timer.has_length, timer.kind == "cancel", timer.number


@cache  # The schedules that a search keeps then share their entries.
def _name(key: tuple[Kind, int], which: int) -> Choice:
    kind, id = key
    if kind == "timer":
        return kind, which
    return "wake" if kind == "rouse" else kind, id, *[which] * (which > 1)
