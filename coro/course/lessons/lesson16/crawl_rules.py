"""Running a crawl, the rules that every stage keeps, and what breaking each means."""

import ast
import time
from contextlib import suppress
from typing import Any, NamedTuple

from coro import Deadlock, Scheduler, TickClock, timeout
from coro.course.authoring import Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues
from coro.course.website import Page, Website

Pages = dict[str, Page]

# A crawler that goes round in circles is stopped while its log is still short.
MOST_STEPS = 2_000

ALONE = {"/": Page()}
CHAIN = {"/": Page(["/a"]), "/a": Page(["/b"]), "/b": Page(), "/unlinked": Page()}
CIRCLE = {"/": Page(["/a"]), "/a": Page(["/", "/a"])}
DIAMOND = {
    "/": Page(["/a", "/b"]),
    "/a": Page(["/c"]),
    "/b": Page(["/c"]),
    "/c": Page(seconds=2),
}
TWICE = {"/": Page(["/a", "/a"]), "/a": Page()}
LEAVES = ["/a", "/b", "/c", "/d", "/e"]
WIDE = {"/": Page(LEAVES), **dict.fromkeys(LEAVES, Page(seconds=2))}
MAZE = {
    f"/{n}": Page([f"/{(n * 3 + k) % 14}" for k in (1, 2, 6)], seconds=1 + n % 4)
    for n in range(14)
}
UNEVEN = {
    "/": Page(["/slow", "/quick"]),
    "/slow": Page(seconds=9),
    "/quick": Page(["/next"]),
    "/next": Page(),
}
BROKEN = {"/": Page(["/slow", "/bad"]), "/slow": Page(seconds=9), "/bad": Page()}

SEEN_TOO_LATE = say(
    "Is every URL marked as seen, `start` too, in the same step in which you test it? "
    "After the `fetch` is too late: that is the race of lesson 13. Is there just one "
    "`fetch` for each page, and does it get that page's own URL?"
)


class Case(NamedTuple):
    pages: Pages
    limit: int = 1
    seconds: float = 10
    attempts: int = 1
    error: type[Exception] | None = None  # what `fetch("/bad")` raises
    cancelled: bool = False


def run(coroutine: Any, log: Log) -> tuple[Any, float]:
    """Run it on simulated time. Give its result, and the time at which it ended."""
    scheduler = Scheduler(clock=TickClock(0))
    task = scheduler.spawn(coroutine)
    for _ in range(MOST_STEPS):
        if not task.ended:
            scheduler.step()
    endless = say("The call took thousands of steps, and had not ended.")
    log.require(task.ended, endless)
    ended = scheduler.now
    with suppress(Deadlock):
        scheduler.run(MOST_STEPS)
    left = say("The call ended at time {time}, and left a task behind.", time=ended)
    log.require(scheduler.now == ended and not scheduler.tasks, left)
    return task.result, ended


def crawl(
    answer: Any, case: Case, log: Log, *arguments: float, catch: Any = ()
) -> tuple[Any, float, Website]:
    """Give the result or the class of a planned error, its time, and the site."""
    site, start, running = Website(case.pages), next(iter(case.pages), "/"), 0
    urls = [start, *(link for page in case.pages.values() for link in page.links)]

    async def fetch(url: str) -> list[str]:
        nonlocal running
        stray = say("`fetch` was given {url}, and no link leads there.", url=quote(url))
        log.require(
            url in urls, stray, tag="list" if isinstance(url, list) else "stray"
        )
        again = say("`{url}` was fetched too often.", url=url)
        log.require(len(site.requests_for(url)) < case.attempts, again, tag="again")
        over = say(
            "`{url}` was requested beyond the limit of {n} at a time.",
            url=url,
            n=case.limit,
        )
        log.require(running < case.limit, over, tag="limit")
        running += 1
        try:
            links = await site.fetch(url)
        finally:
            running -= 1
        if case.error and url == "/bad":
            raise case.error(url)
        return links

    async def caller() -> Any:
        planned = catch or (TimeoutError if case.cancelled else case.error or ())
        crawling = answer(fetch, start, *arguments)
        try:
            return await (timeout(2, crawling) if case.cancelled else crawling)
        except planned as error:
            return type(error)

    try:
        result, ended = run(caller(), log)
    except Deadlock:
        unfetched = {*urls} - {request.url for request in site.requests}
        tag = "hangs" if site.requests else "hangs at once"
        stuck = say("Every task waits, and none can go on.")
        log.require(False, stuck, tag=tag if unfetched else None)
    return result, ended, site


def probe_stop(answer: Any, case: Case, log: Log, *arguments: float) -> None:
    """An error or a cancellation must end the crawl at once."""
    result, ended, _ = crawl(answer, case, log, *arguments)
    log.value(say("the outcome"), result)
    log.value(say("the time at which the crawl ends"), ended)


def require_no_idling(site: Website, limit: int, log: Log) -> None:
    """No page that the crawler knows of may wait while there is room for it."""
    for now in sorted({request.end for request in site.requests}):
        answered = [each.url for each in site.requests if each.end <= now]
        known = {link for url in answered for link in site.pages[url].links}
        if waiting := known - {r.url for r in site.requests if r.start <= now}:
            busy = site.under_way(now)
            idle = say(
                "At time {time}, `{url}` was waiting to be fetched, with only {busy} "
                "of {limit} places in use.",
                time=now,
                url=min(waiting),
                busy=busy,
                limit=limit,
            )
            few = site.most_at_once < limit
            log.require(busy >= limit, idle, tag="few" if few else "idle")


def common_slip(miss: Miss) -> str | None:
    """The mistakes that any stage can meet."""
    source = miss.source
    if source.has("asyncio._(...)") or time.sleep in [
        source.meaning(call.func) for call in source.find(ast.Call)
    ]:
        return say(
            "This runs on `coro`, on simulated time. Wait with `coro`'s own calls, "
            "such as `coro.sleep`, `coro.timeout` and `coro.gather`."
        )
    if told := clues.gathers_a_list(miss):
        return told
    unawaited = not miss.error and any(
        "never awaited" in each for each in miss.warnings
    )
    if (
        miss.forgotten
        or (unawaited and miss.kind == "differs")
        or "'coroutine' object" in str(miss.error)
    ):
        return say(
            "A call was made and never ran. Which call has no `await` before it?"
        )
    return None


def wrong_urls(miss: Miss) -> str | None:
    """What can be wrong with the URLs, in stage 1 or 2."""
    if miss.expected_tag == "list" or "unhashable type: 'list'" in str(miss.error):
        return say(
            "A whole list was used as one URL. Each link in it needs a visit of its "
            "own. `append` adds a list as one item, and `extend` adds each of its "
            "items."
        )
    if node := clues.first(miss, "set(start)", "list(start)", "deque(start)"):
        return say(
            "{piece} takes the string apart into characters. Put `start` in a list "
            "first: `[start]`.",
            piece=clues.at(node),
        )
    return None
