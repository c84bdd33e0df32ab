"""Coroutines that look concurrent and are not."""

import ast
import asyncio
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.on_asyncio import asyncio_slip, run, wrong_order

STUB = """
async def download_all(download, names):
    downloads = [download(name) for name in names]  # start them all
    return [await each for each in downloads]  # then collect the results
"""

CODE = """
import asyncio


async def download_all(download, names):
    tasks = [asyncio.create_task(download(name)) for name in names]
    return [await task for task in tasks]
"""


def probe(answer: Any, names: str, log: Log) -> None:
    under_way = most = started = 0

    async def download(name: str) -> str:
        nonlocal under_way, most, started
        under_way, started = under_way + 1, started + 1
        most = max(most, under_way)
        for _ in range(90 if name == "a" else 60):
            await asyncio.sleep(0)
        under_way -= 1
        return name.upper()

    run(lambda: answer(download, list(names))).log_outcome(log)
    log.value(say("the number of downloads started"), started)
    log.value(
        say("the greatest number of downloads under way at once"), most, tag="most"
    )


def diagnose(miss: Miss) -> str | None:
    source, tag = miss.source, miss.expected_tag
    if told := asyncio_slip(miss) or wrong_order(miss):
        return told
    if tag == "most" and any(
        isinstance(source.parent(each), ast.Assign | ast.comprehension)
        and source.has("_.create_task(...)", each)
        for each in source.find(ast.GeneratorExp)
    ):
        return say(
            "A generator expression makes each task only when the loop asks for it. "
            "Use square brackets, to make them all first."
        )
    if tag == "most" or (
        miss.error and source.has("await download(_)", Loop | ast.ListComp)
    ):
        return say(
            "To await a download is to wait until it ends. Is each in a task of its "
            "own? Start them all before you await any."
        )
    return clues.dropped(miss, "_.gather(...)") if miss.kind == "differs" else None


SLOW_DOWNLOADS = Exercise(
    "slow_downloads",
    code=CODE,
    stub=STUB,
    cases={
        "one name": "a",
        "no names": "",
        "two downloads that take equally long": "bc",
        "three downloads, of which the first is slowest": "abc",
        "the twelve names `l` down to `a`": "lkjihgfedcba",
        "the names `a`, `b` and `a` again": "aba",
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "One of the two comments is false. What does calling an `async def` run?",
        "`await` runs a coroutine inside the task that awaits it. To run beside that "
        "task, a coroutine needs a task of its own. How did `fetch_both` make one?",
    ],
    why="""
    `download(name)` only builds a coroutine. To await it is like a call: the caller
    goes no further until it ends. `create_task` first puts each one in the ready queue,
    so all of them run while you wait for the first. `asyncio.gather` does both parts in
    one line.
    """,
)
