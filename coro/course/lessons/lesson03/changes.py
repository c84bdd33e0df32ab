"""A stage of a pipeline that remembers one reading."""

from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson03.streams import Stream, diagnose_reading, drain


def probe(answer: Any, case: tuple[Any], log: Log) -> None:
    (readings,) = case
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
            [-1, -1, 1],
            ["", "", "a"],
            [None, None, 3, None],
            [[1], [1], [2]],
        ]
    }
    | {"the endless readings 0, 0, 1, 1, 2, 2, …": (None,)},
    probe=probe,
    diagnose=diagnose,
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
