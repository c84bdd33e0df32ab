"""Stage 2: several requests at once, but not too many."""

import ast
from typing import Any, NamedTuple

from coro import Deadlock, timeout
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.website import NotFound, Page, Website

CODE = """
import coro


async def crawl_together(fetch, start, limit):
    pages = {}
    seen = set()
    places = coro.Channel(limit)

    async def visit(url):
        if url in seen:
            return
        seen.add(url)
        await places.put(url)
        pages[url] = await fetch(url)
        await places.get()
        await coro.gather(*[visit(link) for link in pages[url]])

    await visit(start)
    return pages
"""

UNEVEN = {
    "/": Page(["/slow", "/quick"]),
    "/slow": Page(seconds=9),
    "/quick": Page(["/next"]),
    "/next": Page(),
}
BROKEN = {"/": Page(["/slow", "/gone"]), "/slow": Page(seconds=9)}


class Case(NamedTuple):
    pages: rules.Pages
    limit: int
    ends_in: type[Exception] | None = None


async def cut_short(crawl: Any, seconds: float) -> type[Exception] | None:
    try:
        await timeout(seconds, crawl)
    except (TimeoutError, NotFound) as error:
        return type(error)
    return None


def probe(answer: Any, case: Case, log: Log) -> None:
    site = Website(case.pages)
    crawl = answer(site.fetch, next(iter(case.pages)), case.limit)
    if case.ends_in:
        seconds = 2 if case.ends_in is TimeoutError else 100
        error, scheduler = rules.run(cut_short(crawl, seconds))
        log.value("the error that comes out", error)
        ended = scheduler.now
        scheduler.run(rules.MOST_STEPS)
        late = [request.url for request in site.requests if request.end > ended]
        log.value("the list of requests that go on after the crawl has ended", late)
        log.value("the number of tasks left", len(scheduler.tasks))
        return
    result, scheduler = rules.run(crawl)
    rules.require_no_repeats(site, log)
    log.event("no page was fetched twice", tag="once")
    rules.require_limit(site, case.limit, log)
    log.event("the limit was kept", tag="limit")
    rules.require_ended(scheduler, log)
    log.event("the crawl ended")
    log.value("the result", result)
    rules.require_no_idling(site, case.limit, log)
    log.event("no place was wasted", tag="busy")
    scheduler.run(rules.MOST_STEPS)
    log.value("the number of tasks left", len(scheduler.tasks), tag="left")


def diagnose_deadlock(miss: Miss) -> str:
    source = miss.source
    if miss.expected_tag == "left":
        return (
            "Some of your tasks still wait after the crawl has ended. What tells "
            "them to stop?"
        )
    if source.mentions("put") and not source.mentions("get"):
        return "Places are taken with `put`, but never given back with `get`."
    if source.mentions("get") and not source.mentions("put"):
        return "`get` waits on an empty channel. Take a place with `put`."
    if miss.case.pages == rules.ALONE:
        return (
            "It hangs even with one page. Does a `get` wait on an empty channel, "
            "with nothing left to fill it or close it?"
        )
    return (
        "Does a page keep its place while it waits for its links? Or do workers wait "
        "on a channel that only they could fill, empty or close?"
    )


def diagnose_rule(miss: Miss) -> str | None:
    # Each rule is followed in the log by the event that says it was kept.
    rule, source = miss.expected_tags[miss.index], miss.source
    if rule == "once":
        if source.has("set()") and not source.mentions("add", "update"):
            return "Nothing is ever added to your set, so no page counts as seen."
        return (
            "Is every link tested before its visit, even one that a page lists "
            "twice? And remember the race of lesson 13: is a page "
            "marked as seen in the same step as you test it, with no `await` in "
            "between?"
        )
    for channel in source.find("_.Channel(...)") if rule in ("limit", "busy") else ():
        size = (
            clues.value_of(channel.args[0], limit=miss.case.limit)
            if channel.args
            else 1
        )
        if (
            len(source.find("_.Channel(...)")) == 1
            and size
            and size < 100
            and size != miss.case.limit
        ):
            return (
                f"{clues.at(channel)} has room for {size}, and `limit` is "
                f"{miss.case.limit}."
            )
        if (
            rule == "limit"
            and sum(
                isinstance(each, ast.AsyncFunctionDef)
                for each in source.around(channel)
            )
            > 1
        ):
            return (
                f"{clues.at(channel)} makes a new channel for each page. All the "
                "tasks must share one."
            )
    if rule == "limit":
        return (
            "Is a place taken before each `fetch`, and given back only after it, "
            "from one channel that all tasks share?"
        )
    if rule == "busy":
        if miss.case.pages == UNEVEN:
            return (
                "`/next` waited for `/slow`. Do you wait for a whole batch, before "
                "you follow any of its links?"
            )
        if not source.mentions("gather", "fork"):
            return (
                "`await` alone runs one thing at a time. Give the fetches their own "
                "tasks."
            )
        return "Do all the tasks start before you wait for any of them?"
    return "Does a task poll? Simulated time moves only when every task is blocked."


def diagnose(miss: Miss) -> str | None:
    if slip := rules.common_slip(miss) or rules.wrong_url(miss):
        return slip
    source = miss.source
    if miss.case.ends_in:
        if miss.index and source.mentions("fork"):
            return (
                "Forked tasks go on after their parent has ended. Those of "
                "`coro.gather` do not."
            )
        return (
            "An error or a cancellation must stop every request, and then reach the "
            "caller. What does your code do with it?"
        )
    if isinstance(miss.error, Deadlock):
        return diagnose_deadlock(miss)
    if miss.kind == "rule":
        return diagnose_rule(miss)
    if miss.kind != "differs" or miss.expected_tag == "left":
        return None
    if not isinstance(miss.actual, dict):
        return "The result should be a dictionary, as in stage 1. What do you return?"
    if source.mentions("fork") and not source.mentions("wait", "gather"):
        return "The crawl returned too soon. Wait for every task that it has started."
    if not miss.actual:
        return (
            "Not even `start` is in the result. Does it count as seen before its "
            "visit, or are its links not stored?"
        )
    if miss.actual.keys() < miss.expected.keys():
        return (
            "Some pages are missing. Does each link get a visit with its own URL, is "
            "it still unseen at that moment, and do you wait for it?"
        )
    return (
        "Each URL should have its own links, just as `fetch` gave them. What do you "
        "store?"
    )


TOGETHER = Exercise(
    "crawl_together",
    code=CODE,
    cases={
        "a site of one page, limit 2": Case(rules.ALONE, 2),
        "`/` links to `/a`, which links to `/b`; limit 1": Case(rules.CHAIN, 1),
        "`/` links to five pages; limit 2": Case(rules.WIDE, 2),
        "`/` links to `/a` and `/b`, which both link to `/c`; limit 3": Case(
            rules.DIAMOND, 3
        ),
        "`/` links to `/a` twice; limit 2": Case(rules.TWICE, 2),
        "`/` links to `/slow` and `/quick`, which links to `/next`; limit 2": Case(
            UNEVEN, 2
        ),
        "a maze of 14 pages, starting at `/0`; limit 3": Case(rules.MAZE, 3),
        "the crawl is cancelled at time 2": Case(rules.WIDE, 2, TimeoutError),
        "`fetch` raises `NotFound` while `/slow` is under way": Case(
            BROKEN, 2, NotFound
        ),
    },
    probe=probe,
    describe=rules.describe,
    diagnose=diagnose,
    hints=[
        "Leave out the limit at first. Write an inner `visit(url)` that fetches one "
        "page and then gathers a `visit` for each of its links.",
        "Two tasks can find the same link. Test a `seen` set and add to it before the "
        "first `await` in `visit`.",
        "Make one `coro.Channel(limit)`. Put something in just before the `fetch`, and "
        "get it out just after, before you gather the links.",
    ],
    why="""
    Each page has a task, and the channel lets only `limit` of them pass the `put`. A
    page gives its place back before it waits for its links, since they need places too.
    The test of `seen` and the `add` are in one step, so no lock is needed.

    Every task belongs to a `gather`. So the first `visit` ends exactly when the whole
    crawl has ended, and an error or a kill stops all the tasks. That is also why a
    failed `fetch` need not give its place back.
    """,
)
