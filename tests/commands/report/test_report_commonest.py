"""Mistakes are grouped by which message they were told, and not by its words."""

from coro.commands.report.commonest import mistakes
from coro.commands.report.papers import Mark
from coro.course import check
from coro.course.authoring import Exercise

HALF = Exercise("half", code="def half(n):\n    return n / 2", cases=["half(4)"])


def marked(answer, **changes):
    return Mark("failed", "failed").judged(check(HALF, answer).outcome | changes)


def test_one_message_in_two_languages_is_one_mistake():
    marks = {
        "Ada": marked(lambda n: n),
        "陈静": marked(lambda n: n, finding="结果应该是 `2.0`，实际是 `4`。"),
        "Bo": marked(lambda n: n * 2),
    }
    assert [each.students for each in mistakes(marks)] == [["Ada", "陈静"], ["Bo"]]


def test_a_saved_verdict_says_which_error_there_was():
    marks = {"Ada": marked(lambda n: n / 0), "Bo": marked(lambda n: [][n])}
    ada, bo = mistakes(marks)
    assert ada.finding.endswith("ZeroDivisionError: division by zero")
    assert bo.finding.endswith("IndexError: list index out of range")
