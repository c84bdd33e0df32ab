"""Every wrong answer in tests/answers fails, and is told of its own mistake."""

import gc
import re
from dataclasses import replace
from functools import cache

import answers
import diagnoses
import pytest
from answers import lesson23
from diagnoses import verdict_on_file

from coro.course import check, lookup
from coro.course.authoring import Exercise
from coro.course.catalog import homes
from coro.course.checker.check import verdict as judge
from coro.languages import speaking

answers.load()
each_exercise = pytest.mark.parametrize("name", sorted(homes(Exercise)))


@cache
def verdict(name, answer):
    # matplotlib is slow. In Chinese, every one of these timelines is drawn as SVG.
    return judge(lookup(name), answer, draw=answer is answers.WRONG[name][0][0])


@pytest.fixture(autouse=True)
def kept_verdicts_are_no_garbage():
    """Each failed check collects garbage, and would otherwise visit all of them."""
    gc.collect()
    gc.freeze()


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


def english_prose(result):
    """Runs of English words, outside code and what Python or the answer said."""
    text = replace(result, detail="", printed="", warnings=()).message
    text = re.sub(r"``.*?``|`[^`]*`|\w*(Error|Exception|Warning): .*", "`", text)
    return re.findall(r"[A-Za-z]+(?:,? [a-z]+\b){2,}", text)


@each_exercise
def test_in_chinese_the_record_is_in_english_and_the_message_is_not(name):
    for answer, _ in answers.WRONG[name]:
        in_english = verdict(name, answer).outcome
        with speaking("zh"):
            result = check(name, answer)
            assert english_prose(result) == [], result.message
            record = result.outcome
        # The other fields may quote a socket's number, or the order of a set.
        for field in ("status", "miss", "diagnosis"):
            assert record[field] == in_english[field], answer.__name__
        assert not re.search("[\u3001-\u9fff，；：]", str(record)), record


@pytest.mark.parametrize(
    ("stage", "text", "rule", "phrase"),
    lesson23.WRONG,
    ids=[f"lesson23-{stage}-{rule}" for stage, _, rule, _ in lesson23.WRONG],
)
def test_a_faulty_project_is_told_what_it_did_and_the_rule(stage, text, rule, phrase):
    result = verdict_on_file(stage, text)
    assert result.status == "failed" and phrase in result.message, result.message
    assert not rule or f"See rule {rule} " in result.finding, result.message
    # A verdict is put into words as it is shown, so this needs no second run.
    with speaking("zh"):
        assert english_prose(result) == [], result.message


def test_each_diagnosis_is_given_to_some_wrong_answer():
    results = [
        verdict(name, answer)
        for name, wrong in answers.WRONG.items()
        for answer, _ in wrong
    ]
    results += [verdict_on_file(stage, text) for stage, text, *_ in lesson23.WRONG]
    assert len(diagnoses.written()) > 100
    assert diagnoses.untold(results) == {}
