"""A stale reply that its URL does not tell from the new one."""

import asyncio
from functools import partial
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import on_asyncio

STUB = """
async def newest_reply(tab, url, download):
    tab["wanted"] = url
    page = await download(url)
    if tab["wanted"] == url:
        tab["shown"] = page
"""

CODE = """
async def newest_reply(tab, url, download):
    number = tab.get("visits", 0) + 1
    tab["visits"] = number
    page = await download(url)
    if tab["visits"] == number:
        tab["shown"] = page
"""


class Case(NamedTuple):
    urls: list[str]
    slow_first: bool = False  # its reply comes only when the last visit has ended
    new_tab: bool = False  # for each visit after the first
    pause: float = 1  # between two visits


def page(number: int, url: str) -> str:
    return f"{url} for visit {number}"


def probe(answer: Any, case: Case, log: Log) -> None:
    async def main() -> object:
        tab: dict[str, object] = {"shown": None}
        slow_server = asyncio.Event()

        async def download(number: int, url: str) -> str:
            slow = case.slow_first and number == 1
            await (slow_server.wait() if slow else asyncio.sleep(1))
            return page(number, url)

        visits: list[asyncio.Task[None]] = []
        for number, url in enumerate(case.urls, 1):
            if visits:
                await asyncio.sleep(case.pause)
            own = {"shown": None} if case.new_tab and visits else tab
            visit = answer(own, url, partial(download, number))
            visits.append(asyncio.create_task(visit, name=f"visit {number}"))
        visits[-1].add_done_callback(lambda _: slow_server.set())
        # A TaskGroup would make a visit's error that of `main`.
        await asyncio.wait(visits)
        return on_asyncio.plain(tab.get("shown"))

    last = 1 if case.new_tab else len(case.urls)
    log.every_schedule('`tab["shown"]`', main, page(last, case.urls[last - 1]))


def diagnose(miss: Miss) -> str | None:
    urls = miss.case.urls
    if told := on_asyncio.asyncio_slip(miss):
        return told
    missing = isinstance(miss.error, KeyError) or "'NoneType' and" in str(miss.error)
    if missing and len(urls) == 1:
        return say(
            'That key is not there. At first `tab` has only `"shown"`, and '
            "`tab.get(key, 0)` gives 0 for any other. Where do you store the key?"
        )
    if miss.kind == "deadlock" and miss.case.slow_first:
        return say("The new visit waits for the old one, whose server is very slow.")
    if miss.kind == "differs" and len(urls) == 1 and miss.actual is None:
        return say(
            "Even a visit that is alone shows nothing. Does it store its own mark in "
            "`tab` before the `await`, so that it passes your test afterwards? Does it "
            'then set `tab["shown"]`?'
        )
    if miss.kind != "differs":
        return None
    if miss.case.new_tab:
        return say(
            "A visit in another tab changed what this one shows. Do you keep something "
            "outside `tab`, where all the tabs share it?"
        )
    pages = [page(number, url) for number, url in enumerate(urls, 1)]
    if len(set(urls)) < len(urls) and miss.actual in pages:
        return say(
            "Your code is right when the URLs differ, but here two visits have the "
            "same URL. What else could tell one visit from another?"
        )
    if miss.actual in pages and miss.case.pause:
        return say(
            "The tab ends with the page of an earlier visit. After its `await`, how "
            "does a visit know whether a newer one has started? It needs a mark of its "
            "own from before the `await`, which each later visit replaces in `tab`."
        )
    return None


NEWEST_REPLY = Exercise(
    "newest_reply",
    code=CODE,
    stub=STUB,
    cases={
        "one visit, to `/news`": Case(["/news"]),
        "`/news`, then `/sport`": Case(["/news", "/sport"]),
        "`/news`, whose server is very slow, then `/sport`": Case(
            ["/news", "/sport"], slow_first=True
        ),
        "`/news`, `/sport`, then `/film`": Case(["/news", "/sport", "/film"]),
        "`/news` and `/sport`, at one reading of the clock": Case(
            ["/news", "/sport"], pause=0
        ),
        "`/sport` twice": Case(["/sport", "/sport"]),
        "`/sport`, `/news`, then `/sport` again": Case(["/sport", "/news", "/sport"]),
        "`/news`, then `/sport` in a new tab": Case(["/news", "/sport"], new_tab=True),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Both visits want the same URL. Which of them passes the `if`?",
        "Count the visits in `tab`. Each visit keeps its own number in a local "
        "variable, and compares the two after the `await`.",
    ],
    why="""
    A URL says which page is wanted, but not which visit wants it. A number is different
    for every visit. Each visit takes its number before the `await`, so the numbers are
    in the order of the clicks, and only the last visit finds the count unchanged.
    """,
)
