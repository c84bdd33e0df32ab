"""Stage 3: one page, with a timeout and retries."""

import ast
from typing import Any, NamedTuple

from coro import Cancelled, timeout
from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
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
    site = Website({"/menu": case.page} if case.page else {})

    async def fetch(url: str) -> list[str]:
        log.require(
            url == "/menu", f"`fetch` should get `url`, not `{url!r}`.", tag="url"
        )
        links = await site.fetch(url)
        if case.forbidden:
            raise PermissionError(url)
        return links

    async def caller() -> object:
        fetching = answer(fetch, "/menu", case.seconds, case.attempts)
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


def diagnose_requests(miss: Miss) -> str | None:
    """Name what is wrong with the number of requests."""
    attempts = miss.case.attempts
    outcome = miss.actual_all[miss.actual_tags.index("outcome")]
    if miss.actual > miss.expected:
        if miss.expected < attempts:
            return (
                "A request worked, but another was made. Does a success return at once?"
            )
        return "There were more than `attempts` requests. When does your loop end?"
    if outcome in (TimeoutError, ConnectionError):
        return (
            clues.uncaught(miss, outcome)
            or clues.leaves_after_an_error(miss)
            or (
                f"The `{outcome.__name__}` came out before the last attempt. How do "
                "you test whether an attempt is the last?"
            )
        )
    if miss.actual and not miss.source.mentions("timeout"):
        return "Nothing stops a request that hangs. Use `coro.timeout`."
    return (
        clues.leaves_after_an_error(miss)
        or clues.wrong_rounds(miss, attempts, attempts=attempts)
        or "Your code gave up too soon. What ends the loop?"
    )


def diagnose(miss: Miss) -> str | None:
    source, case = miss.source, miss.case
    if node := clues.first(miss, "_.timeout(_, await _)"):
        return (
            f"In {clues.at(node)}, the inner `await` runs the whole fetch before "
            "`timeout` starts. Leave it out."
        )
    if node := clues.first(miss, "_.timeout(_, fetch)"):
        return f"{clues.at(node)} is given the function. Call it: `fetch(url)`."
    if node := clues.first(miss, "_.timeout(fetch(_), _)"):
        return (
            f"The arguments of {clues.at(node)} are in the wrong order. The seconds "
            "come first."
        )
    if (
        slip := clues.not_waited_for(miss, "_.timeout(...)", "await")
        or rules.common_slip(miss)
        or clues.wrong_argument(miss, "_.timeout(...)", "seconds")
        or clues.dropped(miss, "_.timeout(...)")
    ):
        return slip
    if miss.kind == "raised":
        if source.has("_ = fetch(_)") and not source.has("fetch(_)", Loop):
            return (
                "A coroutine runs only once. Call `fetch(url)` again for each attempt."
            )
        return None
    if miss.expected_tag == "url":
        return None
    if case.page is None or case.forbidden or case.cancelled_at < 1_000:
        error = (
            NotFound
            if case.page is None
            else PermissionError
            if case.forbidden
            else Cancelled
        )
        return clues.too_wide(miss, error) or (
            f"A `{error.__name__}` must come out at once. Does your code try "
            "again after it?"
        )
    if miss.kind != "differs":
        return "Does your code give up after `attempts` requests?"
    if miss.index == 0:
        return diagnose_requests(miss)
    if miss.expected_tag == "start":
        if miss.index == 1:
            return "The first request should start at once. Do you pause before it?"
        end = miss.actual_all[miss.index - 1]
        return clues.not_repeated(miss, "_.sleep(_)") or (
            f"That pause should be {miss.expected - end:g} s, but it was "
            f"{miss.actual - end:g} s. The pauses are 1, 2, 4 and so on. How do "
            "you work them out?"
        )
    if miss.expected_tag == "end":
        return (
            "Each request may take `seconds`, and no longer. Is each one inside its "
            "own `coro.timeout(seconds, ...)`?"
        )
    if miss.expected_tag == "outcome":
        if isinstance(miss.expected, list):
            return "The request worked. Do you return the links that `fetch` gave?"
        if miss.actual is None and source.has(ast.Raise, ast.If):
            return (
                "The last attempt failed, but your `raise` did not run. Is its test "
                "true in the last round? `range(attempts)` ends at `attempts - 1`."
            )
        return "When the last attempt fails, its own error must reach the caller."
    if isinstance(miss.expected_all[-2], list):
        return "The request worked, but your code paused before it returned."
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
        "Catch `(TimeoutError, ConnectionError)` and nothing else. If this was the "
        "last attempt, `raise`. If not, sleep, and double the pause.",
    ],
    why="""
    Each attempt makes a new coroutine and a new timeout. The `except` names only the
    errors after which another try may work. So `NotFound`, a bug of your own and
    `Cancelled` all go straight to the caller. The pause comes after the test for the
    last attempt, so nobody waits for a try that will never be made.
    """,
)
