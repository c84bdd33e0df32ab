"""A task group, and catching one kind of error from it."""

from coro.course.authoring import Exercise, Miss
from coro.course.lessons.lesson17 import server
from coro.course.lessons.lesson17.server import Case, File
from coro.course.lessons.on_asyncio import wrong_order

CODE = """
import asyncio


async def all_or_nothing(download, names):
    results = None
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(download(name)) for name in names]
        results = [task.result() for task in tasks]
    except* ConnectionError:
        pass
    return results
"""


def diagnose(miss: Miss) -> str | None:
    told = server.common_slip(miss, together=True) or server.escaped(miss)
    return told or wrong_order(miss)


ALL_OR_NOTHING = Exercise(
    "all_or_nothing",
    code=CODE,
    cases={
        "`a` takes 2 s": Case({"a": File(2)}),
        "`a`, `b` and `c` take 3, 1 and 2 s": Case(
            {"a": File(3), "b": File(1), "c": File(2)}
        ),
        "the names `z` and `y`, in that order": Case({"z": File(1), "y": File(2)}),
        "the name `a` twice": Case({"a": File(1)}, times=2),
        "no names": Case({}),
        "`a` takes 3 s, and `b` fails after 1 s": Case(
            {"a": File(3), "b": File(1, ConnectionError)}
        ),
        "`a` takes 1 s, and `b` and `c` both fail after 2 s": Case(
            {"a": File(1), **dict.fromkeys("bc", File(2, ConnectionError))}
        ),
        "`a` takes 3 s, and `b` raises `PermissionError` after 1 s": Case(
            {"a": File(3), "b": File(1, PermissionError)}
        ),
        "`a` raises `PermissionError` just as `b` fails": Case(
            {"a": File(1, PermissionError), "b": File(1, ConnectionError)}
        ),
        "`a` fails just before `b` raises `PermissionError`": Case(
            {"a": File(1, ConnectionError), "b": File(1, PermissionError)}
        ),
        "`a` raises `TimeoutError`": Case({"a": File(1, TimeoutError)}),
        "`a` gives an empty text": Case({"a": File(1, empty=True)}),
        "the call is cancelled at time 1, while `a` and `b` run": Case(
            {"a": File(3), "b": File(2)}, cancel_at=1
        ),
    },
    probe=server.probe,
    diagnose=diagnose,
    hints=[
        "Start every download in one `TaskGroup`, and keep the tasks in a list. Read "
        "their results after the block.",
        "The group stops the others for you. Put a `try` around the whole block, with "
        "`except* ConnectionError`.",
        "`return` is not allowed in an `except*` branch. Start with `results = None`, "
        "set it after the block, and return it at the very end.",
    ],
    why="""
    When a task fails, the group cancels the others, waits for their clean-up, and
    raises an exception group. So the line that reads the results is skipped, and
    `results` stays `None`. `except*` takes only the connection errors out of the group.
    Any other error goes on to the caller.
    """,
)
