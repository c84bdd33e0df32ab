"""Holding a lock round some work, however that work ends."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from coro import Lock, Scheduler
from coro.course.authoring import Exercise, Log, Miss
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
    elif case == "error":
        what = "the number of errors that reach Ada"
        log.every_schedule(what, partial(setup, answer, case), 1)
    else:
        balance = 115 if case == "deposits" else 105
        log.every_schedule("the balance", partial(setup, answer, case), balance)


def diagnose(miss: Miss) -> str | None:
    if any(name.endswith("acquire") for name in miss.forgotten):
        return "`lock.acquire()` only makes a request. Put `yield from` before it."
    if miss.case == "alone":
        if isinstance(miss.error, TypeError) or miss.expected_tag == "balance":
            return "`work` is a generator. Run it with `yield from work`."
        if miss.expected_tag == "result":
            return "`yield from work` gives what `work` returns. Return that in turn."
        if miss.expected_tag == "free":
            return "The lock is never released. Does a `return` come first?"
        return None
    if miss.case == "deposits":
        return "The two deposits overlap. Hold the lock until `work` has ended."
    if miss.kind == "deadlock":
        if miss.case == "kill":
            return "`except Exception` does not catch a kill. Release in a `finally`."
        return "An error in `work` skips your `release()`. Which clause always runs?"
    if miss.case == "error":
        return "The error never reaches the caller. Clean up, but do not catch it."
    return (
        "Ada was killed inside `acquire`, so the lock was not hers to release. "
        "Acquire before the `try`, not inside it."
    )


WITH_LOCK = Exercise(
    "with_lock",
    code=CODE,
    cases={
        "one deposit of 10 into an account of 100": "alone",
        "Ada deposits 10 and Bo 5, into an account of 100": "deposits",
        "Ada's work raises `ValueError`, and Bo wants the lock too": "error",
        "Ada may be killed at any moment, while Bo deposits 5": "kill",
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
    The `try` begins at the moment when the task has the lock, and no sooner. A kill
    that arrives during `acquire` therefore releases nothing, and every way out after
    it (a result, an error, a kill) passes through the `finally`. `release` is a plain
    call, so no second kill can land in the middle of it.
    """,
)
