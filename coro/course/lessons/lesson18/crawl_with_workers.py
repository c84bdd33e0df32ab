"""A crawler whose number of tasks does not grow with the site."""

import ast
import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues, on_asyncio
from coro.course.lessons.lesson16.crawl_rules import SEEN_TOO_LATE, WIDE
from coro.course.website import AsyncioWebsite, Page

CODE = """
import asyncio


async def crawl_with_workers(fetch, start, limit):
    pages, seen = {}, {start}
    queue = asyncio.Queue()
    await queue.put(start)

    async def work():
        while True:
            url = await queue.get()
            pages[url] = await fetch(url)
            for link in pages[url]:
                if link not in seen:
                    seen.add(link)
                    await queue.put(link)
            queue.task_done()

    async with asyncio.TaskGroup() as group:
        workers = [group.create_task(work()) for _ in range(limit)]
        await queue.join()
        for task in workers:
            task.cancel()
    return pages
"""

MANY = [f"/{number}" for number in range(120)]
HUGE = {"/home": Page(MANY), **dict.fromkeys(MANY, Page(["/home"]))}
DIAMOND = {
    "/": Page(["/a", "/b"]),
    "/a": Page(["/c"]),
    "/b": Page(["/c"], 2),
    "/c": Page(seconds=3),
}


class Case(NamedTuple):
    pages: dict[str, Page]
    limit: int
    cancel_at: float | None = None


class Crawl:
    """Runs an answer on a case, and keeps what could be seen even if it hangs."""

    def __init__(self, answer: Any, case: Case) -> None:
        self.site = AsyncioWebsite(case.pages)
        self.tasks: set[asyncio.Task[Any]] = set()
        self.waits: set[str] = set()  # where tasks are, once the site is long quiet
        self.ending = on_asyncio.run(
            lambda: self._run(answer, case), case.cancel_at, asyncio.all_tasks
        )

    async def _run(self, answer: Any, case: Case) -> Any:
        asyncio.get_running_loop().call_at(100, self._look_at_waits)
        return await answer(self._fetch, next(iter(case.pages)), case.limit)

    async def _fetch(self, url: str) -> list[str]:
        self.tasks |= asyncio.all_tasks()
        return await self.site.fetch(url)

    def _look_at_waits(self) -> None:
        for task in asyncio.all_tasks():
            call: Any = task.get_coro()
            while hasattr(call, "cr_code"):
                self.waits.add(call.cr_code.co_qualname)
                call = call.cr_await


def probe(answer: Any, case: Case, log: Log) -> None:
    crawl = Crawl(answer, case)
    log.value(
        say("the list of pages that were fetched more than once"),
        [u for u in case.pages if len(crawl.site.requests_for(u)) > 1],
        tag="repeats",
    )
    crawl.ending.log_outcome(log)
    surplus, ending = max(0, len(crawl.tasks) - 1 - case.limit), crawl.ending
    log.value(say("the number of tasks beyond the limit"), surplus)
    log.value(say("the time at which it ends"), ending.time, tag="end")
    log.value(say("the number of tasks left running"), len(ending.seen) - 1)


def why_it_hangs(crawl: Crawl) -> str | None:
    if "Queue.put" in crawl.waits:
        return say(
            "A task waits in `put`, because the queue is full. Only the workers could "
            "make room, and they are the ones who put. This queue must have no limit."
        )
    if not crawl.site.requests:
        return None
    dropped = any(each.outcome == "dropped" for each in crawl.site.requests)
    if "Queue.join" in crawl.waits and dropped:
        return say(
            "`fetch` raised, and `join` still waits. The error must interrupt that "
            "wait: do both the workers and the `join` belong to one `TaskGroup`?"
        )
    if "Queue.join" in crawl.waits:
        return say(
            "`join` waits for an item that was never marked as done. Does every `get` "
            "lead to a `task_done()`, in a worker that goes on to the next item?"
        )
    if "Queue.get" in crawl.waits:
        return say(
            "The queue is empty, and workers still wait in `get`. What ends them? A "
            "group waits for them at the end of its block, so end them inside it."
        )
    return None


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag if miss.kind == "differs" else None
    if told := on_asyncio.asyncio_slip(miss) or on_asyncio.wrong_ending(miss):
        return told
    if tag == "repeats":
        return SEEN_TOO_LATE
    if miss.expected_tag == "hangs":
        return why_it_hangs(Crawl(miss.answer, miss.case))
    for loop in miss.source.find(ast.While) if tag == "call" else ():
        marks = miss.source.find("_.task_done()", loop)
        put = clues.first(miss, "_.put(_)", "_.put_nowait(_)", inside=loop)
        if len(marks) == 1 and put and marks[0].lineno < put.lineno:
            return say(
                "{call} comes before the page's links are in the queue, so `join` can "
                "return while there is work left.",
                call=clues.at(marks[0]),
            )
    succeeds = isinstance(miss.expected_all[1], dict)
    if tag == "end" and succeeds and miss.actual > miss.expected:
        return say(
            "The crawl took too long. Do all `limit` workers run, and wait only in "
            "`get` and `fetch`? One that finds the queue empty must not end, since "
            "more links may come."
        )
    return on_asyncio.never_blocks(miss)


WORKERS = Exercise(
    "crawl_with_workers",
    code=CODE,
    cases={
        "a site of one page; limit 1": Case({"/": Page()}, 1),
        "`/` and `/a` link to each other; limit 2": Case(
            {"/": Page(["/a"]), "/a": Page(["/"])}, 2
        ),
        "`/` links to five pages; limit 1": Case(WIDE, 1),
        "`/` links to five pages; limit 2": Case(WIDE, 2),
        "`/` links to five pages; limit 4": Case(WIDE, 4),
        "`/` links to `/a` and `/b`, which both link to `/c`; limit 3": Case(
            DIAMOND, 3
        ),
        "`/` links to `/a` twice; limit 2": Case(
            {"/": Page(["/a", "/a"]), "/a": Page()}, 2
        ),
        "the start is `/home`, which links to 120 pages; limit 1": Case(HUGE, 1),
        "`fetch` raises for `/a` while `/b` is under way; limit 2": Case(
            {"/": Page(["/a", "/b"]), "/a": Page([], 1, ["drops"]), "/b": Page([], 9)},
            2,
        ),
        "the crawl is cancelled at time 2": Case(WIDE, 2, cancel_at=2),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Begin with `two_workers`. The queue starts with one URL, and each worker "
        "puts in the new links that it finds.",
        "Keep a `seen` set, and add a link to it when you put it in the queue. Call "
        "`task_done()` only after a page's links are in the queue.",
        "Start the workers in a `TaskGroup`. Inside its block, await `queue.join()`, "
        "and then cancel them.",
    ],
    why="""
    A page's links go into the queue before its `task_done()`, so the count reaches zero
    only when the whole site is done. The queue has no limit, because the workers are
    its producers too: if all of them waited in `put`, nobody would `get`. If `fetch`
    raises, the group cancels the other workers, and also the wait in `join`.
    """,
)
