"""Python's protocol on top of PHP's."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson02.iterator_slips import RETURN_SELF, diagnose_protocol


class Cursor:
    """An iterator in PHP's style, which insists on being used as `foreach` would."""

    def __init__(self, pairs: list[tuple[Any, Any]], log: Log) -> None:
        self._pairs, self._log = pairs, log
        self._index = 0
        self._rewound = False

    def rewind(self) -> None:
        self._log.require(not self._rewound, "`rewind` was called a second time.")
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


def probe(answer: Any, pairs: list[tuple[Any, Any]], log: Log) -> None:
    iterator = answer(Cursor(pairs, log))
    log.value("`iter(iterator) is iterator`", iter(iterator) is iterator)
    for call in range(1, len(pairs) + 3):
        log.call(f"call {call} of `next`", next, iterator, catch=StopIteration)
        iter(iterator)


def diagnose(miss: Miss) -> str | None:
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
        if miss.actual is StopIteration and miss.expected[0] is None:
            return "Any value can be a key. Only `valid()` says that the end has come."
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
    and a used-up iterator must stay used up.
    """,
)
