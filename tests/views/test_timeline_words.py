"""What a screen reader hears of a timeline, wherever one is shown."""

import random
import re
import sys
from html import escape

import pytest
from IPython.core.formatters import DisplayFormatter
from programs import countdown, ping_pong
from small_tasks import failer, idler, scheduler_with

from coro import fork, kill, sleep, wait
from coro.course.checker.result import Result
from coro.course.website import Page, Website
from coro.course.website_timeline import request_timeline
from coro.observe import record
from coro.views import Stepper, side_by_side, timeline
from coro.views.stepper.still import add_picture
from coro.views.timeline import picture


@pytest.fixture
def quickly(monkeypatch):
    """The words are the same without matplotlib, which is slow."""
    monkeypatch.setitem(sys.modules, "matplotlib", None)


def family():
    def parent():
        child = yield fork(sleep(9), name="child")
        yield sleep(2)
        yield kill(child)

    return record(scheduler_with(parent(), failer(KeyError("jam"))))


def test_it_says_who_ran_in_which_steps_and_who_waited(quickly):
    assert timeline(family()).alt == (
        "This timeline ends at step 7. Failed: failer (task 2) raised KeyError: 'jam'. "
        "parent runs in steps 1, 4 to 5, 7. parent waits for a turn in steps 2 to 3, 6."
        " After step 7, parent is done. failer runs in step 2. failer waits for a turn "
        "in step 1. After step 2, failer has failed. child runs in steps 3, 6. child "
        "waits for a turn in step 2. child is blocked in steps 4 to 5. After step 6, "
        "child has been killed."
    )


def test_on_the_clock_it_speaks_of_times(quickly):
    words = timeline(family(), x="time").alt
    assert words.startswith("This timeline goes from time 0 to 2.")
    assert words.endswith(
        "child runs at times 0, 2. child is blocked from time 0 to 2. At time 2, child "
        "is killed."
    )


def test_a_deadlock_has_no_more_steps_or_time_than_it_took(quickly):
    trace = record(scheduler_with(wait(2), wait(1)))
    stuck = "At the end of the run, wait #1 is still blocked."
    assert f"wait #1 is blocked in step 2. {stuck}" in timeline(trace).alt
    assert f"wait #1 runs at time 0. {stuck}" in timeline(trace, x="time").alt


def test_a_window_is_all_that_is_told(quickly):
    trace = record(scheduler_with(idler(999), idler(999)))
    assert timeline(trace, window=(101, 103)).alt == (
        "This timeline shows a part of the run: steps 101 to 103. idler #1 runs in "
        "steps 101, 103. idler #1 waits for a turn in step 102. idler #2 runs in step "
        "102. idler #2 waits for a turn in steps 101, 103."
    )


def test_the_steps_that_it_names_are_those_of_the_trace(quickly):
    def task(naps):
        for nap in naps:
            yield sleep(nap) if nap else None

    for seed in range(40):
        dice = random.Random(seed)
        scheduler = scheduler_with()
        for name in "abc":
            scheduler.spawn(
                task(dice.choices(range(3), k=dice.randrange(5))), name=name
            )
        trace = record(scheduler)
        order = {}
        for name, at in re.findall(r"(\w) runs in steps? (.*?)\.", timeline(trace).alt):
            for first, last in re.findall(r"(\d+)(?: to (\d+))?", at):
                steps = range(int(first), int(last or first) + 1)
                order |= dict.fromkeys(steps, "abc".index(name) + 1)
        assert order == dict(enumerate(trace.order, 1)), seed


def test_the_words_are_few_and_say_what_they_leave_out(quickly):
    trace = record(scheduler_with(*(idler(20) for _ in range(150))))
    one = timeline(trace).alt
    assert "That happens again, for the last time in step 3001." in one
    assert re.search(r"\. 14\d lanes are not described\.$", one)
    many = side_by_side({f"{n} {'long ' * 99}": trace for n in range(6)}).alt
    assert many.endswith("3 more timelines are not described.")
    assert max(len(one), len(many)) < 1_700


def test_a_figure_a_drawing_and_a_verdict_have_the_same_words(monkeypatch):
    figure = timeline(family())
    _, metadata = DisplayFormatter().format(figure)
    assert metadata["image/png"]["alt"] == figure.alt
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    drawing = timeline(family())
    verdict = Result("demo", "failed", "It is late.", picture=picture(drawing))
    for shown in drawing, verdict:
        assert f'alt="{escape(figure.alt)}"' in shown._repr_html_()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (ping_pong, "pong runs in steps 2, 4, 6, 8."),
        (lambda: countdown(2), "2. countdown resumed. Then it yielded 1 and paused."),
    ],
)
def test_the_saved_picture_of_a_stepper_has_words(make, words):
    data, metadata = DisplayFormatter().format(Stepper(make()))
    add_picture(data)
    alt = metadata["image/png"]["alt"]
    assert words in alt
    assert f'<img alt="{escape(alt)}"' in data["text/html"]


def test_a_crawl_is_told_request_by_request(quickly):
    site = Website({"/": Page(seconds=2)})

    async def late():
        await sleep(5)
        await site.fetch("/")

    scheduler_with(late()).run()
    words = request_timeline(site).alt
    assert words.startswith("1 request for 1 page in 2 s")
    assert words.endswith("/ is asked for at 5 s, and arrives at 7 s.")
