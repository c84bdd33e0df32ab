"""On coro's scheduler, which sleep may end next, and which alarm may ring."""

from collections import Counter
from collections.abc import Callable

from coro.cleanup import Grace
from coro.clock import Action, TickClock, Timer, Timers
from coro.observe.schedules.gaps import note
from coro.observe.schedules.runs import Choice, Meaning
from coro.observe.schedules.watched_tasks import Sleeper, WatchedTask
from coro.task import Task

# For each choice: what it means, and the timer that it rings.
Offers = dict[Choice, tuple[Meaning, Timer | None]]


class WatchedClock(TickClock):
    """Notes whether the program reads the time."""

    def __init__(self) -> None:
        self.in_program: Callable[[], bool] = lambda: False
        super().__init__()

    @property
    def now(self) -> float:
        if self.in_program():
            note("clock")
        return self.time

    @now.setter
    def now(self, time: float) -> None:
        self.time = time

    # To ask for a wait is not to learn the time, so these two do not read `now`.

    def after(self, seconds: float) -> float:
        return round(self.time + self.tick + seconds, 12)

    def wait_until(self, deadline: float) -> None:
        self.time = max(self.time, deadline)


def pending(timers: Timers) -> list[Timer]:
    """Those that have yet to ring, earliest first."""
    return [timer for *_, timer in sorted(timers.heap) if timer.action]


class ChosenTimers(Timers):
    """Timers that the scheduler cannot ring.

    A sleep ends when its task is chosen. Every other timer is an alarm, and to ring one
    is a choice of its own.
    """

    def __init__(self, clock: WatchedClock) -> None:
        super().__init__()
        self._clock = clock
        self._instant: set[Timer] = set()  # of no length, so no step can come first
        self._held: set[Timer] = set()  # their time came, and the schedule said not yet

    def add(self, deadline: float, action: Action, task: Task | None = None) -> Timer:
        timer = super().add(deadline, action, task)
        if type(task) is WatchedTask:
            task.__class__ = Sleeper
        if deadline == self._clock.after(0):
            self._instant.add(timer)
        return timer

    def ring(self, now: float) -> None:
        pass

    def hold(self, ready: bool) -> None:
        """From now on, only a choice rings the timers that are due."""
        due = self._due(pending(self), ready)
        self._held.update(timer for timer in due if _matters(timer))

    def _due(self, timers: list[Timer], ready: bool) -> list[Timer]:
        """Those that a TickClock would ring by now, jumping if no task is `ready`."""
        timers = [timer for timer in timers if timer not in self._held]
        time = self._clock.time
        if timers and not ready:
            time = max(time, timers[0].deadline)
        return [timer for timer in timers if timer.deadline <= time]

    def offers(self, ready: list[int]) -> Offers:
        """All that can happen next, the plain choices first."""
        timers = pending(self)
        sleeps = {t.task.id: t for t in timers if t.task and is_sleep(t)}
        alarms = [timer for timer in timers if not is_sleep(timer)]
        hurried = {_id(alarm) for alarm in alarms if alarm in self._instant}
        due = self._due(timers, bool(ready))
        urgent = [timer for timer in due if _matters(timer)]
        # What the clock would ring next. An alarm may follow the sleep of its task.
        first = next((t for t in due if urgent and t.task is urgent[0].task), None)

        offers: Offers = {}
        for id in () if hurried else sorted([*ready, *sleeps]):
            sleep = sleeps.get(id)
            in_time = all(timer is sleep for timer in urgent)
            plain = in_time and (sleep is None or sleep in due)
            meaning = Meaning("resume" if sleep else "run", id, plain)
            offers[id if in_time else ("hold", id)] = meaning, sleep

        seen: Counter[int | None] = Counter()
        for alarm in alarms:
            owner = _id(alarm)
            which = seen[owner] = seen[owner] + 1
            if owner is None:
                offers["timer", which] = (
                    Meaning("timer", None, alarm is first, which),
                    alarm,
                )
            else:
                name = ("timeout", owner) if which == 1 else ("timeout", owner, which)
                offers[name] = Meaning("timeout", owner, alarm is first, which), alarm

        # For most tasks it is all one whether they are asleep or ready until they run.
        # But a deadline, or a kill during clean-up, cuts short only one that is asleep.
        for id, sleep in sleeps.items():
            if id not in hurried and (id in seen or _matters(sleep)):
                offers["wake", id] = Meaning("wake", id, sleep is first), sleep
        return dict(sorted(offers.items(), key=lambda offer: not offer[1][0].plain))


def is_sleep(timer: Timer) -> bool:
    return timer.task is not None and timer.task.waits_for is timer


def _matters(timer: Timer) -> bool:
    """Whether it is an alarm, or a sleep in clean-up."""
    task = timer.task
    return task is None or not is_sleep(timer) or Grace().covers(task.coroutine)


def _id(timer: Timer) -> int | None:
    return None if timer.task is None else timer.task.id
