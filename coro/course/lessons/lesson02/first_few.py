"""An iterator that takes no more than it is asked for."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson02.iterators import (
    call_of_next,
    protocol_slip,
    restarts,
    trial,
)


def probe(answer: Any, case: tuple[Any, int] | None, log: Log) -> None:
    if case is None:
        both = [answer("abc", 2), answer("xyz", 2)]
        log.call(say("`next` on each in turn"), list, map(next, both * 2))
        return
    items, limit = case
    taken = 0

    def endless() -> Iterator[int]:
        nonlocal taken
        for taken in count(1):
            log.require(
                taken < 100, say("It tries to read all of an endless iterator.")
            )
            yield 10 * taken

    source = endless()
    few = answer(source if items is None else items, limit)
    for call in range(1, limit + 3):
        if items is None:
            log.value(
                say("the number of values taken before call {number}", number=call),
                taken,
                tag="taken",
            )
        log.call(call_of_next(call), next, few, catch=StopIteration)
        iter(few)  # A new loop may begin at any point.
    log.value("`iter(few) is few`", iter(few) is few, tag="iter")
    log.call(say("a loop over the exhausted iterator"), list, few, tag="iter")
    if items is None:
        log.value(say("the next value for other code"), next(source, None))


def diagnose(miss: Miss) -> str | None:
    if told := protocol_slip(miss):
        return told
    as_a_list = re.search("no len|subscript|'slice'", str(miss.error))
    if as_a_list or isinstance(miss.error, LookupError):
        return say(
            "Not every iterable has a length or indexes, and it may have fewer values "
            "than `limit`. Use `iter` and `next`."
        )
    if miss.kind == "rule" or (miss.expected_tag == "taken" and miss.index == 0):
        return say("It reads ahead. Take each value only when `__next__` is called.")
    if miss.kind != "differs":
        return None
    if told := trial(miss, ["abcdefgh", 3], list("abc"), explain):
        return told
    if miss.expected_tag == "taken":
        return say(
            "It takes a value that it does not return in that call. Do you test the "
            "limit before you call `next`?"
        )
    if miss.actual is StopIteration and not miss.expected:
        return say("`0` and `None` are values too. Only `StopIteration` ends `items`.")
    return restarts(miss) if miss.how == "gives" else None


def explain(values: list[Any]) -> str | None:
    """What the first three letters of the alphabet show."""
    if values[:2] == ["a", "a"]:
        return say(
            "It never moves on. Do you call `iter` only once, and take a new value "
            "from that iterator in each call?"
        )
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
        "the first 0 of an endless iterator": (None, 0),
        '`FirstFew("abc", 2)` and `FirstFew("xyz", 2)` at once': None,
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
    is. The limit is tested before `next`, so no value is taken and then dropped. If
    `items` ends first, its own `StopIteration` passes through and ends this iterator.
    """,
)
