"""Two locks, taken in an order that depends on the caller."""

from collections.abc import Callable
from functools import partial
from typing import Any

from coro import Deadlock, Lock, Scheduler, TickClock, sleep
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.slips import slip
from coro.requests import Steps

STUB = """
def transfer(source, target, amount):
    yield from source.lock.acquire()
    yield from target.lock.acquire()
    try:
        yield from source.pay(target, amount)
    finally:
        target.lock.release()
        source.lock.release()
"""

CODE = """
def transfer(source, target, amount):
    first, second = sorted([source, target], key=lambda account: account.number)
    yield from first.lock.acquire()
    yield from second.lock.acquire()
    try:
        yield from source.pay(target, amount)
    finally:
        second.lock.release()
        first.lock.release()
"""

Transfers = list[tuple[int, int, int]]  # source, target, amount
APART = [(1, 2, 10), (4, 3, 25)]


class Account:
    number: int
    lock: Lock

    def __init__(self, seconds: int) -> None:
        self.balance, self._seconds = 100, seconds
        self.paid_unlocked = False

    def pay(self, target: "Account", amount: int) -> Steps:
        ours, theirs = self.balance, target.balance
        yield sleep(self._seconds)
        self.paid_unlocked |= self.lock.owner is None or target.lock.owner is None
        self.balance, target.balance = ours - amount, theirs + amount


def start(
    answer: Any, transfers: Transfers, scheduler: Scheduler, seconds: int = 0
) -> list[Account]:
    numbers = sorted({number for each in transfers for number in each[:2]})
    # An answer may order them by `id`, which must give the same order in every run.
    made = sorted((Account(seconds) for _ in numbers), key=id)
    locks = sorted((Lock() for _ in numbers), key=id)
    accounts = dict(zip(numbers, made, strict=True))
    for number, account, lock in zip(numbers, made, locks, strict=True):
        account.number, account.lock, lock.name = number, lock, f"account {number}"
    for source, target, amount in transfers:
        moving = answer(accounts[source], accounts[target], amount)
        scheduler.spawn(moving, name=f"{source} pays {target}")
    return list(accounts.values())


def setup(
    answer: Any, transfers: Transfers, scheduler: Scheduler
) -> Callable[[], tuple[int, ...]]:
    accounts = start(answer, transfers, scheduler)
    return lambda: tuple(account.balance for account in accounts)


def probe(answer: Any, transfers: Transfers, log: Log) -> None:
    if transfers == APART:
        scheduler = Scheduler(clock=TickClock(0))
        accounts = start(answer, transfers, scheduler, seconds=5)
        scheduler.run()
        log.value("the time that both take together", scheduler.now)
        log.require(
            not any(account.paid_unlocked for account in accounts),
            "`pay` ran while the `.lock` of one of its two accounts was free.",
        )
        return
    if len(transfers) == 1:
        scheduler = Scheduler(clock=TickClock(0))
        accounts = start(answer, transfers, scheduler)
        scheduler.run()
        held = [account.number for account in accounts if account.lock.owner]
        log.value("the list of accounts that are still locked", held, tag="held")
    balances = {number: 100 for each in transfers for number in each[:2]}
    for source, target, amount in transfers:
        balances[source] -= amount
        balances[target] += amount
    expect = tuple(balances[number] for number in sorted(balances))
    log.every_schedule("the row of balances", partial(setup, answer, transfers), expect)


def diagnose_one(miss: Miss) -> str | None:
    """Name what is wrong with a transfer that runs alone."""
    if isinstance(miss.error, Deadlock) or miss.kind == "deadlock":
        return "One transfer waits for itself. Does it ask for the same lock twice?"
    if isinstance(miss.error, TypeError) and "not supported between" in str(miss.error):
        return (
            "Accounts and locks have no order of their own. Compare each account's "
            "`.number`."
        )
    if node := clues.first(miss, "_.pay(amount, _)"):
        return f"The arguments of {clues.at(node)} are in the wrong order."
    if isinstance(miss.error, AttributeError) and isinstance(miss.error.obj, Account):
        return (
            "That object is an account. It has `.number`, `.balance`, `.lock` and "
            "`pay`."
        )
    if isinstance(miss.error, RuntimeError):
        return "Do you acquire each of the two locks once, and release those same two?"
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "held":
        return "A lock was never released. Both must be free at the end."
    if miss.actual == miss.expected[::-1]:
        return (
            "The money went the wrong way. Whatever the order of the locks, `source` "
            "pays `target`."
        )
    return (
        "The balances are wrong with only one transfer. Does `source.pay(target, "
        "amount)` run exactly once?"
    )


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if miss.kind == "rule":
        return (
            "The rest of the bank knows only each account's `.lock`, and not any "
            "lock of your own. Are both held while `pay` runs?"
        )
    if len(miss.case) == 1:
        return diagnose_one(miss)
    if miss.case == APART and miss.kind == "differs":
        if miss.actual < miss.expected:
            return (
                "No payment took its 5 seconds. Keep `pay`, and change only the "
                "locking."
            )
        return (
            "These two transfers share no account, but one waited for the other. Do "
            "they share a lock, or does one sleep?"
        )
    if miss.kind == "deadlock":
        if miss.source.mentions("balance"):
            return (
                "Balances can be equal, and they change, so they give the locks no "
                "fixed order. What is different for every account?"
            )
        return (
            "Each transfer holds one lock and waits for another. Do all of them take "
            "their locks in one order, whichever way the money goes?"
        )
    if miss.kind == "endless":
        return "Do you release and try again? That can go on for ever."
    if miss.kind == "raised":
        return None
    return (
        "An update was lost. `pay` changes two accounts. Are both locks held for all "
        "the time that it runs?"
    )


STUCK_TRANSFER = Exercise(
    "stuck_transfer",
    code=CODE,
    stub=STUB,
    cases={
        "account 1 pays 10 to account 2; each starts with 100": [(1, 2, 10)],
        "account 2 pays 10 to account 1; each starts with 100": [(2, 1, 10)],
        "1 pays 10 to 2, while 2 pays 25 to 1": [(1, 2, 10), (2, 1, 25)],
        "1 pays 2, 2 pays 3 and 3 pays 1": [(1, 2, 10), (2, 3, 25), (3, 1, 5)],
        "1 pays 2 while 4 pays 3, and `pay` takes 5 seconds": APART,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Two transfers run in opposite directions. Which lock does each take first?",
        "The philosophers agreed on an order for the chopsticks. What do accounts have "
        "that puts them in an order?",
    ],
    why="""
    A deadlock needs a circle of tasks, in which each holds a lock that the one before
    it wants. Now a task only waits for a higher number than the one that it holds.
    Numbers cannot rise all the way round a circle. So there is no circle, however many
    accounts and transfers there are.
    """,
)
