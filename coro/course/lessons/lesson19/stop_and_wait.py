"""Waiting for a cancelled task, without swallowing the waiter's own cancellation."""

import ast
import asyncio
from functools import partial
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson19.clues import async_slip, nodes, raised_in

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
RIGHT, EARLY, HURRIED, LEAKED, SWALLOWED = "right", "early", "hurried", "leaked", "lost"
COUNTS = {
    EARLY: "the number of tasks that still run when `stop_and_wait` returns",
    HURRIED: "the number of clean-ups that are cut short",
    LEAKED: "the number of `CancelledError`s for a caller that nobody cancelled",
    SWALLOWED: "the number of cancellations that the caller loses",
}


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

    for fault, what in COUNTS.items():
        log.every_schedule(what, partial(main, fault), 0, tag=fault)


def diagnose(miss: Miss) -> str | None:
    if found := async_slip(miss):
        return found
    if miss.kind == "deadlock":
        calls = [call.func for call in nodes(miss.answer, ast.Call)]
        if not any(getattr(each, "attr", "") == "cancel" for each in calls):
            return "Nothing calls `task.cancel()`, and this download never ends alone."
        return "This download ends only when cancelled. Does that come before the wait?"
    fault = miss.expected_tag if miss.kind == "differs" else ""
    if miss.source.has("asyncio.wait(...)"):
        if isinstance(miss.error, TypeError) and raised_in(miss) == "wait":
            return "`asyncio.wait` needs a list of tasks, even for one task."
        if fault == SWALLOWED and any(
            miss.source.has("asyncio.wait(...)", block)
            for block in miss.source.find(ast.Try)
            if block.handlers and not miss.source.has(ast.Raise, block)
        ):
            return (
                "`asyncio.wait` does not raise the task's `CancelledError`. So the one "
                "that your `except` catches is the caller's own. Let it pass."
            )
    return {
        EARLY: "`cancel` only asks. What in your code waits until the task has ended?",
        HURRIED: "A second cancellation interrupted the clean-up. One is enough.",
        LEAKED: (
            "Awaiting a cancelled task raises `CancelledError` in the waiter too. How "
            "can you wait for a task without getting its exception?"
        ),
        SWALLOWED: (
            "The caller's own `CancelledError` did not come out of your function. "
            "When the task is cancelled too, can your code tell the two apart?"
        ),
    }.get(fault)


STOP_AND_WAIT = Exercise(
    "stop_and_wait",
    code=CODE,
    stub=STUB,
    given={"asyncio": asyncio},
    cases={
        "a download that needs time to clean up": RUNNING,
        "a download that has finished already": FINISHED,
        "a download that needs time to clean up, and the caller is cancelled": BOTH,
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
