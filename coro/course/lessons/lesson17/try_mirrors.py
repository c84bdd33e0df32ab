"""A timeout for each try, and an `except` that catches no more than it should."""

import ast

from coro.course.authoring import Exercise, Miss
from coro.course.lessons.lesson17.server import Case, File, Server, common_slip, probe
from coro.course.lessons.on_asyncio import describe

CODE = """
import asyncio


async def try_mirrors(download, mirrors, seconds):
    for mirror in mirrors:
        try:
            async with asyncio.timeout(seconds):
                return await download(mirror)
        except (TimeoutError, ConnectionError):
            pass
    return None
"""


def diagnose(miss: Miss) -> str | None:
    if slip := common_slip(miss):
        return slip
    if miss.kind != "differs":
        return None
    server, limit = Server(miss.answer, miss.case), miss.case.seconds
    times = [time for _, time in server.starts]
    if times.count(0) > 1:
        return "Several mirrors start together. Try one only when the last has failed."
    if miss.actual in (TimeoutError, ConnectionError) and any(
        isinstance(each.type, ast.BoolOp)
        for each in miss.source.find(ast.ExceptHandler)
    ):
        return (
            "With `or` or `and` between two classes, `except` catches only one of "
            "them. Write them as a tuple: `except (First, Second):`."
        )
    if miss.actual is TimeoutError:
        return (
            "The `TimeoutError` reached the caller. It is raised where the `async "
            "with` block ends. Is there an `except` for it outside that block?"
        )
    if miss.actual is ConnectionError:
        return (
            "The `ConnectionError` reached the caller. It should lead to the next try."
        )
    ends = [*times[1:], server.ending.time]
    if any(end - start > limit for start, end in zip(times, ends, strict=False)):
        return f"One try went on for more than {limit} seconds. What should stop it?"
    if miss.actual is None and times:
        last, start = server.starts[-1]
        file = server.files[last]
        if start and server.ending.time == limit < start + file.seconds:
            return "The tries share one limit. Each needs a timeout of its own."
        if not file.error and server.ending.time == start + file.seconds:
            return f"Mirror `{last}` answered, but its result was not returned."
        if len(times) < len(server.files):
            return f"You gave up after `{last}`, though there was another mirror."
    return None


MIRRORS = Exercise(
    "try_mirrors",
    code=CODE,
    cases={
        "`a` needs 2 s; limit 5 s": Case({"a": File(2)}, 5),
        "`a` needs 2 s and `b` 1 s; limit 5 s": Case({"a": File(2), "b": File(1)}, 5),
        "`a` fails after 1 s, and `b` needs 2 s; limit 5 s": Case(
            {"a": File(1, ConnectionError), "b": File(2)}, 5
        ),
        "`a` fails after 3 s, and `b` needs 3 s; limit 4 s": Case(
            {"a": File(3, ConnectionError), "b": File(3)}, 4
        ),
        "`a` needs 60 s and `b` 2 s; limit 5 s": Case({"a": File(60), "b": File(2)}, 5),
        "`a` needs 60 s, and `b` fails after 1 s; limit 3 s": Case(
            {"a": File(60), "b": File(1, ConnectionError)}, 3
        ),
        "the mirrors `z` and `y`, in that order": Case({"z": File(2), "y": File(1)}, 5),
        "`a` gives an empty text": Case({"a": File(1, empty=True), "b": File(1)}, 5),
        "no mirrors": Case({}, 5),
        "`a` raises `PermissionError`, and `b` works": Case(
            {"a": File(1, PermissionError), "b": File(2)}, 5
        ),
        "the call is cancelled at time 1, while it tries `a`": Case(
            {"a": File(3), "b": File(2)}, 5, cancel_at=1
        ),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "One thing happens at a time, so you need a `for` loop and no new task.",
        "Put `async with asyncio.timeout(seconds):` inside the loop, and return the "
        "download's result from inside that block.",
        "Put a `try` around the block. Catch `(TimeoutError, ConnectionError)`, and "
        "let the loop go on.",
    ],
    why="""
    Each round of the loop makes a new timeout, so each mirror gets the whole time. The
    `TimeoutError` is raised where the block ends, so the `try` is outside it. The
    `except` names two errors, and so a cancellation or any other error passes.
    """,
)
