"""Recursion on a trampoline."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson09.built import retval
from coro.course.lessons.lesson09.folders import folder_slip
from coro.course.lessons.lesson09.on_a_trampoline import lost_result, run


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
    call = f"{miss.answer.__name__}(...)"
    if told := folder_slip(miss) or lost_result(miss):
        return told
    if isinstance(miss.error, RecursionError):
        return (
            "Your generators run one another, on Python's own call stack. Use a "
            "plain `yield` on the inner generator, and the trampoline keeps it in "
            "its list."
        )
    if "'generator'" in str(miss.error):
        return "`folder_size(item)` only builds a generator. To call it, yield it."
    if "'int' and 'list'" in str(miss.error):
        return (
            "That adds the folder itself. Add its size, which is the result of a call."
        )
    if miss.kind != "differs":
        return None
    if miss.index == 2:
        return "Give up the turn with a bare `yield`, with nothing after it."
    if miss.index:
        if not miss.source.has("yield"):
            return "Your code has no bare `yield`. It needs one for each file."
        if miss.actual > miss.expected:
            return (
                "You give up too many turns. Does the bare `yield` run only for a "
                "file, and never for a folder?"
            )
        return (
            "You give up too few turns. Does the bare `yield` run for every file, "
            "inside the loop?"
        )
    if miss.actual is None:
        return (
            "The function ended with no result. Does every way through it reach a "
            "`return` or a `yield retval(...)`?"
        )
    if node := clues.first(miss, "_ += 1"):
        return f"{clues.at(node)} counts the files. Add up their sizes."
    return (
        clues.wrong_total(miss, 0)
        or clues.dropped(miss, call)
        or (
            "The total is wrong. Is each file's size added once, and each inner "
            "folder's result once?"
        )
    )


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
    The two yields mean different things. The one with a generator is a call, and the
    trampoline handles it. The bare one goes out to the scheduler, from any depth. No
    generator here ever runs another, so Python's call stack stays small while the
    trampoline's list grows to 5,000.
    """,
)
