"""Stage 4: the earlier stages, put together."""

from functools import partial
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.lessons.lesson16.crawl_together import TOGETHER
from coro.course.lessons.lesson16.fetch_patiently import PATIENTLY
from coro.course.website import NotFound, Page, Website, bakery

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

DEAD_LINK = {"/": Page(["/gone", "/a"]), "/a": Page(["/gone"], 2)}
FLAKY = {"/": Page(["/a"], 1, ["drops"]), "/a": Page([], 1, ["hangs"])}
HOPELESS = {
    "/": Page(["/a", "/b"]),
    "/a": Page(["/hidden"], 1, ["drops", "hangs"]),
    "/b": Page([], 1, ["hangs", "drops"]),
    "/hidden": Page(),
}


class Case(NamedTuple):
    pages: rules.Pages
    limit: int = 2
    seconds: float = 3
    attempts: int = 2
    bug: type[Exception] | None = None  # what `fetch` raises


async def buggy_fetch(bug: type[Exception], url: str) -> list[str]:
    raise bug("a bug in fetch")


def probe(answer: Any, case: Case, log: Log) -> None:
    site = Website(case.pages)
    fetch = partial(buggy_fetch, case.bug) if case.bug else site.fetch
    crawl = answer(
        fetch, next(iter(case.pages), "/"), case.limit, case.seconds, case.attempts
    )
    if case.bug:
        log.call("`crawl`", lambda: rules.run(crawl)[0], catch=case.bug)
        return
    result, scheduler = rules.run(crawl)
    rules.require_ended(scheduler, log)
    log.require(
        isinstance(result, tuple) and [isinstance(x, dict) for x in result] == [1, 1],
        "`crawl` should return two dictionaries: `return pages, failed`.",
    )
    pages, failed = result
    log.require(
        not any(isinstance(each, list) for each in failed.values()),
        "The second dictionary holds lists of links. Return `pages` first, and then "
        "`failed`.",
    )
    kinds = {url: type(error).__name__ for url, error in sorted(failed.items())}
    log.value("the kind of each error in `failed`", kinds, tag="failed")
    log.value("`pages`", pages, tag="pages")
    rules.log_requests(site, log)
    rules.require_limit(site, case.limit, log)
    if case.pages == rules.WIDE:
        rules.require_no_idling(site, case.limit, log)


def diagnose_failed(miss: Miss) -> str:
    if miss.actual.keys() == miss.expected.keys():
        return (
            "`failed` should hold the last exception itself, as `except ... as "
            "error` gives it. What do you store?"
        )
    if miss.actual.keys() > miss.expected.keys():
        if strays := miss.actual.keys() - miss.expected.keys() - miss.case.pages.keys():
            return f"No link leads to `{min(strays)}`. Does the crawl begin at `start`?"
        if not miss.source.mentions("fetch_patiently"):
            return "A page was given up too soon. Fetch it with `fetch_patiently`."
        return (
            "A page was given up too soon. Does `fetch_patiently` get `seconds` and "
            "`attempts` unchanged?"
        )
    return (
        "A page that you gave up on is not in `failed`. Do you store each error "
        "under its own URL?"
    )


def diagnose(miss: Miss) -> str | None:
    if (
        slip := rules.common_slip(miss)
        or rules.wrong_url(miss)
        or clues.wrong_argument(
            miss, "fetch_patiently(...)", "fetch", None, "seconds", "attempts"
        )
        or clues.wrong_argument(miss, "crawl_together(...)", None, "start", "limit")
        or clues.dropped(miss, "fetch_patiently(...)")
    ):
        return slip
    if node := clues.first(miss, "crawl_together(fetch, _, _)"):
        return (
            f"{clues.at(node)} is given the site's own `fetch`, which neither tries "
            "again nor catches errors. Give it a function of your own."
        )
    if miss.case.bug:
        return clues.too_wide(miss, miss.case.bug) or (
            "That hides a bug as a failed page. Which `except` catches it?"
        )
    if isinstance(miss.error, NotFound | TimeoutError | ConnectionError):
        return clues.uncaught(miss, type(miss.error)) or (
            "One bad page ended the whole crawl. Is its error caught for that "
            "page alone, and not raised again?"
        )
    if isinstance(miss.error, TypeError) and "'NoneType' object is not iter" in str(
        miss.error
    ):
        return (
            "`crawl_together` needs a list of links for every page. Does your "
            "function return one, also after an error?"
        )
    if miss.kind == "rule" and miss.index:
        return (
            "Does `crawl_together` decide when each fetch begins, and does it get "
            "`limit` unchanged?"
        )
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "failed":
        return diagnose_failed(miss)
    if miss.expected_tag == "pages" and miss.actual.keys() > miss.expected.keys():
        return (
            "A page that failed is not a page with no links. Leave it out of `pages`."
        )
    if miss.expected_tag == "pages":
        return (
            "`pages` should hold every page that answered, with its links, even if it "
            "has none. How do you tell such a page from one that failed?"
        )
    if miss.expected_tag == "requests":
        return (
            "Does each page get one call of `fetch_patiently`, with `seconds` and "
            "`attempts` unchanged?"
        )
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
        "a site of one page": Case(rules.ALONE),
        "`/` and `/a` both link to `/gone`, which does not exist": Case(DEAD_LINK),
        "`/` drops once and `/a` hangs once; 2 attempts": Case(FLAKY),
        "`/a` and `/b` both fail twice; 2 attempts": Case(HOPELESS),
        "`/` links to five pages of 2 seconds each; limit 2, 3 seconds": Case(
            rules.WIDE
        ),
        "the same five pages; limit 4": Case(rules.WIDE, 4),
        "a maze of 14 pages, starting at `/0`; 5 seconds": Case(rules.MAZE, seconds=5),
        "a start page that does not exist": Case({}),
        "the bakery; limit 3, 4 seconds, 3 attempts": Case(bakery().pages, 3, 4, 3),
        "a `fetch` that raises `ZeroDivisionError`": Case({}, bug=ZeroDivisionError),
        "a `fetch` that raises `PermissionError`": Case({}, bug=PermissionError),
    },
    probe=probe,
    describe=rules.describe,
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
