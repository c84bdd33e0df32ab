"""A lock with several places."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from coro import Deadlock, Scheduler, TickClock, sleep
from coro.course.authoring import Exercise, Log, Miss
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


class Case(NamedTuple):
    places: int
    arrivals: tuple[int, ...] = ()  # with none, three tasks run under every schedule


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
        what = "the number of tasks inside beyond the limit"
        log.every_schedule(what, partial(setup, answer, case.places), 0)
        return
    semaphore, scheduler = answer(case.places), Scheduler(clock=TickClock(0))
    entered = {}

    def guest(name: str, arrival: int) -> Steps:
        yield sleep(arrival)
        yield from semaphore.acquire()
        entered[name] = scheduler.now
        yield sleep(10)
        semaphore.release()

    for name, arrival in zip("abcde", case.arrivals, strict=False):
        scheduler.spawn(guest(name, arrival), name=name)
    for _ in range(1_000):
        scheduler.run(max_steps=1)
        leavings = [time + 10 for time in entered.values()]
        log.require(
            scheduler.now in (0, *case.arrivals, *leavings),
            f"A task ran at time {scheduler.now:g}, when nobody had come or gone.",
        )
    log.require(not scheduler.tasks, "A task took hundreds of turns while it waited.")
    for name in sorted(entered):
        log.value(f"the time at which `{name}` gets in", entered[name])


def describe(miss: Miss) -> str | None:
    if miss.kind == "raised" and miss.case.arrivals:
        return "The run ended in an error."
    return None


def diagnose(miss: Miss) -> str | None:
    if miss.kind in ("rule", "endless"):
        return "That is polling. Block the task, and let `release` wake it."
    if isinstance(miss.error, Deadlock) or miss.kind == "deadlock":
        return (
            "A task waits for ever. `release` must wake a waiter if there is one, and "
            "count the place as free if there is none."
        )
    if isinstance(miss.error, TypeError) and "iterable" in str(miss.error):
        return "`acquire()` goes after `yield from`, so it must return a system call."
    if miss.kind == "raised":
        return None
    if not miss.case.arrivals:
        return (
            "A newcomer slipped in between a `release` and the woken task's next turn. "
            "Hand the place straight to the waiter, so that it is never seen as free."
        )
    if sorted(miss.actual_all) == sorted(miss.expected_all):
        return "The task that has waited longest goes first: `popleft`, not `pop`."
    if miss.actual > miss.expected:
        return "A task waits although a place is free. Count places, not just one flag."
    if miss.case.arrivals[miss.index] > 10:
        return "A place that goes to a waiter is not free. Do you count it twice?"
    return "Too many get in. Does `acquire` take a place, and block when none is left?"


SEMAPHORE = Exercise(
    "semaphore",
    code=CODE,
    cases={
        "1 place; tasks arrive at 0 and 20, and stay for 10": Case(1, (0, 20)),
        "1 place; tasks arrive at 0 and 1, and stay for 10": Case(1, (0, 1)),
        "2 places; tasks arrive at 0, 1 and 2, and stay for 10": Case(2, (0, 1, 2)),
        "1 place; tasks arrive at 0, 1 and 2, and stay for 10": Case(1, (0, 1, 2)),
        "1 place; tasks arrive at 0, 1 and 15, and stay for 10": Case(1, (0, 1, 15)),
        "3 places; tasks arrive at 0 to 4, and stay for 10": Case(3, (0, 1, 2, 3, 4)),
        "2 places and three tasks": Case(2),
        "1 place and three tasks": Case(1),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "The lesson's `Lock` keeps a flag and a queue of waiters. What takes the place "
        "of the flag?",
        "Write a system call like `Acquire`. It takes a free place if there is one, "
        "and otherwise queues the task and blocks it.",
        "`release` does exactly one of two things: it wakes the first waiter, or it "
        "adds one to the count. Never both.",
    ],
    why="""
    `free` counts the places that anybody may take. A place that is released while a
    task waits never joins that count: it passes straight to the first waiter, who owns
    it from then on, even before its next turn. So no newcomer can take it in between,
    and `free` is above zero only when nobody waits.
    """,
)
