"""A worker that an error ends, so that `join` waits for the items behind it."""

import ast
import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson19.clues import (
    async_slip,
    cancellation_handlers,
    holds,
    nodes,
    raised_in,
)

STUB = """
async def steady_worker(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        finally:
            jobs.task_done()
"""

CODE = """
async def steady_worker(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        except OSError:
            failed.append(url)
        finally:
            jobs.task_done()
"""

MISSING = "/gone"


class Case(NamedTuple):
    urls: list[str]
    workers: int = 1
    cancelled: bool = False  # at any time, in place of the `join`
    late: bool = False  # the workers start before the URLs come


def probe(answer: Any, case: Case, log: Log) -> None:
    async def main() -> object:
        jobs: asyncio.Queue[str] = asyncio.Queue()
        saved: list[str] = []
        failed: list[object] = []

        async def save(url: str) -> None:
            await asyncio.sleep(1)
            if url == MISSING:
                raise OSError(f"{url} is missing")
            saved.append(url)

        workers = [
            asyncio.create_task(answer(jobs, save, failed), name="worker")
            for _ in range(case.workers)
        ]
        if case.late:
            await asyncio.sleep(1)
        for url in case.urls:
            jobs.put_nowait(url)
        await (asyncio.sleep(1) if case.cancelled else jobs.join())
        outcome = tuple(sorted(saved)), tuple(sorted(map(str, failed)))
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)
        return "ended" if case.cancelled else outcome

    if case.cancelled:
        log.every_schedule("the worker", main, "ended")
    else:
        good = tuple(sorted(url for url in case.urls if url != MISSING))
        bad = (MISSING,) * case.urls.count(MISSING)
        log.every_schedule("`(saved, failed)` after `join`", main, (good, bad))


def diagnose(miss: Miss) -> str | None:
    if found := async_slip(miss):
        return found
    if isinstance(miss.error, OSError) and raised_in(miss) == "save":
        if miss.source.has(ast.ExceptHandler) and not miss.source.has(ast.Raise):
            return (
                "Your `except` did not catch this `OSError`, so the worker stops. "
                "Which class does it name, and is `save` inside its `try`?"
            )
        return (
            "The `OSError` leaves the loop and ends the worker. A worker that has "
            "ended takes no more items."
        )
    if isinstance(miss.error, ValueError) and raised_in(miss) == "task_done":
        if not miss.case.urls:
            return (
                "`task_done` ran although no item was taken. A worker can be "
                "cancelled while it waits in `get`. Is that line inside the `try`?"
            )
        return "`task_done` ran more often than `get`. Can one item reach it twice?"
    if miss.kind == "deadlock":
        return _why_it_hangs(miss)
    if miss.kind == "differs" and not miss.warnings:
        if miss.actual[0] != miss.expected[0]:
            return (
                "When `join` returned, the saved pages were not the right ones. Does "
                "each `task_done` come after its one `save` has ended?"
            )
        return "`failed` should hold the URL of each missing page, and nothing else."
    return None


def _why_it_hangs(miss: Miss) -> str | None:
    if miss.case.cancelled:
        leaves = (ast.Raise, ast.Return, ast.Break)
        if any(not holds(each, leaves) for each in cancellation_handlers(miss.answer)):
            return (
                "Your `except` also catches `CancelledError`, so the worker goes on "
                "after it is cancelled. Catch only the error of a missing page."
            )
        return None
    if miss.case.late:
        return "More work can come later. Does the worker end when the queue is empty?"
    if not nodes(miss.answer, (ast.While, ast.For, ast.AsyncFor)):
        return "The worker has no loop, so it takes only one item."
    return (
        "`join` needs one `task_done()` for each item. Does every path through the "
        "loop call it, and then go on to the next item?"
    )


STEADY_WORKER = Exercise(
    "steady_worker",
    code=CODE,
    stub=STUB,
    cases={
        "an empty queue, and the worker is cancelled": Case([], cancelled=True),
        "two good pages": Case(["/news", "/sport"]),
        "a missing page, and then a good one": Case([MISSING, "/news"]),
        "two missing pages": Case([MISSING, MISSING]),
        "two workers and three pages, one of them missing": Case(
            ["/news", MISSING, "/sport"], workers=2
        ),
        "a page that comes after the worker has started": Case(["/news"], late=True),
        "one page, and the worker is cancelled at any time": Case(
            ["/news"], cancelled=True
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`finally` does not catch an error. After it has run, where does the error go?",
        "Add an `except` to the `try`. Remember bug 4 when you choose what it catches.",
    ],
    why="""
    `finally` marks the missing page as done, but the error then ends the worker. Nobody
    takes the other items, so `join` waits for ever. Catching `OSError` keeps the worker
    alive. A `CancelledError` is no `OSError`, so it still ends the worker.
    """,
)
