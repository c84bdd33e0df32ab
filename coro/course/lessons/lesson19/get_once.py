"""A cache that shares a download among its callers, and forgets one that fails."""

import ast
import asyncio
from functools import partial
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson19.clues import async_slip

CODE = """
async def get_once(cache, url, download):
    async def fill():
        try:
            return await download(url)
        except OSError:
            del cache[url]
            raise

    if url not in cache:
        cache[url] = asyncio.create_task(fill())
    return await asyncio.shield(cache[url])
"""

LOGO, NEWS, ERROR = "page /logo", "page /news", "OSError"


class Case(NamedTuple):
    callers: dict[str, list[str]]  # the URLs that each asks for, one after another
    got: tuple[str, ...]
    downloads: int
    fails: int = 0  # the number of the download that fails
    retry: bool = False  # at once, after an error
    slow_logo: bool = False  # it comes only when the last caller has ended


class Server:
    def __init__(self, case: Case) -> None:
        self.case, self.downloads, self.slow_logo = case, 0, asyncio.Event()

    async def download(self, url: str) -> str:
        self.downloads += 1
        fails = self.downloads == self.case.fails
        slow = self.case.slow_logo and url == "/logo"
        await (self.slow_logo.wait() if slow else asyncio.sleep(1))
        if fails:
            raise OSError("the network failed")
        return "" if url == "/empty" else f"page {url}"


async def main(answer: Any, case: Case, counting: bool) -> object:
    cache: dict[Any, Any] = {}
    server = Server(case)
    got: dict[str, list[object]] = {name: [] for name in case.callers}

    async def ask(url: str, retry: bool) -> object:
        try:
            page = await answer(cache, url, server.download)
        except OSError:
            return await ask(url, False) if retry else ERROR
        if isinstance(page, asyncio.Future):
            return "a task"
        return page if isinstance(page, str | None) else f"a {type(page).__name__}"

    async def caller(name: str) -> None:
        got[name] = [await ask(url, case.retry) for url in case.callers[name]]

    callers: list[asyncio.Task[None]] = []
    for name in case.callers:
        if callers:
            await asyncio.sleep(1)
        callers.append(asyncio.create_task(caller(name), name=name))
    callers[-1].add_done_callback(lambda _: server.slow_logo.set())
    # A TaskGroup would make a caller's error that of `main`.
    await asyncio.wait(callers)
    pages = tuple(page for name in got for page in got[name])
    return server.downloads if counting else pages


def probe(answer: Any, case: Case, log: Log) -> None:
    pages, count = (partial(main, answer, case, each) for each in (False, True))
    log.every_schedule("what the callers got", pages, case.got, tag="pages")
    log.every_schedule("the number of downloads", count, case.downloads)


def diagnose(miss: Miss) -> str | None:
    if found := async_slip(miss):
        return found
    case = miss.case
    if isinstance(miss.error, RuntimeError) and "awaited" in str(miss.error):
        return "A coroutine can be awaited only once. A task can be awaited many times."
    if isinstance(miss.error, KeyError) and case.retry:
        return (
            "The entry was gone when this line ran. Two callers waited for the failed "
            "download. What did the other one do to `cache` in the meantime?"
        )
    if miss.kind == "deadlock" and case.slow_logo:
        return "`/news` waits for the download of `/logo`. Each URL needs its own wait."
    if miss.kind == "endless" and len(case.callers) > 1:
        return (
            "Does a caller loop until the page is there? It can await the download's "
            "task instead."
        )
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "pages":
        if (
            ERROR in miss.expected
            and ERROR not in miss.actual
            and miss.source.has(ast.ExceptHandler)
            and not miss.source.has(ast.Raise)
        ):
            return (
                "The download's error did not reach the caller. Your `except` catches "
                "it, and has no `raise` to pass it on."
            )
        return _wrong_pages(case, list(miss.actual))
    if miss.actual < miss.expected:
        return "Every page must come from the `download` that is passed in."
    if case.retry:
        return (
            "After the failure, the callers did not share the new download. Can a late "
            "caller remove the entry that an earlier one has just made?"
        )
    if len(case.callers) > 1:
        return (
            "Bo started a download while Ada's was under way. What does `cache` hold "
            "during her wait?"
        )
    if case.callers == BETWEEN:
        return "`/logo` was downloaded again. What does `/news` do to its entry?"
    return "The second call downloaded the page again. What did the first one keep?"


def _wrong_pages(case: Case, got: list[object]) -> str | None:
    if "a task" in got or "a coroutine" in got:
        return "The caller needs the page itself. Await that object to get it."
    if case.fails == 1 and not case.retry:
        if got == [ERROR, ERROR]:
            return "The second call got the old error. Is the failure still in `cache`?"
        if ERROR not in got:
            return "The first download failed, but its error did not reach the caller."
    if None in got:
        return "A call gave `None`. Does every path return the finished page?"
    return None


TWICE = {"Ada": ["/logo", "/logo"]}
BETWEEN = {"Ada": ["/logo", "/news", "/logo"]}
BOTH = {"Ada": ["/logo"], "Bo": ["/logo"]}

GET_ONCE = Exercise(
    "get_once",
    code=CODE,
    given={"asyncio": asyncio},
    stages={
        "Share a download": {
            "Ada asks for `/logo` twice": Case(TWICE, (LOGO, LOGO), 1),
            "Ada asks twice for a page that is empty": Case(
                {"Ada": ["/empty"] * 2}, ("", ""), 1
            ),
            "Ada and Bo both ask for `/logo`": Case(BOTH, (LOGO, LOGO), 1),
            "Ada asks for `/logo`, which is very slow, and Bo for `/news`": Case(
                {"Ada": ["/logo"], "Bo": ["/news"]}, (LOGO, NEWS), 2, slow_logo=True
            ),
            "Ada asks for `/logo`, `/news` and `/logo` again": Case(
                BETWEEN, (LOGO, NEWS, LOGO), 2
            ),
        },
        "Forget a failure": {
            "Ada asks twice, and the first download fails": Case(
                TWICE, (ERROR, LOGO), 2, fails=1
            ),
            "the first download fails, and Ada and Bo ask again after an error": Case(
                BOTH, (LOGO, LOGO), 2, fails=1, retry=True
            ),
            "Ada asks for `/logo`, for `/news`, which fails, and for `/logo`": Case(
                BETWEEN, (LOGO, ERROR, LOGO), 2, fails=2
            ),
        },
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start from `TaskCache.get`. It passes the first stage.",
        "A failed task must leave `cache` exactly once, however many callers await it.",
        "Let the task remove itself. Give it a small `async def` of its own, which "
        "awaits `download(url)` inside a `try`.",
    ],
    why="""
    The task goes into the cache in the same step as the check, so callers share it. If
    it fails, it removes itself before any caller hears of the error. If each caller
    removed it, a late caller could remove the new task of one who had already tried
    again. As in `TaskCache`, `shield` keeps the download going for the others if one
    caller is cancelled. The check does not try that.
    """,
)
