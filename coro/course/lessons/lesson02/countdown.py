"""An iterator written by hand."""

from itertools import islice
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson02.iterators import (
    call_of_next,
    protocol_slip,
    restarts,
    trial,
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
        both = [answer(2), answer(9)]
        log.call(say("`next` on each in turn"), list, map(next, both * 2))
        return
    countdown = answer(start)
    for call in range(1, start + 3):
        log.call(call_of_next(call), next, countdown, catch=StopIteration)
        iter(countdown)  # A new loop may begin at any point.
    log.value(
        "`iter(countdown) is countdown`", iter(countdown) is countdown, tag="iter"
    )
    log.call(say("a loop over the exhausted countdown"), list, islice(countdown, 9))


def diagnose(miss: Miss) -> str | None:
    if (told := protocol_slip(miss)) or miss.kind != "differs":
        return told
    if told := trial(miss, [4], [4, 3, 2, 1], explain):
        return told
    if miss.case is None:
        return say("Two countdowns share one count. Each must keep its own, on `self`.")
    return restarts(miss) if miss.actual == miss.case else None


def explain(values: list[Any]) -> str | None:
    """What the values of a countdown from 4 show."""
    match values:
        case [4, 4, *_]:
            return say(
                "Each call of `__next__` starts again from its first line. Does it "
                "change a number on `self`, and use that number in the next call?"
            )
        case [3, 2, 1, *_]:
            return say("The 4 is lost. Do you subtract before you take the value?")
    return None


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
