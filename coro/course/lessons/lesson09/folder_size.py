"""Recursion on a trampoline."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson09.built import is_retval, retval
from coro.course.lessons.lesson09.on_a_trampoline import BOXED, run


def probe(answer: Any, case: Any, log: Log) -> None:
    folder = case
    if isinstance(case, int):  # built here, since it is too deep to be copied
        folder = [7]
        for _ in range(case - 1):
            folder = [folder]
    turns: list[object] = []
    log.value("the result", run(answer(folder), log, turns))
    log.value("the number of turns given up", len(turns))
    log.value("the list of values yielded to the scheduler", turns)


def diagnose(miss: Miss) -> str | None:
    if isinstance(miss.error, RecursionError):
        return (
            "Your generators run one another, on Python's own call stack. Yield the "
            "inner generator, and the trampoline keeps it in its list."
        )
    if "'generator'" in str(miss.error):
        return "`folder_size(item)` only builds a generator. To call it, yield it."
    if is_retval(miss.actual) or "'retval'" in str(miss.error):
        return BOXED
    if miss.kind != "differs":
        return None
    if miss.index == 2:
        return "Give up the turn with a bare `yield`, with nothing after it."
    if miss.index:
        return "Use a bare `yield` once for each file. A call is not a turn."
    if miss.actual is None:
        return "End with `return total` or `yield retval(total)`."
    return "The size of an inner folder is the value of the `yield` that calls for it."


FOLDER_SIZE = Exercise(
    "folder_size",
    code="""
    def folder_size(folder):
        total = 0
        for item in folder:
            if isinstance(item, list):
                total += yield folder_size(item)
            else:
                total += item
                yield
        return total
    """,
    given={"retval": retval},
    cases={
        "`[5]`": [5],
        "`[]`": [],
        "`[1, [2]]`": [1, [2]],
        "`[1, [2, 3], [], [[4]]]`": [1, [2, 3], [], [[4]]],
        "`[[0, [8, 8]], 30]`": [[0, [8, 8]], 30],
        "a file of size 7, 5,000 folders deep": 5_000,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Write the ordinary recursive function first. `isinstance(item, list)` tells a "
        "folder from a file.",
        "The recursive call becomes `yield folder_size(item)`, and the value of that "
        "`yield` is the inner folder's size.",
    ],
    why="""
    The two yields mean different things. The one with a generator is a call, which the
    trampoline keeps to itself. The bare one goes out to the scheduler, from any depth.
    No generator here ever runs another, so Python's call stack stays low while the
    trampoline's list grows to 5,000.
    """,
)
