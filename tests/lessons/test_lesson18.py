"""What lesson 18 says of `async with`, `async for`, queues and its crawler."""

import asyncio
import sys

import pytest
from lesson_code import run_lesson

from coro.course.simulation import now, simulate
from coro.course.website import AsyncioWebsite, NotFound, bakery

CLOSED_IN_A_HURRY = "1 s  opened\n2 s  part 1\n3.5 s  closed\n3.5 s  too slow\n"
WHOLE = "1 s  opened\n2 s  part 1\n3 s  part 2\n4 s  closed\n"


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("18")


def test_only_a_context_manager_closes_in_a_hurry(lesson):
    assert "closed" not in lesson.printed("in_a_hurry(careless())")
    assert lesson.printed("in_a_hurry(careful())") == "\n".join([CLOSED_IN_A_HURRY] * 2)
    assert lesson.printed("@asynccontextmanager") == CLOSED_IN_A_HURRY


@pytest.mark.parametrize("handled", [True, None])
@pytest.mark.parametrize("error", [None, ConnectionError, asyncio.CancelledError])
def test_async_with_by_hand_does_what_pythons_does(lesson, error, handled):
    log = []

    class Manager:
        async def __aenter__(self):
            return "value"

        async def __aexit__(self, *details):
            log.append((details[0], *map(type, details[1:])))
            return handled

    async def block(value):
        log.append(value)
        if error:
            raise error

    async def pythons(manager, block):
        async with manager as value:
            await block(value)

    stories = []
    for version in lesson.async_with, pythons:
        try:
            simulate(version(Manager(), block))
        except (ConnectionError, asyncio.CancelledError) as raised:
            log.append(type(raised))
        stories.append(log.copy())
        log.clear()
    assert stories[0] == stories[1]
    assert len(stories[0]) == (3 if error and not handled else 2)


def test_the_generator_replaces_the_class(lesson):
    assert lesson.printed("simulate(whole_download())") == WHOLE
    assert lesson.printed("simulate(show_all())") == WHOLE


def test_step_3_goes_through_the_yield_and_on_to_the_next_read(lesson):
    trace = lesson.shown("Stepper(trace_of(show_all())").trace
    step = trace.steps[2]
    assert step.printed == "2 s  part 1\n"
    assert "read" in [
        trace.sources[frame.source].function for frame in step.stack.frames
    ]


def test_break_leaves_the_connection_open_and_aclosing_does_not(lesson):
    late = "62 s  the other work is done\n63 s  closed\n"
    assert lesson.printed("simulate(peek_and_wait())").endswith(late)
    at_once = "3 s  closed\n3 s  other work begins\n"
    assert lesson.printed("simulate(tidy_peek())").endswith(at_once)


def test_a_limit_keeps_the_queue_short_and_costs_no_time(lesson):
    assert lesson.printed("copy(maxsize=0)").splitlines() == [
        "29 s  lengths: [1, 1, 2, 3, 3, 4, 5, 5]",
        "29 s  lengths: [1, 1, 2, 2, 2, 2, 2, 2]",
    ]
    assert asyncio.Queue().maxsize == 0


def test_workers_and_a_semaphore_both_let_two_run_at_once(lesson):
    for cell, times in ("two_workers", "2244"), ("two_at_a_time", "002"):
        lines = lesson.printed(f"simulate({cell}())").splitlines()
        assert "".join(line[0] for line in lines) == times


def test_the_crawl_is_as_described(lesson):
    assert len(lesson.pages) == 9
    kinds = {url: type(error) for url, error in lesson.failed.items()}
    assert kinds == {"/jobs": NotFound, "/order": TimeoutError}
    first, second, third = lesson.site.requests_for("/news")
    assert (second.start - first.end, third.start - second.end) == (1, 2)


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_the_crawler_keeps_its_limit_and_fetches_no_answered_page_again(lesson, limit):
    site = AsyncioWebsite(bakery().pages)
    pages, _ = simulate(lesson.crawl(site.fetch, "/", limit))
    assert site.most_at_once == limit
    answered = [each.url for each in site.requests if each.outcome == "answered"]
    assert sorted(answered) == sorted(pages) == sorted(lesson.pages)


def test_what_is_new_since_3_13():
    async def main():
        endings = asyncio.as_completed([asyncio.sleep(2, "b"), asyncio.sleep(1, "a")])
        assert [(await each, now()) for each in endings] == [("a", 1), ("b", 2)]
        return hasattr(endings, "__aiter__"), hasattr(asyncio.Queue, "shutdown")

    assert simulate(main()) == (sys.version_info >= (3, 13),) * 2
