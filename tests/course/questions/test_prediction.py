"""A prediction finds its own answer, and holds all that it will ever say."""

import pytest

from coro.course import quiz
from coro.course.authoring import Choice, Quiz
from coro.course.questions.prediction_card import PredictionCard

CHOICES = [
    Choice("1", "Reason one."),
    Choice("1\nKeyError", "Reason two."),
    Choice("", "Reason three."),
]


def shown(program, choices=CHOICES):
    card = PredictionCard(Quiz("demo", program=program, choices=choices))
    return card._repr_mimebundle_()[0]


@pytest.mark.parametrize(
    ("program", "right"), [("print(1, end=' ')", 0), ("print(1)\n{}[0]", 1), ("1", 2)]
)
def test_the_program_decides_and_each_choice_has_its_own_reason(program, right):
    form = shown(program)
    assert set(form) == {"text/plain", "text/html"}
    before, *folds = form["text/html"].split("<details ")
    assert "Reason" not in before
    assert len(folds) == len(CHOICES)
    for index, fold in enumerate(folds):
        face, _, said = fold.partition("</summary>")
        assert [c for c in CHOICES if c.why in said] == [CHOICES[index]]
        assert ("is right" in said) == ("✓" in said) == (index == right)
        assert not any(word in face for word in ("open", "Reason", "✓", "✗"))


def test_a_quiz_needs_exactly_one_right_choice_and_an_end():
    with pytest.raises(ValueError, match="but has 0. The output is '2'"):
        shown("print(2)")
    with pytest.raises(ValueError, match="but has 2"):
        shown("print(1)", [*CHOICES, Choice("1", "Again.")])
    with pytest.raises(ValueError, match="does not end"):
        shown("while True:\n    print(1)")
    with pytest.raises(LookupError, match="no quiz named"):
        quiz("no such thing")


def test_the_text_gives_nothing_away_and_the_html_folds():
    form = shown("print(1)  # <b>")
    assert form["text/plain"] == (
        "Predict: What does this program print?\n\n    print(1)  # <b>\n\n"
        "(A) 1\n\n(B) 1\n    KeyError\n\n(C) Nothing"
    )
    before, *folds = form["text/html"].split("<details ")
    assert "&lt;b&gt;" in before
    for fold, choice in zip(folds, CHOICES, strict=True):
        assert choice.why in fold.partition("</summary>")[2]
