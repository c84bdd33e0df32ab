"""An update whose wait cannot leave the critical section."""

import ast
from collections.abc import Callable, Generator, Hashable
from functools import partial, reduce
from typing import Any, NamedTuple

from coro import Scheduler
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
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
    deposits: int = 0  # how many asks are each overtaken by a deposit of 1

    def apply(self, number: int, balance: int) -> int:
        return balance + number if self.add else balance * number


def setup(answer: Any, case: Updates, scheduler: Scheduler) -> Callable[[], Hashable]:
    account = Account(100)
    deposits = iter([1] * case.deposits)

    def compute(number: int, balance: int) -> Generator[None, None, int]:
        yield
        if next(deposits, None):
            account.balance += 1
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
    expected = reduce(case.apply, case.numbers, 100 + case.deposits) * (
        case.teller or 1
    )
    log.every_schedule(say("the final balance"), partial(setup, answer, case), expected)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss) or clues.not_delegated(miss, "compute", "old"):
        return advice
    case, tasks = miss.case, len(miss.case.numbers)
    alone = tasks == 1 and not (case.teller or case.deposits)
    if miss.kind == "endless" and alone:
        return say(
            "No other task changes the balance here, so the first try should be the "
            "last. If the balance still equals the one that you read, do you write "
            "and then leave the loop?"
        )
    if miss.kind == "endless":
        return say(
            "Does each new try read the balance again? A loop must not wait for "
            "another task, which may not get a turn."
        )
    if miss.kind != "differs" or case.deposits:
        return None
    if case.teller:
        return say(
            "`teller` shares only the balance with you, and knows nothing of any lock "
            "or flag. Can the balance itself tell you that it has changed?"
        )
    if alone:
        return say(
            "With only one task, the answer of `compute` should replace "
            "`account.balance`. Does your write run, and which value does it store?"
        )
    if tasks > 2:
        return say(
            "The balance can change during the second try too. Do you test after "
            "every try?"
        )
    if miss.actual in [case.apply(number, 100) for number in case.numbers]:
        return say(
            "One update is missing. Do you test whether the balance changed during "
            "the wait, and write in that same step? If it changed, do you ask again "
            "with the new balance?"
        )
    if miss.source.has(ast.Sub | ast.Div | ast.FloorDiv):
        return say(
            "Do you correct an answer that came from an old balance? You do not know "
            "what `compute` does. Only a new answer is safe."
        )
    return None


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
        "a balance of 100, and one task that adds 0": Updates((0,), add=True),
        "a balance of 100, and two tasks that each add -100": Updates(
            (-100, -100), add=True
        ),
        "a task that doubles 100, and a `teller` that triples it in one step": Updates(
            (2,), teller=3
        ),
        "a task that doubles 100, while 1 is paid in during each of 12 asks": (
            Updates((2,), deposits=12)
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "You cannot stop others from changing the balance while you wait. Can you "
        "tell afterwards whether they did?",
        "Keep the balance that you read. After the wait, compare it with the balance "
        "now, and write in that same step.",
        "If they differ, your answer is out of date. Start again, as often as you "
        "need to.",
    ],
    why="""
    The critical section is now only the comparison and the write, and they are in one
    step. If the balance is the same as before, the answer is still right. If not,
    another task has finished its update. So each wasted try means that some task has
    made progress, and the loop ends. Databases call this optimistic concurrency. It
    wastes work when many tasks compete, and then a lock is better.
    """,
)
