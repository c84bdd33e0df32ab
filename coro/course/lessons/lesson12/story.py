"""Pieces of work that tell the log what happens to them, and when."""

from collections.abc import Iterable
from typing import NamedTuple

import coro
from coro.course.authoring import Log
from coro.requests import Steps

WORDS = {
    "finished": "finished",
    "failed": "failed",
    "cancelled": "was cancelled",
    "cleaned": "finished its clean-up",
    "returned": "returned `{value!r}`",
    "raised": "raised `{kind}`",
}
# Of events in one instant, these are told after the rest.
RANKS = {"cancelled": 1, "cleaned": 2}


class Work(NamedTuple):
    """What a piece of work does if it is left alone, and how long it cleans up."""

    seconds: float
    gives: object = "ok"  # an exception class is raised
    clean_up: float = 0


class Event(NamedTuple):
    """The tag of an entry in the log."""

    time: float
    who: str
    how: str  # a key of WORDS
    value: object = None  # what the answer returned or raised


def raised(events: Iterable[Event | None], error: type[BaseException]) -> bool:
    """Whether the answer ends by raising `error` in one of these events."""
    return any(e and e.how == "raised" and type(e.value) is error for e in events)


def met_a_kill(events: Iterable[Event]) -> bool:
    """Whether a `TaskKilled` comes out of the answer, raised or returned."""
    return any(isinstance(event.value, coro.TaskKilled) for event in events)


class Story:
    """One run on a simulated clock, in which a task `caller` uses the answer."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.scheduler = coro.Scheduler(clock=coro.TickClock(tick=0))
        self._events: list[tuple[bool, Event, str]] = []
        self._over = False
        self._planned: list[Exception] = []

    def _note(self, who: str, how: str, value: object = None) -> None:
        words = WORDS[how].format(value=value, kind=type(value).__name__)
        event = Event(self.scheduler.now, who, how, value)
        self._events.append((self._over, event, f"`{who}` {words}"))

    def work(self, name: str, plan: Work) -> Steps:
        try:
            yield coro.sleep(plan.seconds)
        except coro.Cancelled:
            self._note(name, "cancelled")
            if plan.clean_up:
                yield coro.sleep(plan.clean_up)
                self._note(name, "cleaned")
            raise
        if isinstance(plan.gives, type) and issubclass(plan.gives, Exception):
            self._note(name, "failed")
            self._planned.append(plan.gives(f"{name} failed"))
            raise self._planned[-1]
        self._note(name, "finished")
        return plan.gives

    def run(self, name: str, call: Steps, kill_at: float | None) -> None:
        """Run `call`, the answer, and all that it starts."""

        def caller() -> Steps:
            try:
                how, value = "returned", (yield from call)
            except (coro.Cancelled, coro.TaskKilled, OSError) as error:
                how, value = "raised", error
            self._over = True
            self._note(name, how, value)

        def killer(victim: coro.Task, seconds: float) -> Steps:
            yield coro.sleep(seconds)
            yield coro.kill(victim)

        task = self.scheduler.spawn(caller())
        if kill_at is not None:
            self.scheduler.spawn(killer(task, kill_at))
        self.scheduler.run()

    def late(self) -> list[str]:
        """The pieces of work that went on after the answer had ended."""
        return sorted({*[event.who for over, event, _ in self._events if over][1:]})

    def tell(
        self, name: str, call: Steps, kill_at: float | None = None, timed: bool = True
    ) -> None:
        """Run the answer, and log all that happens.

        Unless `timed`, the log leaves out the time at which the answer ends.
        """
        try:
            self.run(name, call, kill_at)
        except Exception as error:
            # `run` raises an error that nobody received. The story shows who lost it.
            if error in self._planned:
                self._log_events(timed)
            raise
        self._log_events(timed)

    def _log_events(self, timed: bool) -> None:
        # Right answers differ in the order of what happens within one instant, but not
        # in whether it comes before they end.
        for over, event, what in sorted(self._events, key=_order):
            told = what if over and not timed else f"{what} at {event.time:g} s"
            self.log.event(told, tag=event)


def _order(noted: tuple[bool, Event, str]) -> tuple[float, bool, int, str]:
    over, event, _ = noted
    return event.time, over, RANKS.get(event.how, 0), event.who
