"""Every wrong answer in tests/answers fails, and is told of its own mistake."""

import codecs
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import answers
import diagnoses
import pytest
from answers import lesson23

from coro.course import check
from coro.course.authoring import Exercise, Log
from coro.course.catalog import homes

answers.load()
each_exercise = pytest.mark.parametrize("name", sorted(homes(Exercise)))


@cache
def verdict(name, answer):
    return check(name, answer)


@each_exercise
def test_each_wrong_answer_gets_its_own_message(name):
    phrases = {phrase for _, phrase in answers.WRONG[name] if phrase}
    assert len(phrases) >= 2, f"tests/answers needs two different @wrong({name!r})"
    for answer, phrase in answers.WRONG[name]:
        result = verdict(name, answer)
        report = f"{answer.__name__}: {result.message}"
        assert result.status == "failed", report
        if phrase is None:
            assert not result.diagnosis, report
            continue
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


@cache
def verdict_on_file(stage, text):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "contest.py")).write_text(text, "utf-8")
        return check(stage, path)


@pytest.mark.parametrize(
    ("stage", "text", "rule", "phrase"),
    lesson23.WRONG,
    ids=[f"lesson23-{stage}-{rule}" for stage, _, rule, _ in lesson23.WRONG],
)
def test_a_faulty_project_is_told_what_it_did_and_the_rule(stage, text, rule, phrase):
    result = verdict_on_file(stage, text)
    assert result.status == "failed" and phrase in result.message, result.message
    assert not rule or f"See rule {rule} " in result.finding, result.message


def test_each_diagnosis_is_given_to_some_wrong_answer():
    results = [
        verdict(name, answer)
        for name, wrong in answers.WRONG.items()
        for answer, _ in wrong
    ]
    results += [verdict_on_file(stage, text) for stage, text, *_ in lesson23.WRONG]
    assert len(diagnoses.written()) > 100
    assert diagnoses.untold(results) == {}
