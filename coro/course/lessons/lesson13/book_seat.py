"""A seat that is chosen before a yield and claimed after it."""

from collections.abc import Callable, Generator, Hashable
from functools import partial
from typing import Any, NamedTuple

from coro import Scheduler
from coro.course.authoring import Exercise, Log, Miss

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
NOT_TOLD = "{} never heard that the card was declined"
TURNED_AWAY = "{} was turned away from a free seat"


class Show(NamedTuple):
    seats: int
    customers: tuple[str, ...]
    declined: str = ""  # whose card is refused


def setup(answer: Any, show: Show, scheduler: Scheduler) -> Callable[[], Hashable]:
    seats: list[str | None] = [None] * show.seats
    paid: list[str] = []
    told: dict[str, object] = {}

    def pay(name: str) -> Generator[None, None, None]:
        yield
        if name == show.declined:
            raise PermissionError("card declined")
        paid.append(name)

    def customer(name: str) -> Generator[Any, Any, None]:
        try:
            told[name] = yield from answer(seats, name, partial(pay, name))
        except PermissionError:
            told[name] = "declined"

    def verdict() -> str:
        for name in show.customers:
            seated = [seat for seat, holder in enumerate(seats) if holder == name]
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


def diagnose(miss: Miss) -> str | None:
    def found(verdict: str) -> bool:
        return miss.actual in map(verdict.format, miss.case.customers)

    if miss.kind != "differs":
        return None
    if found(NO_SEAT):
        return (
            "Nothing kept the seat while the payment went through. Choose it and claim "
            "it in one step, before any money is taken."
        )
    if found(PAID_TWICE):
        return "A seat takes one payment. Call `pay` once."
    if found(UNPAID) and miss.case.declined:
        return "The seat stayed claimed after `pay` raised. Give it back."
    if found(UNPAID):
        return "Every seat must still be paid for: `yield from pay()`."
    if found(NOT_TOLD):
        return "Once the seat is free again, raise the error on to the caller."
    return "Return the number of the seat that was taken, or `None` if none is free."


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
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "What does a second customer see in `seats` while the first is paying?",
        "Paying first does not help: the seats may be gone by then. Move the write.",
        "If the seat is claimed first, what must happen when `pay` raises?",
    ],
    why="""
    Finding a free seat and writing a name on it are now one step, so two customers can
    never choose the same one. The slow payment comes afterwards, when the seat is safe.
    The price is that a claim may have to be undone. `except BaseException` with `raise`
    does so for a kill as well as for a declined card, and hides neither.
    """,
)
