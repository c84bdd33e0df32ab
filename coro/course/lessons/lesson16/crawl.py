"""Stage 4: the earlier stages, put together."""

from functools import partial
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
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
    crawl = answer(fetch, "/", case.limit, case.seconds, case.attempts)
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
    kinds = {url: type(error).__name__ for url, error in sorted(failed.items())}
    log.value("the kind of each error in `failed`", kinds, tag="failed")
    log.value("`pages`", pages, tag="pages")
    rules.log_requests(site, log)
    rules.require_limit(site, case.limit, log)
    if case.pages == rules.WIDE:
        rules.require_no_idling(site, case.limit, log)


def diagnose(miss: Miss) -> str | None:
    if slip := rules.common_slip(miss):
        return slip
    if miss.case.bug:
        return "That hides a bug as a failed page. Catch only the site's three errors."
    if isinstance(miss.error, NotFound | TimeoutError | ConnectionError):
        return (
            "One bad page ended the whole crawl. Catch its error for that page alone."
        )
    if miss.kind == "rule" and miss.index:
        return (
            "Let `crawl_together` decide when each fetch begins, and pass it `limit`."
        )
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "failed":
        if miss.actual.keys() == miss.expected.keys():
            return "Keep the last exception itself, as `except ... as error` gives it."
        if miss.actual.keys() > miss.expected.keys():
            return "A page was given up too soon. Fetch it with `fetch_patiently`."
        return "Note each page that you give up in `failed`."
    if miss.expected_tag == "pages" and miss.actual.keys() > miss.expected.keys():
        return (
            "A page that failed is not a page with no links. Leave it out of `pages`."
        )
    if miss.expected_tag == "requests":
        return "Pass `seconds` and `attempts` on, and give up on each page only once."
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
        "that fails, it notes the error and returns no links.",
        "`crawl_together` will list the failed pages too, with no links. Filter them "
        "out before you return.",
    ],
    why="""
    Each part keeps one job. `crawl_together` decides when a page is fetched,
    `fetch_patiently` decides how hard to try, and the function between them decides
    what a failure means. The timeout is inside the limit, so time spent waiting for a
    place is never held against a page. The price is that a page keeps its place while
    it pauses, which also spares a site that is struggling.
    """,
)
