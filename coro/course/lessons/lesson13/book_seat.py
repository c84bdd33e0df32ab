"""A seat that is chosen before a yield and claimed after it."""

import ast
from collections.abc import Callable, Generator, Hashable
from functools import partial
from typing import Any, NamedTuple

from coro import Cancelled, Scheduler
from coro.course.authoring import Exercise, Log, Miss, say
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

FAULTS = {
    "no seat": say("the number of customers who paid and have no seat"),
    "unpaid": say("the number of customers who have a seat and did not pay"),
    "twice": say("the number of customers who paid twice"),
    "lost": say("the number of failed payments after which a seat is not free"),
    "not told": say("the number of failed payments that raised no error"),
    "turned away": say("the number of customers who were refused a free seat"),
    "result": say("the number of customers who got a wrong result"),
}


class Show(NamedTuple):
    seats: int
    customers: tuple[str, ...]
    declined: str = ""  # whose payment raises `error`
    error: type[BaseException] = PermissionError
    sold: tuple[int, ...] = ()  # the indexes of further seats, which Ada has already


def setup(
    answer: Any, show: Show, fault: str, scheduler: Scheduler
) -> Callable[[], Hashable]:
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
            told[name] = show.error

    def fault_of(name: str) -> str | None:
        held = [n for n, who in enumerate(seats) if who == name and n not in show.sold]
        if paid.count(name) > 1:
            return "twice"
        if (name in paid) != bool(held):
            return "unpaid" if held else "no seat"
        if name == show.declined:
            if seats.count(None) + len(paid) != show.seats:
                return "lost"
            return None if told[name] is show.error else "not told"
        if not held and None in seats and show.seats >= len(show.customers):
            return "turned away"
        right = held == [told[name]] if held else told[name] is None
        return None if right else "result"

    for name in show.customers:
        scheduler.spawn(customer(name), name=name)
    return lambda: [*map(fault_of, show.customers)].count(fault)


def probe(answer: Any, show: Show, log: Log) -> None:
    for fault, what in FAULTS.items():
        log.every_schedule(what, partial(setup, answer, show, fault), 0, tag=fault)


def diagnose(miss: Miss) -> str | None:
    if told := clues.not_delegated(miss, "pay"):
        return told
    source, show = miss.source, miss.case
    fault = miss.expected_tag if miss.kind == "differs" else None
    if show.declined and isinstance(source.raised_at(miss.error), ast.Raise):
        fault = "not told"
    always_frees = any(
        line in block.finalbody
        for line in source.find("_[_] = None")
        for block in source.find(ast.Try)
    )
    match fault:
        case "no seat" if len(show.customers) > 1:
            return say(
                "Do you choose a free seat and claim it in one step, before any money "
                "is taken? Does anyone take or free a seat that is not theirs?"
            )
        case "no seat" if show.seats and always_frees:
            return say("A line in `finally` also runs after a payment that worked.")
        case "lost" if source.has("seats.remove(_)"):
            return say("`remove` makes the list shorter. Set the seat to `None`.")
        case "unpaid" | "lost" if show.declined and source.has(ast.ExceptHandler):
            return clues.uncaught(miss, show.error)
        case "unpaid" | "lost" if show.declined and not source.has(ast.Try):
            return say(
                "The seat was not free after `pay` raised. Give it back: set that "
                "same seat to `None` in an `except` around the payment."
            )
        case "not told":
            return clues.finally_returns(miss) or say(
                "The error from `pay` did not reach the caller. After you free the "
                "seat, does a bare `raise` pass it on?"
            )
    return None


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
        "the same, but her card is declined": Show(1, ("Ada",), "Ada", sold=(0, 2)),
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
