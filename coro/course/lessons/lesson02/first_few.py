"""An iterator that takes no more than it is asked for."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson02.iterator_slips import RETURN_SELF, diagnose_protocol


def probe(answer: Any, case: tuple[Any, int], log: Log) -> None:
    items, limit = case
    taken = 0

    def endless() -> Iterator[int]:
        nonlocal taken
        for taken in count(1):
            log.require(taken < 100, "It reads on and on from an endless iterator.")
            yield 10 * taken

    few = answer(endless() if items is None else items, limit)
    for call in range(1, limit + 3):
        if items is None:
            log.value(
                f"the number of values taken before call {call}", taken, tag="taken"
            )
        log.call(f"call {call} of `next`", next, few, catch=StopIteration)
    log.value("`iter(few) is few`", iter(few) is few, tag="iter")
    log.call("a `for` loop over the used-up iterator", list, few, tag="iter")


def diagnose(miss: Miss) -> str | None:
    if told := diagnose_protocol(miss):
        return told
    if "is not an iterator" in str(miss.error):
        return "`items` may be only an iterable. Get its iterator with `iter(items)`."
    if miss.kind == "raised" and isinstance(miss.error, LookupError | TypeError):
        if "non-iterator" in str(miss.error):
            return RETURN_SELF
        return "Not every iterable has a length or indexes. Use `iter` and `next`."
    if miss.kind == "rule" or (miss.expected_tag == "taken" and miss.index == 0):
        return "It reads ahead. Take each value in `__next__`, when it is asked for."
    if miss.expected_tag == "taken":
        return "A value is taken and then dropped. Test the limit before `next`."
    if miss.expected_tag == "iter":
        return RETURN_SELF
    if miss.kind == "differs" and miss.index and miss.actual == miss.actual_all[0]:
        return "It starts over each time. Call `iter` once, and keep the iterator."
    if miss.kind == "differs" and miss.expected is StopIteration:
        if miss.actual is None:
            return "Returning `None` hands out one more value. Raise `StopIteration`."
        return "It goes past the limit. Do you count each value, and stop at `limit`?"
    if miss.actual is StopIteration:
        if not miss.expected:
            return "`0` and `None` are values too. Only `StopIteration` ends `items`."
        return "It ends too soon. Do you count a value before you test the limit?"
    return None


FIRST_FEW = Exercise(
    "first_few",
    code="""
    class FirstFew:
        def __init__(self, items, limit):
            self.iterator = iter(items)
            self.remaining = limit

        def __iter__(self):
            return self

        def __next__(self):
            if self.remaining <= 0:
                raise StopIteration
            self.remaining -= 1
            return next(self.iterator)
    """,
    cases={
        '`FirstFew("ab", 1)`': ("ab", 1),
        '`FirstFew("ab", 0)`': ("ab", 0),
        '`FirstFew("abcde", 3)`': ("abcde", 3),
        "`FirstFew([0, None], 4)`": ([0, None], 4),
        '`FirstFew({"tea": 3, "cake": 4}, 1)`': ({"tea": 3, "cake": 4}, 1),
        "the first 2 of an endless iterator of 10, 20, 30, …": (None, 2),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Remember two things: an iterator over `items`, and how many values are left.",
        "If `items` runs out, `next` raises `StopIteration` inside your `__next__`. "
        "Do you need to catch it?",
        "The order matters in `__next__`: test the limit first, and call `next` last.",
    ],
    why="""
    `iter` is called once, so there is one position, whatever kind of iterable `items`
    is. The limit is tested before `next`, so no value is taken only to be dropped. If
    `items` ends first, its own `StopIteration` passes through and ends this iterator.
    """,
)
