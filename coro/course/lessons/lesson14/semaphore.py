"""A lock with several places."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from typing import Any, NamedTuple

from coro import Deadlock, Scheduler, TickClock, sleep
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.slips import slip
from coro.observe.messages import listed
from coro.requests import Steps

CODE = """
from collections import deque

import coro


class TakePlace(coro.SysCall):
    def __init__(self, semaphore):
        self.semaphore = semaphore

    def handle(self, task, scheduler):
        if self.semaphore.free > 0:
            self.semaphore.free -= 1
        else:
            self.semaphore.waiters.append((task, scheduler))
            scheduler.block(task, "a free place")


class Semaphore:
    def __init__(self, places):
        self.free = places
        self.waiters = deque()

    def acquire(self):
        return TakePlace(self)

    def release(self):
        if self.waiters:
            task, scheduler = self.waiters.popleft()
            scheduler.wake(task)
        else:
            self.free += 1
"""


ARRIVALS = [(1, (0, 20)), (1, (0, 1)), (2, (0, 1, 2)), (1, (0, 1, 2))]
ARRIVALS += [(1, (0, 1, 15)), (1, (0, 1, 30, 31)), (3, (0, 1, 2, 3, 4))]
ARRIVALS += [(2, (0, 1, 20, 21)), (2, (0, 0, 1, 2)), (2, (0, 0, 2, 13, 14))]


class Case(NamedTuple):
    places: int
    arrivals: tuple[int, ...] = ()  # with none, three tasks run under every schedule
    again: bool = False  # `a` asks again as soon as it has left
    elsewhere: str = ""  # those who use a second semaphore


def setup(answer: Any, places: int, scheduler: Scheduler) -> Callable[[], int]:
    semaphore = answer(places)
    inside = most = 0

    def guest() -> Steps:
        nonlocal inside, most
        yield from semaphore.acquire()
        inside += 1
        most = max(most, inside)
        yield
        inside -= 1
        semaphore.release()

    for name in "abc":
        scheduler.spawn(guest(), name=name)
    return lambda: max(0, most - places)


def probe(answer: Any, case: Case, log: Log) -> None:
    if not case.arrivals:
        start = partial(setup, answer, case.places)
        log.every_schedule(say("the number of tasks beyond the limit"), start, 0)
        return
    semaphores = answer(case.places), answer(case.places)
    scheduler, times = Scheduler(clock=TickClock(0)), {0, *case.arrivals}
    entries: list[tuple[int, str]] = []

    def guest(name: str, arrival: int) -> Steps:
        semaphore = semaphores[name in case.elsewhere]
        yield sleep(arrival)
        for _ in range(2 if case.again and name == "a" else 1):
            yield from semaphore.acquire()
            entries.append((int(scheduler.now), name))
            times.add(int(scheduler.now) + 10)
            yield sleep(10)
            semaphore.release()

    for name, arrival in zip("abcde", case.arrivals, strict=False):
        scheduler.spawn(guest(name, arrival), name=name)
    polling = say(
        "A waiting task kept taking turns. It should be blocked until it is woken."
    )
    try:
        with suppress(Deadlock):  # The log shows who never got in.
            for _ in range(1_000):
                scheduler.run(max_steps=1)
                log.require(scheduler.now in times, polling)
            log.require(not scheduler.tasks, polling)
    finally:
        # Right answers differ in the order of those who get in at the same time.
        for time, name in sorted(entries):
            entered = say("`{name}` got in at time {time}", name=name, time=time)
            log.event(entered, tag=(time, name))


def diagnose(miss: Miss) -> str | None:
    case = miss.case
    if (told := slip(miss)) or miss.error or miss.kind in ("endless", "rule"):
        return told
    if case.elsewhere:
        return say("Does each semaphore have a count and a queue of its own?")
    if case == Case(2):  # No fourth task is there to overtake one that is woken.
        return None
    if case.again or not case.arrivals:
        return say(
            "A woken task runs only at its next turn. Can another task take its place "
            "before that? Hand the place to the waiter, and do not count it as free."
        )
    due, got_in = miss.expected_tag[0], miss.actual_tag[0] if miss.actual_tag else inf
    if 10 <= got_in < due:  # Nobody leaves before 10.
        return say(
            "A task that leaves gives back one place. Does `release` either wake one "
            "waiter or count one place as free, and never do more? Does a waiter that "
            "is handed a place take it from the count again, so that the count goes "
            "below 0?"
        )
    if 10 <= due < got_in and due in case.arrivals:
        return say(
            "The place had been released before this task came. When nobody waits, "
            "does `release` count one more place as free? Is any place counted as "
            "taken twice?"
        )
    return None


SEMAPHORE = Exercise(
    "semaphore",
    code=CODE,
    cases={
        **{
            say(
                "`Semaphore({places})`; tasks arrive at the times {times}, and stay "
                "for 10",
                places=places,
                times=listed(map(str, times)),
            ): Case(places, times)
            for places, times in ARRIVALS
        },
        "2 places and three tasks": Case(2),
        "1 place and three tasks": Case(1),
        "1 place; `b` waits, while `a` leaves at 10 and asks again at once": Case(
            1, (0, 1), again=True
        ),
        "two semaphores of 1 place; `a` and `d` use one, `b` and `c` the other": Case(
            1, (0, 1, 2, 3), elsewhere="bc"
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "The lesson's `Lock` keeps a flag and a queue of waiters. What takes the place "
        "of the flag?",
        "`acquire` takes a free place if there is one. Otherwise it waits in the line, "
        "and the place is its own when it is woken.",
        "`release` does exactly one of two things: it wakes the first waiter, or it "
        "adds one to the count. Never both.",
    ],
    why="""
    `free` counts the places that any task may take. If a task is waiting when a place
    is released, the place is never added to that count. It goes straight to the first
    waiter, who owns it from then on, even before its next turn. So no new task can take
    it in between, and `free` is above zero only when nobody waits.
    """,
)
