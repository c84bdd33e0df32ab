"""An update whose wait cannot leave the critical section."""

from collections.abc import Callable, Generator, Hashable
from functools import partial
from math import prod
from typing import Any

from coro import Scheduler
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson13.bank import Account
from coro.course.lessons.slips import slip

CODE = """
def update_balance(account, compute):
    while True:
        old = account.balance
        new = yield from compute(old)
        if account.balance == old:
            account.balance = new
            return
"""

Factors = tuple[int, ...]


def setup(
    answer: Any, factors: Factors, scheduler: Scheduler
) -> Callable[[], Hashable]:
    account = Account(100)

    # Products are the same in any order, so there is one right final balance.
    def compute(factor: int, balance: int) -> Generator[None, None, int]:
        yield
        return balance * factor

    for factor in factors:
        update = answer(account, partial(compute, factor))
        scheduler.spawn(update, name=f"times {factor}")
    return lambda: account.balance


def probe(answer: Any, factors: Factors, log: Log) -> None:
    expected = 100 * prod(factors)
    log.every_schedule("the final balance", partial(setup, answer, factors), expected)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if miss.kind == "endless":
        return (
            "Each new try must start from a fresh reading, and a write ends the loop."
        )
    if miss.kind != "differs":
        return None
    if len(miss.case) == 1:
        return "The new balance is the result of `yield from compute(old)`. Store it."
    if len(miss.case) > 2:
        return "The balance can change during the second try too. Test after every try."
    if miss.actual in [100 * factor for factor in miss.case]:
        return (
            "One update is missing. If the balance changed while you waited, neither "
            "write your stale answer nor give up: compute again."
        )
    return (
        "An answer worked out from an old balance cannot be patched up, since you do "
        "not know what `compute` does. Ask it again."
    )


UPDATE_BALANCE = Exercise(
    "update_balance",
    code=CODE,
    cases={
        "a balance of 100, and one task that doubles it": (2,),
        "a balance of 100, and tasks that multiply it by 2 and by 3": (2, 3),
        "a balance of 100, and tasks that multiply it by 2, 3 and 5": (2, 3, 5),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "You cannot stop others from changing the balance while you wait. Can you tell "
        "afterwards whether they did?",
        "Keep the balance that you read. After the wait, compare it with the balance "
        "now, and write in that same step.",
        "If they differ, your answer is stale. Start again, as often as it takes.",
    ],
    why="""
    The critical section has shrunk to the comparison and the write, and they share a
    step. If the balance is what it was, the answer is as good as one computed this
    instant. If not, another task has finished its update, so every wasted try is
    progress for someone and the loop ends. Databases call this optimistic concurrency.
    It wastes work when many tasks compete, which is when a lock does better.
    """,
)
