"""The prediction of lesson 13, on races."""

import coro
from coro.course.authoring import Choice, Quiz

TWO_DEPOSITS = Quiz(
    "two_deposits",
    given={"coro": coro},
    program="""
    account = {"balance": 100}

    def deposit(amount):
        balance = account["balance"]
        yield  # wait for the bank's approval
        account["balance"] = balance + amount

    scheduler = coro.Scheduler()
    scheduler.spawn(deposit(10))
    scheduler.spawn(deposit(20))
    scheduler.run()
    print(account["balance"])
    """,
    choices=[
        Choice(
            "130",
            "It would be, if one deposit ended before the other began. But both read "
            "the balance before either writes it.",
        ),
        Choice(
            "120",
            "Both read 100. The first writes 110, and the second writes 120 over it.",
        ),
        Choice(
            "110",
            "One deposit is lost, but not that one. The last write stays, and it is "
            "the second task's.",
        ),
        Choice(
            "100",
            "The local `balance` is each task's own, but `account` is shared, and both "
            "do write to it.",
        ),
    ],
)
