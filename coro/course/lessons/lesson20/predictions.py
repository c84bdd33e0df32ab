"""Lesson 20: when a callback runs, and what a loop without timers lacks."""

import asyncio

from coro.course.authoring import Choice, Quiz
from coro.course.lessons.lesson20.built import ReadyLoop

GIVEN = {"asyncio": asyncio, "ReadyLoop": ReadyLoop}

ONE_ROUND = Quiz(
    "one_round_of_callbacks",
    program="""
    def first():
        print("first", end=" ")
        loop.call_soon(print, "third")

    loop = ReadyLoop()
    loop.call_soon(first)
    loop.call_soon(print, "second")
    loop.run_round()
    """,
    given=GIVEN,
    choices=[
        Choice(
            "first third\nsecond",
            "`call_soon` calls nothing. It puts the callback at the back of the queue.",
        ),
        Choice(
            "first second\nthird",
            "That needs a second round. `len(self.ready)` is read only once, before "
            "`first` adds to the queue.",
        ),
        Choice(
            "first second",
            "The round begins with two callbacks in the queue, so it runs two. The "
            "third stays there for the next round.",
        ),
    ],
)

FUTURE_WAKES = Quiz(
    "a_future_gets_its_result",
    program="""
    loop = ReadyLoop()
    future = loop.create_future()
    future.add_done_callback(lambda future: print("woken", end=" "))
    future.set_result("page")
    print("set", end=" ")
    loop.run_round()
    print("end")
    """,
    given=GIVEN,
    choices=[
        Choice(
            "woken set end",
            "`set_result` does not call the callback itself. It gives it to the loop.",
        ),
        Choice(
            "set woken end",
            "`set_result` gives the callback to your `call_soon`. It runs in the next "
            "round.",
        ),
        Choice(
            "set end",
            "The future knows its loop, because `create_future` passed `loop=self`. "
            "So its callback does reach your queue.",
        ),
    ],
)

NO_TIMERS = Quiz(
    "sleep_without_timers",
    program="""
    async def download():
        await asyncio.sleep(0.01)
        print("done")

    run_on(ReadyLoop(), download())
    """,
    # A prediction runs apart from the notebook's loop, so none is set aside here.
    given={**GIVEN, "run_on": ReadyLoop.run_until_complete},
    question="`ReadyLoop` has no timers. What happens?",
    choices=[
        Choice(
            "NotImplementedError",
            "`asyncio.sleep` asks the loop for a timer, with `call_later`. You have "
            "not written that method, so the one in `AbstractEventLoop` raises.",
        ),
        Choice(
            "done",
            "`asyncio.sleep` has no clock of its own. It needs the loop to wake it.",
        ),
        Choice(
            "RuntimeError",
            "That would happen if the task blocked and nothing woke it. But it fails "
            "earlier, when it asks for a timer.",
            label="The loop reports a deadlock",
        ),
    ],
)
