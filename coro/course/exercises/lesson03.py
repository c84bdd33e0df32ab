"""Lesson 03: stages of a pipeline, and when a generator's body runs."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss

NEEDS_YIELD = "The call should give a generator, so the function needs a `yield`."


class Stream:
    """An iterator that counts what is read from it."""

    def __init__(self, items: Iterable[Any], log: Log) -> None:
        self._items, self._log = iter(items), log
        self.read = 0

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Any:
        self._log.require(self.read < 100, "It reads on and on without yielding.")
        item = next(self._items)
        self.read += 1
        return item


def drain(generator: Any, calls: int, log: Log, stream: Stream | None) -> list[Any]:
    """Call `next` up to `calls` times, noting how far `stream` has been read."""
    log.require(isinstance(generator, Iterator), NEEDS_YIELD)
    values = []
    for call in range(1, calls + 1):
        value = log.call(f"call {call} of `next`", next, generator, catch=StopIteration)
        if value is StopIteration:
            break
        values.append(value)
        if stream:
            log.value(
                f"the number of items read by the end of call {call}", stream.read
            )
    return values


def diagnose_reading(miss: Miss) -> str | None:
    """The mistakes that any stage of a pipeline can make with its input."""
    if miss.error and isinstance(miss.error.__cause__, StopIteration):
        return (
            "`next` found the input empty, and a `StopIteration` that escapes from a "
            "generator becomes this `RuntimeError`. Catch it, or read with `for`."
        )
    if "is not an iterator" in str(miss.error):
        return "The input may be only an iterable. Use `for`, or call `iter` first."
    if any(words in str(miss.error) for words in ("has no len", "not subscriptable")):
        return "A stream has no length and no indexes. Go through it with `for`."
    if miss.kind == "rule" and miss.case[0] is None:
        return "An endless input never fits in a list. Yield as you read."
    if "items read" in miss.what and miss.kind == "differs":
        return "It reads ahead. Yield as soon as you can, before you read any more."
    return None


def probe_changes(answer: Any, case: tuple[Any], log: Log) -> None:
    (readings,) = case
    if readings is None:
        stream = Stream((number // 2 for number in count()), log)
        drain(answer(stream), 3, log, stream)
    else:
        # Each list is a new object, so that `is` cannot pass for `==`.
        fresh = [list(item) if isinstance(item, list) else item for item in readings]
        drain(answer(fresh), len(readings) + 1, log, None)


def diagnose_changes(miss: Miss) -> str | None:
    if told := diagnose_reading(miss):
        return told
    if miss.kind != "differs":
        return None
    if miss.index == 0:
        return (
            "The first reading always counts, whatever it is. Does your starting value "
            "for the previous reading happen to equal it?"
        )
    if miss.actual == miss.actual_all[miss.index - 1]:
        return "A repeat got through. Remember each reading, and compare with `!=`."
    if miss.expected in miss.expected_all[: miss.index]:
        return "An old value may come back. Compare only with the reading just before."
    return None


CHANGES = Exercise(
    "changes",
    code="""
    def changes(readings):
        first, previous = True, None
        for reading in readings:
            if first or reading != previous:
                yield reading
            first, previous = False, reading
    """,
    cases={
        f"`changes({readings})`": (readings,)
        for readings in [
            [5],
            [],
            [5, 5, 7],
            [5, 5, 7, 7, 5],
            [0, 0, 1],
            [None, None, 3, None],
            [[1], [1], [2]],
        ]
    }
    | {"the endless readings 0, 0, 1, 1, 2, 2, …": (None,)},
    probe=probe_changes,
    diagnose=diagnose_changes,
    hints=[
        "A local variable lasts from one `yield` to the next. What must you remember?",
        "No value can stand for “no reading yet”, since a reading may be any value. "
        "Keep a second variable that says whether this is the first.",
    ],
    why="""
    `previous` lives in the suspended frame, so it is still there at the next step. One
    step may read many readings, and ends only when it finds a change. `first` is kept
    apart from `previous`, so that a first reading of `None` is not taken for a repeat.
    """,
)


def probe_batches(answer: Any, case: tuple[Any, int], log: Log) -> None:
    items, size = case
    stream = Stream(count(1), log) if items is None else None
    kept = drain(answer(stream or items, size), 3 if stream else 9, log, stream)
    log.value("the list of batches, looked at afterwards,", kept)


def diagnose_batches(miss: Miss) -> str | None:
    if told := diagnose_reading(miss):
        return told
    if miss.kind != "differs":
        return None
    if "afterwards" in miss.what:
        return "You yield one list again and again. Start a new one after each `yield`."
    if miss.actual == []:
        return "No batch may be empty. Yield the last one only if it holds something."
    if miss.actual is StopIteration:
        return "The last items are lost. What is left over when the loop ends?"
    if not isinstance(miss.actual, list):
        return "Each batch should be a list, whatever kind of iterable `items` is."
    if len(miss.actual) > miss.case[1]:
        return "That batch is too long. Yield at `size` items, and then start afresh."
    if miss.index and miss.actual == miss.actual_all[0]:
        return "The first batch comes again. Go through `items` with one iterator."
    return None


BATCHES = Exercise(
    "batches",
    code="""
    def batches(items, size):
        batch = []
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch = []
        if batch:
            yield batch
    """,
    cases={
        f"`batches({items!r}, {size})`": (items, size)
        for items, size in [("ab", 2), ("", 2), ("abcde", 2), ([0, None, 0], 1)]
    }
    | {"batches of 3 from the endless 1, 2, 3, …": (None, 3)},
    probe=probe_batches,
    diagnose=diagnose_batches,
    hints=[
        "Collect items in a local list, and yield it when it is full.",
        "A generator may have more than one `yield`. One of them can follow the loop.",
        "`batch.clear()` empties the list that the caller is holding; `batch = []` "
        "does not.",
    ],
    why="""
    The test comes straight after `append`, so a full batch goes out before another item
    is read. `batch = []` makes a new list and leaves the caller's alone. The lines
    after the loop run when the input ends, which is the first moment at which you know
    that a short batch will never fill.
    """,
)


def probe_range(answer: Any, case: tuple[int, int], log: Log) -> None:
    first, last = case
    rendered: list[int] = []

    def render(number: int) -> str:
        rendered.append(number)
        return f"page {number}"

    try:
        pages = answer(first, last, render)
    except ValueError:
        log.event("the call raised `ValueError`")
        return
    log.event("the call returned")
    log.value("the list of pages rendered by the call itself", rendered)
    log.require(isinstance(pages, Iterator), "The call should return an iterator.")
    for call in range(1, last - first + 3):
        log.call(f"call {call} of `next`", next, pages, catch=StopIteration)
        log.value(f"the list of pages rendered by the end of call {call}", rendered)


def describe_range(miss: Miss) -> str | None:
    if miss.index or miss.kind != "differs":
        return None
    if miss.case[0] > miss.case[1]:
        return "The call should raise `ValueError`, but it returned."
    return "The call should return an iterator, but it raised `ValueError`."


def diagnose_range(miss: Miss) -> str | None:
    if "rendered" in miss.what and miss.kind == "differs":
        return "It is no longer lazy. Each page must wait for its own `next`."
    if miss.kind == "rule":
        return "Call the generator function that does the loop, and return the result."
    if miss.case[0] > miss.case[1] and miss.kind == "differs":
        return (
            "The test has to run in the call. A `yield` anywhere in a function delays "
            "all of its body, so the function with the test can have none."
        )
    if miss.index == 0 and miss.kind == "differs":
        return "That range is allowed. Refuse only a `first` greater than `last`."
    if miss.actual is StopIteration:
        return "It ends too soon. Every page up to and including `last` should come."
    return None


LATE_COMPLAINT = Exercise(
    "late_complaint",
    code="""
    def render_range(first, last, render):
        if first > last:
            raise ValueError("first must not come after last")

        def rendered():
            for number in range(first, last + 1):
                yield render(number)

        return rendered()
    """,
    stub="""
    def render_range(first, last, render):
        if first > last:
            raise ValueError("first must not come after last")
        for number in range(first, last + 1):
            yield render(number)
    """,
    cases={
        f"`render_range({first}, {last}, render)`": (first, last)
        for first, last in [(1, 1), (2, 4), (5, 2), (1, 0)]
    },
    probe=probe_range,
    describe=describe_range,
    diagnose=diagnose_range,
    hints=[
        "How much of a generator function's body does calling it run?",
        "The test must be in an ordinary function, and the loop in a generator. An "
        "ordinary function can return a generator.",
    ],
    why="""
    With a `yield` in it, all of `render_range` waited for the first `next`, the test
    included. Now it is an ordinary function, which tests at once and then returns a
    generator. The `yield` belongs to the inner function alone. A generator expression
    would do as well.
    """,
)
