"""Stage 3: one page, with a timeout and retries."""

from typing import Any, NamedTuple

from coro import Cancelled, timeout
from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.lessons.slips import describe_error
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
    fatal: type[BaseException] | None = None  # It must not be followed by another try.


def probe(answer: Any, case: Case, log: Log) -> None:
    site = Website({"/menu": case.page} if case.page else {})

    async def fetch(url: str) -> list[str]:
        stray = say("`fetch` should get `url`, and not {value}.", value=quote(url))
        log.require(url == "/menu", stray, tag="url")
        links = await site.fetch(url)
        if case.fatal is PermissionError:
            raise PermissionError(url)
        return links

    async def caller() -> object:
        fetching = answer(fetch, "/menu", case.seconds, case.attempts)
        try:
            return await timeout(case.cancelled_at, fetching)
        except (OSError, NotFound) as error:
            return type(error)

    outcome, ended = rules.run(caller(), log)
    log.value(say("the number of requests"), len(site.requests), tag="requests")
    for n, request in enumerate(site.requests, start=1):
        log.value(
            say("the time at which request {n} starts", n=n), request.start, tag="start"
        )
        log.value(
            say("the time at which request {n} ends", n=n), request.end, tag="end"
        )
    log.value(say("the outcome"), outcome, tag="outcome")
    log.value(say("the time at which `fetch_patiently` ends"), ended)


def diagnose_requests(miss: Miss) -> str | None:
    """Name what is wrong with the number of requests."""
    attempts, outcome = miss.case.attempts, miss.actual_all[-2]
    if miss.actual > miss.expected:
        if miss.expected < attempts:
            return say(
                "A request worked, but another was made. Does a success return at "
                "once, even if the page has no links?"
            )
        return say("There were more than `attempts` requests. When does your loop end?")
    return (
        (outcome in (TimeoutError, ConnectionError) and clues.uncaught(miss, outcome))
        or clues.leaves_after_an_error(miss)
        or say(
            "Your code gave up while an attempt was left. How many rounds can the loop "
            "make, how do you tell the last, and is each timeout inside the loop's "
            "`try`?"
        )
    )


def diagnose_error(miss: Miss) -> str | None:
    if clues.first(
        miss, "_.timeout(_, fetch)", "_.timeout(fetch(_), _)", "_.timeout(_)"
    ):
        return say(
            "`timeout` takes the seconds first, and then the coroutine that it is to "
            "run: `coro.timeout(seconds, fetch(url))`."
        )
    if "No active exception" in str(miss.error):
        return say(
            "A bare `raise` works only inside an `except`. Raise there in the last "
            "attempt, or keep the error under another name."
        )
    if miss.source.has("_ = fetch(_)") and not miss.source.has("fetch(_)", Loop):
        return say(
            "A coroutine runs only once. Call `fetch(url)` again for each attempt."
        )
    return None


def diagnose(miss: Miss) -> str | None:
    tag, fatal = miss.expected_tag, miss.case.fatal
    if node := clues.first(miss, "_.timeout(_, await _)"):
        return say(
            "In {piece}, the inner `await` runs the whole fetch before `timeout` "
            "starts. Leave it out.",
            piece=clues.at(node),
        )
    if told := (
        clues.not_waited_for(miss, "_.timeout(...)", "await")
        or rules.common_slip(miss)
        or clues.dropped(miss, "_.timeout(...)")
    ):
        return told
    if miss.kind != "differs":
        return diagnose_error(miss) if miss.kind == "raised" else None
    if fatal:
        return clues.too_wide(miss, fatal) or say(
            "A `{error}` must come out at once. Does your code pause or try again "
            "after it?",
            error=fatal.__name__,
        )
    if tag == "requests":
        return diagnose_requests(miss)
    if tag == "start" and miss.index == 1:
        return say("The first request should start at once. Do you pause before it?")
    if tag == "start":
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
    if tag == "outcome" and isinstance(miss.expected, list):
        return say("The request worked. Do you return the links that `fetch` gave?")
    if tag == "outcome":
        return say(
            "When the last attempt fails, its own error must reach the caller. Does a "
            "`raise` run in that round? `range(attempts)` ends at `attempts - 1`."
        )
    return None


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
        "a page that does not exist; 5 seconds, 3 attempts": Case(
            None, 3, fatal=NotFound
        ),
        "a `fetch` that raises `PermissionError`; 5 seconds, 3 attempts": Case(
            Page(), 3, fatal=PermissionError
        ),
        "the caller cancels it at time 2, while a request hangs": Case(
            Page([], 1, ["hangs"]), 3, cancelled_at=2, fatal=Cancelled
        ),
    },
    probe=probe,
    describe=describe_error,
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
