"""Every exercise passes its right answers, and every quiz has one right answer."""

import subprocess
import sys

import answers
import pytest

from coro.course import check, lookup, quiz
from coro.course.authoring import Exercise, Quiz
from coro.course.catalog import homes, lookup_quiz

FAULTS = answers.load()
EXERCISES, QUIZZES = sorted(homes(Exercise)), sorted(homes(Quiz))
each_exercise = pytest.mark.parametrize("name", EXERCISES)
each_quiz = pytest.mark.parametrize("name", QUIZZES)


def test_every_module_loads():
    for error in FAULTS.values():
        raise error
    assert {"countdown", "round_robin", "delegate"} <= set(EXERCISES)


def test_answers_belong_to_an_exercise():
    assert {*answers.RIGHT, *answers.WRONG} <= set(EXERCISES)


@each_exercise
def test_the_solution_passes_on_several_cases(name):
    exercise = lookup(name)
    result = check(name, exercise.solution())
    assert result.passed, result.message
    assert "that no schedule chooses" not in result.finding
    assert sum(map(len, exercise.stages.values())) >= 2
    assert exercise.why and len(exercise.hints) in (2, 3)


@each_exercise
def test_an_empty_answer_is_not_started(name):
    exercise = lookup(name)
    if exercise.stub:
        stub = exercise.untouched()
    elif isinstance(exercise.solution(), type):
        stub = type("Stub", (), {})
    else:

        def stub(*args, **kwargs): ...

    result = check(name, stub)
    assert result.status == "not started", result.message


@each_exercise
def test_other_right_answers_pass(name):
    assert answers.RIGHT[name], f"tests/answers needs a @right({name!r})"
    for answer in answers.RIGHT[name]:
        result = check(name, answer)
        assert result.passed, f"{answer.__name__}: {result.message}"


def test_every_solution_is_formatted_like_a_cell(tmp_path):
    for name in EXERCISES:
        (tmp_path / f"{name}.py").write_text(lookup(name).code + "\n", "utf-8")
    ruff = [sys.executable, "-m", "ruff", "format", "--no-cache", "--diff", tmp_path]
    done = subprocess.run(ruff, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


@each_quiz
def test_a_quiz_has_one_right_choice_and_a_reason_for_each(name):
    question = lookup_quiz(name)
    assert question.choices[question.answer].output == question.output
    assert question.saved_output in (None, question.output)
    for part in ("output", "why"):
        different = {getattr(choice, part) for choice in question.choices}
        assert len(different) == len(question.choices)
    text = repr(quiz(name))
    assert all(choice.why and choice.why not in text for choice in question.choices)
