"""Two locks, taken in an order that depends on the caller."""

from collections.abc import Callable
from functools import partial
from typing import Any

from coro import Lock, Scheduler, TickClock, sleep
from coro.course.authoring import Exercise, Log, Miss, say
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
QUEUES = [(1, 2, 10), (1, 2, 10), (4, 3, 25), (4, 3, 25)]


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
    timed = transfers in (APART, QUEUES)
    if timed or len(transfers) == 1:
        scheduler = Scheduler(clock=TickClock(0))
        accounts = start(answer, transfers, scheduler, seconds=5)
        scheduler.run()
        held = [account.number for account in accounts if account.lock.owner]
        log.value(say("the list of accounts that are still locked"), held)
    if timed:
        log.value(say("the time that they take together"), scheduler.now, tag="time")
        unlocked = say("`pay` ran while the `.lock` of one of its accounts was free.")
        log.require(not any(each.paid_unlocked for each in accounts), unlocked)
        return
    balances = {number: 100 for each in transfers for number in each[:2]}
    for source, target, amount in transfers:
        balances[source] -= amount
        balances[target] += amount
    expect = tuple(balances[number] for number in sorted(balances))
    begin = partial(setup, answer, transfers)
    log.every_schedule(say("the row of balances"), begin, expect, tag="balances")


def diagnose(miss: Miss) -> str | None:
    if told := slip(miss):
        return told
    if "not supported between" in str(miss.error):
        return say(
            "Accounts and locks have no order of their own. Compare each account's "
            "`.number`."
        )
    alone = len(miss.case) == 1
    if miss.kind == "deadlock" and not alone:
        return say(
            "Each transfer holds one lock and waits for another. Do all of them take "
            "their locks in one order, whichever way the money goes, and whatever the "
            "balances are?"
        )
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "time" and miss.actual > miss.expected:
        return say(
            "Transfers that share no account did not overlap. Is there a lock that "
            "all of them take?"
        )
    if miss.expected_tag == "balances" and not alone:
        return say(
            "`pay` changes two accounts. Is the `.lock` of each held for all the time "
            "that it runs?"
        )
    if miss.expected_tag == "balances" and miss.actual == miss.expected[::-1]:
        return say(
            "The money went the wrong way. Whatever the order of the locks, `source` "
            "pays `target`."
        )
    return None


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
        "1 pays 2 twice while 4 pays 3 twice, and `pay` takes 5 seconds": QUEUES,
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
