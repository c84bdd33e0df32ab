"""Moving money with no yield between the test and the two writes."""

import ast
from collections.abc import Callable, Generator, Hashable
from contextlib import suppress
from typing import Any, NamedTuple

from coro import Scheduler
from coro.course.authoring import Exercise, Log, Miss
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

LABELS = {
    "balances": "the pair of balances at the end",
    "results": "the results, in sorted order",
    "total": "the total that `auditor` sees",
    "early": "the balance of `target` when the approval comes",
    "approvals": "the number of approvals given",
}


class Payments(NamedTuple):
    """Some transfers of `amount` each, from an account of 100 to one of 0."""

    amount: int
    transfers: int
    audited: bool = False
    late: int = 0  # how much of the 100 arrives only during the approval
    refused: bool = False  # `approve` raises


def probe(answer: Any, case: Payments, log: Log) -> None:
    def watching(tag: str) -> Callable[[Scheduler], Callable[[], Hashable]]:
        def setup(scheduler: Scheduler) -> Callable[[], Hashable]:
            source, target = Account(100 - case.late), Account(0)
            approvals, totals = [], []

            def approve() -> Generator[None, None, None]:
                yield
                if case.refused:
                    raise PermissionError("not approved")
                source.balance += case.late
                approvals.append(target.balance)

            def transfer() -> Steps:
                with suppress(PermissionError):
                    return (yield from answer(source, target, case.amount, approve))

            def auditor() -> Generator[None, None, None]:
                totals.append(source.balance + target.balance)
                yield from ()

            tasks = [
                scheduler.spawn(transfer(), name=name)
                for name in ("Ada", "Bo", "Cy")[: case.transfers]
            ]
            if case.audited:
                scheduler.spawn(auditor())
            outcomes: dict[str, Callable[[], Hashable]] = {
                "balances": lambda: (source.balance, target.balance),
                "results": lambda: tuple(sorted((t.result for t in tasks), key=repr)),
                "total": lambda: totals[0],
                "approvals": lambda: len(approvals),
                "early": lambda: approvals[0],
            }
            return outcomes[tag]

        return setup

    if case.refused:
        log.every_schedule(LABELS["balances"], watching("balances"), (100, 0))
        return
    paid = min(case.transfers, 100 // case.amount)
    moved = paid * case.amount
    expected: dict[str, Hashable] = {
        "balances": (100 - moved, moved),
        "results": (False,) * (case.transfers - paid) + (True,) * paid,
    }
    if paid == case.transfers:
        expected["approvals"] = paid
    if paid == case.transfers == 1:
        expected["early"] = 0
    if case.audited:
        expected["total"] = 100
    for tag, outcome in expected.items():
        log.every_schedule(LABELS[tag], watching(tag), outcome, tag=tag)


def diagnose_one(miss: Miss) -> str | None:
    """Name what is wrong with the balances after a single transfer."""
    amount, (source, target) = miss.case.amount, miss.actual
    if miss.source.has("approve()", ast.UnaryOp) or any(
        miss.source.has("approve()", each.test) for each in miss.source.find(ast.If)
    ):
        return (
            "`approve()` gives `None`, so do not test its result. When it comes "
            "back, the transfer is approved."
        )
    if amount > 100:
        return (
            "`source` held less than `amount`, but a balance changed. Do you test "
            "before you change anything?"
        )
    if (source, target) == (100, 0):
        tests = miss.source.find(ast.Compare)
        look = f" Look at {clues.at(tests[0])}." if len(tests) == 1 else ""
        if amount == 100:
            return f"A balance of exactly `amount` is enough.{look}"
        if miss.source.has("target.balance", ast.Compare):
            return f"You test the balance of `target`. It is `source` that pays.{look}"
        if not any(
            isinstance(each.ctx, ast.Store) for each in miss.source.find("_.balance")
        ):
            return (
                "Nothing is ever stored in an account's `.balance`. A change to a "
                "local variable does not change the account."
            )
        return (
            "`source` held enough, but no money moved. Is your test the right way "
            f"round?{look}"
        )
    if (source, target) == (100 + amount, -amount):
        return "The money went the wrong way. It should go from `source` to `target`."
    if source != 100 - amount:
        return (
            f"`source` should have {amount} less than before. Which line takes it out?"
        )
    return f"`target` should have {amount} more than before. Which line adds it?"


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss) or clues.not_delegated(miss, "approve"):
        return advice
    if miss.kind != "differs":
        return None
    if miss.case.refused:
        return "`approve` raised, so it never returned. Why does your code go on?"
    if miss.case.late:
        return "Is the balance of `source` read only after the approval?"
    if miss.expected_tag == "approvals":
        return (
            "Each transfer needs exactly one approval. How often does `yield from "
            "approve()` run?"
        )
    if miss.expected_tag == "early":
        return "The money moved before the transfer was approved."
    if miss.expected_tag == "total":
        return (
            "At a yield, the money was in neither account, or in both. No yield may "
            "come between the two changes."
        )
    if miss.expected_tag == "results":
        moved = "moved" if miss.case.amount <= 100 else "did not move"
        if miss.case.transfers == 1:
            return (
                f"The money {moved}, so the result should be `{miss.expected[0]}`. "
                "What do you return in that case?"
            )
        return "Does each transfer return `True` only if its own money moved?"
    if miss.case.transfers == 1:
        return diagnose_one(miss)
    if node := clues.first(miss, "target.balance = amount"):
        return f"{clues.at(node)} replaces the balance. It should add to it."
    if miss.actual[0] < 0:
        return (
            "Both transfers saw enough money, and then both took it. What you test "
            "before a yield may be false after it."
        )
    return "An update was lost. Is a balance read before a yield, and written after it?"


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
