"""An iterator that takes no more than it is asked for."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson02.iterator_slips import (
    diagnose_protocol,
    first_values,
    gives,
)


def probe(answer: Any, case: tuple[Any, int], log: Log) -> None:
    items, limit = case
    taken = 0

    def endless() -> Iterator[int]:
        nonlocal taken
        for taken in count(1):
            log.require(
                taken < 100, "It tries to read the whole of an endless iterator."
            )
            yield 10 * taken

    source = endless()
    few = answer(source if items is None else items, limit)
    for call in range(1, limit + 3):
        if items is None:
            log.value(
                f"the number of values taken before call {call}", taken, tag="taken"
            )
        log.call(f"call {call} of `next`", next, few, catch=StopIteration)
    log.value("`iter(few) is few`", iter(few) is few, tag="iter")
    log.call("a `for` loop over the exhausted iterator", list, few, tag="iter")
    if items is None:
        log.value("the next value for other code", next(source, None), tag="rest")


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, str(miss.error)
    if told := diagnose_protocol(miss):
        return told
    if "is not an iterator" in error and source.raised_at(miss.error):
        if not source.has("iter(_)"):
            return "`items` may be only an iterable. Get its iterator with `iter`."
        return "`next` needs the iterator that `iter` returns. Is that what it gets?"
    if source.has("next(self)", source.function("__next__")):
        return "`next(self)` calls this very method. Ask the iterator of `items`."
    if "'int' object is not iterable" in error:
        return "`iter` was given a number. Are `items` and `limit` mixed up?"
    if isinstance(miss.error, AttributeError) and miss.error.name == "next":
        return "In Python, `next` is a function. Write `next(iterator)`."
    if isinstance(miss.error, IndexError):
        return "`items` may have fewer values than `limit`. Use `iter` and `next`."
    if isinstance(miss.error, KeyError) or any(
        words in error for words in ("has no len", "not subscriptable", "'slice'")
    ):
        return "Not every iterable has a length or indexes. Use `iter` and `next`."
    if miss.kind == "rule" or (miss.expected_tag == "taken" and miss.index == 0):
        return "It reads ahead. Take each value in `__next__`, when it is asked for."
    if miss.kind != "differs":
        return None
    values = first_values(miss.answer("abcdefgh", 3))
    if values != list("abc"):
        trial = gives("FirstFew('abcdefgh', 3)", values)
        return f"{trial} {explain(values, miss)}"
    if miss.expected_tag == "taken":
        return "A value is taken and then dropped. Test the limit before `next`."
    if miss.expected_tag == "rest":
        return "Other code may want the rest of `items`. What do you do to it?"
    if miss.expected_tag == "iter":
        return "A new loop must not start it again. What does `__iter__` change?"
    if miss.actual is StopIteration and not miss.expected:
        return "`0` and `None` are values too. Only `StopIteration` ends `items`."
    if miss.case[1] == 0:
        return "A limit of 0 allows no value. Is the limit tested before the first?"
    if miss.expected is StopIteration and miss.index > miss.case[1]:
        return (
            "After it has ended once, every later `next` must raise too. Why not here?"
        )
    return None


def explain(values: list[Any], miss: Miss) -> str:
    """What the first three letters of the alphabet show."""
    if not values:
        return "It ends at once. Which line raises `StopIteration`, and why?"
    if values == list("abcd"):
        return "That is one past the limit. Check your comparison, and the first count."
    if values == list("ab"):
        return "It ends too soon. Check your comparison, and whether you count first."
    if values == list("abcdefg"):
        return (
            "The limit never stops it. Does each call move the count towards the limit?"
        )
    if values[:2] == ["a", "a"]:
        if miss.source.has("iter(_)", miss.source.function("__next__")):
            return "It starts again each time. Call `iter` once, and keep the iterator."
        return "It never moves on. Does each call take a new value?"
    if not all(isinstance(value, str) for value in values):
        return "Those are not the values of `items`. What does `__next__` return?"
    if values[0] != "a" or values[1:2] == ["c"]:
        return (
            "Values are skipped. Each call of `next` takes one: how many do you make?"
        )
    return "It should give three values. How does each call change your count?"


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
