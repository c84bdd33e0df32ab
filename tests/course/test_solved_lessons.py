"""Every lesson asks its questions, and has a stub and a solution for each."""

import functools
from collections import Counter

import nbformat
import pytest
from lesson_code import LESSONS, read_lesson, verdicts

from coro.course import lookup, solved
from coro.course.authoring import Exercise, Quiz
from coro.course.catalog import homes
from coro.course.checker.project import Stage
from coro.course.notebooks import exercise_cells, names_in

each_lesson = pytest.mark.parametrize("number", [path.name[:2] for path in LESSONS])
with_exercises = pytest.mark.parametrize(
    "number", [path.name[:2] for path in LESSONS if "02" <= path.name < "23"]
)
lesson = functools.cache(read_lesson)


def called(notebook, function):
    return [name for cell in notebook.cells for name in names_in(cell, function)]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("""print('Run check("a", f)')""", []),
        ("""display(check("a", f), check("b", g))""", ["a", "b"]),
        ("""print("#1", check("a", f))  # check("b", g)""", ["a"]),
        ("""%time course.check("a", f)\ncheck(week2.EVENS, f)""", ["a"]),
    ],
)
def test_only_a_call_names_an_exercise(source, names):
    assert names_in({"cell_type": "code", "source": source}, "check") == names


@each_lesson
def test_a_lesson_asks_for_a_prediction_and_gives_nothing_away(number):
    assert called(lesson(number), "quiz")
    assert called(lesson(number), "hint") + called(lesson(number), "solution") == []


@with_exercises
def test_a_lesson_has_three_exercises_whose_stubs_are_not_started(number):
    cells = dict(exercise_cells(lesson(number)))
    assert len(cells) >= 3
    # nbval shows that these saved outputs are what the stubs really get.
    shown = verdicts(lesson(number))
    assert {name for name, _ in shown} == set(cells)
    for name, text in shown:
        assert text.startswith(f"○ {name}: not started"), text


@with_exercises
def test_a_solved_lesson_has_the_solution_in_each_exercise_cell(number):
    notebook = solved(lesson(number))
    nbformat.validate(notebook)
    for name, cell in exercise_cells(notebook):
        assert cell.source == lookup(name).code


@pytest.mark.parametrize(
    ("kind", "function"),
    [(Exercise, "check"), (Quiz, "quiz")],
    ids=["exercises", "quizzes"],
)
def test_each_is_asked_in_exactly_one_lesson(kind, function):
    asked = Counter(
        name for path in LESSONS for name in set(called(lesson(path.name), function))
    )
    stages = homes(Stage) if kind is Exercise else {}
    assert dict(asked) == dict.fromkeys(homes(kind) | stages, 1)
