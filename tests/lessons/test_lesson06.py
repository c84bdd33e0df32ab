"""Lesson 06's own Scheduler does what the lesson says, and what `coro` does."""

from dataclasses import replace

import pytest
from answers import lesson06 as answers
from lesson_code import run_lesson
from turn_programs import SEEDS, Run, queues_in

import coro
from coro.course import check, lookup
from coro.course.catalog import lookup_quiz
from coro.course.lessons.lesson06 import built
from coro.observe import Recorder


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("06")


def test_the_reader_tries_round_robin_before_any_queue_is_shown():
    before = run_lesson("06", until='check("round_robin"').namespace
    assert not {"deque", "Scheduler", "coro"} & set(before)


def test_two_counters_alternate_for_twenty_lines(lesson, capsys):
    (cell,) = (cell for cell in lesson.ran if 'count("Bo", 5)' in cell.source)
    exec(cell.source.replace("5", "10"), dict(lesson.namespace))
    lines = capsys.readouterr().out.splitlines()
    assert lines == [f"{name} {n}" for n in range(10) for name in ("Ada", "Bo")]


def test_with_ten_and_five_rounds_the_first_ends_alone(lesson):
    names = lesson.printed('count("Bo", 5)').split()[::2]
    assert names == ["Ada", "Bo"] * 5 + ["Ada"] * 5


@pytest.mark.parametrize(
    ("firsts", "expected"),
    [((1, 2), list(range(1, 11))), ((2, 1), [2, 1, 4, 3, 6, 5, 8, 7, 10, 9])],
)
def test_the_printers_values_come_out_in_queue_order(lesson, firsts, expected):
    values = []
    scheduler = lesson.ReportingScheduler(lambda _, value: values.append(value))
    for first in firsts:
        scheduler.spawn(lesson.printer(first))
    scheduler.run()
    assert values == expected


def test_the_scheduler_waits_for_the_hog_but_not_for_the_waiting_client(lesson):
    def speakers(cell):
        return " ".join(line.split()[0] for line in lesson.printed(cell).splitlines())

    assert speakers("def hog") == "run step step"
    assert speakers("to be or not") == "client: tick tick tick client: tick tick"


def test_an_error_strands_the_other_tasks_here_but_not_in_coro(lesson, capsys):
    for scheduler, printed in [(lesson.Scheduler(), 0), (coro.Scheduler(), 2)]:
        scheduler.spawn(lesson.count("Ada", "three"))
        scheduler.spawn(lesson.count("Bo", 2))
        with pytest.raises(TypeError):
            scheduler.run()
        assert capsys.readouterr().out.count("Bo") == printed


def test_the_recording_does_not_print_the_order_that_the_reader_must_guess(lesson):
    cell = "recorder = Recorder("
    assert (lesson.printed(cell), lesson.shown(cell)) == ("", None)


def test_the_stepper_shows_the_queue_as_the_text_describes_it(lesson):
    trace = lesson.shown("Stepper(recorder.trace").trace
    queues = queues_in(trace)
    assert trace.order == [1, 2, 3, 1, 2, 3, 1, 3, 1]
    assert queues[:6] == [[1, 2, 3], [2, 3, 1], [3, 1, 2], [1, 2, 3], [2, 3, 1], [3, 1]]
    assert [queue[0] for queue in queues[:-1]] == trace.order
    assert (trace.steps[4].printed, trace.steps[4].stop) == ("", "return")


@pytest.mark.parametrize("name", ["spawn_then_run", "a_long_step"])
def test_a_quiz_has_the_same_answer_on_the_lessons_scheduler(lesson, name):
    quiz = lookup_quiz(name)
    assert replace(quiz, given={"Scheduler": lesson.Scheduler}).output == quiz.output


def play(scheduler, seed, watch=lambda coroutine: coroutine):
    return Run(seed, lambda each, _: scheduler.spawn(watch(each))).play(scheduler)


def test_every_version_agrees_with_coro_on_random_programs(lesson):
    def reporting():
        return lesson.ReportingScheduler(lambda task, value: None)

    for seed in SEEDS:
        expected = play(coro.Scheduler(), seed)
        for kind in (lesson.Scheduler, reporting, built.Scheduler):
            assert play(kind(), seed) == expected, seed


def test_on_yield_hears_what_it_hears_in_coro(lesson):
    def heard(kind, seed):
        calls = []
        play(kind(on_yield=lambda task, value: calls.append((task.id, value))), seed)
        return calls

    for seed in SEEDS:
        ours = heard(lesson.ReportingScheduler, seed)
        assert ours == heard(coro.Scheduler, seed), seed


def test_a_recorder_sees_the_real_queue_and_changes_nothing(lesson):
    for seed in SEEDS[:40]:
        scheduler = lesson.Scheduler()
        recorder = Recorder(ready=lambda scheduler=scheduler: scheduler.ready)
        watched = play(scheduler, seed, recorder.watch)
        assert watched == play(lesson.Scheduler(), seed), seed
        assert queues_in(recorder.trace) == watched[0], seed
        assert recorder.trace.outcome == "finished", seed


@pytest.mark.parametrize(
    ("name", "answer"),
    [("run_until", answers.steps_the_task), ("run_limited", answers.in_batches)],
)
def test_an_answer_with_the_wrong_order_gets_two_timelines(name, answer):
    assert check(name, answer).picture.data.startswith(b"\x89PNG")


def test_the_example_of_run_limited_is_right():
    order = []

    def task(name, steps):
        order.append(name)
        for _ in range(steps - 1):
            yield
            order.append(name)

    lookup("run_limited").solution()([task("a", 1), task("b", 2), task("c", 2)], 2)
    assert "".join(order) == "abcbc"
