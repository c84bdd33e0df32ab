"""A retry that delegates to a finished generator."""

from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.basics import run_to_end
from coro.requests import Steps


def probe(answer: Any, case: tuple[int, list[Any]], log: Log) -> None:
    tries, endings = case
    started: list[object] = []
    raised: list[Exception] = []

    def attempt() -> Steps:
        started.append(ending := endings[min(len(started), len(endings) - 1)])
        log.require(
            (yield "request") == "ok",
            say("The attempt made a system call and got no answer. Use `yield from`."),
        )
        if isinstance(ending, type):
            raised.append(ending())
            raise raised[-1]
        return ending

    def run(generator: Steps) -> Any:
        try:
            return run_to_end(generator, "ok")[1]
        except errors as error:
            log.require(
                error in raised[-1:],
                say(
                    "The error that comes out should be that of the last try, and not "
                    "an earlier one or a new one."
                ),
            )
            raise

    errors = (OSError, ValueError)
    log.call("`keep_trying`", run, answer(attempt, tries), catch=errors)
    log.value(say("the number of tries"), len(started))


def diagnose(miss: Miss) -> str | None:
    if told := clues.not_delegated(miss, "attempt"):
        return told
    if miss.kind != "differs":
        return None
    if miss.expected in (ValueError, PermissionError):
        return clues.too_wide(miss, miss.expected)
    if told := clues.dropped(miss, "attempt()", "call"):
        return told
    source, made, wanted = miss.source, miss.actual_all[-1], miss.expected_all[-1]
    if made < wanted:
        if told := clues.uncaught(miss, DOWN) or clues.leaves_after_an_error(miss):
            return told
        # A loop that makes new generators can leave only the try after it stale.
        renews = source.has("_ = attempt()", Loop)
        for node in source.find("yield from call"):
            if miss.actual is None and source.has(node, Loop) != renews:
                return say(
                    "A generator that has raised is finished, so `yield from` gives "
                    "`None` at once. Each try needs a new one. Look at {piece}.",
                    piece=clues.at(node),
                )
    if made != wanted and miss.index == 0:
        return say("The number of tries was {made}, not {n}.", made=made, n=wanted)
    if miss.expected is DOWN and miss.how == "gives":
        return say("The last try's error was caught, and no `raise` ran after that.")
    return None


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
        # This is first, since `tries=1` would show a stale `call` as one with no value.
        "`tries=2`, and the second works": (2, [DOWN, "file"]),
        "`tries=1`, and it works": (1, ["file"]),
        "`tries=1`, and it fails": (1, [DOWN, "file"]),
        "`tries=3`, and the first works": (3, ["file"]),
        "`tries=4`, and the third works": (4, [DOWN, DOWN, "photo"]),
        "`tries=3`, and the first returns `None`": (3, [None, "file"]),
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
        "A finished generator raises `StopIteration` whenever it is resumed. What "
        "does `yield from` do then?",
    ],
    why="""
    `call` was one run of `attempt`, and the first error finished it. `yield from` on a
    finished generator gets `StopIteration` at once, which means a result of `None`. To
    start again, call the generator function again. This is why a helper that tries
    again is given a function, and not a generator.
    """,
)
