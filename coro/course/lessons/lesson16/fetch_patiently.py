"""Stage 3: one page, with a timeout and retries."""

from typing import Any, NamedTuple

from coro import timeout
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.lessons.slips import names_in
from coro.course.website import NotFound, Page, Website

CODE = """
import coro


async def fetch_patiently(fetch, url, seconds, attempts):
    for attempt in range(attempts):
        try:
            return await coro.timeout(seconds, fetch(url))
        except (TimeoutError, ConnectionError):
            if attempt == attempts - 1:
                raise
        await coro.sleep(2**attempt)
"""


class Case(NamedTuple):
    page: Page | None
    attempts: int
    cancelled_at: float = 1_000
    seconds: float = 5
    forbidden: bool = False


def probe(answer: Any, case: Case, log: Log) -> None:
    site = Website({"/": case.page} if case.page else {})

    async def fetch(url: str) -> list[str]:
        links = await site.fetch(url)
        if case.forbidden:
            raise PermissionError(url)
        return links

    async def caller() -> object:
        fetching = answer(fetch, "/", case.seconds, case.attempts)
        try:
            return await timeout(case.cancelled_at, fetching)
        except (OSError, NotFound) as error:
            return type(error)

    outcome, scheduler = rules.run(caller())
    rules.require_ended(scheduler, log)
    log.value("the number of requests", len(site.requests))
    for number, request in enumerate(site.requests, start=1):
        log.value(
            f"the time at which request {number} starts", request.start, tag="start"
        )
        log.value(f"the time at which request {number} ends", request.end, tag="end")
    log.value("the outcome", outcome, tag="outcome")
    log.value("the time at which `fetch_patiently` ends", scheduler.now)


def diagnose(miss: Miss) -> str | None:
    if slip := rules.common_slip(miss):
        return slip
    if isinstance(miss.error, TypeError) and "timeout" in names_in(miss.answer):
        return (
            "Does `timeout` get the seconds, and then the coroutine `fetch(url)`, with "
            "no `await` of its own?"
        )
    if isinstance(miss.error, ValueError | RuntimeError):
        return "A coroutine runs only once. Call `fetch(url)` again for each attempt."
    if miss.kind == "raised":
        return None
    if miss.case.page is None:
        return "A page that is not there will not be there next time. Do not retry it."
    if miss.case.forbidden:
        return "Only a timeout or a dropped connection deserves another try."
    if miss.case.cancelled_at < 1_000:
        return "You caught `Cancelled`. Name the two errors that deserve another try."
    if miss.kind != "differs":
        return "Give up after `attempts` requests."
    if miss.index == 0:
        if miss.actual > miss.expected:
            return "Stop at the first success, or after `attempts` requests in all."
        return "Try again after either error, and give each attempt its own timeout."
    if miss.expected_tag == "start":
        return "Pause between attempts: 1 second, then 2, then 4, doubling each time."
    if miss.expected_tag == "end":
        return "Cut each request off after `seconds`, with `coro.timeout`."
    if miss.expected_tag == "outcome":
        if isinstance(miss.expected, list):
            return "Return the links that `fetch` gave."
        return "When the last attempt fails, the caller must hear why. Raise its error."
    return "After the last attempt there is nothing to pause for. Raise at once."


PATIENTLY = Exercise(
    "fetch_patiently",
    code=CODE,
    cases={
        "a healthy page; 5 seconds, 3 attempts": Case(Page(["/a"]), 3),
        "a page that drops once; 5 seconds, 3 attempts": Case(
            Page(["/a"], 1, ["drops"]), 3
        ),
        "a page that hangs once; 5 seconds, 3 attempts": Case(
            Page([], 1, ["hangs"]), 3
        ),
        "a page that hangs, then drops; 5 seconds, 2 attempts": Case(
            Page([], 1, ["hangs", "drops"]), 2
        ),
        "a page that takes 4 seconds; 3 seconds, 1 attempt": Case(
            Page([], 4), 1, seconds=3
        ),
        "a page that drops four times; 5 seconds, 5 attempts": Case(
            Page(["/a"], 1, ["drops"] * 4), 5
        ),
        "a page that does not exist; 5 seconds, 3 attempts": Case(None, 3),
        "a `fetch` that raises `PermissionError`; 5 seconds, 3 attempts": Case(
            Page(), 3, forbidden=True
        ),
        "the caller cancels it at time 2, while a request hangs": Case(
            Page([], 1, ["hangs"]), 3, cancelled_at=2
        ),
    },
    probe=probe,
    describe=rules.describe,
    diagnose=diagnose,
    hints=[
        "One attempt is `await coro.timeout(seconds, fetch(url))`. Put it in a loop, "
        "and `return` from inside.",
        "Catch `(TimeoutError, ConnectionError)` and nothing wider. If this was the "
        "last attempt, `raise`; otherwise sleep, and double the pause.",
    ],
    why="""
    Each attempt makes a new coroutine and a new timeout. The `except` names only the
    errors that another try might cure, so `NotFound`, a bug of your own and `Cancelled`
    all pass straight through. The pause comes after the test for the last attempt, so
    nobody waits for a retry that will never be made.
    """,
)
