"""A timeout for each try, and an `except` that catches no more than it should."""

from coro.course.authoring import Exercise, Miss, say
from coro.course.lessons.lesson17 import server
from coro.course.lessons.lesson17.server import Case, File, Server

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
    told = server.common_slip(miss, together=False) or server.escaped(miss)
    if told or miss.kind != "differs":
        return told
    run, limit = Server(miss.answer, miss.case), miss.case.seconds
    ends = [*(time for _, time in run.starts), run.ending.time][1:]
    for (name, start), end in zip(run.starts, ends, strict=True):
        if end - start > limit:
            return say(
                "One try went on for more than {limit} seconds. What should stop it? "
                "The `await` must be inside a timeout of `seconds`.",
                limit=limit,
            )
        if start and end == limit < start + run.files[name].seconds:
            return say("The tries share one limit. Each needs its own timeout.")
        if run.files[name] == File(end - start) and name != run.starts[-1][0]:
            return say(
                "`{name}` answered in time. Do you return what its download gave, at "
                "once?",
                name=name,
            )
    if miss.actual is None and 0 < len(run.starts) < len(run.files):
        return say(
            "You gave up after `{name}`, though there was another mirror. After an "
            "error, does your loop go on to its next round?",
            name=run.starts[-1][0],
        )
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
    probe=server.probe,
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
