"""An update whose wait cannot leave the critical section."""

from collections.abc import Callable, Generator, Hashable
from functools import partial, reduce
from typing import Any, NamedTuple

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


class Updates(NamedTuple):
    """All multiply or all add, so that every order ends with the same balance."""

    numbers: tuple[int, ...]
    add: bool = False
    teller: int = 0  # what another task multiplies the balance by, in one step

    def apply(self, number: int, balance: int) -> int:
        return balance + number if self.add else balance * number


def setup(answer: Any, case: Updates, scheduler: Scheduler) -> Callable[[], Hashable]:
    account = Account(100)

    def compute(number: int, balance: int) -> Generator[None, None, int]:
        yield
        return case.apply(number, balance)

    def teller() -> Generator[None, None, None]:
        account.balance *= case.teller
        yield from ()

    for number in case.numbers:
        update = answer(account, partial(compute, number))
        scheduler.spawn(update, name=f"{'plus' if case.add else 'times'} {number}")
    if case.teller:
        scheduler.spawn(teller())
    return lambda: account.balance


def probe(answer: Any, case: Updates, log: Log) -> None:
    expected = reduce(case.apply, case.numbers, 100) * (case.teller or 1)
    log.every_schedule("the final balance", partial(setup, answer, case), expected)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if miss.kind == "endless":
        return (
            "Does each new try start from a fresh reading, and does a write end the "
            "loop? It must not wait for another task, which may not get a turn."
        )
    if miss.kind != "differs":
        return None
    if miss.case.teller:
        return (
            "`teller` shares only the balance with you, and knows nothing of a lock or "
            "flag of yours. Let the balance itself tell you that it has changed."
        )
    if len(miss.case.numbers) == 1:
        return "The new balance is the result of `yield from compute(old)`. Store it."
    if len(miss.case.numbers) > 2:
        return "The balance can change during the second try too. Test after every try."
    if miss.actual in [miss.case.apply(number, 100) for number in miss.case.numbers]:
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
        "a balance of 100, and one task that doubles it": Updates((2,)),
        "a balance of 100, and tasks that multiply it by 2 and by 3": Updates((2, 3)),
        "a balance of 100, and tasks that multiply it by 2, 3 and 5": Updates(
            (2, 3, 5)
        ),
        "a balance of 100, and tasks that add 10 and 20": Updates((10, 20), add=True),
        "a task that doubles 100, and a `teller` that triples it in one step": Updates(
            (2,), teller=3
        ),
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
