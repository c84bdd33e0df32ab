"""Python's protocol on top of PHP's."""

import ast
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson02.iterator_slips import diagnose_protocol


class Cursor:
    """An iterator in PHP's style, which insists on being used as `foreach` would."""

    def __init__(self, pairs: list[tuple[Any, Any]], log: Log) -> None:
        self._pairs, self._log = pairs, log
        self._index = 0
        self._rewound = False

    def rewind(self) -> None:
        self._log.require(
            not self._rewound, "`rewind` was called a second time.", tag="rewind"
        )
        self._rewound = True

    def valid(self) -> bool:
        self._log.require(
            self._rewound, "The cursor was used before `rewind`.", tag="rewind"
        )
        return self._index < len(self._pairs)

    def key(self) -> Any:
        return self._pair("key")[0]

    def current(self) -> Any:
        return self._pair("current")[1]

    def next(self) -> None:
        self.valid()
        self._index += 1

    def _pair(self, method: str) -> tuple[Any, Any]:
        self._log.require(
            self.valid(), f"`{method}` was called with no value there.", tag="read"
        )
        return self._pairs[self._index]


def probe(answer: Any, pairs: list[tuple[Any, Any]], log: Log) -> None:
    iterator = answer(Cursor(pairs, log))
    log.value("`iter(iterator) is iterator`", iter(iterator) is iterator, tag="iter")
    for call in range(1, len(pairs) + 3):
        log.call(f"call {call} of `next`", next, iterator, catch=StopIteration)
        iter(iterator)


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, str(miss.error)
    if told := diagnose_protocol(miss):
        return told
    if "'Cursor' object is not" in error:
        return "The cursor has no `__next__`. Call its own methods: `cursor.next()`."
    if "'Cursor' object has no" in error:
        return "A cursor has only `rewind`, `valid`, `key`, `current` and `next`."
    if source.has("if _.valid(): raise _"):
        return "It raises while `valid()` is true. The end is when it is false."
    rewinds = source.find("_.rewind()")
    if miss.expected_tag == "rewind":
        if not rewinds:
            return "Nothing calls `rewind`. Call it once, in `__init__`."
        if rewinds != source.find("_.rewind()", source.function("__init__")):
            return "Only `__init__` runs just once, so `rewind` belongs there alone."
        return "`rewind` must be called exactly once, before any other method."
    moves = source.find("_.next()", source.function("__next__"))
    reads = source.find("_.key()") + source.find("_.current()")
    if len(source.find("_.next()")) > 1 and miss.expected is not StopIteration:
        return (
            "`next()` is called in two places. Does the cursor move once for each pair?"
        )
    always = [move for move in moves if move not in source.find("_.next()", ast.If)]
    if always and any(always[0].lineno < read.lineno for read in reads):
        return "A pair is skipped. Read the cursor before you move it."
    if miss.expected_tag == "read":
        if not source.has("_.valid()", source.function("__next__")):
            return (
                "`__next__` must ask `valid()` each time, before it reads the cursor."
            )
        return "It reads when `valid()` is false. Does your test come first, and raise?"
    if miss.kind != "differs" or miss.expected_tag == "iter":
        return None
    if miss.index > 1 and miss.actual == miss.actual_all[miss.index - 1]:
        return "The same pair comes again. Does each call reach the cursor's `next()`?"
    if miss.expected is StopIteration:
        return (
            "The cursor has no more values. Does your code raise `StopIteration` then?"
        )
    if miss.actual is StopIteration:
        if miss.expected[0] is None or not source.has("_.valid()"):
            return "Any value can be a key. Only `valid()` says that the end has come."
        return (
            "It ends while the cursor has a value. When do you raise, and is a pair "
            "skipped?"
        )
    if miss.actual == miss.expected[::-1]:
        return "The two parts are swapped. The key comes first."
    if miss.actual == list(miss.expected):
        return "That is a list. A pair must be a tuple, in round brackets."
    return "Each value must be a tuple of `key()` and `current()`. What do you return?"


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
