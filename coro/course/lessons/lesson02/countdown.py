"""An iterator written by hand."""

import ast
from itertools import islice
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson02.iterator_slips import (
    diagnose_protocol,
    first_values,
    gives,
)

CODE = """
class Countdown:
    def __init__(self, start):
        self.remaining = start

    def __iter__(self):
        return self

    def __next__(self):
        if self.remaining <= 0:
            raise StopIteration
        value = self.remaining
        self.remaining -= 1
        return value
"""


def probe(answer: Any, start: int | None, log: Log) -> None:
    if start is None:
        short, long = answer(2), answer(9)
        log.call("`next` on each in turn", lambda: [*map(next, [short, long] * 2)])
        return
    countdown = answer(start)
    for call in range(1, start + 3):
        log.call(
            f"call {call} of `next`", next, countdown, catch=StopIteration, tag="next"
        )
        iter(countdown)  # A new loop may begin at any point.
    log.value(
        "`iter(countdown) is countdown`", iter(countdown) is countdown, tag="iter"
    )
    log.call(
        "a `for` loop over the exhausted countdown",
        list,
        islice(countdown, 9),
        tag="loop",
    )


def diagnose(miss: Miss) -> str | None:
    if told := diagnose_protocol(miss):
        return told
    if miss.kind != "differs":
        return None
    if miss.case is None and first_values(miss.answer(9), 2) == [9, 8]:
        return "Two countdowns share one count. Each must keep its own, on `self`."
    values = first_values(miss.answer(4))
    if values != [4, 3, 2, 1]:
        return f"{gives('Countdown(4)', values)} {explain(values, miss)}"
    if restarts(miss.answer, 1) or restarts(miss.answer, 2):
        return "`__iter__` starts the count again. It should only `return self`."
    if miss.expected is StopIteration and miss.index > miss.case:
        return (
            "An exhausted iterator stays exhausted: every later `next` raises too. "
            "Does the count still change in a call that raises?"
        )
    if miss.case == 0:
        return (
            "A countdown from 0 has no values. Does your test for the end come first?"
        )
    return "`Countdown(4)` works. What does your code do differently for this start?"


def restarts(answer: Any, calls: int) -> bool:
    """Whether a new loop, after so many values, goes back to the first."""
    countdown = answer(2)
    first_values(countdown, calls)
    iter(countdown)
    return first_values(countdown, 1) == [2]


def explain(values: list[Any], miss: Miss) -> str:
    """What the values of a countdown from 4 show."""
    if not values:
        return "It ends at once. Which number do you start from, and when do you raise?"
    if values in ([3, 2, 1, 0], [3, 2, 1]):
        return "The first value is lost. Do you subtract before you take the value?"
    if values == [4, 3, 2, 1, 0]:
        return "It must end after 1, but your test for the end lets 0 through."
    if values == [4, 3, 2]:
        return "It ends one value too soon. Look at your test for the end."
    if values[0] is None:
        return "`__next__` returns `None`. Does every way through it reach a `return`?"
    if values[:5] == [4, 3, 2, 1, 0]:
        if not miss.source.has(ast.Raise):
            return "It never ends, because nothing raises `StopIteration`."
        return "It does not stop after 1. When is your test for the end true?"
    if values[1:2] == values[:1]:
        return "The value never changes. Does each call change the number it returns?"
    if values[1:2] == [values[0] + 1]:
        return "You count up. Begin at `start` and go down."
    return "It should give 4, 3, 2, 1. Where does it start, and how far is each step?"


COUNTDOWN = Exercise(
    "countdown",
    code=CODE,
    cases={f"`Countdown({start})`": start for start in (1, 0, 2, 3, 7)}
    | {"`Countdown(2)` and `Countdown(9)` at once": None},
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Between two calls of `next`, the object must remember one number. Which?",
        "`__iter__` only returns `self`. `__next__` does one of two things: it raises "
        "`StopIteration`, or it returns a number.",
        "In `__next__`, test for the end first. Then save the current number, subtract "
        "one from the stored one, and return the number that you saved.",
    ],
    why="""
    `__next__` starts from its first line on every call, so the position must be kept on
    the object, in `self.remaining`. The test for the end comes first and changes
    nothing, which is why `Countdown(0)` is empty and why an exhausted countdown stays
    exhausted. `__iter__` returns `self`, so that a `for` loop can use the iterator.
    """,
)
