"""A stage of a pipeline that has something left when its input ends."""

import ast
from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson02.iterators import trial
from coro.course.lessons.lesson03.streams import Stream, diagnose_reading, drain


def probe(answer: Any, case: tuple[Any, int], log: Log) -> None:
    items, size = case
    stream = Stream(count(1), log) if items is None else None
    kept = drain(answer(stream or items, size), 3 if stream else 9, log, stream)
    log.value(say("the list of all batches at the end"), kept, tag="kept")


def diagnose(miss: Miss) -> str | None:
    if "is not iterable" in str(miss.error):
        if isinstance(miss.source.raised_at(miss.error), ast.AugAssign):
            return say("`+=` joins two lists. To add one item, use `append`.")
    if (told := diagnose_reading(miss)) or miss.kind != "differs":
        return told
    if miss.expected_tag == "kept":
        return say("You change a list after you yield it. Make a new one each time.")
    right = [list("abc"), list("def"), ["g"]]
    if told := trial(miss, ["abcdefg", 3], right, explain):
        return told
    if miss.actual == []:
        return say("No batch may be empty. Yield the last one only if it has an item.")
    return None


def explain(batches: list[Any]) -> str | None:
    """What the batches of three from seven letters show."""
    match ["".join(map(str, batch)) for batch in batches if isinstance(batch, list)]:
        case ["abc", "def"]:
            return say("The last item is lost. What is left over when the loop ends?")
        case ["abc", "efg", *_]:
            return say("The item after a full batch is lost. Is every item appended?")
        case ["abc"] | ["abc", "abc" | "abcdefg" | "defg", *_]:
            return say(
                "It goes wrong after the first batch. After a `yield`, do you read on "
                "from the same iterator, with a new list, and a new count if you keep "
                "one?"
            )
        case ["a", "ab", *_]:
            return say(
                "A batch is yielded before it is full. Which `yield` runs for every "
                "item? Check its indentation."
            )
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
