"""Lesson 10's claims, on the lesson's own code."""

import re
import shutil
import subprocess

import pytest
from lesson_code import read_lesson, run_lesson

from coro.course import lookup


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("10", until='save("photos")')


@pytest.mark.parametrize(
    ("case", "last_line"),
    [
        ("send_prices", "send(4) -> 7"),
        ("finish", "send(None) -> pay 3"),
        ("scan_unknown_item", "send(4) -> 7"),
        ("send_nonsense", "send -> that is not a price"),
        ("walk_away", "till: closed"),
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
    outer = lookup("delegate").solution()(lesson.basket())
    assert [next(outer), outer.send(3), outer.throw(KeyError())] == [0, 3, 3]


@pytest.mark.parametrize(
    ("language", "command"), [("php",) * 2, ("javascript", "node")]
)
def test_the_other_languages_print_what_python_prints(lesson, language, command):
    if not (program := shutil.which(command)):
        pytest.skip(f"{command} is not installed")
    text = "\n".join(cell.source for cell in read_lesson("10").cells)
    (source,) = re.findall(f"```{language}\n(.*?)```", text, re.S)
    done = subprocess.run(
        [program], input=source, capture_output=True, encoding="utf-8", check=True
    )
    assert done.stdout == lesson.printed('save("photos")')
    assert done.stdout == "getpid\ntask 7 downloads photos\nsaved 6 MB\n"
