"""Pieces of work that tell the log what happens to them, and when."""

from collections.abc import Iterable
from typing import NamedTuple

import coro
from coro.course.authoring import Log, Miss, say
from coro.course.checker.quoting import quote
from coro.requests import Steps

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
    over: bool  # whether the answer had ended by then
    who: str
    how: str  # one of the keys in `_log`
    value: object = None  # what the answer returned or raised


def raised(events: Iterable[Event | None], error: type[BaseException]) -> bool:
    """Whether the answer ends by raising `error` in one of these events."""
    return any(e and e.how == "raised" and type(e.value) is error for e in events)


class Story:
    """One run on a simulated clock, in which a task `caller` uses the answer."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.scheduler = coro.Scheduler(clock=coro.TickClock(tick=0))
        self._events: list[Event] = []
        self._over = False
        self._planned: list[Exception] = []

    def _note(self, who: str, how: str, value: object = None) -> None:
        self._events.append(Event(self.scheduler.now, self._over, who, how, value))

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

    def kill(self, victim: coro.Task, seconds: float) -> None:
        def killer() -> Steps:
            yield coro.sleep(seconds)
            yield coro.kill(victim)

        self.scheduler.spawn(killer())

    def run(self, name: str, call: Steps, kill_at: float | None) -> None:
        """Run `call`, the answer, and all that it starts."""

        def caller() -> Steps:
            try:
                how, value = "returned", (yield from call)
            except (coro.Cancelled, coro.TaskKilled, OSError) as error:
                how, value = "raised", error
            self._over = True
            # A named tuple is a tuple too.
            self._note(name, how, tuple(value) if isinstance(value, tuple) else value)

        task = self.scheduler.spawn(caller())
        if kill_at is not None:
            self.kill(task, kill_at)
        self.scheduler.run()

    def late(self) -> list[str]:
        """The pieces of work that went on after the answer had ended."""
        return sorted({*[event.who for event in self._events if event.over][1:]})

    def tell(
        self, name: str, call: Steps, kill_at: float | None = None, timed: bool = True
    ) -> None:
        """Run the answer, and log all that happens.

        Unless `timed`, the log leaves out the time at which the answer raises.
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
        for event in sorted(self._events, key=_order):
            _log(event, timed, self.log)


def _log(event: Event, timed: bool, log: Log) -> None:
    value = type(event.value) if event.how == "raised" else event.value
    holes = {"who": event.who, "time": f"{event.time:g}", "value": quote(value)}
    log.event(
        {
            "finished": say("`{who}` finished at {time} s", **holes),
            "failed": say("`{who}` failed at {time} s", **holes),
            "cancelled": say("`{who}` was cancelled at {time} s", **holes),
            "cleaned": say("`{who}` finished its clean-up at {time} s", **holes),
            "returned": say("`{who}` returned {value} at {time} s", **holes),
            "raised": say("`{who}` raised {value} at {time} s", **holes)
            if timed
            else say("`{who}` raised {value}", who=event.who, value=quote(value)),
        }[event.how],
        tag=event,
    )


def _order(event: Event) -> tuple[float, bool, int, str]:
    return event.time, event.over, RANKS.get(event.how, 0), event.who


def describe(miss: Miss) -> str | None:
    """An error leaves the story untold, so the first event is not what is missing."""
    return say("The run ended in an error.") if miss.kind == "raised" else None
