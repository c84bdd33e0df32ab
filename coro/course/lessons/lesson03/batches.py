"""A stage of a pipeline that has something left when its input ends."""

import ast
from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson03.streams import Stream, diagnose_reading, drain, trial


def probe(answer: Any, case: tuple[Any, int], log: Log) -> None:
    items, size = case
    stream = Stream(count(1), log) if items is None else None
    kept = drain(answer(stream or items, size), 3 if stream else 9, log, stream)
    log.value("the list of batches, looked at afterwards,", kept, tag="kept")


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if told := diagnose_reading(miss):
        return told
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "kept":
        return "You change a list after you yield it. Start a new one for each batch."
    if source.has(ast.YieldFrom) and not isinstance(miss.actual, list):
        return "`yield from` gives the items one by one. To give the list, use `yield`."
    if miss.actual is not StopIteration and not isinstance(miss.actual, list):
        return "Each batch must be a list of items. What does your `yield` give?"
    values, told = trial(miss, "abcdefg", 3)
    texts = ["".join(map(str, batch)) for batch in values]
    if texts == ["abc", "def", "g"]:
        if miss.actual == []:
            return "No batch may be empty. Yield the last one only if it has an item."
        return "It works for a size of 3 and seven letters. What is different here?"
    return f"{told} {explain(texts, miss)}"


def explain(texts: list[str], miss: Miss) -> str:
    """What the batches of three from seven letters show."""
    match texts:
        case ["abc", "def"]:
            if len(miss.source.find(ast.Yield)) > 1:
                return "The last item is lost. When does your last `yield` run?"
            return "The last items are lost. What is left over when the loop ends?"
        case ["abc", "abc", *_]:
            return "The first batch comes again. Go through `items` with one iterator."
        case ["abc", longer, *_] if longer.startswith("abc"):
            return "The old items stay in the list. Start a new list after a `yield`."
        case ["abc"] | ["abc", ""]:
            return "It stops after one batch. What happens after the first `yield`?"
        case ["abc", "efg", *_]:
            return (
                "The item that arrives when a batch is full is lost. Append it first."
            )
        case ["abc", "defg"]:
            return (
                "Only the first batch is right. What must start again after a `yield`?"
            )
        case ["abcd" | "ab", *_] if texts[1:2] != ["abc"]:
            return "The size is wrong by one. Look at your test for a full batch."
        case ["abcdefg"]:
            return (
                "No batch counts as full. Is your test in the loop, and is it ever "
                "true?"
            )
        case ["a", "ab", *_]:
            return (
                "It yields batches that are not full. Which `yield` runs for each item?"
            )
        case ["a", "b", *_]:
            return (
                "Each batch has one item. When do you yield, and when do you start a "
                "new list?"
            )
        case ["g"] | []:
            return (
                "No batch gets full. Is the list made again for each item, or never "
                "filled?"
            )
        case ["", *_]:
            return (
                "The list is empty at the `yield`. Do you empty it first, or never "
                "fill it?"
            )
    return "It should give a, b, c, then d, e, f, then g. What goes into your list?"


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
        for items, size in [
            ("ab", 2),
            ("", 2),
            ("abcde", 2),
            ([0, None, 0], 1),
            ([1, 2, 0], 2),
            (range(301), 300),
        ]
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
    The test comes straight after `append`, so a batch is yielded before another item
    is read. `batch = []` makes a new list and does not change the caller's. The lines
    after the loop run when the input ends, which is the first moment at which you know
    that a short batch will never fill.
    """,
)
