"""Lesson 17: when a coroutine runs, and what becomes of the tasks around it."""

import asyncio

from coro.course.authoring import Choice, Quiz
from coro.course.simulation import simulate

GIVEN = {"asyncio": asyncio, "simulate": simulate}

THREE_WAYS = Quiz(
    "three_ways_to_call",
    program="""
    async def download(name):
        print(name, end=" ")

    async def main():
        download("film")
        task = asyncio.create_task(download("song"))
        await download("photo")
        await task

    simulate(main())
    """,
    given=GIVEN,
    choices=[
        Choice(
            "film song photo",
            "Calling an `async def` function runs none of it. Nobody awaits the "
            "film's coroutine, or makes a task of it.",
        ),
        Choice(
            "song photo",
            "`create_task` only puts the song in the ready queue. `main` keeps its "
            "turn, and nothing in the photo's download has to wait.",
        ),
        Choice(
            "photo song",
            "The film's coroutine never runs. The song waits in the ready queue, "
            "while the photo runs inside `main`. The song starts at `await task`.",
        ),
        Choice(
            "photo film song",
            "The event loop knows only of tasks. The film has none, so it does not "
            "run later either.",
        ),
    ],
)

MAIN_RETURNS = Quiz(
    "main_returns_first",
    program="""
    async def download():
        try:
            await asyncio.sleep(2)
            print("saved", end=" ")
        finally:
            print("closed", end=" ")

    async def main():
        task = asyncio.create_task(download())
        await asyncio.sleep(1)
        print("bye", end=" ")

    simulate(main())  # as asyncio.run(main())
    """,
    given=GIVEN,
    choices=[
        Choice(
            "bye saved closed",
            "A `coro` scheduler would go on until every task had ended. asyncio does "
            "not wait for a task that `main` has left behind.",
        ),
        Choice(
            "bye closed",
            "When `main` ends, the tasks that are left are cancelled. The download "
            "cleans up, but the file is never saved.",
        ),
        Choice(
            "bye",
            "The download is not just dropped. It is cancelled, so its `finally` runs.",
        ),
    ],
)

GROUP_FAILS = Quiz(
    "one_of_a_group_fails",
    program="""
    async def song():
        raise ConnectionError

    async def film():
        await asyncio.sleep(3)
        print("film")

    async def main():
        async with asyncio.TaskGroup() as group:
            group.create_task(film())
            group.create_task(song())

    simulate(main())
    """,
    question="What does this program print, and what does it raise?",
    given=GIVEN,
    choices=[
        Choice(
            "ExceptionGroup",
            "The group cancels the film. Then it raises the song's error inside an "
            "`ExceptionGroup`, which `except ConnectionError` would not catch.",
            label="Only ExceptionGroup",
        ),
        Choice(
            "ConnectionError",
            "The film is cancelled, as you thought. But a group always wraps its "
            "errors in another exception, even if there is only one.",
            label="Only ConnectionError",
        ),
        Choice(
            "film\nConnectionError",
            "A group does not let the film finish. When one task fails, it cancels "
            "the others.",
            label="film, ConnectionError",
        ),
    ],
)
