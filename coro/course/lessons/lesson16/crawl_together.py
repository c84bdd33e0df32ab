"""Stage 2: several requests at once, but not too many."""

from typing import Any, NamedTuple

from coro import Deadlock, timeout
from coro.course.authoring import Exercise, Log, Miss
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


def diagnose(miss: Miss) -> str | None:
    if slip := rules.common_slip(miss):
        return slip
    if miss.case.ends_in:
        if miss.index:
            return "Forked tasks outlive their parent. Those of `coro.gather` do not."
        return "An error from `fetch` must end the crawl and reach its caller."
    if isinstance(miss.error, Deadlock):
        if miss.expected_tag == "left":
            return "Your workers still wait for work. Close their channel at the end."
        return (
            "Does a page keep its place while it waits for its links? Or do workers "
            "wait on a channel that only they could fill, empty or close?"
        )
    if miss.kind == "raised":
        return None
    # Each rule is followed in the log by the event that says it was kept.
    rule = miss.expected_tags[miss.index] if miss.kind == "rule" else ""
    if rule == "once":
        return (
            "This is the race of lesson 13. Mark a page as seen in the same step as "
            "you test it, with no `await` in between."
        )
    if rule == "limit":
        return "Take a place before each `fetch`, from one stock that all tasks share."
    if rule == "busy":
        if miss.case.pages == UNEVEN:
            return "You wait for a whole batch. Follow a page's links when it arrives."
        return (
            "`await` alone runs one thing at a time. Give the fetches their own tasks."
        )
    if miss.kind in ("rule", "endless"):
        return "Does a task poll? Simulated time moves only when every task is blocked."
    if isinstance(miss.actual, dict) and miss.actual.keys() < miss.expected.keys():
        return "The crawl returned too soon. Wait for every task that it has started."
    return None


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
    Each page has a task, and the channel lets only `limit` of them past the `put`. A
    page gives its place back before it waits for its links, since they need places too.
    The test of `seen` and the `add` are in one step, so no lock is needed. Every task
    belongs to a `gather`, so the first `visit` ends exactly when the whole crawl has,
    and an error or a kill brings all of them down. That is also why a failed `fetch`
    need not give its place back.
    """,
)
