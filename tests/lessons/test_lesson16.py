"""What lesson 16 says of `await`, of asyncio, and of the capstone."""

import asyncio
import pkgutil
import re
from collections import deque
from itertools import accumulate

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
    assert len(names) >= 2
    for name in names:
        assert pkgutil.resolve_name(name)


def test_a_plain_yield_is_at_the_top_of_the_stack(lesson):
    trace = lesson.parts_trace
    sources = [trace.sources[frame.source] for frame in trace.steps[0].stack.frames]
    assert [s.function for s in sources] == ["download", "get_part", "__await__"]


def test_only_the_coroutine_refuses_a_caller_that_forgot_to_wait(lesson):
    assert lesson.printed("for link in old_links") == "found None\n"
    assert lesson.printed("for link in coroutine").startswith("TypeError")


def test_the_capstone_needs_only_the_first_cell_of_the_lesson():
    cells = solved(read_lesson("16")).cells
    start = next(n for n, c in enumerate(cells) if c.source.startswith("### Capstone"))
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


def test_only_the_page_that_awaits_a_future_leaves_the_queue(lesson):
    assert lesson.printed("def impatient_page").count("nothing yet") == 3
    assert lesson.future_trace.order == [1, 2, 2, 2, 1]
    assert lesson.future_trace.steps[4].printed == "    the page shows the logo\n"


def test_filling_a_future_does_not_run_the_page(lesson):
    assert lesson.printed("waiting = page(logo)").splitlines() == [
        "it yields the future: True",
        "the future is filled",
        "    the page shows the logo",
    ]


@pytest.mark.parametrize("places", [1, 2, 3])
def test_counting_pages_uses_every_place_and_no_more(lesson, places, capsys):
    assert lesson.run(lesson.count_pages("/", coro.Channel(places))) == 5
    lines = capsys.readouterr().out.splitlines()
    assert max(accumulate(1 if "asks" in line else -1 for line in lines)) == places


def test_a_coroutine_refuses_next_and_a_step_after_its_end(lesson):
    with pytest.raises(TypeError):
        next(lesson.coroutine)
    assert "cannot reuse" in lesson.printed("except RuntimeError")


def test_only_the_channel_of_coro_can_be_awaited(lesson):
    async def pass_through(channel):
        await channel.put("photo")
        return await channel.get()

    assert lesson.run(pass_through(coro.Channel(1))) == "photo"
    own_channel = run_lesson("14", until="class Channel").Channel(1)
    with pytest.raises(TypeError, match="generator"):
        asyncio.run(pass_through(own_channel))


def test_a_task_of_the_lesson_wakes_all_that_await_it(lesson, capsys):
    ready = deque()
    task = lesson.start_task(lesson.links("/"), ready)
    ready.extendleft([lesson.page(task), lesson.page(task)])
    lesson.run_with_futures(ready)
    assert capsys.readouterr().out == lesson.printed("def start_task") * 2
    assert task.result == ["/bread", "/cakes"]


def test_only_its_coroutine_fills_a_task_of_asyncio_and_may_do_so_with_an_error():
    async def broken():
        raise ConnectionError

    async def main():
        task = asyncio.create_task(broken())
        with pytest.raises(RuntimeError):
            task.set_result(None)
        with pytest.raises(ConnectionError) as caught:
            await task
        assert task.exception() is caught.value

    asyncio.run(main())
