"""A lock with several places."""

import ast
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from coro import Deadlock, Scheduler, TickClock, sleep
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.slips import describe_error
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
        what = "the number of tasks inside beyond the limit"
        log.every_schedule(what, partial(setup, answer, case.places), 0)
        return
    semaphores = answer(case.places), answer(case.places)
    scheduler = Scheduler(clock=TickClock(0))
    entered: dict[str, float] = {}
    leavings = []

    def guest(name: str, arrival: int) -> Steps:
        semaphore = semaphores[name in case.elsewhere]
        yield sleep(arrival)
        for _ in range(2 if case.again and name == "a" else 1):
            yield from semaphore.acquire()
            entered.setdefault(name, scheduler.now)
            leavings.append(scheduler.now + 10)
            yield sleep(10)
            semaphore.release()

    for name, arrival in zip("abcde", case.arrivals, strict=False):
        scheduler.spawn(guest(name, arrival), name=name)
    failure = None
    for _ in range(1_000):
        try:
            scheduler.run(max_steps=1)
        except Exception as error:  # who got in before it is evidence too
            failure = error
            break
        log.require(
            scheduler.now in (0, *case.arrivals, *leavings),
            f"A task ran at time {scheduler.now:g}, when nobody had come or gone.",
        )
    log.require(
        failure or not scheduler.tasks, "A task took hundreds of turns while it waited."
    )
    for name in takewhile(entered.__contains__, "abcde"):
        log.value(f"the time at which `{name}` gets in", entered[name])
    if failure:
        raise failure


def describe(miss: Miss) -> str | None:
    return describe_error(miss) if miss.case.arrivals else None


def diagnose_hang(miss: Miss) -> str:
    source = miss.source
    if miss.case.arrivals and miss.index == 0:
        return (
            "The first task was blocked, though every place was free. What does the "
            "count start at, and when do you block?"
        )
    if miss.case.arrivals == (0, 20):
        return (
            "`a` had left before `b` came, but `b` found no free place. When nobody "
            "waits, does `release` count the place as free?"
        )
    if source.mentions("block") and not source.mentions("wake"):
        return "A blocked task stays blocked, because your code never calls `wake`."
    if source.mentions("block") and not source.mentions("append", "appendleft"):
        return (
            "A task is blocked, but it is never put in a queue, so `release` cannot "
            "find it."
        )
    return (
        "A task waits for ever. Does `release` wake a waiter if there is one, and "
        "count the place as free if there is none?"
    )


def diagnose_too_many(miss: Miss) -> str:
    source = miss.source
    if miss.case.arrivals[miss.index] > 10:
        return (
            "A place that goes to a waiter is not free. Does `release` both wake a "
            "task and count the place as free?"
        )
    if source.function("handle") and not source.mentions("block"):
        return "Your system call never calls `scheduler.block`, so no task waits."
    if node := clues.first(miss, "_ >= 0", "_ < 0"):
        return (
            f"Too many get in. What does {clues.at(node)} give when no place is free?"
        )
    if not source.has(ast.Sub) and not source.mentions("len", "Channel"):
        return "Too many get in. Nothing ever makes the number of free places smaller."
    return (
        "Too many get in. Does `acquire` take a place from the semaphore's own "
        "count, and block when none is left?"
    )


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if miss.kind == "rule":
        return (
            "A waiting task keeps running. That is polling. It should be blocked "
            "until `release` wakes it."
        )
    if (release := source.function("release")) and source.has(
        ast.Yield | ast.YieldFrom, release
    ):
        return (
            "`release` is used as a plain call. With a `yield` in it, its lines "
            "never run."
        )
    if miss.kind == "deadlock" or (
        miss.kind == "raised" and isinstance(miss.error, Deadlock)
    ):
        return diagnose_hang(miss)
    if miss.kind == "raised":
        if (
            isinstance(miss.error, TypeError)
            and "iterable" in str(miss.error)
            and not source.raised_at(miss.error)
        ):
            return (
                "`acquire()` goes after `yield from`, so it must return a system "
                "call. Does it return one on every path, and is that class a "
                "`coro.SysCall`?"
            )
        if isinstance(miss.error, IndexError):
            return (
                "Nobody may be waiting. Do you test the queue before you take from it?"
            )
        if isinstance(miss.error, AttributeError) and miss.error.name in (
            "wake",
            "block",
        ):
            return (
                f"`{miss.error.name}` is a method of the scheduler, and that object "
                "is not the scheduler. Are the task and the scheduler swapped?"
            )
        return None
    if miss.kind != "differs":
        return None
    if not miss.case.arrivals:
        return (
            "Can a new task get in between a `release` and the woken task's next "
            "turn? Does each `release` give back exactly one place?"
        )
    if miss.case.again and miss.actual > miss.expected:
        return (
            "`a` got in again, though `b` had asked first. A woken task runs only at "
            "its next turn. Can another take its place before that?"
        )
    if miss.case.arrivals[:2] == (0, 0) and miss.actual > miss.expected:
        return "Two tasks leave at the same moment. Does each let a waiter in?"
    if miss.case.elsewhere:
        return "Does each semaphore have a count and a queue of its own?"
    if sorted(miss.actual_all) == sorted(miss.expected_all):
        return (
            "The wrong waiter got in. The task that has waited longest goes first. "
            "From which end of the queue do you take it?"
        )
    if miss.actual > miss.expected:
        return (
            "A task waits although a place is free. Does your count start at "
            "`places`, can the last place be taken, and does each come back?"
        )
    return diagnose_too_many(miss)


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
        "2 places; tasks arrive at 0, 1, 20 and 21, and stay for 10": Case(
            2, (0, 1, 20, 21)
        ),
        "2 places; tasks arrive at 0, 0, 1 and 2, and stay for 10": Case(
            2, (0, 0, 1, 2)
        ),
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
    `free` counts the places that any task may take. If a task is waiting when a place
    is released, the place is never added to that count. It goes straight to the first
    waiter, who owns it from then on, even before its next turn. So no new task can take
    it in between, and `free` is above zero only when nobody waits.
    """,
)
