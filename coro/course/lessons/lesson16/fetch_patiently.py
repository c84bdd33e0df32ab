"""Stage 3: one page, with a timeout and retries."""

from typing import Any

from coro import Cancelled
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.lessons.lesson16.crawl_rules import Case
from coro.course.website import NotFound, Page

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


def probe(answer: Any, case: Case, log: Log) -> None:
    outcome, ended, site = rules.crawl(
        answer, case, log, case.seconds, case.attempts, catch=(OSError, NotFound)
    )
    log.value(say("the number of requests"), len(site.requests), tag="requests")
    for n, request in enumerate(site.requests, start=1):
        log.value(
            say("the time at which request {n} starts", n=n), request.start, tag="start"
        )
        log.value(
            say("the time at which request {n} ends", n=n), request.end, tag="end"
        )
    log.value(say("the outcome"), outcome, tag="outcome")
    log.value(say("the time at which `fetch_patiently` ends"), ended, tag="ends")


def wrong_timeout(miss: Miss) -> str | None:
    if str(miss.error).startswith("timeout() needs a new"):
        return say("A coroutine runs only once. Make a new one for each attempt.")
    if isinstance(miss.error, TypeError) and str(miss.error).startswith("timeout()"):
        return say(
            "`timeout` takes the seconds first, and then a call with no `await` of "
            "its own, as in `coro.timeout(5, work())`."
        )
    call = "_.timeout(...)"
    return clues.not_waited_for(miss, call, "await") or clues.dropped(miss, call)


def diagnose(miss: Miss) -> str | None:
    tag, case = miss.expected_tag, miss.case
    if told := wrong_timeout(miss) or rules.common_slip(miss):
        return told
    if miss.kind != "differs":
        return None
    if case.error or case.cancelled:
        return clues.too_wide(miss, case.error or Cancelled)
    if tag == "requests" and miss.actual_all[-2] in (TimeoutError, ConnectionError):
        return clues.uncaught(miss, miss.actual_all[-2])
    if tag == "ends" and miss.actual > miss.expected:
        return say("Every request was on time. No pause should follow the last one.")
    if tag == "start" and miss.source.has("_ ^ _"):
        return say("In Python, `^` is not a power. Write `**`.")
    if tag == "start" and miss.index > 1:
        end = miss.actual_all[miss.index - 1]
        return say(
            "That pause should be {right:g} s, but it was {wrong:g} s. The pauses are "
            "1, 2, 4 and so on. Is there one after each kind of error, and how do you "
            "work it out?",
            right=miss.expected - end,
            wrong=miss.actual - end,
        )
    if tag == "end":
        return say(
            "Each request may take `seconds`, and no longer. Does each have a "
            "`coro.timeout` of its own, with just that time?"
        )
    if tag == "outcome" and not isinstance(miss.expected, list):
        return say(
            "When the last attempt fails, its own error must reach the caller. Does a "
            "`raise` run in that round? `range(attempts)` ends at `attempts - 1`."
        )
    return None


def menu(page: Page, attempts: int) -> Case:
    return Case({"/menu": page}, seconds=5, attempts=attempts)


PATIENTLY = Exercise(
    "fetch_patiently",
    code=CODE,
    cases={
        "a healthy page; 5 seconds, 3 attempts": menu(Page(["/a"]), 3),
        "a page that drops once; 5 seconds, 3 attempts": menu(
            Page(["/a"], 1, ["drops"]), 3
        ),
        "a page that hangs twice; 5 seconds, 4 attempts": menu(
            Page([], 1, ["hangs"] * 2), 4
        ),
        "a page that hangs, then drops; 5 seconds, 2 attempts": menu(
            Page([], 1, ["hangs", "drops"]), 2
        ),
        "a page that takes 4 seconds; 3 seconds, 1 attempt": Case(
            {"/menu": Page([], 4)}, seconds=3, attempts=1
        ),
        "a page that drops four times; 5 seconds, 5 attempts": menu(
            Page(["/a"], 1, ["drops"] * 4), 5
        ),
        "a page that does not exist; 5 seconds, 3 attempts": Case(
            {}, seconds=5, attempts=3, error=NotFound
        ),
        "a `fetch` that raises `PermissionError`; 5 seconds, 3 attempts": Case(
            {"/bad": Page()}, seconds=5, attempts=3, error=PermissionError
        ),
        "the caller cancels it at time 2, while a request hangs": Case(
            {"/menu": Page([], 1, ["hangs"])}, seconds=5, attempts=3, cancelled=True
        ),
    },
    probe=probe,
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
