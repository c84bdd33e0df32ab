"""Coroutines that look concurrent and are not."""

import ast
import asyncio
import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.lessons import clues
from coro.course.lessons.on_asyncio import asyncio_slip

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


def probe(answer: Any, turns: dict[str, int], log: Log) -> None:
    under_way = most = started = 0

    async def download(name: str) -> str:
        nonlocal under_way, most, started
        under_way, started = under_way + 1, started + 1
        most = max(most, under_way)
        for _ in range(turns[name]):
            await asyncio.sleep(0)
        under_way -= 1
        return name.upper()

    results = asyncio.run(answer(download, list(turns)))
    for result in results if isinstance(results, list) else [results]:
        kind = type(result).__name__
        log.require(not inspect.isawaitable(result), f"The result holds a `{kind}`.")
    log.value("the result", results)
    log.value("the greatest number of downloads under way at once", most, tag="most")
    log.value("the number of downloads started", started, tag="started")


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if miss.kind == "rule":
        return "That is not a result yet. `await` it to get the result itself."
    if told := clues.gathers_a_list(miss):
        return told
    if node := clues.first(miss, "_.create_task(download)"):
        return f"{clues.at(node)} is given the function. Call it: `download(name)`."
    if node := clues.first(miss, "await download(_)", "await _.create_task(_)"):
        if (
            miss.kind == "raised"
            or source.has(ast.comprehension | Loop)
            and len(source.find(ast.AsyncFunctionDef)) == 1
        ):
            return (
                f"{clues.at(node)} waits for that download to end before the next one "
                "starts. Start them all before you await any."
            )
    if told := asyncio_slip(miss):
        return told
    if not miss.case and miss.kind == "raised" and source.has("_.wait(...)"):
        return "`asyncio.wait` needs at least one task, and `names` can be empty."
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "most":
        return (
            "Some downloads wait for others to end. Is every one a task before you "
            "await the first?"
        )
    if miss.expected_tag == "started":
        return "Each call of `download` is another download. Call it once for a name."
    if source.has("return await _.wait(...)"):
        return "`asyncio.wait` gives two sets of tasks, and not their results."
    if isinstance(miss.actual, list) and sorted(miss.actual, key=str) == sorted(
        miss.expected
    ):
        for wait in source.find("_, _ = await _.wait(...)"):
            done = ast.unparse(wait.targets[0].elts[0])
            loops = source.find(ast.For | ast.comprehension)
            if any(ast.unparse(loop.iter) == done for loop in loops):
                return (
                    f"`{done}` is a set, which has no order. Loop over your own list."
                )
        return "The results are all there, but they must keep the order of `names`."
    return clues.dropped(miss, "_.gather(...)")


SLOW_DOWNLOADS = Exercise(
    "slow_downloads",
    code=CODE,
    stub=STUB,
    cases={
        "one name": {"a": 10},
        "no names": {},
        "two downloads that take equally long": {"a": 10, "b": 10},
        "three downloads, of which the first is slowest": {"a": 30, "b": 10, "c": 20},
        "the twelve names `l` down to `a`": dict.fromkeys("lkjihgfedcba", 60),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "One of the two comments is false. What does calling an `async def` run?",
        "`await` runs a coroutine inside the task that awaits it. To run beside that "
        "task, a coroutine needs a task of its own: look for `fork` in the table.",
    ],
    why="""
    `download(name)` only builds a coroutine. To await it is like a call: the caller
    goes no further until it ends. `create_task` first puts each one in the ready queue,
    so all of them run while you wait for the first. `asyncio.gather` does both parts in
    one line.
    """,
)
