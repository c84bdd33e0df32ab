"""A worker that an error ends, so that `join` waits for the items behind it."""

import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues, on_asyncio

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
    late: bool = False  # each URL comes after a wait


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
        for url in case.urls:
            if case.late:
                await asyncio.sleep(1)
            jobs.put_nowait(url)
        await (asyncio.sleep(1) if case.cancelled else jobs.join())
        outcome = tuple(sorted(saved)), tuple(sorted(map(str, failed)))
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)
        return tuple(map(str, failed)) if case.cancelled else outcome

    if case.cancelled:
        return log.every_schedule("`failed`", main, ())
    good = tuple(sorted(url for url in case.urls if url != MISSING))
    right = good, (MISSING,) * case.urls.count(MISSING)
    log.every_schedule(say("`(saved, failed)` after `join`"), main, right)


def diagnose(miss: Miss) -> str | None:
    if told := on_asyncio.asyncio_slip(miss):
        return told
    if miss.case.cancelled and miss.kind in ("deadlock", "endless"):
        if told := clues.too_wide(miss, asyncio.CancelledError):
            return told
    if isinstance(miss.error, OSError):
        return clues.uncaught(miss, OSError)
    if miss.kind == "deadlock" and not miss.case.cancelled:
        return say(
            "`join` needs one `task_done()` for each item. Does every path through the "
            "loop call it, and then go on to wait for the next item? The worker must "
            "not end after an error, or when the queue is empty."
        )
    if miss.kind != "differs":
        return None
    if not miss.case.cancelled and miss.actual[0] != miss.expected[0]:
        return None
    return say(
        "`failed` should hold the URL of each missing page, and nothing else. Do you "
        "`append` the URL, to the list that you were given, and only after an error?"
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
        "two pages that come one by one": Case(["/news", "/sport"], late=True),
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
