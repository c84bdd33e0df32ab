import pytest
from lesson_code import run_lesson

from coro import Scheduler
from coro.course import lookup
from coro.observe import record


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("02")


def test_a_loop_asks_once_more_than_there_are_pages(lesson):
    calls = lesson.printed("in Pages(2)").split()
    assert (calls.count("__iter__"), calls.count("__next__")) == (1, 3)


def test_pages_stay_used_up(lesson):
    pages = lesson.Pages(2)
    assert [list(pages), list(pages)] == [["page 1", "page 2"], []]


def test_workers_that_share_an_iterator_download_each_page_once(lesson):
    trace = lesson.shown("Stepper(scheduler").trace
    assert trace.steps[1].printed == "right downloads page 2\n"
    assert [trace.output.count(page) for page in lesson.document] == [1] * 4


def test_workers_that_share_a_list_download_each_page_twice(lesson):
    scheduler = Scheduler()
    for name in ["left", "right"]:
        scheduler.spawn(lesson.worker(name, lesson.document))
    output = record(scheduler).output
    assert [output.count(page) for page in lesson.document] == [2] * 4


def test_the_examples_in_the_exercises_are_true(lesson):
    assert list(lookup("first_few").solution()("abcde", 2)) == ["a", "b"]
    assert lesson.shares(iter([1, 3])) == []
    pairs = lookup("from_php").solution()(lesson.PhpPages(2))
    assert list(pairs) == [(0, "page 1"), (1, "page 2")]
