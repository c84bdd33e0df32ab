"""A group inside a timeout, with errors caught inside the tasks."""

from coro.course.authoring import Exercise, Miss, say
from coro.course.lessons.lesson17 import server
from coro.course.lessons.lesson17.server import Case, File, Server

CODE = """
import asyncio


async def whatever_arrives(download, names, seconds):
    arrived = {}

    async def keep(name):
        try:
            arrived[name] = await download(name)
        except ConnectionError:
            pass

    try:
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for name in names:
                group.create_task(keep(name))
    except TimeoutError:
        pass
    return arrived
"""


def diagnose(miss: Miss) -> str | None:
    told = server.common_slip(miss, together=True)
    if told or miss.kind != "differs":
        return told
    run, limit = Server(miss.answer, miss.case), miss.case.seconds
    time, files = run.ending.time, run.files.values()
    if time > limit:
        return say(
            "It went on past the limit of {limit} seconds. Does a timeout of `seconds` "
            "cover the place where you wait? A group waits at the end of its block.",
            limit=limit,
        )
    if miss.actual is ConnectionError or any(
        file.error is ConnectionError and file.seconds == time for file in files
    ):
        return say(
            "One failure ended the whole call. Catch the `ConnectionError` inside that "
            "download's own task, before it can reach the others."
        )
    if miss.how == "raises":
        return server.escaped(miss)
    if not isinstance(miss.actual, dict) or not isinstance(miss.expected, dict):
        return None
    if time == limit and miss.actual.keys() < miss.expected.keys():
        return say(
            "A result arrived in time, and is missing. Where is it stored? Does a "
            "timeout skip the line that stores it?"
        )
    if miss.actual.keys() > miss.expected.keys():
        return say(
            "A download that failed or was too slow must be left out. Do you store "
            "something under its name all the same?"
        )
    return None


ARRIVES = Exercise(
    "whatever_arrives",
    code=CODE,
    cases={
        "`a` takes 2 s; limit 5 s": Case({"a": File(2)}, 5),
        "`a` takes 4 s and `b` 3 s; limit 5 s": Case({"a": File(4), "b": File(3)}, 5),
        "no names": Case({}, 5),
        "`a` takes 60 s and `b` 2 s; limit 5 s": Case({"a": File(60), "b": File(2)}, 5),
        "`a` fails after 1 s, and `b` takes 2 s; limit 5 s": Case(
            {"a": File(1, ConnectionError), "b": File(2)}, 5
        ),
        "`a` takes 2 s, `b` 60 s, and `c` fails after 1 s; limit 3 s": Case(
            {"a": File(2), "b": File(60), "c": File(1, ConnectionError)}, 3
        ),
        "`a` takes 3 s, and `b` raises `PermissionError` after 1 s": Case(
            {"a": File(3), "b": File(1, PermissionError)}, 5
        ),
        "`a` gives an empty text": Case({"a": File(1, empty=True)}, 5),
        "the call is cancelled at time 1, while `a` and `b` run": Case(
            {"a": File(3), "b": File(2)}, 5, cancel_at=1
        ),
    },
    probe=server.probe,
    diagnose=diagnose,
    hints=[
        "Write an inner `async def` that does one download, and stores its result in "
        "a dictionary at once.",
        "A group stops all its tasks when an error comes out of one. So catch "
        "`ConnectionError` in the inner function.",
        "Put the group inside `asyncio.timeout(seconds)`, and both inside a `try` "
        "that catches `TimeoutError`.",
    ],
    why="""
    Each task stores its own result, so nothing is lost when the block is cut short. A
    `ConnectionError` is caught inside its task, and the group never sees it. The
    timeout is outside the group, so it covers the wait at the end of the block. When
    the time is over, the group cancels the slow downloads and waits for their clean-up.
    """,
)
