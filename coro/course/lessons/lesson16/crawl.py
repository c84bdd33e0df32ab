"""Stage 4: the earlier stages, put together."""

import re
from itertools import pairwise
from typing import Any

from coro import Cancelled
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.lessons.lesson16.crawl_rules import Case
from coro.course.lessons.lesson16.crawl_together import TOGETHER
from coro.course.lessons.lesson16.fetch_patiently import PATIENTLY
from coro.course.website import NotFound, Page, bakery

CODE = """
async def crawl(fetch, start, limit, seconds, attempts):
    failed = {}

    async def fetch_or_note(url):
        try:
            return await fetch_patiently(fetch, url, seconds, attempts)
        except (NotFound, TimeoutError, ConnectionError) as error:
            failed[url] = error
            return []

    visited = await crawl_together(fetch_or_note, start, limit)
    pages = {url: links for url, links in visited.items() if url not in failed}
    return pages, failed
"""

DEAD_LINK = {"/": Page(["/gone", "/a", "/gone"]), "/a": Page(["/gone"], 2)}
FLAKY = {"/": Page(["/a"], 1, ["drops"]), "/a": Page([], 1, ["hangs"])}
HOPELESS = {
    "/": Page(["/a", "/b"]),
    "/a": Page(["/hidden"], 1, ["drops", "hangs"]),
    "/b": Page([], 1, ["hangs", "drops"]),
    "/hidden": Page(),
}


def probe(answer: Any, case: Case, log: Log) -> None:
    arguments = case.limit, case.seconds, case.attempts
    if case.error or case.cancelled:
        return rules.probe_stop(answer, case, log, *arguments)
    result, _, site = rules.crawl(answer, case, log, *arguments)
    log.require(
        isinstance(result, tuple) and [isinstance(x, dict) for x in result] == [1, 1],
        say(
            "`crawl` should return two dictionaries, in this order: `pages`, with the "
            "links, and `failed`, with the errors."
        ),
    )
    pages, failed = result
    kinds = {url: type(error).__name__ for url, error in failed.items()}
    log.value(say("the kind of each error in `failed`"), kinds, tag="failed")
    log.value("`pages`", pages, tag="pages")
    for url in sorted({*pages, *failed}):
        requests = site.requests_for(url)
        log.value(say("the number of requests for `{url}`", url=url), len(requests))
        for number, (one, other) in enumerate(pairwise(requests)):
            hasty = say("`{url}` was tried again too soon.", url=url)
            log.require(other.start - one.end >= 2**number, hasty)
    if case.pages in (rules.WIDE, rules.UNEVEN):
        rules.require_no_idling(site, case.limit, log)


def diagnose_result(miss: Miss) -> str | None:
    expected, actual = miss.expected, miss.actual
    tag = miss.expected_tag
    with_links = {url: links for url, links in expected.items() if links}
    if tag == "pages" and actual.keys() > expected.keys():
        return say(
            "A page that failed is not a page with no links. Leave it out of `pages`."
        )
    if tag == "pages" and actual == with_links:
        return say(
            "`pages` should hold every page that answered, even if it has no links. "
            "How do you tell which pages failed?"
        )
    if tag == "failed" and actual.keys() == expected.keys():
        return say(
            "`failed` should hold the last exception itself, as `except ... as error` "
            "gives it. What do you store, and is it from the last of `attempts` tries?"
        )
    return None


def diagnose(miss: Miss) -> str | None:
    tag, error, source = miss.expected_tag, miss.error, miss.source
    miscalled = re.search("not callable|positional argument", str(error))
    unwrapped = source.has("crawl_together(fetch, _, _)") and not source.function(
        "fetch"
    )
    if miscalled or unwrapped or tag in ("again", "stray"):
        return say(
            "`crawl_together(f, start, limit)` needs a function `f` of your own, which "
            "you do not call yourself. It takes just a URL, and calls "
            "`fetch_patiently(fetch, url, seconds, attempts)`. Is each of these calls "
            "like that?"
        )
    if told := rules.common_slip(miss) or clues.dropped(miss, "fetch_patiently(...)"):
        return told
    if miss.case.error or miss.case.cancelled:
        return clues.too_wide(miss, miss.case.error or Cancelled)
    if isinstance(error, NotFound | TimeoutError | ConnectionError):
        return clues.uncaught(miss, type(error))
    if "object is not iterable" in str(error):
        return say(
            "`crawl_together` needs a list of links for every page. Does your function "
            "return one, also after an error?"
        )
    if tag in ("failed", "pages") and miss.kind == "differs":
        return diagnose_result(miss)
    return None


WHOLE = Exercise(
    "crawl",
    code=CODE,
    given={
        "NotFound": NotFound,
        "crawl_together": TOGETHER.solution(),
        "fetch_patiently": PATIENTLY.solution(),
    },
    cases={
        "a site of one page": Case(rules.ALONE, 2, 3, 2),
        "`/` and `/a` both link to `/gone`, which does not exist": Case(
            DEAD_LINK, 2, 3, 2
        ),
        "`/` drops once and `/a` hangs once; 2 attempts": Case(FLAKY, 2, 3, 2),
        "`/a` and `/b` both fail twice; 2 attempts": Case(HOPELESS, 2, 3, 2),
        "`/` links to five pages of 2 seconds each; limit 2, 3 seconds": Case(
            rules.WIDE, 2, 3, 2
        ),
        "the same five pages; limit 4": Case(rules.WIDE, 4, 3, 2),
        "`/slow` takes 9 seconds, and may take 10; limit 2": Case(rules.UNEVEN, 2, 10),
        "`/slow` takes 9 seconds, and may take 8": Case(rules.BROKEN, 2, 8),
        "a maze of 14 pages, starting at `/0`; 5 seconds": Case(rules.MAZE, 2, 5, 2),
        "a start page that does not exist": Case({}, 2, 3, 2),
        "the bakery; limit 3, 4 seconds, 3 attempts": Case(bakery().pages, 3, 4, 3),
        "`fetch` raises `KeyError` for one page": Case(rules.BROKEN, 2, error=KeyError),
        "`fetch` raises `PermissionError` for one page": Case(
            rules.BROKEN, 2, error=PermissionError
        ),
        "the crawl is cancelled at time 2": Case(rules.WIDE, 2, cancelled=True),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`crawl_together` takes any `fetch`. It need not be the site's own.",
        "Write an inner `async def` that takes a URL and calls `fetch_patiently`. If "
        "that fails, it notes the error and returns an empty list of links.",
        "`crawl_together` will list the failed pages too, with no links. Remove them "
        "before you return.",
    ],
    why="""
    Each part has one job. `crawl_together` decides when a page is fetched, and
    `fetch_patiently` decides how often to try. The function between them decides what a
    failure means. The timeout starts after a page has its place, so the wait for a
    place does not count. A page keeps its place while it pauses. That slows the crawl,
    but it also sends fewer requests to a site that has trouble.
    """,
)
