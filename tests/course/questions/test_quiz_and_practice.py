"""Quizzes find their own answer, and practice agrees with the rules that it states."""

from statistics import fmean

import pytest

from coro.course import practice, quiz
from coro.course.authoring import Choice, Quiz
from coro.course.questions.practice import RULES, Drill, Unreadable, drill
from coro.course.questions.prediction_card import QuizPanel
from coro.observe import Job

CHOICES = [
    Choice("1", "Reason one."),
    Choice("1\nKeyError", "Reason two."),
    Choice("", "Reason three."),
]


def panel(program, choices=CHOICES):
    return QuizPanel(Quiz("demo", program=program, choices=choices))


@pytest.mark.parametrize(
    ("program", "right"), [("print(1, end=' ')", 0), ("print(1)\n{}[0]", 1), ("1", 2)]
)
def test_the_program_decides_and_each_choice_has_its_own_reason(program, right):
    asked = panel(program)
    assert asked.feedback.value == ""
    for index, button in enumerate(asked.buttons):
        button.click()
        said = asked.feedback.value
        assert [c for c in CHOICES if c.why in said] == [CHOICES[index]]
        assert ("is right" in said) == ("✓" in button.description) == (index == right)


def test_a_quiz_needs_exactly_one_right_choice_and_an_end():
    with pytest.raises(ValueError, match="but has 0. The output is '2'"):
        panel("print(2)")
    with pytest.raises(ValueError, match="but has 2"):
        panel("print(1)", [*CHOICES, Choice("1", "Again.")])
    with pytest.raises(ValueError, match="does not end"):
        panel("while True:\n    print(1)")
    with pytest.raises(LookupError, match="no quiz named"):
        quiz("no such thing")


def test_the_text_gives_nothing_away_and_the_html_folds():
    form = panel("print(1)  # <b>").static_form()
    assert form["text/plain"] == (
        "Predict: What does this program print?\n\n    print(1)  # <b>\n\n"
        "(A) 1\n\n(B) 1\n    KeyError\n\n(C) Nothing"
    )
    before, *folds = form["text/html"].split("<details>")
    assert "&lt;b&gt;" in before
    for fold, choice in zip(folds, CHOICES, strict=True):
        assert choice.why in fold.partition("</summary>")[2]


def test_an_error_in_a_callback_shows_in_the_widget(monkeypatch):
    asked = practice()
    monkeypatch.setattr(Drill, "mark", lambda self, reply: 1 / 0)
    asked.buttons["Check"].click()
    assert "ZeroDivisionError" in asked.feedback.value


def by_hand(question):
    """The order that a learner gets from the question's text, with no scheduler."""
    name, jobs = question.rule.name, question.jobs
    left = {job: job.length for job in jobs}
    order, queue, current, run = "", [], None, 0
    for time in range(sum(left.values())):
        queue += [job for job in jobs if job.arrival == time]
        if current and name.startswith("round robin") and run == int(name[-1]):
            queue, current = [*queue, current], None
        if current and name in ("priority", "pre-emptive shortest job"):
            queue, current = [current, *queue], None
        if not current:
            key = left.get if "shortest" in name else lambda job: -job.priority
            current, run = min(queue, key=key), 0
            queue.remove(current)
        order, run = order + current.name, run + 1
        left[current] -= 1
        current = current if left[current] else None
    return order


@pytest.mark.parametrize("seed", [1, 2, 3, "ann"])
def test_following_the_stated_rule_gives_the_right_answer(seed):
    questions = [drill(seed, number) for number in range(1, 49)]
    assert len({(q.rule, q.ask) for q in questions}) == 2 * len(RULES)
    assert len(set(questions)) > 40
    for question in questions:
        order = by_hand(question)
        mean = fmean(order.rindex(j.name) + 1 - j.arrival for j in question.jobs)
        right, wrong = (order.lower(), order[::-1])
        if question.ask == "turnaround":
            right, wrong = f"{mean:.1f}", f"{mean + 1 / 3:.1f}"
        assert question.mark(right) is None
        assert wrong == order or question.mark(wrong)


def test_a_seed_repeats_itself_and_another_differs():
    first, again, other = ([drill(s, n) for n in range(1, 7)] for s in (1, 1, 2))
    assert first == again != other
    assert {drill(1, n, "order").ask for n in range(1, 13)} == {"order"}


JOBS = (Job("A", 4), Job("B", 2, 1), Job("C", 1, 3))  # round robin: ABABCAA


@pytest.mark.parametrize(
    ("ask", "reply", "told"),
    [
        ("order", "a, b, a, b, c, a, a", None),
        ("order", "AAAABBC", "At time 1, `B` runs, not `A`. Your order is the one for"),
        ("order", "ACBABAA", "`C` does not arrive until time 3"),
        ("turnaround", "12/3", None),
        ("turnaround", "4,0", None),
        ("turnaround", "12", "the sum"),
        ("turnaround", "5.3", "own arrival"),
        ("turnaround", "1.7", "mean wait"),
        ("turnaround", "0.3", "first step"),
    ],
)
def test_a_slip_is_named(ask, reply, told):
    slip = Drill(JOBS, RULES[1], ask).mark(reply)
    assert slip is None if told is None else told in slip


@pytest.mark.parametrize("reply", ["", "<b>", "nan", "1/0", "1e999999999", "AB"])
@pytest.mark.parametrize("ask", ["order", "turnaround"])
def test_a_reply_that_cannot_be_marked_gets_advice(ask, reply):
    with pytest.raises(Unreadable, match="Type|needs that many"):
        Drill(JOBS, RULES[1], ask).mark(reply)


def test_practice_refuses_bad_arguments():
    with pytest.raises(TypeError, match="seed"):
        practice(None)
    with pytest.raises(ValueError, match="ask"):
        practice(1, "wait")
