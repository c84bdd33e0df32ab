"""Waiting for a cancelled task, without swallowing the waiter's own cancellation."""

import ast
import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues, on_asyncio

STUB = """
async def stop_and_wait(task):
    task.cancel()
    try:
        await task
    except asyncio.CancelledError:
        pass
"""

CODE = """
async def stop_and_wait(task):
    task.cancel()
    await asyncio.wait([task])
"""

RUNNING, FINISHED, BOTH = "running", "finished", "both are cancelled"
BEFORE = "the caller was cancelled before"
RIGHT, EARLY, HURRIED, LEAKED, SWALLOWED = "right", "early", "hurried", "leaked", "lost"


def probe(answer: Any, case: str, log: Log) -> None:
    async def stop() -> str:
        cleaned_up, ending = asyncio.Event(), RIGHT

        async def download() -> None:
            try:
                if case != FINISHED:
                    await asyncio.Event().wait()
            finally:
                await asyncio.sleep(1)
                cleaned_up.set()

        async def caller() -> None:
            nonlocal ending
            if case == BEFORE:
                stopping.cancel()
                with suppress(asyncio.CancelledError):
                    await asyncio.sleep(0)
            await answer(task)
            if not task.done():
                ending = EARLY
            elif not cleaned_up.is_set():
                ending = HURRIED

        task = asyncio.create_task(download())
        if case == FINISHED:
            await task
        stopping = asyncio.create_task(caller())
        cancelled = False
        if case == BOTH:
            await asyncio.sleep(1)
            cancelled = stopping.cancel()
        await asyncio.wait([stopping])
        if stopping.cancelled():
            return RIGHT if cancelled else LEAKED
        return SWALLOWED if cancelled else ending

    async def main(fault: str) -> int:
        return int(await stop() == fault)

    for fault, what in {
        EARLY: say("the number of tasks that still run when `stop_and_wait` returns"),
        HURRIED: say("the number of clean-ups that are cut short"),
        LEAKED: say(
            "the number of `CancelledError`s for a caller that nobody cancelled during "
            "the wait"
        ),
        SWALLOWED: say("the number of cancellations that the caller loses"),
    }.items():
        log.every_schedule(what, partial(main, fault), 0, tag=fault)


def diagnose(miss: Miss) -> str | None:
    if told := on_asyncio.asyncio_slip(miss) or on_asyncio.never_blocks(miss):
        return told
    if miss.kind == "deadlock":
        return say(
            "This download ends only when it is cancelled. Does `task.cancel()` run "
            "before you wait, and is that task all that you wait for?"
        )
    fault = miss.expected_tag if miss.kind == "differs" else None
    awaits, sleeps = miss.source.find(ast.Await), miss.source.find("await _.sleep(_)")
    if fault == EARLY and awaits == sleeps:
        return say("`cancel` only asks. What in your code waits until the task ends?")
    if fault == LEAKED and miss.case == BEFORE and miss.source.mentions("cancelling"):
        return say("`cancelling()` also counts a cancellation from before your call.")
    if fault == LEAKED and not miss.source.mentions("current_task", "cancelling"):
        return say(
            "Asking a cancelled task for its result raises `CancelledError` in the "
            "waiter too. How can you wait for a task without getting its exception?"
        )
    if fault != SWALLOWED:
        return None
    if clues.first(miss, "_.wait(...)", "_.gather(_, return_exceptions=True)"):
        if told := clues.too_wide(miss, asyncio.CancelledError):
            return told
    return clues.finally_returns(miss) or say(
        "The caller's own `CancelledError` did not come out of your function. When "
        "the task is cancelled too, can your code tell the two apart?"
    )


STOP_AND_WAIT = Exercise(
    "stop_and_wait",
    code=CODE,
    stub=STUB,
    given={"asyncio": asyncio},
    cases={
        "a download that needs time to clean up": RUNNING,
        "a download that has finished already": FINISHED,
        "a download that needs time to clean up, and the caller is cancelled": BOTH,
        "the caller was cancelled earlier, and calls it in its own clean-up": BEFORE,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`await task` raises `CancelledError` for two reasons: the task was cancelled, "
        "or the caller was. The `except` treats both alike.",
        "Wait in a way that does not raise the task's exception. Then you need no "
        "`except` at all.",
    ],
    why="""
    `asyncio.wait` returns when the task has ended, however it ended. So a
    `CancelledError` at that line can only be the caller's own, and nothing catches it.
    """,
)
