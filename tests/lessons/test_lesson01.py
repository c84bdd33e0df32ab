import os
import random
import re
import threading

import pytest
from lesson_code import run_lesson

from coro import Scheduler, TickClock
from coro.course.catalog import lookup_quiz


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("01")


def test_only_as_tasks_do_both_downloads_ask_before_either_has_its_answer(lesson):
    def verbs(text):
        return [line.split()[1] for line in lesson.printed(text).splitlines()]

    assert verbs("def download_now") == ["asks", "has", "asks", "has"]
    assert verbs("def download_task") == ["asks", "asks", "has", "has"]


def test_a_thread_that_sorts_keeps_the_lock_to_the_end():
    numbers = random.Random(0).sample(range(300_000), 300_000)
    sorter = threading.Thread(target=numbers.sort)
    sorter.start()
    # While it is being sorted, a list looks empty to any code that gets to run.
    lengths = {len(numbers)}
    while sorter.is_alive():
        lengths.add(len(numbers))
    assert lengths == {300_000}


def test_without_fork_the_lesson_takes_the_other_way(lesson, monkeypatch):
    (cell,) = (cell for cell in lesson.ran if "hasattr(os" in cell.source)
    monkeypatch.delattr(os, "fork", raising=False)
    names = {"run_script": lesson.run_script, "SPAWN": lesson.SPAWN}
    exec(cell.source, names)
    assert re.sub(r"\d+", "N", names["report"]).splitlines() == [
        "child  N has parent N and orders ['soup', 'rice']",
        "parent N has child  N and orders ['soup']",
    ]


def test_threads_that_did_not_interleave_would_fail_the_cell(lesson):
    class OneAfterAnother:
        def __init__(self, target, args):
            self.start, self.join = lambda: target(*args), lambda: None

    (cell,) = (cell for cell in lesson.ran if "target=count" in cell.source)
    (count,) = (cell for cell in lesson.ran if "def count(" in cell.source)
    names = {"Thread": OneAfterAnother}
    exec(count.source.replace("100_000_000", "10"), names)
    source = cell.source.replace("from threading import Thread", "")
    with pytest.raises(AssertionError):
        exec(source, names)


@pytest.mark.parametrize("text", ["measure(start_task", "measure(scheduler.step"])
def test_tasks_that_were_no_cheaper_would_fail_the_cell(lesson, text):
    (cell,) = (cell for cell in lesson.ran if text in cell.source)
    timers = dict.fromkeys(
        ["measure", "switch_processes", "switch_threads"], lambda *_: 1
    )
    with pytest.raises(AssertionError):
        exec(cell.source, lesson.namespace | timers)


def test_step_2_holds_all_three_pages_as_in_the_quiz(lesson):
    trace = lesson.shown("Stepper(scheduler").trace
    assert trace.steps[1].printed == "page 1\npage 2\npage 3\n"
    assert trace.output.strip() == lookup_quiz("slow_report").output


def test_measuring_leaves_no_thread_behind(lesson):
    before = set(threading.enumerate())
    lesson.switch_threads()
    assert set(threading.enumerate()) <= before


def test_waits_overlap_and_computations_add_up(lesson):
    waiting, computing = lesson.runs["Waiting"], lesson.runs["Computing"]
    for work in [lesson.download, lesson.compute]:
        alone = Scheduler(clock=TickClock(tick=0.01))
        alone.spawn(work([]))
        alone.run()
        assert alone.now == pytest.approx(0.12)
    assert waiting.steps[-1].end == pytest.approx(0.14)
    assert computing.steps[-1].end == pytest.approx(0.36)
    assert computing.order == [1, 2, 3] * 12
