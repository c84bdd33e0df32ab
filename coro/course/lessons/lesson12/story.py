"""Pieces of work that tell the log what happens to them, and when."""

from typing import NamedTuple

import coro
from coro.course.authoring import Log
from coro.requests import Steps


class Work(NamedTuple):
    """What a piece of work does if it is left alone, and how long it cleans up."""

    seconds: float
    gives: object = "ok"  # an exception class is raised
    clean_up: float = 0


class Story:
    """One run on a simulated clock, in which a task `caller` uses the answer."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.scheduler = coro.Scheduler(clock=coro.TickClock(tick=0))
        self._events: list[tuple[float, bool, int, str]] = []
        self._over = False

    def note(self, what: str, rank: int = 0) -> None:
        """Of events in one instant, those of lower `rank` are told first."""
        self._events.append((self.scheduler.now, self._over, rank, what))

    def work(self, name: str, plan: Work) -> Steps:
        try:
            yield coro.sleep(plan.seconds)
        except coro.Cancelled:
            self.note(f"`{name}` was cancelled", rank=1)
            if plan.clean_up:
                yield coro.sleep(plan.clean_up)
                self.note(f"`{name}` finished its clean-up", rank=2)
            raise
        if isinstance(plan.gives, type) and issubclass(plan.gives, Exception):
            self.note(f"`{name}` failed")
            raise plan.gives(f"{name} failed")
        self.note(f"`{name}` finished")
        return plan.gives

    def tell(
        self, name: str, call: Steps, kill_at: float | None = None, timed: bool = True
    ) -> None:
        """Run `call`, the answer, and log all that happens.

        Unless `timed`, the log leaves out the time at which the answer ends.
        """

        def caller() -> Steps:
            try:
                ending = f"returned `{(yield from call)!r}`"
            except (coro.Cancelled, coro.TaskKilled, OSError) as error:
                ending = f"raised `{type(error).__name__}`"
            self._over = True
            self.note(f"`{name}` {ending}")

        def killer(victim: coro.Task, seconds: float) -> Steps:
            yield coro.sleep(seconds)
            yield coro.kill(victim)

        task = self.scheduler.spawn(caller())
        if kill_at is not None:
            self.scheduler.spawn(killer(task, kill_at))
        self.scheduler.run()
        # Right answers differ in the order of what happens within one instant, but not
        # in whether it comes before they end.
        for time, over, _, what in sorted(self._events):
            self.log.event(what if over and not timed else f"{what} at {time:g} s")
