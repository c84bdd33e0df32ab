"""Recursion with `yield from`, which both yields and returns."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson09.folders import folder_slip


def probe(answer: Any, folder: list[Any], log: Log) -> None:
    walker = answer(folder)
    log.require(
        inspect.isgenerator(walker), "`walk` should yield the names one by one."
    )
    names = []
    try:
        while True:
            names.append(next(walker))
    except StopIteration as stop:
        log.value("the list of all that it yields", names)
        log.value("what it returns", stop.value)


def diagnose_count(miss: Miss) -> str | None:
    call = f"{miss.answer.__name__}(...)"
    if miss.actual is None:
        return "`walk` ended with no count. Does every way through it reach a `return`?"
    if node := clues.first(miss, f"return len({clues.first(miss, ast.arg).arg})"):
        return (
            f"{clues.at(node)} counts the items of one folder, and not the files at "
            "every depth."
        )
    if told := clues.wrong_total(miss, 0) or clues.dropped(miss, call):
        return told
    if miss.actual == 0:
        return "The file was yielded, but not counted. Where do you add 1 for a file?"
    if isinstance(miss.actual, int) and miss.actual > miss.expected:
        return "The count is too high. Do you add 1 for a folder too? Only files count."
    return (
        "The names are right, but the count is not. Is it 1 for each file, plus the "
        "result of each inner `walk`?"
    )


def diagnose(miss: Miss) -> str | None:
    name = miss.answer.__name__
    if told := folder_slip(miss):
        return told
    if miss.source.has(f"{name}(...)") and (
        told := clues.not_delegated(miss, name, "item")
    ):
        return told
    if isinstance(miss.error, RecursionError):
        return (
            "`walk` calls itself without end. A string is iterable too. Does your "
            "code go into an item only if it is a list?"
        )
    if miss.kind != "differs":
        return None
    if miss.index:
        return diagnose_count(miss)
    if miss.case in miss.actual:
        return "You yield the whole folder. Yield the item."
    if any(map(inspect.isgenerator, miss.actual)):
        return "`yield` hands out the generator itself. To run it, use `yield from`."
    if any(isinstance(each, list) for each in miss.actual):
        return (
            "A folder was yielded as if it were a name. Folders can hold folders, to "
            "any depth. Does each one get its own `walk`?"
        )
    if any(isinstance(each, int) for each in miss.actual):
        return "The count is for the caller, and is not one more item. Return it."
    if any(len(str(each)) == 1 for each in miss.actual):
        return (
            "A name came out letter by letter. `yield from` and `for` take a string "
            "apart, so a name needs a plain `yield`."
        )
    if len(miss.actual) < len(miss.expected):
        if node := clues.first(miss, ast.Return, ast.Break, inside=Loop):
            return (
                f"{clues.at(node)} leaves the loop, so the items after that one are "
                "never visited."
            )
        return (
            "Some names are missing. Is every file yielded, and does every inner "
            "folder pass its names on?"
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
        )
    },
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
