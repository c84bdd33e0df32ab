"""An async generator that is left paused, with its connection open."""

import ast
import asyncio
import re
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues, on_asyncio

STUB = """
async def find_file(open_lines, names, wanted):
    for name in names:
        async for line in open_lines(name):
            if line == wanted:
                return name
    return None
"""

CODE = """
from contextlib import aclosing


async def find_file(open_lines, names, wanted):
    for name in names:
        async with aclosing(open_lines(name)) as lines:
            async for line in lines:
                if line == wanted:
                    return name
    return None
"""


class Case(NamedTuple):
    files: dict[str, list[str]]
    cancel_at: float | None = None
    wanted: str = "x"


def probe(answer: Any, case: Case, log: Log) -> None:
    still_open: list[str] = []
    streams: list[AsyncIterator[str]] = []
    read = 0

    async def stream(name: str) -> AsyncIterator[str]:
        nonlocal read
        still_open.append(name)
        try:
            for line in case.files[name]:
                await asyncio.sleep(1)
                read += 1
                yield line
        finally:
            await asyncio.sleep(1)
            still_open.remove(name)

    def open_lines(name: str) -> AsyncIterator[str]:
        # The list keeps them alive, so none is closed merely because it was dropped.
        streams.append(stream(name))
        return streams[-1]

    ending = on_asyncio.run(
        lambda: answer(open_lines, list(case.files), case.wanted),
        case.cancel_at,
        still_open.copy,
    )
    ending.log_outcome(log)
    log.value(say("the list of files left open"), ending.seen, tag="open")
    log.value(say("the number of lines read"), read)


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    for line in source.find(ast.Expr):
        if line.value in source.find("_.aclose()"):
            return say(
                "{call} has no `await` before it, so it closes nothing.",
                call=clues.at(line),
            )
    if told := on_asyncio.asyncio_slip(miss) or on_asyncio.wrong_ending(miss):
        return told
    if re.search("context manager|__aiter__|'aclose'", str(error)):
        return say(
            "Only the generator that `open_lines(name)` gives can be read and closed. "
            "The form is `async with aclosing(generator) as lines:`."
        )
    if miss.actual_tag != "open":
        return None
    if len(source.find("open_lines(_)")) > 1:
        return say("Each `open_lines` makes a new generator. Which do you close?")
    return say(
        "Leaving an `async for` early does not close its generator. Is its `aclose()` "
        "awaited even when `return` or a cancellation leaves the loop? A `finally` can "
        "do that, and so does `async with aclosing(...)`."
    )


FIND_FILE = Exercise(
    "find_file",
    code=CODE,
    stub=STUB,
    cases={
        "one file, which does not have the line": Case({"a": ["p", "q"]}),
        "the line is the first of three in `a`": Case({"a": ["x", "p", "q"]}),
        "the line is in `c` and `d`, but not in `a` or the empty `b`": Case(
            {"a": ["p"], "b": [], "c": ["q", "x", "r"], "d": ["x"]}
        ),
        "`tea` is wanted; `c` has `teapot`, and both `b` and `a` have `tea`": Case(
            # `split` makes new strings, so that `is` cannot pass for `==`.
            {"c": ["teapot"], "b": "x tea".split(), "a": ["tea"]},
            wanted="tea",
        ),
        "no files": Case({}),
        "the call is cancelled while it reads `a`": Case({"a": ["p", "q", "x"]}, 1.5),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Where is the generator paused when `return name` runs? Who resumes it?",
        "Put the `async for` inside `async with aclosing(open_lines(name)) as lines:`.",
    ],
    why="""
    `return` leaves the generator paused at its `yield`, with the connection open.
    `aclosing` awaits the generator's `aclose()` however the block ends. So the clean-up
    runs in your own task, and is over before the caller gets the name.
    """,
)
