"""A timer heap from which a timer can be withdrawn."""

from enum import Enum
from typing import Any

from coro.course.authoring import Exercise, Log, Miss

CODE = """
from heapq import heappop, heappush
from itertools import count


class Timers:
    def __init__(self):
        self.heap = []
        self.live = {}
        self.tickets = count()

    def add(self, deadline, task):
        ticket = next(self.tickets)
        heappush(self.heap, (deadline, ticket))
        self.live[ticket] = task
        return ticket

    def cancel(self, ticket):
        self.live.pop(ticket, None)

    def next_deadline(self):
        while self.heap and self.heap[0][1] not in self.live:
            heappop(self.heap)
        return self.heap[0][0] if self.heap else None

    def pop_due(self, now):
        due = []
        while self.heap and self.heap[0][0] <= now:
            deadline, ticket = heappop(self.heap)
            if ticket in self.live:
                due.append(self.live.pop(ticket))
        return due
"""

# ("add", deadline, task), ("cancel", which add, from 0), ("next",) or ("pop", now).
Script = list[tuple[Any, ...]]


# These stand for tasks: like them, they have no order.
Task = Enum("Task", "a b c d e f g")


def probe(answer: Any, script: Script, log: Log) -> None:
    timers, tickets = answer(), []
    for verb, *arguments in script:
        if verb == "add":
            tickets.append(timers.add(arguments[0], Task[arguments[1]]))
        elif verb == "cancel":
            timers.cancel(tickets[arguments[0]])
        elif verb == "next":
            log.call("`next_deadline()`", timers.next_deadline, tag="next")
        else:
            log.call(
                f"`pop_due({arguments[0]})`", timers.pop_due, arguments[0], tag="pop"
            )


def diagnose(miss: Miss) -> str | None:
    cancels = any(verb == "cancel" for verb, *_ in miss.case)
    if miss.kind == "raised":
        if isinstance(miss.error, TypeError) and "not supported" in str(miss.error):
            return "Two deadlines are equal, so Python went on to compare the tasks."
        if isinstance(miss.error, IndexError):
            return "The heap can be empty. Check before you look at its first entry."
        if cancels and isinstance(miss.error, KeyError | ValueError):
            return "Cancelling a timer that has already gone must do nothing."
        return None
    if miss.expected_tag == "next" and cancels and miss.actual is not None:
        if miss.expected is None or miss.actual < miss.expected:
            return (
                "That deadline belongs to a cancelled timer, so a scheduler would wait "
                "for nothing. Drop every cancelled entry from the top of the heap."
            )
        return "After `remove` or `del`, a heap is out of order. It needs `heapify`."
    if not isinstance(miss.actual, list) or not isinstance(miss.expected, list):
        return (
            "`pop_due` returns a list of tasks." if miss.expected_tag == "pop" else None
        )
    if sorted(map(repr, miss.actual)) == sorted(map(repr, miss.expected)):
        return "The order is wrong: earliest deadline first, ties in the order added."
    if cancels and len(miss.actual) > len(miss.expected):
        return "A cancelled timer still rang."
    if cancels:
        return (
            "`cancel` withdraws one timer, not every timer of that task or deadline. "
            "So no two timers may ever get the same ticket."
        )
    return "Every timer with a deadline of `now` or earlier is due, and only once."


def adds(**deadlines: float) -> Script:
    return [("add", deadline, name) for name, deadline in deadlines.items()]


CASES: dict[str, Script] = {
    "`a` at 5": [*adds(a=5), ("next",), ("pop", 4), ("pop", 5), ("pop", 6), ("next",)],
    "`a` at 3, `b` at 1 and `c` at 2": [*adds(a=3, b=1, c=2), ("next",), ("pop", 9)],
    "`b`, `c` and `a`, all at 2": [*adds(b=2, c=2, a=2), ("pop", 2)],
    "`a` at 1 and `b` at 2, then `b` cancelled": [
        *adds(a=1, b=2),
        *[("cancel", 1), ("pop", 9), ("next",)],
    ],
    "`a` at 1, `b` at 2 and `c` at 3, then `b` and `a` cancelled": [
        *adds(a=1, b=2, c=3),
        *[("cancel", 1), ("cancel", 0), ("next",), ("pop", 9)],
    ],
    "`a` at 1, cancelled twice after it was due; `b` at 2": [
        *adds(a=1, b=2),
        *[("pop", 1), ("cancel", 0), ("cancel", 0), ("next",), ("pop", 2)],
    ],
    "`a` at 4, cancelled, then `a` at 4 again and `b` at 4": [
        *[*adds(a=4), ("cancel", 0)],
        *[*adds(a=4, b=4), ("pop", 4)],
    ],
    "`a` at 1 and `a` at 2 as well, then the second cancelled": [
        *[*adds(a=1), *adds(a=2)],
        *[("cancel", 1), ("pop", 9)],
    ],
    "`a` at 1 and `b` at 5; once `a` has rung, `c` at 3, then `c` cancelled": [
        *[*adds(a=1, b=5), ("pop", 1)],
        *[*adds(c=3), ("cancel", 2), ("pop", 9)],
    ],
    "`a` to `g` at 1, 5, 2, 6, 7, 3 and 4, then `a` cancelled": [
        *adds(a=1, b=5, c=2, d=6, e=7, f=3, g=4),
        *[("cancel", 0), ("next",), ("pop", 4), ("next",), ("pop", 9)],
    ],
}

TIMERS = Exercise(
    "timers",
    code=CODE,
    cases=CASES,
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Get `add`, `next_deadline` and `pop_due` working first: `TimedScheduler` has "
        "all three inside it. The ticket that breaks ties also names a timer.",
        "A heap gives up only its first entry cheaply. So let `cancel` leave the entry "
        "where it is, and merely note that the ticket no longer counts.",
        "Skip a dead entry when it reaches the top. That is in two places: `pop_due`, "
        "and also `next_deadline`.",
    ],
    why="""
    `live` says which timers count, and the heap only says in what order. Cancelling is
    one removal from a dictionary, however many timers there are. The dead entry stays
    in the heap until it comes to the top, where dropping it is cheap.

    `coro` does the same, and also rebuilds its heap once over half of it is dead, so
    that timers which are set and cancelled all day do not fill the memory.
    """,
)
