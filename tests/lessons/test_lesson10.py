"""Lesson 10's claims, on the lesson's own code."""

import pytest
from lesson_code import run_lesson

from coro.course import lookup


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("10", until='save("photos")')


@pytest.mark.parametrize(
    ("case", "last_line"),
    [
        ("send_sizes", "send(4) -> 7"),
        ("finish", "send(None) -> 3 MB"),
        ("late_part", "send(4) -> 7"),
        ("send_nonsense", "send -> that is not a size"),
        ("close_early", "browser: cleans up"),
    ],
)
def test_the_two_columns_of_each_case_are_equal(lesson, case, last_line):
    rows = lesson.printed(f"on_both({case})").splitlines()[1:]
    old, new = [row[:30].rstrip() for row in rows], [row[30:] for row in rows]
    assert old == new
    assert new[-1] == last_line


def test_the_traces_are_equal_with_depths_1_2_1_and_calls_in_steps_3_and_4(lesson):
    assert lesson.facts(lesson.old) == lesson.facts(lesson.new)
    steps = lesson.new.steps
    assert [step.stack.depth for step in steps if step.task == 1] == [1, 2, 1, 0]
    assert [number for number, step in enumerate(steps, 1) if step.call] == [3, 4]


def test_the_example_of_the_delegate_exercise_holds(lesson):
    outer = lookup("delegate").solution()(lesson.receiver())
    assert [next(outer), outer.send(3), outer.throw(TimeoutError())] == [0, 3, 3]
