"""A retry that delegates to a finished generator."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.requests import Steps


def probe(answer: Any, case: tuple[int, list[Any]], log: Log) -> None:
    tries, endings = case
    started: list[object] = []
    raised: list[Exception] = []

    def attempt() -> Steps:
        started.append(ending := endings[min(len(started), len(endings) - 1)])
        log.require(
            (yield "a system call") == "ok",
            "The attempt made a system call and got no answer. Use `yield from`.",
        )
        if isinstance(ending, type):
            raised.append(ending())
            raise raised[-1]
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
        except errors as error:
            log.require(
                error in raised[-1:],
                "The error that comes out should be that of the last try, and not an "
                "earlier one or a new one.",
            )
            raise

    errors = (OSError, ValueError)
    log.call("`keep_trying`", run, answer(attempt, tries), catch=errors)
    log.value("the number of tries", len(started))


def diagnose(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    if {ValueError, PermissionError} & set(miss.case[1]):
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
        "`tries=2`, and the first raises `PermissionError`": (
            2,
            [PermissionError, "file"],
        ),
    },
    probe=probe,
    diagnose=diagnose,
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
