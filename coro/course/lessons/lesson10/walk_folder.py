"""Recursion with `yield from`, which both yields and returns."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss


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


def diagnose(miss: Miss) -> str | None:
    if isinstance(miss.error, RecursionError):
        return "A string is iterable too. Go into an item only if it is a list."
    if miss.kind == "raised" and "NoneType" in str(miss.error):
        return "A count comes only from `yield from walk(...)`, and only if it returns."
    if miss.kind != "differs":
        return None
    if miss.index:
        if miss.actual is None:
            return "End with `return`, and the number of files."
        return "The value of `yield from walk(...)` is that folder's count. Add it in."
    if any(map(inspect.isgenerator, miss.actual)):
        return "`yield` hands out the generator itself. To run it, use `yield from`."
    if any(isinstance(name, list) for name in miss.actual):
        return "Folders can hold folders, to any depth. Let `walk` call itself."
    if any(isinstance(name, int) for name in miss.actual):
        return "The count is for the caller, not one more item. Return it."
    if any(len(str(name)) == 1 for name in miss.actual):
        return "`yield from` takes a string apart. A name needs a plain `yield`."
    if len(miss.actual) < len(miss.expected):
        return "Calling `walk` only builds a generator. Delegate to it."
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
        "`isinstance(item, list)` tells a folder from a file. For a folder, `walk` is "
        "just the helper that you need.",
        "`yield from walk(item)` does two things: it passes the names out, and its "
        "value is what that call returned.",
    ],
    why="""
    Two streams flow here. The names are yielded, so they pass through every level to
    whoever is looping. The counts are returned, so each goes one level only, to the
    `yield from` that made the call, and is added up there.
    """,
)
