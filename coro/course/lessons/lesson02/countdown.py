"""An iterator written by hand."""

from itertools import islice
from typing import Any

from coro.course.authoring import Exercise, Log, Miss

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
    log.value(
        "`iter(countdown) is countdown`", iter(countdown) is countdown, tag="iter"
    )
    log.call(
        "a `for` loop over the used-up countdown",
        list,
        islice(countdown, 9),
        tag="loop",
    )


def diagnose(miss: Miss) -> str | None:
    if miss.case is None:
        return "Two countdowns share one count. Keep it on `self`, not on the class."
    if miss.kind == "raised":
        if not hasattr(miss.answer, "__next__"):
            return "`next(x)` calls `x.__next__()`, and your class has no such method."
        if not hasattr(miss.answer, "__iter__") or "non-iterator" in str(miss.error):
            return "An iterator also needs `__iter__`, and it must `return self`."
        if isinstance(getattr(miss.error, "obj", None), miss.answer):
            return "Set each attribute in `__init__`: `next` may come before `iter`."
        return None
    if hasattr(miss.actual, "gi_frame"):
        return "`__next__` hands back one value for each call: `return`, not `yield`."
    if miss.expected is StopIteration:
        if miss.actual is None or isinstance(miss.actual, StopIteration):
            return "To a `for` loop, anything returned is one more value. Raise to end."
        if miss.actual is StopIteration:
            return "You return `StopIteration` as a value. It has to be raised."
        if miss.actual == 0:
            return "The countdown ends after 1. Does your test for the end let 0 by?"
        if miss.index > miss.case:
            return "A used-up iterator stays used up: every later `next` raises too."
        return "It does not end. Does each call count down, and test for the end?"
    if miss.expected_tag == "next":
        if miss.actual_all[: miss.case] == list(range(1, miss.case + 1)):
            return "You count up. Begin at `start` and go down."
        if miss.index == 0 and miss.actual in (miss.case - 1, StopIteration):
            return "The first value is lost. Do you subtract before you take the value?"
        return None
    if miss.expected_tag == "iter":
        return "An iterator is its own iterator: `__iter__` should `return self`."
    if miss.expected_tag == "loop":
        return "`__iter__` starts the count again. It should only `return self`."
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
    `__next__` starts from its first line on every call, so the position has to live on
    the object, in `self.remaining`. The test for the end comes first and changes
    nothing, which is why `Countdown(0)` is empty and why a used-up countdown stays used
    up. `__iter__` returns `self`, so that a `for` loop can take the iterator as it is.
    """,
)
