"""Lesson 02, after `countdown`: laziness, exhaustion, and PHP's protocol."""

import inspect
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss

RETURN_SELF = "An iterator is its own iterator: `__iter__` should `return self`."


def diagnose_protocol(miss: Miss) -> str | None:
    """The mistakes that any iterator class can make."""
    if isinstance(getattr(miss.error, "obj", None), miss.answer):
        return "Set each attribute in `__init__`: `next` may come before `iter`."
    if inspect.isgenerator(miss.actual):
        return "`__next__` hands back one value for each call: `return`, not `yield`."
    if miss.how == "gives" and (
        miss.actual is StopIteration or isinstance(miss.actual, StopIteration)
    ):
        return "You return `StopIteration` as a value. It has to be raised."
    return None


def probe_first_few(answer: Any, case: tuple[Any, int], log: Log) -> None:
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
            log.value(f"the number of values taken before call {call}", taken)
        log.call(f"call {call} of `next`", next, few, catch=StopIteration)
    log.value("`iter(few) is few`", iter(few) is few)
    log.call("a `for` loop over the used-up iterator", list, few)


def diagnose_first_few(miss: Miss) -> str | None:
    if told := diagnose_protocol(miss):
        return told
    if "is not an iterator" in str(miss.error):
        return "`items` may be only an iterable. Get its iterator with `iter(items)`."
    if miss.kind == "raised" and isinstance(miss.error, IndexError | TypeError):
        if "non-iterator" in str(miss.error):
            return RETURN_SELF
        return "Not every iterable has a length or indexes. Use `iter` and `next`."
    if miss.kind == "rule" or ("taken" in miss.what and miss.index == 0):
        return "It reads ahead. Take each value in `__next__`, when it is asked for."
    if "taken" in miss.what:
        return "A value is taken and then dropped. Test the limit before `next`."
    if "iter(" in miss.what or "used-up" in miss.what:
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
        "the first 2 of an endless iterator of 10, 20, 30, …": (None, 2),
    },
    probe=probe_first_few,
    diagnose=diagnose_first_few,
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


def probe_shares(answer: Any, votes: Callable[[], object], log: Log) -> None:
    result = answer(votes())
    if isinstance(result, list):
        # Dividing first or multiplying first may differ in the last digit.
        result = [round(share, 9) for share in result]
    log.value("the result", result)


def diagnose_shares(miss: Miss) -> str | None:
    if isinstance(miss.error, ZeroDivisionError):
        return "The total is 0. Were the votes used up before `sum` saw them?"
    if isinstance(miss.error, TypeError | AttributeError):
        return "An iterator cannot be measured, sliced or copied. It has only `next`."
    if miss.actual == [] and isinstance(miss.case(), map):
        return "Not every iterator can be copied or restarted. Keep the values instead."
    if miss.actual == []:
        return (
            "The first pass uses the iterator up, and `iter` does not rewind it. Keep "
            "the values somewhere that you can go through twice."
        )
    return None


VOTE_SHARES = Exercise(
    "vote_shares",
    code="""
    def shares(votes):
        counts = list(votes)
        total = sum(counts)
        return [100 * count / total for count in counts]
    """,
    stub="""
    def shares(votes):
        total = sum(votes)
        return [100 * count / total for count in votes]
    """,
    cases={
        "`shares([])`": lambda: [],
        "`shares([1, 3])`": lambda: [1, 3],
        "`shares(iter([1, 3]))`": lambda: iter([1, 3]),
        '`shares(map(int, ["1", "3"]))`': lambda: map(int, ["1", "3"]),
        "`shares(iter([7, 2, 2, 10]))`": lambda: iter([7, 2, 2, 10]),
        "`shares(iter([]))`": lambda: iter([]),
    },
    probe=probe_shares,
    diagnose=diagnose_shares,
    hints=[
        "How many times does `shares` go through `votes`? `sum` counts as one.",
        "You need the total before the first share, so two passes cannot be avoided. "
        "What kind of object allows two?",
    ],
    why="""
    `sum` exhausted the iterator, so the comprehension found nothing and made an empty
    list. `list(votes)` goes through the argument just once, and a list gives each later
    pass a new iterator.
    """,
)


class Cursor:
    """An iterator in PHP's style, which insists on being used as `foreach` would."""

    def __init__(self, pairs: list[tuple[Any, Any]], log: Log) -> None:
        self._pairs, self._log = pairs, log
        self._index = 0
        self._rewound = False

    def rewind(self) -> None:
        self._log.require(self._index == 0, "`rewind` was called after moving on.")
        self._rewound = True

    def valid(self) -> bool:
        self._log.require(self._rewound, "The cursor was used before `rewind`.")
        return self._index < len(self._pairs)

    def key(self) -> Any:
        return self._pair("key")[0]

    def current(self) -> Any:
        return self._pair("current")[1]

    def next(self) -> None:
        self.valid()
        self._index += 1

    def _pair(self, method: str) -> tuple[Any, Any]:
        self._log.require(self.valid(), f"`{method}` was called with no value there.")
        return self._pairs[self._index]


def probe_from_php(answer: Any, pairs: list[tuple[Any, Any]], log: Log) -> None:
    iterator = answer(Cursor(pairs, log))
    log.value("`iter(iterator) is iterator`", iter(iterator) is iterator)
    for call in range(1, len(pairs) + 3):
        log.call(f"call {call} of `next`", next, iterator, catch=StopIteration)
        iter(iterator)


def diagnose_from_php(miss: Miss) -> str | None:
    if told := diagnose_protocol(miss):
        return told
    if miss.kind == "rule":
        return (
            "Keep to the order of `foreach`: `rewind` once, in `__init__`. Then, for "
            "each value, `valid`, then `key` and `current`, and `next` last."
        )
    if "non-iterator" in str(miss.error) or (miss.index == 0 and miss.actual is False):
        return RETURN_SELF
    if "'Cursor' object is not" in str(miss.error):
        return "The cursor has no `__next__`. Call its own methods: `cursor.next()`."
    if miss.kind != "differs":
        return None
    if miss.index > 1 and miss.actual == miss.actual_all[miss.index - 1]:
        return "The same pair comes again. `current` does not move on; `next` does."
    if miss.expected is not StopIteration:
        if miss.actual is StopIteration:
            return "A pair is skipped. Read the cursor before you move it."
        return "Hand out a tuple of what `key()` and `current()` give, in that order."
    return "When `valid()` is false, raise `StopIteration`."


FROM_PHP = Exercise(
    "from_php",
    code="""
    class FromPhp:
        def __init__(self, cursor):
            self.cursor = cursor
            cursor.rewind()

        def __iter__(self):
            return self

        def __next__(self):
            if not self.cursor.valid():
                raise StopIteration
            pair = self.cursor.key(), self.cursor.current()
            self.cursor.next()
            return pair
    """,
    cases={
        "a cursor over one page": [(0, "page 1")],
        "an empty cursor": [],
        "a cursor with the keys `'tea'`, `'soup'` and `'rice'`": [
            ("tea", 2),
            ("soup", None),
            ("rice", 0),
        ],
    },
    probe=probe_from_php,
    diagnose=diagnose_from_php,
    hints=[
        "Look at the PHP loop. Which calls happen once, and which once for each value?",
        "Every loop calls `__iter__`, so that is the wrong place for `rewind`.",
        "Nothing runs after `return`. Save the pair, move the cursor, and then return.",
    ],
    why="""
    `__next__` does three of PHP's jobs in the order of `foreach`: it tests, reads and
    moves. The pair is saved first, because moving changes what `key` and `current`
    give. `rewind` is in `__init__` since `__iter__` runs at the start of every loop,
    and a used-up iterator must stay used up.
    """,
)
