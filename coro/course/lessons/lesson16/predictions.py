"""Lesson 16: whether `await` gives up the turn."""

import coro
from coro.course.authoring import Choice, Quiz

AWAIT_IS_A_CALL = Quiz(
    "await_is_a_call",
    program="""
    async def say(word):
        print(word, end=" ")

    async def speaker(name):
        await say(f"{name}1")
        await say(f"{name}2")

    scheduler = coro.Scheduler()
    scheduler.spawn(speaker("a"))
    scheduler.spawn(speaker("b"))
    scheduler.run()
    """,
    given={"coro": coro},
    choices=[
        Choice(
            "a1 a2 b1 b2",
            "`await` is a call, like `yield from`. Nothing inside `say` yields, so "
            "each speaker runs to its end in one step.",
        ),
        Choice(
            "a1 b1 a2 b2",
            "An `await` marks where a task may give up its turn. It does so only if "
            "the call at the top of its stack really yields.",
        ),
        Choice(
            "",
            "Without `await`, `say(...)` would only build a coroutine. With it, the "
            "coroutine runs.",
            label="Nothing",
        ),
    ],
)
