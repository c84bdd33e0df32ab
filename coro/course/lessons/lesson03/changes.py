"""A stage of a pipeline that remembers one reading."""

from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson02.iterators import trial
from coro.course.lessons.lesson03.streams import Stream, diagnose_reading, drain


def probe(answer: Any, readings: list[Any] | None, log: Log) -> None:
    if readings is None:
        stream = Stream((number // 2 for number in count()), log)
        drain(answer(stream), 3, log, stream)
    else:
        # Each list is a new object, so that `is` cannot pass for `==`.
        fresh = [list(item) if isinstance(item, list) else item for item in readings]
        drain(answer(fresh), len(readings) + 1, log, None)


def diagnose(miss: Miss) -> str | None:
    if told := diagnose_reading(miss):
        return told
    if miss.kind not in ("differs", "extra"):
        return None
    if told := trial(miss, [[5, 5, 7, 7, 5, 3]], [5, 7, 5, 3], explain):
        return told
    if miss.index == 0 and miss.case:
        return say(
            "The first reading always counts, whatever it is. Does your code take this "
            "one for “no reading yet”, or for a repeat of its starting value?"
        )
    if miss.index and miss.actual == miss.actual_all[miss.index - 1]:
        if isinstance(miss.actual, list | float):
            return say(
                "These readings are equal, though they are two objects. Do you compare "
                "the readings themselves, with `!=` or `==`?"
            )
    return None


def explain(values: list[Any]) -> str | None:
    """What the changes in 5, 5, 7, 7, 5, 3 show."""
    match values:
        case [5, 5, 7, 7, 5, 3]:
            return say(
                "Every reading gets through. Is the `yield` under your test, and do "
                "you update each variable of that test for the next round?"
            )
        case [5, 7, 3]:
            return say("An old value may come back. Compare only with the one before.")
        case [5, 7, 7, 3] | [7, 7, 3]:
            return say("Each reading is compared with the first. Do you update it?")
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
        f"`changes({readings})`": readings
        for readings in [
            [5],
            [],
            [5, 5, 7],
            [5, 5, 7, 7, 5],
            [0, 0, 1],
            [-1, -1, 1],
            ["", "", "a"],
            [None, None, 3, None],
            [[], [], [2]],
            [1, 1.0, "1"],
        ]
    }
    | {"the endless readings 0, 0, 1, 1, 2, 2, …": None},
    probe=probe,
    diagnose=diagnose,
    hints=[
        "A local variable lasts from one `yield` to the next. What must you remember?",
        "No value can stand for “no reading yet”, since a reading may be any value. "
        "Keep a second variable that says whether this is the first.",
    ],
    why="""
    `previous` is kept in the paused frame, so it is still there at the next step. One
    step may read many readings, and ends only when it finds a change. `first` is kept
    apart from `previous`, so that a first reading of `None` is not taken for a repeat.
    """,
)
