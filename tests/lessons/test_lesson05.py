"""Lesson 05's own Task does what the lesson says, and what `coro` does."""

import random
from dataclasses import replace

import pytest
from lesson_code import run_lesson

import coro
from coro.course.catalog import lookup_quiz
from coro.course.lessons.lesson05 import built


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("05")


def test_an_uncleared_value_is_paid_in_twice_and_a_cleared_one_once(lesson):
    assert lookup_quiz("one_deposit").output.split()[-1] == "100"
    assert lesson.printed("50, and ended with").split()[-1] == "50"


def test_a_send_that_goes_round_the_task_leaves_its_record_wrong(lesson):
    assert lesson.printed("rushed = ").endswith("ended. done: False result: None\n")


@pytest.mark.parametrize("parts", range(4))
def test_a_task_takes_one_more_step_than_it_has_yields(lesson, parts):
    task, done = lesson.Task(1, lesson.download("file", parts)), []
    for _ in range(parts + 1):
        task.step()
        done.append(task.done)
    assert done == [False] * parts + [True]
    assert task.result == f"{parts * 10} MB"


def test_the_value_is_cleared_even_by_a_step_that_fails(lesson):
    task = lesson.Task(1, lesson.account(2))
    task.step()
    task.send_value = "fifty"
    with pytest.raises(TypeError):
        task.step()
    assert task.send_value is None


def test_the_stepper_shows_the_value_arriving_in_step_3_and_only_then(lesson):
    trace = lesson.shown("Stepper(recorder.trace").trace
    assert (trace.order, trace.outcome) == ([1, 2, 1, 2, 1], "finished")
    first, _, third, _, fifth = trace.steps
    assert dict(first.stack.frames[0].locals)["balance"] == "0"
    assert (third.sent, dict(third.stack.frames[0].locals)["balance"]) == ("50", "50")
    assert (fifth.sent, fifth.stop, fifth.value) == ("None", "return", "50")


@pytest.mark.parametrize("name", ["when_is_a_task_done", "one_deposit"])
def test_a_quiz_is_marked_by_a_task_like_the_one_built_so_far(name):
    so_far, quiz = run_lesson("05", until=f'quiz("{name}")'), lookup_quiz(name)
    given = {each: getattr(so_far, each) for each in quiz.given}
    assert replace(quiz, given=given).output == quiz.output


def gatherer(yields):
    received = []
    for number in range(yields):
        received.append((yield number))
    return received


def test_it_agrees_with_coro_and_with_the_task_that_the_checks_use(lesson):
    yielded = []
    for seed in range(200):
        chance = random.Random(seed)
        yields = chance.randrange(8)
        scheduler = coro.Scheduler(on_yield=lambda _, value: yielded.append(value))
        theirs = scheduler.spawn(gatherer(yields))
        ours = [kind(1, gatherer(yields)) for kind in (lesson.Task, built.Task)]
        while not theirs.ended:
            yielded[:] = [None]
            scheduler.step()
            for task in ours:
                assert task.step() == yielded[-1], seed
                assert (task.done, task.result) == (theirs.ended, theirs.result), seed
            if chance.random() < 0.5:
                value = chance.choice([0, 50, "tea"])
                for task in [theirs, *ours]:
                    task.send_value = value
