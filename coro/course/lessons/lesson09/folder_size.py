"""Recursion on a trampoline."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.basics import as_generator, run_to_end
from coro.course.lessons.lesson09.built import retval, trampoline
from coro.course.lessons.lesson09.folders import SHARED, folder_slip, interrupted


def probe(answer: Any, case: Any, log: Log) -> None:
    folder, other = case if isinstance(case, tuple) else (case, None)
    if isinstance(case, int):  # built here, since it is too deep to be copied
        folder = [7]
        for _ in range(case - 1):
            folder = [folder]
    task = trampoline(as_generator(answer(folder), log))
    if other:
        task = interrupted(task, trampoline(answer(other)))
    turns, size = run_to_end(task, "ok")
    log.value(say("the result"), size, tag="size")
    log.value(say("the number of turns given up"), len(turns), tag="turns")
    log.value(say("the list of values yielded"), turns)


def diagnose(miss: Miss) -> str | None:
    if isinstance(miss.case, tuple):
        return SHARED
    if isinstance(miss.error, RecursionError) and isinstance(miss.case, int):
        return say(
            "Your calls run on Python's own call stack. Use a plain `yield` on the "
            "inner generator, and the trampoline keeps it in its list."
        )
    if told := folder_slip(miss):
        return told
    if isinstance(miss.error, TypeError) and "'generator'" in str(miss.error):
        return say("`folder_size(item)` builds a generator. To call it, yield it.")
    if miss.actual_tag == "turns":
        return say(
            "Does a bare `yield` run once for each file, at any depth, and never for "
            "a folder?"
        )
    if miss.actual_tag == "size":
        call = f"{miss.answer.__name__}(...)"
        return clues.wrong_total(miss, 0) or clues.dropped(miss, call)
    return None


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
        "`[1, [2]]`, while another task does `[50]`": ([1, [2]], [50]),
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
