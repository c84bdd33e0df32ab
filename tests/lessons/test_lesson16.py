"""What lesson 16 says of `await`, of asyncio, and of the capstone."""

import pkgutil
import re

import pytest
from lesson_code import read_lesson, run_lesson

import coro
from coro.course import lookup, solved
from coro.course.website import NotFound, Page, Website, bakery
from coro.course.website_timeline import request_timeline

PROSE = "\n".join(c.source for c in read_lesson("16").cells if c.cell_type != "code")


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("16")


@pytest.mark.parametrize("library", ["asyncio", "coro"])
def test_every_name_that_the_text_gives_exists(library):
    names = set(re.findall(rf"`(?:[^`]*await )?({library}\.[\w.]+)", PROSE))
    assert len(names) >= 3
    for name in names:
        assert pkgutil.resolve_name(name)


def test_the_first_column_of_the_table_holds_coros_names():
    names = re.findall(r"^\| `(\w+)` \| .*(?:asyncio|task).*\|$", PROSE, re.M)
    names = [name for name in names if name != "coro"]
    assert len(names) == 5
    for name in names:
        assert pkgutil.resolve_name(f"coro:{name}")


def test_a_plain_yield_is_at_the_top_of_the_stack(lesson):
    trace = lesson.parts_trace
    sources = [trace.sources[frame.source] for frame in trace.steps[0].stack.frames]
    assert [s.function for s in sources] == ["download", "get_part", "__await__"]


def test_async_with_and_async_for_can_give_up_the_turn_with_no_await_in_sight():
    async def pages():
        await coro.sleep(0)
        yield 1

    async def enters():
        async with lock:
            log.append("entered")

    async def loops():
        async for _ in pages():
            log.append("looped")

    async def other():
        log.append("other")

    log, lock, scheduler = [], coro.Lock(), coro.Scheduler(clock=coro.TickClock())
    for task in (enters, loops, other):
        scheduler.spawn(task())
    scheduler.run()
    assert (log[0], sorted(log[1:])) == ("other", ["entered", "looped"])


def test_both_spellings_take_the_same_steps(lesson):
    old, new = lesson.printed("for style in").splitlines()
    assert old.removeprefix("old_style") == new.removeprefix("new_style")
    assert "[1, 2, 3, 1, 1, 2, 2, 3, 3]" in new


def test_only_the_coroutine_refuses_a_caller_that_forgot_to_wait(lesson):
    assert lesson.printed("for link in old_links") == "found None\n"
    assert lesson.printed("not_awaited = ").startswith("TypeError")


def test_a_task_that_awaits_a_future_goes_on_when_it_is_filled(lesson):
    assert lesson.printed("def reply_later").splitlines() == [
        "is it filled? False",
        "filling the future",
        "got the logo",
    ]


@pytest.mark.parametrize("name", ["coro_trace", "asyncio_trace"])
def test_the_downloads_overlap_on_both_loops(lesson, name):
    trace = getattr(lesson, name)
    assert [task.name for task in trace.tasks] == ["film", "song", "photo"]
    assert trace.order[:3] == [1, 2, 3]
    assert sorted(trace.order) == [1] * 4 + [2] * 4 + [3] * 4
    assert {step.changes[-1].state for step in trace.steps[:3]} == {"blocked"}


def test_the_capstone_needs_only_the_first_cell_of_the_lesson():
    cells = solved(read_lesson("16")).cells
    start = next(n for n, c in enumerate(cells) if c.source.startswith("## Capstone"))
    namespace = {}
    for cell in [cells[1], *cells[start:]]:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    assert namespace["site"].most_at_once == 3


def crawl_bakery(lesson, limit):
    site = bakery()
    crawl = lookup("crawl").solution()(site.fetch, "/", limit, seconds=4, attempts=3)
    return site, *lesson.run(crawl)


def test_the_crawl_of_the_bakery_is_as_the_text_describes_it(lesson):
    site, pages, failed = crawl_bakery(lesson, limit=3)
    assert site.most_at_once == 3
    assert {url: type(error) for url, error in failed.items()} == {
        "/jobs": NotFound,
        "/order": TimeoutError,
    }
    assert set(pages) == set(site.pages) - {"/order"}
    first, second, third = site.requests_for("/news")
    assert (second.start - first.end, third.start - second.end) == (1, 2)

    (ax,) = request_timeline(site).axes
    assert {label.get_text() for label in ax.get_yticklabels()} == {*pages, *failed}
    bars = [bar.get_extents() for kind in ax.collections for bar in kind.get_paths()]
    assert sorted((bar.x0, bar.x1) for bar in bars) == sorted(
        (request.start, request.end) for request in site.requests
    )


def test_a_higher_limit_soon_stops_helping(lesson):
    def seconds(limit):
        return max(r.end for r in crawl_bakery(lesson, limit)[0].requests)

    assert seconds(1) > seconds(3) > seconds(8) == seconds(100)


def test_the_examples_in_the_stages_are_right(lesson):
    leaves = dict.fromkeys("abcde", Page(seconds=2))
    site = Website({"/": Page(list(leaves)), **leaves})
    lesson.run(lookup("crawl_together").solution()(site.fetch, "/", 2))
    assert site.requests[-1].end == 7

    site = Website({"/": Page(faults=["hangs"])})
    lesson.run(lookup("fetch_patiently").solution()(site.fetch, "/", 5, 3))
    assert [(r.start, r.end) for r in site.requests] == [(0, 5), (6, 7)]


def test_a_request_that_is_cancelled_before_it_is_made_is_not_logged(lesson):
    site = Website({"/": Page()})

    async def too_late():
        await coro.sleep(0)
        await site.fetch("/")

    with pytest.raises(TimeoutError):
        lesson.run(coro.timeout(0, too_late()))
    assert site.requests == []


def test_the_site_names_a_list_that_was_passed_as_a_url(lesson):
    with pytest.raises(TypeError, match="one string"):
        lesson.run(bakery().fetch(["/"]))
