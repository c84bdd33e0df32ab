"""Moving money with no yield between the test and the two writes."""

import ast
from collections.abc import Callable, Generator, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from coro import Scheduler
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson13.bank import Account
from coro.course.lessons.slips import slip
from coro.requests import Steps

CODE = """
def safe_transfer(source, target, amount, approve):
    yield from approve()
    if source.balance < amount:
        return False
    source.balance -= amount
    target.balance += amount
    return True
"""


class Payments(NamedTuple):
    """Some transfers of `amount` each, from an account of 100 to one of 0."""

    amount: int
    transfers: int
    audited: bool = False
    late: int = 0  # how much of the 100 arrives only during the approval
    refused: bool = False  # `approve` raises


def setup(
    answer: Any, case: Payments, asked: str, scheduler: Scheduler
) -> Callable[[], Hashable]:
    source, target = Account(100 - case.late), Account(0)
    seen = {"approvals": 0}

    def approve() -> Generator[None, None, None]:
        yield
        if case.refused:
            raise PermissionError("not approved")
        source.balance += case.late
        seen["approvals"] += 1
        seen["early"] = target.balance

    def transfer() -> Steps:
        with suppress(PermissionError):
            return (yield from answer(source, target, case.amount, approve))

    def auditor() -> Generator[None, None, None]:
        seen["total"] = source.balance + target.balance
        yield from ()

    names = ("Ada", "Bo", "Cy")[: case.transfers]
    tasks = [scheduler.spawn(transfer(), name=name) for name in names]
    if case.audited:
        scheduler.spawn(auditor())
    if asked == "balances":
        return lambda: (source.balance, target.balance)
    if asked == "results":
        return lambda: tuple(sorted((task.result for task in tasks), key=repr))
    return lambda: seen[asked]


def probe(answer: Any, case: Payments, log: Log) -> None:
    def expect(what: str, asked: str, value: Hashable) -> None:
        log.every_schedule(what, partial(setup, answer, case, asked), value, tag=asked)

    paid = 0 if case.refused else min(case.transfers, 100 // case.amount)
    moved = paid * case.amount
    expect(say("the pair of balances at the end"), "balances", (100 - moved, moved))
    if not case.refused:
        results = (False,) * (case.transfers - paid) + (True,) * paid
        expect(say("the sorted tuple of results"), "results", results)
    if paid == case.transfers:
        expect(say("the number of approvals given"), "approvals", paid)
    if paid == case.transfers == 1:
        expect(say("the balance of `target` when the approval comes"), "early", 0)
    if case.audited:
        expect(say("the total that `auditor` sees"), "total", 100)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss) or clues.not_delegated(miss, "approve"):
        return advice
    if miss.kind != "differs" or miss.case.refused:
        return None
    if miss.case.late:
        return say("Is the balance of `source` read only after the approval?")
    if miss.expected_tag == "total":
        return say(
            "At a yield, the money was in neither account, or in both. No yield may "
            "come between the two changes."
        )
    if miss.expected_tag == "results":
        return say("Do you return `True` if the money moved, and `False` if not?")
    if miss.expected_tag != "balances":
        return None
    if miss.case.amount == 100 and miss.actual == (100, 0):
        return say("A balance of exactly `amount` is enough.")
    if miss.actual == (100, 0) and any(
        not isinstance(miss.source.parent(wait), ast.Expr)
        for wait in miss.source.find("yield from approve()")
    ):
        return say(
            "No money moved. Do you test what `yield from approve()` gives? That is "
            "`None`: when it returns, the transfer is approved."
        )
    if miss.case.transfers == 1:
        return None
    if miss.actual[0] < 0:
        return say(
            "Both transfers saw enough money, and then both took it. What you test "
            "before a yield may be false after it."
        )
    if miss.source.has("_.balance = _"):
        return say(
            "An update was lost. Does each transfer add to or subtract from the "
            "balance as it is now, with no yield between the read and the write?"
        )
    return None


SAFE_TRANSFER = Exercise(
    "safe_transfer",
    code=CODE,
    cases={
        "one transfer of 30, from an account of 100 to one of 0": Payments(30, 1),
        "one transfer of 100, from an account of 100": Payments(100, 1),
        "one transfer of 101, from an account of 100": Payments(101, 1),
        "one transfer of 30, beside an auditor": Payments(30, 1, audited=True),
        "two transfers of 30, from an account of 100": Payments(30, 2),
        "two transfers of 60, from an account of 100": Payments(60, 2),
        "three transfers of 40, from an account of 100": Payments(40, 3),
        "one transfer of 30, whose `approve` raises": Payments(30, 1, refused=True),
        "one transfer of 60, from an account of 50 that gets 50 during the approval": (
            Payments(60, 1, late=50)
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Which lines read or write a balance? Together they are one critical section.",
        "The test of the balance belongs to that section too. The approval does not.",
    ],
    why="""
    The only yield comes first. The test and the two changes are then in one step. So no
    other transfer can spend the money after the test, and no auditor can look while the
    money is between the accounts.
    """,
)
