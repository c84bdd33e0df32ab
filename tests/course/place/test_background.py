"""Away from its lesson, a prediction comes with all the code that it needs."""

from dataclasses import replace

import pytest
from lesson_code import ROOT

from coro.course import lessons
from coro.course.authoring import Quiz
from coro.course.catalog import homes, lookup_quiz
from coro.course.place.review import background, code_behind
from coro.course.work import outline
from coro.course.work.saved import read


def lesson_with(name):
    (lesson,) = (each for each in outline.lessons() if name in each.predictions)
    return read(ROOT / "notebooks" / lesson.file)


def built_names(quiz):
    return {
        name
        for name, value in quiz.given.items()
        if getattr(value, "__module__", "").startswith(lessons.__name__)
    }


@pytest.mark.parametrize(
    "name", [n for n in homes(Quiz) if built_names(lookup_quiz(n))]
)
def test_the_program_does_the_same_with_only_the_code_that_is_shown(name):
    quiz = lookup_quiz(name)
    given = {key: quiz.given[key] for key in quiz.given.keys() - built_names(quiz)}
    imports = (
        "import asyncio\n"
        "from collections import deque\nfrom types import GeneratorType\n"
        "from coro.course.own_loop import run_on\n"
        "from contextlib import nullcontext as notebook_loop_set_aside\n"
    )
    program = f"{imports}{code_behind(quiz, lesson_with(name))}\n{quiz.program}"
    assert replace(quiz, program=program, given=given).output == quiz.output


def test_a_program_that_stands_alone_has_no_fold():
    code = code_behind(lookup_quiz("second_loop"), lesson_with("second_loop"))
    assert background(code) == ""
