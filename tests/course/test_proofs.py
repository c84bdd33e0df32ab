"""Every exercise tells right from wrong, and every quiz has one right answer."""

import codecs
import subprocess
import sys
from functools import cache

import answers
import pytest

from coro.course import check, lookup, quiz
from coro.course.authoring import Exercise, Log, Quiz
from coro.course.catalog import homes, lookup_quiz

FAULTS = answers.load()
EXERCISES, QUIZZES = sorted(homes(Exercise)), sorted(homes(Quiz))
each_exercise = pytest.mark.parametrize("name", EXERCISES)
each_quiz = pytest.mark.parametrize("name", QUIZZES)


@cache
def verdict(name, answer):
    return check(name, answer)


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
    assert sum(map(len, exercise.stages.values())) >= 2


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


@each_exercise
def test_each_wrong_answer_gets_its_own_message(name):
    phrases = {phrase for _, phrase in answers.WRONG[name]}
    assert len(phrases) >= 2, f"tests/answers needs two different @wrong({name!r})"
    for answer, phrase in answers.WRONG[name]:
        result = verdict(name, answer)
        report = f"{answer.__name__}: {result.message}"
        assert result.status == "failed", report
        # Where a rule is broken and nothing is diagnosed, the rule is the message.
        told = result.diagnosis or result.finding
        assert phrase in f"{result.finding}\n{told}", report
        assert {p for p in phrases if p in told} <= {phrase}, report


@each_exercise
def test_a_diagnosis_does_not_depend_on_the_words_of_the_log(name, monkeypatch):
    def translated(log, what, how, value, tag):
        what = codecs.encode(what, "rot13")
        return add(log, what, how, what if how == "happens" else value, tag)

    wrong, add = [answer for answer, _ in answers.WRONG[name]], Log._add
    in_english = [verdict(name, answer).diagnosis for answer in wrong]
    monkeypatch.setattr(Log, "_add", translated)
    assert [check(name, answer).diagnosis for answer in wrong] == in_english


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
    for part in ("output", "why"):
        different = {getattr(choice, part) for choice in question.choices}
        assert len(different) == len(question.choices)
    text = repr(quiz(name))
    assert all(choice.why and choice.why not in text for choice in question.choices)
