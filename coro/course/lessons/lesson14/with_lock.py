"""Holding a lock round some work, however that work ends."""

import ast
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from coro import Cancelled, Lock, Scheduler
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues, task_slips
from coro.course.lessons.lesson12.story import Story, Work, raised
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
    lock, story = Lock("account"), Story(log)

    def holder() -> Steps:
        yield from lock.acquire()

    if waiting:
        story.scheduler.spawn(holder(), name="Bo")
    story.tell("Ada", answer(lock, story.work("work", Work(9))), kill_at=1)
    log.value(say("the owner of the lock at the end"), lock.owner and lock.owner.name)


def probe(answer: Any, case: str, log: Log) -> None:
    if case == "alone":
        account, scheduler = Account(), Scheduler()
        task = scheduler.spawn(answer(account.lock, account.deposit(10)))
        scheduler.run()
        log.value(say("the balance"), account.balance)
        log.value(say("the result of `with_lock`"), task.result)
        held = say("The work went well, but the lock was still held at the end.")
        log.require(not account.lock.owner, held)
    elif case in ("working", "waiting"):
        probe_kill(answer, case == "waiting", log)
    elif case == "error":
        start = partial(setup, answer, case)
        log.every_schedule(say("the number of errors that reach Ada"), start, 1)
    else:
        balance = 115 if case == "deposits" else 105
        log.every_schedule(say("the balance"), partial(setup, answer, case), balance)


def diagnose(miss: Miss) -> str | None:
    source, case = miss.source, miss.case
    if told := slip(miss) or clues.not_delegated(miss, "work", None):
        return told
    if case == "error" and miss.kind == "differs":
        return task_slips.swallowed(miss, ValueError)
    if miss.how == "happens" and not raised(miss.actual_tags, Cancelled):
        return task_slips.swallowed(miss, Cancelled)
    if miss.kind == "deadlock" and case == "kill":
        return say(
            "Ada was killed and kept the lock. A kill can come at any yield, and "
            "`except Exception` does not catch it. Does a `finally` cover every yield "
            "after `acquire()`?"
        )
    if miss.kind == "deadlock" and case == "error":
        return say(
            "An error in `work` skips your `release()`. Is `work` inside a `try`, and "
            "which clause of a `try` always runs?"
        )
    refused = isinstance(miss.error, RuntimeError) and "release" in str(miss.error)
    if case in ("kill", "waiting") and source.has("_.acquire()", ast.Try):
        if refused or miss.how == "is":
            return say(
                "A task that is killed inside `acquire` has no lock to release, though "
                "another task may hold it. Acquire before the `try`, and not inside it."
            )
    if refused:
        return say(
            "Does `release()` run exactly once, and only after `acquire()`? A "
            "`finally` also runs after an `except`."
        )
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
