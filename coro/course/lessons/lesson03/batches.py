"""A stage of a pipeline that has something left when its input ends."""

from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson03.streams import Stream, diagnose_reading, drain


def probe(answer: Any, case: tuple[Any, int], log: Log) -> None:
    items, size = case
    stream = Stream(count(1), log) if items is None else None
    kept = drain(answer(stream or items, size), 3 if stream else 9, log, stream)
    log.value("the list of batches, looked at afterwards,", kept, tag="kept")


def diagnose(miss: Miss) -> str | None:
    if told := diagnose_reading(miss):
        return told
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "kept":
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
    probe=probe,
    diagnose=diagnose,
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
