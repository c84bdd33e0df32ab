"""A stage of a pipeline that remembers one reading."""

from itertools import count
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson03.streams import Stream, diagnose_reading, drain, trial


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
    if isinstance(miss.error, IndexError):
        return "The readings may be empty or endless, so use a `for` loop, not indexes."
    if "unhashable" in str(miss.error):
        return "A set cannot hold every value. Remember only the reading just before."
    if miss.kind != "differs":
        return None
    values, told = trial(miss, [5, 5, 7, 7, 5, 3])
    if values != [5, 7, 5, 3]:
        return f"{told} {explain(values)}"
    if miss.index == 0 and miss.actual is not miss.expected and miss.case[0]:
        return (
            "The first reading always counts, whatever it is. Does your code take this "
            "one for “no reading yet”, or for a repeat of its starting value?"
        )
    if miss.case[0] == []:
        return "With no readings, nothing may be yielded. Which `yield` runs anyway?"
    if miss.actual == miss.actual_all[miss.index - 1]:
        if miss.source.has("_ is not _") and isinstance(miss.actual, list):
            return "Two equal readings need not be one object. Use `!=`, not `is not`."
        if isinstance(miss.actual, list | float):
            return "These two readings are equal. How do you compare them?"
        return (
            "This value is repeated, though others are not. Does your code take it for "
            "“no reading yet”? A reading may be any value."
        )
    return None


def explain(values: list[Any]) -> str:
    """What the changes in 5, 5, 7, 7, 5, 3 show."""
    match values:
        case [5, 5, 7, 7, 5, 3]:
            return (
                "Every reading gets through, so your test is always true. Do you "
                "update "
                "each variable that it uses, and keep it for the next round?"
            )
        case [5, 7, 3]:
            return "An old value may come back. Compare only with the reading before."
        case [5, 7, 7, 3] | [7, 7, 3]:
            return "Each reading is compared with the first. Update the previous one."
        case [7, 5, 3]:
            return "The first reading is missing. It always counts as a change."
        case [5, 5, 7] | [5, 7] | [5, 5]:
            return (
                "It yields the repeats, not the changes. Is your test the wrong way "
                "round?"
            )
        case [5] | []:
            return (
                "No change is found. Can your test be true after the first reading? "
                "Look at the test, and at what you store before it."
            )
        case [3] | [5, 3]:
            return (
                "Of the later readings, it sees only the last. What is inside your "
                "loop?"
            )
        case [5, 7, 5]:
            return "The last change is missing. Yield each one as soon as you read it."
        case [first, *_] if first != 5:
            return "It must yield the new reading. What does your `yield` give?"
    return "It should give 5, 7, 5, 3. What do you compare, and what do you yield?"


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
            [1, 1.0, "1"],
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
    `previous` is kept in the paused frame, so it is still there at the next step. One
    step may read many readings, and ends only when it finds a change. `first` is kept
    apart from `previous`, so that a first reading of `None` is not taken for a repeat.
    """,
)
