"""Running a crawl, and the rules that its log must keep."""

import ast
from typing import Any

from coro import Deadlock, Scheduler, TickClock
from coro.course.authoring import Log, Loop, Miss
from coro.course.lessons import clues
from coro.course.lessons.slips import describe_error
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


def run(coroutine: Any) -> tuple[Any, Scheduler]:
    """Run it on simulated time. Give its result, and the scheduler as it then is."""
    scheduler = Scheduler(clock=TickClock(0))
    task = scheduler.spawn(coroutine)
    for _ in range(MOST_STEPS):
        if task.ended:
            break
        scheduler.step()
    if task.error:
        raise task.error
    return task.result, scheduler


def require_ended(scheduler: Scheduler, log: Log) -> None:
    log.require(
        1 not in scheduler.tasks, "It took thousands of steps, and had not ended."
    )


def log_requests(site: Website, log: Log) -> None:
    for url in sorted({*site.pages, *(request.url for request in site.requests)}):
        log.value(
            f"the number of requests for `{url}`",
            len(site.requests_for(url)),
            tag="requests",
        )


def require_no_repeats(site: Website, log: Log) -> None:
    for url in site.pages:
        log.require(len(site.requests_for(url)) < 2, f"`{url}` was fetched again.")


def require_limit(site: Website, limit: int, log: Log) -> None:
    for request in site.requests:
        busy = site.under_way(request.start)
        log.require(
            busy <= limit,
            f"At time {request.start}, {busy} requests were under way, and the limit "
            f"is {limit}.",
        )


def require_no_idling(site: Website, limit: int, log: Log) -> None:
    """No page that the crawler knows of may wait while there is room for it."""
    for time in sorted({request.end for request in site.requests}):
        answered = [each.url for each in site.requests if each.end <= time]
        known = {link for url in answered for link in site.pages[url].links}
        waiting = known - {each.url for each in site.requests if each.start <= time}
        busy = site.under_way(time)
        log.require(
            not waiting or busy >= limit,
            f"At time {time}, `{min(waiting, default='')}` was waiting to be fetched, "
            f"with only {busy} of {limit} places in use.",
        )


def describe(miss: Miss) -> str | None:
    if isinstance(miss.error, Deadlock):
        return "The run ended in a deadlock."
    return describe_error(miss)


def common_slip(miss: Miss) -> str | None:
    """The mistakes that any stage can meet."""
    if miss.kind == "raised" and miss.source.has("asyncio._"):
        return "This runs on `coro`, where asyncio's calls do not work. Use `coro`'s."
    if told := clues.gathers_a_list(miss):
        return told
    if miss.forgotten or (
        not miss.error and any("never awaited" in text for text in miss.warnings)
    ):
        return "A call was made and never ran. Which call has no `await` before it?"
    if isinstance(miss.error, TypeError) and "'coroutine'" in str(miss.error):
        return "A coroutine is not its result. Which call has no `await` before it?"
    return None


def wrong_url(miss: Miss) -> str | None:
    """Name a use of `start` where each page's own URL belongs."""
    if any(isinstance(each.ctx, ast.Store) for each in miss.source.find("start")):
        return None
    uses = ("fetch(start)", "_[start] = _", "fetch_patiently(_, start, _, _)")
    inner = [
        each
        for each in miss.source.find(ast.AsyncFunctionDef)[1:]
        if not any(arg.arg == "start" for arg in each.args.args)
    ]
    for place in (Loop, *inner):
        if node := clues.first(miss, *uses, inside=place):
            return (
                f"{clues.at(node)} uses `start` for every page. It needs that page's "
                "own URL."
            )
    return None
