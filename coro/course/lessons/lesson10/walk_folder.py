"""Recursion with `yield from`, which both yields and returns."""

import ast
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.basics import as_generator, run_to_end
from coro.course.lessons.lesson09.folders import SHARED, folder_slip, interrupted


def probe(answer: Any, case: Any, log: Log) -> None:
    folder, other = case if isinstance(case, tuple) else (case, None)
    walk = as_generator(answer(folder), log)
    names, count = run_to_end(interrupted(walk, answer(other)) if other else walk)
    log.value(say("the list of all that it yields"), names)
    log.value(say("what it returns"), count, tag="count")


def diagnose(miss: Miss) -> str | None:
    name = miss.answer.__name__
    if isinstance(miss.case, tuple) or miss.source.has(ast.Global):
        return SHARED
    if told := folder_slip(miss):
        return told
    if miss.source.has(f"{name}(...)") and (
        told := clues.not_delegated(miss, name, "item")
    ):
        return told
    if isinstance(miss.error, RecursionError):
        return say(
            "`walk` calls itself without end. A string is iterable too. Does your "
            "code go into an item only if it is a list?"
        )
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "count":
        return (
            clues.wrong_total(miss, 0)
            or clues.dropped(miss, f"{name}(...)")
            or say(
                "The names are right. Do you return 1 for each file, plus the result "
                "of each inner `walk`, and nothing for a folder itself?"
            )
        )
    if any(isinstance(each, str) and len(each) == 1 for each in miss.actual):
        return say(
            "A name came out letter by letter. `yield from` and `for` take a string "
            "apart, so a name needs a plain `yield`."
        )
    return None


WALK_FOLDER = Exercise(
    "walk_folder",
    code="""
    def walk(folder):
        files = 0
        for item in folder:
            if isinstance(item, list):
                files += yield from walk(item)
            else:
                yield item
                files += 1
        return files
    """,
    cases={
        f"`walk({folder})`": folder
        for folder in (
            ["cv"],
            [],
            ["cv", ["cat", "dog"], []],
            [[["old", "older"], "new"], "notes", [[[]], ["new"]]],
            [[["cat", "dog"]]],
        )
    }
    | {"two walks at once": (["cv", ["cat", "dog"], []], ["old", "new"])},
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`isinstance(item, list)` tells a folder from a file. For a folder, `walk` "
        "can call itself.",
        "`yield from walk(item)` does two things: it passes the names out, and its "
        "value is what that call returned.",
    ],
    why="""
    Names and counts travel in different ways. The names are yielded, so they pass
    through every level to the loop that asks for them. The counts are returned, so each
    goes one level only, to the `yield from` that made the call. There it is added to
    the total.
    """,
)
