"""A seat that is chosen before a yield and claimed after it."""

import ast
from collections.abc import Callable, Generator, Hashable
from functools import partial
from typing import Any, NamedTuple

from coro import Cancelled, Scheduler
from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.lessons import clues

STUB = """
def book_seat(seats, name, pay):
    if None not in seats:
        return None
    seat = seats.index(None)
    yield from pay()
    seats[seat] = name
    return seat
"""

CODE = """
def book_seat(seats, name, pay):
    if None not in seats:
        return None
    seat = seats.index(None)
    seats[seat] = name
    try:
        yield from pay()
    except BaseException:
        seats[seat] = None
        raise
    return seat
"""

FAIR = "all in order"
PAID_TWICE = "{} paid twice"
NO_SEAT = "{} paid and has no seat"
UNPAID = "{} has a seat and did not pay"
WRONG_SEAT = "{} was told the wrong seat"
NOT_TOLD = "{} never heard that the payment failed"
TURNED_AWAY = "{} was turned away from a free seat"


class Show(NamedTuple):
    seats: int
    customers: tuple[str, ...]
    declined: str = ""  # whose payment raises `error`
    error: type[BaseException] = PermissionError
    sold: tuple[int, ...] = ()  # the indexes of further seats, which Ada has already


def setup(answer: Any, show: Show, scheduler: Scheduler) -> Callable[[], Hashable]:
    seats: list[str | None] = [None] * show.seats
    for seat in show.sold:
        seats.insert(seat, "Ada")
    paid: list[str] = []
    told: dict[str, object] = {}

    def pay(name: str) -> Generator[None, None, None]:
        yield
        if name == show.declined:
            raise show.error("the payment failed")
        paid.append(name)

    def customer(name: str) -> Generator[Any, Any, None]:
        try:
            told[name] = yield from answer(seats, name, partial(pay, name))
        except show.error:
            told[name] = "declined"

    def verdict() -> str:
        for name in show.customers:
            seated = [seat for seat, holder in enumerate(seats) if holder == name]
            seated = [seat for seat in seated if seat not in show.sold]
            if paid.count(name) > 1:
                return PAID_TWICE.format(name)
            if name in paid and not seated:
                return NO_SEAT.format(name)
            if seated and name not in paid:
                return UNPAID.format(name)
            if seated and seated != [told[name]]:
                return WRONG_SEAT.format(name)
            if name == show.declined and told[name] != "declined":
                return NOT_TOLD.format(name)
            if not seated and name != show.declined:
                if None in seats and show.seats >= len(show.customers):
                    return TURNED_AWAY.format(name)
                if told[name] is not None:
                    return WRONG_SEAT.format(name)
        return FAIR

    for name in show.customers:
        scheduler.spawn(customer(name), name=name)
    return verdict


def probe(answer: Any, show: Show, log: Log) -> None:
    log.every_schedule("the state of the bookings", partial(setup, answer, show), FAIR)


def diagnose_lost_seat(miss: Miss) -> str:
    """Say why a customer who has paid may have no seat."""
    source = miss.source
    if len(miss.case.customers) == 1 and miss.case.seats:
        if node := clues.in_finally(miss, "_[_] = None"):
            return (
                f"{clues.at(node)} is in `finally`, so it also frees the seat after a "
                "payment that worked. Free it only if `pay` raises."
            )
        return (
            "One customer paid, and their name is on no seat at the end. Do you "
            "write it into `seats`, and does it stay there?"
        )
    if not miss.case.seats:
        return "No seat was free, but the customer paid. Do you test before `pay`?"
    pay, claim = clues.first(miss, "pay()"), clues.first(miss, "seats[_] = _")
    if (
        pay
        and claim
        and pay.lineno < claim.lineno
        and not source.has("seats[_] = _", Loop)
    ):
        return (
            "Nothing kept the seat during the payment. Choose it and claim it in one "
            "step, before any money is taken."
        )
    return (
        "A customer paid, but another has the seat. Can a yield come between the "
        "choice of a seat and the claim? Does anyone free a seat that is not theirs?"
    )


def diagnose(miss: Miss) -> str | None:
    def found(verdict: str) -> bool:
        return miss.actual in map(verdict.format, miss.case.customers)

    if told := clues.not_delegated(miss, "pay"):
        return told
    if miss.kind == "raised" and isinstance(miss.error, ValueError):
        return (
            "`index` raises `ValueError` if it finds nothing. Do you test for a free "
            "seat first, in the same step?"
        )
    if node := clues.first(miss, "seats.append(_)"):
        return (
            f"{clues.at(node)} makes a new seat. Put the name on a seat that is free."
        )
    if miss.kind != "differs":
        return None
    if found(NO_SEAT):
        return diagnose_lost_seat(miss)
    if found(PAID_TWICE):
        return "A seat takes one payment. Call `pay` once."
    if found(UNPAID) and miss.case.declined:
        if not miss.source.has(ast.Try):
            return "The seat stayed claimed after `pay` raised. Give it back."
        if not any(
            each.finalbody for each in miss.source.find(ast.Try)
        ) and not clues.catchers(miss, miss.case.error):
            return (
                "`pay` can raise any kind of error, and your `except` did not catch "
                f"this one, a `{miss.case.error.__name__}`."
            )
        return (
            "The seat was still claimed after `pay` raised. Is `pay` inside the "
            "`try`, and is the seat then set to `None`?"
        )
    if found(UNPAID):
        return (
            "A customer got a seat with no payment. Does `yield from pay()` run for "
            "every seat?"
        )
    if found(NOT_TOLD):
        return clues.finally_returns(miss) or (
            "The error from `pay` did not reach the caller. After you free the "
            "seat, does a `raise` pass it on?"
        )
    if found(TURNED_AWAY):
        return (
            "A seat was free, but the customer got none. Is your test for a free "
            "seat the right way round, and does it look at every seat?"
        )
    return (
        "Does a customer take only one seat? The result should be the index of that "
        "seat in `seats`, or `None` if none is free. What do you return?"
    )


BOOK_SEAT = Exercise(
    "book_seat",
    code=CODE,
    stub=STUB,
    cases={
        "one seat and one customer": Show(1, ("Ada",)),
        "no seat and one customer": Show(0, ("Ada",)),
        "two seats and two customers": Show(2, ("Ada", "Bo")),
        "one seat and two customers": Show(1, ("Ada", "Bo")),
        "one seat and one customer, whose card is declined": Show(1, ("Ada",), "Ada"),
        "three seats and three customers, of whom Bo's card is declined": Show(
            3, ("Ada", "Bo", "Cy"), "Bo"
        ),
        "two seats and three customers": Show(2, ("Ada", "Bo", "Cy")),
        "Ada books again, with the seats `['Ada', None, 'Ada']`": Show(
            1, ("Ada",), sold=(0, 2)
        ),
        "a customer whose `pay` raises `Cancelled`, as after a kill": Show(
            1, ("Ada",), "Ada", Cancelled
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "What does a second customer see in `seats` while the first is paying?",
        "Paying first does not help: the seats may be gone by then. Move the write.",
        "If the seat is claimed first, what must happen when `pay` raises?",
    ],
    why="""
    One step now finds a free seat and writes a name on it, so two customers can never
    choose the same one. The slow payment comes afterwards, when the seat is safe. But
    now a claim may have to be undone. `except BaseException` with `raise` does that for
    a kill as well as for a declined card, and hides neither.
    """,
)
