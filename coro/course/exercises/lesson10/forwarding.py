"""Using `yield from`."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.requests import Steps


def probe_walk(answer: Any, folder: list[Any], log: Log) -> None:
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


def diagnose_walk(miss: Miss) -> str | None:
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
    probe=probe_walk,
    diagnose=diagnose_walk,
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


def probe_trying(answer: Any, case: tuple[int, list[Any]], log: Log) -> None:
    tries, endings = case
    started: list[object] = []

    def attempt() -> Steps:
        started.append(ending := endings[min(len(started), len(endings) - 1)])
        log.require(
            (yield "a system call") == "ok",
            "The attempt made a system call and got no answer. Use `yield from`.",
        )
        if isinstance(ending, type):
            raise ending()
        return ending

    def run(generator: Steps) -> Any:
        try:
            yielded = next(generator)
            while True:
                log.require(
                    not inspect.isgenerator(yielded),
                    "You yielded the generator itself, and no trampoline is there.",
                )
                yielded = generator.send("ok")
        except StopIteration as stop:
            return stop.value

    errors = (ConnectionError, ValueError)
    log.call("`keep_trying`", run, answer(attempt, tries), catch=errors)
    log.value("the number of tries", len(started))


def diagnose_trying(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    if ValueError in miss.case[1]:
        return "Only a `ConnectionError` earns another try."
    if miss.actual is None and miss.expected is ConnectionError:
        return "When the last try fails, its error must reach the caller."
    if miss.actual is None:
        return (
            "A generator that has raised is finished, and `yield from` on it gives "
            "`None` at once. Each try needs a new one, whose result you return."
        )
    return "Count again: `tries` is the most attempts in all, the first included."


DOWN = ConnectionError
SECOND_TRY = Exercise(
    "second_try",
    code="""
    def keep_trying(attempt, tries):
        for _ in range(tries - 1):
            try:
                return (yield from attempt())
            except ConnectionError:
                pass
        return (yield from attempt())
    """,
    stub="""
    def keep_trying(attempt, tries):
        call = attempt()
        for _ in range(tries - 1):
            try:
                return (yield from call)
            except ConnectionError:
                pass
        return (yield from call)
    """,
    cases={
        "`tries=1`, and it works": (1, ["file"]),
        "`tries=1`, and it fails": (1, [DOWN, "file"]),
        "`tries=3`, and the first works": (3, ["file"]),
        "`tries=2`, and the second works": (2, [DOWN, "file"]),
        "`tries=4`, and the third works": (4, [DOWN, DOWN, "photo"]),
        "`tries=3`, and all fail": (3, [DOWN]),
        "`tries=3`, and the first raises `ValueError`": (3, [ValueError, "file"]),
    },
    probe=probe_trying,
    diagnose=diagnose_trying,
    hints=[
        "What state is `call` in after an exception has come out of it?",
        "A finished generator raises `StopIteration` whenever it is resumed. What does "
        "`yield from` make of that?",
    ],
    why="""
    `call` was one run of `attempt`, and the first error finished it. `yield from` on a
    finished generator meets `StopIteration` at once, and takes that for a result of
    `None`. To start again, call the generator function again. This is why helpers that
    retry are given a function and not a generator.
    """,
)
