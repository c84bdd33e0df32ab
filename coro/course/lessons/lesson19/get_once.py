"""A cache that shares a download among its callers, and forgets one that fails."""

import ast
import asyncio
from functools import partial
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues, on_asyncio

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


async def main(answer: Any, case: Case, counting: bool) -> object:
    cache: dict[Any, Any] = {}
    got: dict[str, list[object]] = {name: [] for name in case.callers}
    downloads, slow_logo = 0, asyncio.Event()

    async def download(url: str) -> str:
        nonlocal downloads
        downloads += 1
        fails = downloads == case.fails
        slow = case.slow_logo and url == "/logo"
        await (slow_logo.wait() if slow else asyncio.sleep(1))
        if fails:
            raise OSError("the network failed")
        return "" if url == "/empty" else f"page {url}"

    async def ask(url: str, retry: bool) -> object:
        try:
            return on_asyncio.plain(await answer(cache, url, download))
        except OSError:
            return await ask(url, False) if retry else ERROR

    async def caller(name: str) -> None:
        got[name] = [await ask(url, case.retry) for url in case.callers[name]]

    callers: list[asyncio.Task[None]] = []
    for name in case.callers:
        if callers:
            await asyncio.sleep(1)
        callers.append(asyncio.create_task(caller(name), name=name))
    callers[-1].add_done_callback(lambda _: slow_logo.set())
    # A TaskGroup would make a caller's error that of `main`.
    await asyncio.wait(callers)
    pages = tuple(page for name in got for page in got[name])
    return downloads if counting else pages


def probe(answer: Any, case: Case, log: Log) -> None:
    pages, count = (partial(main, answer, case, each) for each in (False, True))
    log.every_schedule(say("what the callers got"), pages, case.got, tag="pages")
    log.every_schedule(say("the number of downloads"), count, case.downloads)


def diagnose(miss: Miss) -> str | None:
    case = miss.case
    if told := on_asyncio.asyncio_slip(miss) or on_asyncio.never_blocks(miss):
        return told
    if miss.kind == "deadlock" and case.slow_logo:
        return say("`/news` waits for `/logo`. Each URL needs its own wait.")
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "pages":
        return _wrong_pages(miss)
    if case.retry:
        return say(
            "After the failure, the callers did not share the new download. Can a late "
            "caller remove the entry that an earlier one has just made?"
        )
    if case.callers == BOTH:
        return say(
            "Bo started a download while Ada's was under way. What does `cache` hold "
            "during her wait?"
        )
    if miss.source.has("_.setdefault(_, _.create_task(...))"):
        return say(
            "Python works out the arguments of `setdefault` even if the key is there, "
            "so every call starts a task. Test for the key first."
        )
    if case.downloads == 1 and clues.in_finally(miss, ast.Delete, "_.pop(...)"):
        return say("A `finally` runs after a success too. Does yours remove the page?")
    return None


def _wrong_pages(miss: Miss) -> str | None:
    if miss.actual.count(ERROR) > miss.expected.count(ERROR):
        return say(
            "A new call got the old error. Is the failure still in `cache`? The line "
            "that removes it must run for an `OSError`, before a caller can ask again."
        )
    if miss.actual.count(ERROR) < miss.expected.count(ERROR):
        return say(
            "The download failed, but its error did not reach the caller. Does your "
            "`except` end with `raise`, and does the caller get the download's outcome?"
        )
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
    again. `shield` keeps the download going for the others if one caller is cancelled.
    The check does not try that.
    """,
)
