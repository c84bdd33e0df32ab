"""A crawler whose number of tasks does not grow with the site."""

import ast
import asyncio
from typing import Any, NamedTuple

from coro import Deadlock
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues, on_asyncio
from coro.course.lessons.on_asyncio import END, LEFT
from coro.course.lessons.slips import names_in
from coro.course.simulation import Endless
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

REPEATS = "the list of pages that were fetched more than once"
SURPLUS = "the number of tasks started beyond the limit"

LEAVES = ["/a", "/b", "/c", "/d", "/e"]
WIDE = {"/": Page(LEAVES), **dict.fromkeys(LEAVES, Page(seconds=2))}
MANY = [f"/{number}" for number in range(120)]
HUGE = {"/home": Page(MANY), **dict.fromkeys(MANY, Page())}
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
        self.in_put = self.in_get = 0  # tasks, once the site has long been quiet
        self.in_join = False
        self.hang: Exception | None = None
        try:
            self.ending = on_asyncio.run(
                lambda: self._run(answer, case), case.cancel_at
            )
        except (Deadlock, Endless) as error:
            self.hang = error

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
                self.in_put += call.cr_code is asyncio.Queue.put.__code__
                self.in_join |= call.cr_code is asyncio.Queue.join.__code__
                self.in_get += call.cr_code is asyncio.Queue.get.__code__
                call = call.cr_await


def probe(answer: Any, case: Case, log: Log) -> None:
    crawl = Crawl(answer, case)
    log.value(
        REPEATS,
        [u for u in case.pages if len(crawl.site.requests_for(u)) > 1],
        tag="repeats",
    )
    if crawl.hang:
        raise crawl.hang
    crawl.ending.log_outcome(log)
    log.value(SURPLUS, max(0, len(crawl.tasks) - 1 - case.limit), tag="surplus")
    log.value(END, crawl.ending.time, tag="end")
    log.value(LEFT, crawl.ending.tasks_left, tag="left")


def why_it_hangs(miss: Miss) -> str | None:
    crawl = Crawl(miss.answer, miss.case)
    if crawl.in_put:
        return (
            "A task waits in `put`, because the queue is full. Only the workers could "
            "make room, and they are the ones who put. This queue must have no limit."
        )
    if crawl.in_join:
        if any(request.outcome == "dropped" for request in crawl.site.requests):
            return (
                "`fetch` raised, and `join` still waits. The error must interrupt that "
                "wait: do both the workers and the `join` belong to one `TaskGroup`?"
            )
        if not crawl.site.requests:
            return "`join` waits, and no page was fetched. Is a worker running by then?"
        return (
            "`join` waits for an item that was never marked as done. Does every `get` "
            "lead to a `task_done()`, in a worker that goes on to the next item?"
        )
    if crawl.in_get and not crawl.site.requests:
        return "The workers wait for their first URL. Is `start` in the queue?"
    if crawl.in_get:
        return "The queue is empty, and workers still wait in `get`. What ends them?"
    return None


def done_too_soon(miss: Miss) -> str | None:
    source = miss.source
    for loop in source.find(ast.While):
        marks = source.find("_.task_done()", loop)
        puts = source.find("_.put(_)", loop) + source.find("_.put_nowait(_)", loop)
        if len(marks) == 1 and puts and marks[0].lineno < puts[0].lineno:
            return (
                f"{clues.at(marks[0])} comes before the page's links are in the queue, "
                "so `join` can return while there is work left."
            )
    return None


def diagnose(miss: Miss) -> str | None:
    if slip := on_asyncio.asyncio_slip(miss):
        return slip
    if miss.expected_tag == "repeats" and miss.kind == "differs":
        return (
            "Is every URL marked as seen, `start` too, in the same step in which you "
            "test it? After the `fetch` is too late."
        )
    if isinstance(miss.error, Deadlock):
        return why_it_hangs(miss)
    if isinstance(miss.error, Endless):
        return "Does a task poll? Simulated time moves only when every task is blocked."
    if miss.kind != "differs":
        return None
    if (
        miss.expected_tag == "call"
        and miss.expected is ConnectionError
        and miss.how == "gives"
    ):
        return "The error from `fetch` was lost. It must reach the caller."
    if isinstance(miss.actual, dict) and isinstance(miss.expected, dict):
        if miss.actual.keys() < miss.expected.keys():
            if told := done_too_soon(miss):
                return told
            return (
                "Pages are missing. Does the crawl wait until every page is fetched "
                "and its links are in the queue?"
            )
    if miss.expected_tag == "surplus":
        return "Start `limit` workers once. A new link goes into the queue, not a task."
    if miss.expected_tag == "end" and miss.actual > miss.expected:
        if any(page.faults for page in miss.case.pages.values()):
            return "The crawl went on after the error. A `TaskGroup` stops it at once."
        if "empty" in names_in(miss.answer):
            return (
                "Fewer pages were fetched at once than the limit allows. Does a worker "
                "end when it finds the queue empty? More links may come later."
            )
        return "Fewer pages were fetched at once than allowed. Do all the workers run?"
    if miss.expected_tag == "left":
        return "A worker must be cancelled and also awaited before the crawl ends."
    return None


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
    describe=on_asyncio.describe,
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
