"""Stage 2: several requests at once, but not too many."""

import ast
from typing import Any

from coro import Cancelled
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.lessons.lesson16.crawl_rules import Case
from coro.course.website import NotFound, Page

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

MANY = [f"/{n}" for n in range(120)]
CROWDED = {"/": Page(MANY), **dict.fromkeys(MANY, Page())}


def probe(answer: Any, case: Case, log: Log) -> None:
    if case.error or case.cancelled:
        return rules.probe_stop(answer, case, log, case.limit)
    result, _, site = rules.crawl(answer, case, log, case.limit)
    log.value(say("the result"), result)
    rules.require_no_idling(site, case.limit, log)


def diagnose(miss: Miss) -> str | None:
    tag, case = miss.expected_tag, miss.case
    if told := rules.common_slip(miss) or rules.wrong_urls(miss):
        return told
    if case.error or case.cancelled:
        return clues.too_wide(miss, case.error or Cancelled)
    if tag == "again":
        if case.pages == rules.TWICE and miss.source.has(
            "_ not in _", ast.comprehension
        ):
            return say(
                "The same link is on this page twice. Do both copies pass your test "
                "before either is marked as seen?"
            )
        return rules.SEEN_TOO_LATE
    if tag == "limit":
        return say(
            "Is a place taken before each `fetch`, and given back only after it? Are "
            "there just `limit` places, made once and shared by all the tasks?"
        )
    if tag == "hangs at once":
        return say(
            "No request was made. A new channel is empty, so `get` waits. Does "
            "something `put` first, and is there room for all that it puts?"
        )
    if tag == "hangs" and case.pages in (rules.WIDE, CROWDED) and case.limit == 1:
        return say(
            "A page can have more links than a channel has room for. Can the task that "
            "should `get` them be waiting in `put` itself?"
        )
    # The questions below are not true of a pool of workers.
    if miss.source.has("range(limit)"):
        return None
    if tag == "idle" and miss.source.has("_.gather(...)", ast.While):
        return say("`gather` waits for the slowest of a batch before the next starts.")
    if tag == "few":
        return say(
            "There were never `limit` requests at once. `await` alone runs one thing "
            "at a time. Does each fetch have a task, do all start before you wait for "
            "any, and is there room for `limit`?"
        )
    if tag == "hangs":
        return say(
            "Some pages were never requested. Is each place given back with `get` "
            "right after its `fetch`, before the page waits for its links?"
        )
    return None


TOGETHER = Exercise(
    "crawl_together",
    code=CODE,
    cases={
        "a site of one page, limit 2": Case(rules.ALONE, 2),
        "`/` links to `/a`, which links to `/b`; limit 1": Case(rules.CHAIN, 1),
        "`/` links to five pages; limit 1": Case(rules.WIDE, 1),
        "`/` links to five pages; limit 2": Case(rules.WIDE, 2),
        "`/` links to `/a` and `/b`, which both link to `/c`; limit 3": Case(
            rules.DIAMOND, 3
        ),
        "`/` links to `/a` twice; limit 2": Case(rules.TWICE, 2),
        "`/` links to `/slow` and `/quick`, which links to `/next`; limit 2": Case(
            rules.UNEVEN, 2
        ),
        "a maze of 14 pages, starting at `/0`; limit 3": Case(rules.MAZE, 3),
        "`/` links to 120 pages; limit 1": Case(CROWDED, 1),
        "the crawl is cancelled at time 2": Case(rules.WIDE, 2, cancelled=True),
        "`fetch` raises `NotFound` while `/slow` is under way": Case(
            rules.BROKEN, 2, error=NotFound
        ),
        "the same, with `ConnectionError`": Case(
            rules.BROKEN, 2, error=ConnectionError
        ),
    },
    probe=probe,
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
