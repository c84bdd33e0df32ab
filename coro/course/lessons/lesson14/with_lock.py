"""Holding a lock round some work, however that work ends."""

import ast
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from coro import Cancelled, Lock, Scheduler, Task, TickClock, sleep
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.slips import slip
from coro.requests import Steps

CODE = """
def with_lock(lock, work):
    yield from lock.acquire()
    try:
        return (yield from work)
    finally:
        lock.release()
"""


class Account:
    def __init__(self) -> None:
        self.balance = 100
        self.lock = Lock("account")

    def deposit(self, amount: int) -> Steps:
        balance = self.balance
        yield
        self.balance = balance + amount
        return self.balance


def bounce() -> Steps:
    yield
    raise ValueError("the cheque bounced")


def setup(answer: Any, case: str, scheduler: Scheduler) -> Callable[[], Hashable]:
    account = Account()
    caught = []

    def customer(work: Steps) -> Steps:
        try:
            yield from answer(account.lock, work)
        except ValueError:
            caught.append(work)

    def look() -> Steps:
        yield

    def killer() -> Steps:
        scheduler.kill(ada)
        yield from ()

    first = {"deposits": account.deposit(10), "error": bounce(), "kill": look()}[case]
    ada = scheduler.spawn(customer(first), name="Ada")
    scheduler.spawn(customer(account.deposit(5)), name="Bo")
    if case == "kill":
        scheduler.spawn(killer())
    if case == "error":
        return lambda: len(caught)
    return lambda: account.balance


def probe_kill(answer: Any, waiting: bool, log: Log) -> None:
    lock, scheduler = Lock("account"), Scheduler(clock=TickClock(0))
    endings = []

    def customer() -> Steps:
        try:
            yield from answer(lock, work())
        except Cancelled:
            endings.append("cancelled")

    def holder() -> Steps:
        yield from lock.acquire()

    def work() -> Steps:
        yield sleep(9)

    def killer(victim: Task) -> Steps:
        yield sleep(1)
        scheduler.kill(victim)

    if waiting:
        scheduler.spawn(holder(), name="Bo")
    ada = scheduler.spawn(customer(), name="Ada")
    scheduler.spawn(killer(ada))
    scheduler.run()
    log.value("the number of kills that reach the caller", len(endings), tag="kills")
    log.value("the owner of the lock", lock.owner and lock.owner.name, tag="owner")


def probe(answer: Any, case: str, log: Log) -> None:
    if case == "alone":
        account, scheduler = Account(), Scheduler()
        task = scheduler.spawn(answer(account.lock, account.deposit(10)))
        scheduler.run()
        log.value("the balance", account.balance, tag="balance")
        log.value("the result of `with_lock`", task.result, tag="result")
        log.value(
            "whether the lock is free at the end",
            account.lock.owner is None,
            tag="free",
        )
    elif case in ("working", "waiting"):
        probe_kill(answer, case == "waiting", log)
    elif case == "error":
        what = "the number of errors that reach Ada"
        log.every_schedule(what, partial(setup, answer, case), 1)
    else:
        balance = 115 if case == "deposits" else 105
        log.every_schedule("the balance", partial(setup, answer, case), balance)


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if told := slip(miss) or clues.not_delegated(miss, "work", None):
        return told
    if not source.mentions("acquire"):
        return "Your code never takes the lock. Begin with `yield from lock.acquire()`."
    if not source.mentions("release"):
        return "Your code never releases the lock."
    if miss.case == "alone":
        if miss.expected_tag == "result":
            return (
                clues.dropped(miss, "work")
                or clues.finally_returns(miss)
                or (
                    "The result should be the value of `yield from work`. What do "
                    "you return?"
                )
            )
        if miss.expected_tag == "free":
            return (
                "Your `release()` did not run after work that went well. Does a "
                "`return` come first, or is it only in an `except`?"
            )
        if isinstance(miss.error, RuntimeError):
            return "Does `release()` run twice, or before `acquire()`?"
        return None
    if miss.actual_tag == "kills":
        return clues.finally_returns(miss) or clues.too_wide(miss, Cancelled)
    if miss.actual_tag == "owner":
        return "A lock that is held may be another task's. Whose do you release?"
    if miss.case == "deposits" and miss.kind == "differs":
        return (
            "The two deposits overlap. Is the lock taken before `work` starts, and "
            "held until it has ended?"
        )
    if miss.kind == "deadlock":
        if miss.case == "kill" and clues.catchers(miss, Exception):
            return "`except Exception` does not catch a kill. Release in a `finally`."
        if clues.in_finally(miss, "_.release()"):
            return "The lock stayed held. Is `yield from work` inside the `try`?"
        return "An error in `work` skips your `release()`. Which clause always runs?"
    if miss.case == "error" and miss.kind == "differs":
        return clues.finally_returns(miss) or clues.too_wide(miss, ValueError)
    if miss.case == "kill" and source.has("_.acquire()", ast.Try):
        return (
            "Ada was killed inside `acquire`, so she had no lock to release. Acquire "
            "before the `try`, and not inside it."
        )
    if isinstance(miss.error, RuntimeError):
        return "After an error, does `release()` run twice?"
    return None


WITH_LOCK = Exercise(
    "with_lock",
    code=CODE,
    cases={
        "one deposit of 10 into an account of 100": "alone",
        "Ada deposits 10 and Bo 5, into an account of 100": "deposits",
        "Ada's work raises `ValueError`, and Bo wants the lock too": "error",
        "Ada may be killed at any moment, while Bo deposits 5": "kill",
        "Ada is killed during her work": "working",
        "Ada is killed while she waits for the lock, which Bo holds": "waiting",
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`work` can end in three ways: it returns, it raises, or the task is killed. "
        "One clause of `try` runs in all three.",
        "A kill can also arrive at the `yield from lock.acquire()`. At that moment the "
        "task has no lock, so that line must stand outside the `try`.",
    ],
    why="""
    The `try` begins at the moment when the task has the lock, and no sooner. So a kill
    that arrives during `acquire` releases nothing. After that, every way out (a result,
    an error or a kill) goes through the `finally`. `release` is a plain call, so a
    second kill cannot arrive in the middle of it.
    """,
)
