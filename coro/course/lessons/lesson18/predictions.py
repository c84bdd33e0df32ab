"""Lesson 18: what `async with` and `async for` do, and what they do not."""

import asyncio

from coro.course.authoring import Choice, Quiz
from coro.course.simulation import now, simulate

GIVEN = {"asyncio": asyncio, "now": now, "simulate": simulate}

AEXIT = Quiz(
    "what_aexit_returns",
    program="""
    class Opened:
        async def __aenter__(self):
            print("open", end=" ")
        async def __aexit__(self, kind, error, traceback):
            print("close", end=" ")
            return True

    async def main():
        async with Opened():
            raise ConnectionError
            print("read", end=" ")
        print("saved", end=" ")

    simulate(main())
    """,
    given=GIVEN,
    choices=[
        Choice(
            "open close\nConnectionError",
            "That would happen without `return True`. A true result does not mean "
            '"it is closed". It means "I have handled the exception".',
            label="open close, an error",
        ),
        Choice(
            "open close read saved",
            "The block is over when `__aexit__` runs. Nothing goes back into it.",
        ),
        Choice(
            "open close saved",
            "A true result from `__aexit__` stops the exception. The program goes on "
            "after the block, and never learns that the download failed.",
        ),
    ],
)

OVERLAP = Quiz(
    "async_for_takes_turns",
    program="""
    async def parts():
        for number in range(3):
            await asyncio.sleep(1)  # the network
            yield number

    async def main():
        async for part in parts():
            await asyncio.sleep(1)  # the disk
        print(f"{now():g} seconds")

    simulate(main())
    """,
    given=GIVEN,
    choices=[
        Choice(
            "2 seconds",
            "`async for` does not run the rounds of the loop together. It starts no "
            "task.",
        ),
        Choice(
            "4 seconds",
            "That needs the next part to arrive while this one is saved. But the "
            "generator stays paused at its `yield` until the loop asks again.",
        ),
        Choice(
            "6 seconds",
            "There is one task, so there is one wait at a time: network, disk, "
            "network, disk, network, disk.",
        ),
    ],
)
