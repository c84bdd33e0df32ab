"""Python's protocol on top of PHP's."""

import ast
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson02.iterators import call_of_next, protocol_slip


class Cursor:
    """An iterator in PHP's style, which insists on being used as `foreach` would."""

    def __init__(self, pairs: list[tuple[Any, Any]], log: Log) -> None:
        self._pairs, self._require = pairs, log.require
        self._place = 0
        self._rewound = self._read = False

    def rewind(self) -> None:
        again = say("`rewind` was called a second time.")
        self._require(not self._rewound, again, tag="rewind")
        self._rewound = True

    def valid(self) -> bool:
        early = say("The cursor was used before `rewind`.")
        self._require(self._rewound, early, tag="rewind")
        return self._place < len(self._pairs)

    def key(self) -> Any:
        return self._pair("key")[0]

    def current(self) -> Any:
        return self._pair("current")[1]

    def next(self) -> None:
        skipped = say("The cursor was moved past a pair that had not been read.")
        self._require(not self.valid() or self._read, skipped)
        self._place, self._read = self._place + 1, False

    def _pair(self, method: str) -> tuple[Any, Any]:
        late = say("`{method}` was called while `valid()` was false.", method=method)
        self._require(self.valid(), late)
        self._read = True
        return self._pairs[self._place]


def probe(answer: Any, pairs: list[tuple[Any, Any]] | None, log: Log) -> None:
    if pairs is None:
        both = [answer(Cursor([(0, value)], log)) for value in "ab"]
        log.call(say("`next` on each in turn"), list, map(next, both))
        return
    iterator = answer(Cursor(pairs, log))
    for call in range(1, len(pairs) + 3):
        log.call(call_of_next(call), next, iterator, catch=StopIteration)
        iter(iterator)
    log.value("`iter(iterator) is iterator`", iter(iterator) is iterator, tag="iter")


def diagnose(miss: Miss) -> str | None:
    if told := protocol_slip(miss):
        return told
    if miss.expected_tag == "rewind":
        return say("Call `rewind` in `__init__` alone: that method runs just once.")
    if "'Cursor' object is not an iterator" in str(miss.error):
        return say("Python's `next` cannot move a cursor. Call its own `next` method.")
    if miss.kind != "differs" or miss.expected_tag == "iter":
        return None
    if len(miss.source.find("_.next()")) > len(miss.source.find("_.next()", ast.Expr)):
        return say(
            "A cursor's `next` only moves it, and returns `None`. The value comes from "
            "`current`."
        )
    if miss.index and miss.actual == miss.actual_all[miss.index - 1]:
        return say("The same pair comes again. Does each call move the cursor?")
    return None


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
        "a cursor with the keys `None`, `[1]` and `[1]` again": [
            (None, "a"),
            ([1], "b"),
            ([1], "c"),
        ],
        "two at once, over the pairs `(0, 'a')` and `(0, 'b')`": None,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Look at the PHP loop. Which calls happen once, and which once for each value?",
        "Every loop calls `__iter__`, so that is the wrong place for `rewind`.",
        "Nothing runs after `return`. Save the pair, move the cursor, and then return.",
    ],
    why="""
    `__next__` does three of PHP's jobs in the order of `foreach`: it tests, reads and
    moves. The pair is saved first, because moving changes what `key` and `current`
    give. `rewind` is in `__init__` since `__iter__` runs at the start of every loop,
    and an exhausted iterator must stay exhausted.
    """,
)
