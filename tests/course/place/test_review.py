"""Review asks what was missed at the first try, until it is answered at once."""

import json
import re
from html import unescape

import pytest
from learner import Learner, code

from coro.course import review
from coro.course.work.records import MIME, new_record


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def picked(folder, number, *picks, name=None):
    """Save a lesson with these picks in its first prediction, and give that name."""
    learner = Learner(number)
    learner.pick(learner.lesson.predictions[0], *picks)
    learner.save(folder, name)
    return learner.lesson.predictions[0]


def reviewed(path, name, round, *picks):
    record = new_record(
        "review", name, choices=["a", "b"], answer=0, picks=picks, round=round
    )
    cell = code("review()") | {"outputs": [{"data": {MIME: record}}]}
    path.write_text(json.dumps({"cells": [cell]}), encoding="utf-8")


def html(**options):
    return review(**options)._repr_mimebundle_()[0]["text/html"]


def asked(**options):
    titles = re.findall('class="coro-question" title="(.*?)"', html(**options))
    blanks = [json.loads(unescape(title)) for title in titles]
    assert all(blank["kind"] == "review" for blank in blanks)
    return [(blank["name"], blank["round"]) for blank in blanks]


def test_the_missed_are_asked_in_the_order_of_the_course_with_their_lessons(folder):
    late = picked(folder, "06", 1, 0, name="a & #1.ipynb")
    early = picked(folder, "02", 2)
    picked(folder, "03", 0)
    assert asked() == [(early, 1), (late, 1)]
    assert re.findall(r"From (\d+) · ", repr(review())) == ["02", "06"]
    assert "answered 3 predictions, and missed 2" in repr(review())
    assert '<a href="a%20%26%20%231.ipynb">06 · ' in html()


def test_a_question_leaves_only_when_its_latest_review_was_right_at_once(folder):
    name = picked(folder, "02", 1, 0)
    reviewed(folder / "monday.ipynb", name, 1, 1, 0)
    assert asked() == [(name, 2)]
    reviewed(folder / "friday.ipynb", name, 2, 0)
    assert asked() == []
    assert "missed 1 at the first try. You have since got 1 right" in repr(review())
    assert asked(everything=True) == [(name, 3)]
    reviewed(folder / "later.ipynb", name, 3, 1)
    assert asked() == [(name, 4)]


def test_it_says_why_there_is_nothing_to_ask(folder):
    assert "hold no picks" in repr(review())
    picked(folder, "02", 0)
    assert "right at the first try" in repr(review())


def test_a_damaged_file_is_named_and_the_others_go_on(folder):
    name = picked(folder, "02", 1)
    (folder / "03_generators.ipynb").write_bytes(b"")
    assert asked() == [(name, 1)]
    assert "`03_generators.ipynb` is empty. It is left as it is." in repr(review())


def test_a_miss_after_the_picks_were_forgotten_is_asked_again(folder):
    name = picked(folder, "02", 1, 0)
    reviewed(folder / "monday.ipynb", name, 1, 0)
    assert asked() == []
    picked(folder, "02", 2, 0)
    assert asked() == [(name, 2)]
    reviewed(folder / "friday.ipynb", name, 2, 0)
    assert asked() == []


def test_a_miss_in_a_second_file_of_the_lesson_is_asked_once(folder):
    name = picked(folder, "02", 1, name="again.ipynb")
    picked(folder, "02", 2, name="third.ipynb")
    picked(folder, "02", 0)
    assert asked() == [(name, 1)]


def test_a_question_comes_with_the_code_of_its_lesson_that_it_needs(folder):
    learner = Learner("05")
    learner.pick("one_deposit", 1)
    learner.save(folder)
    assert "class SendingTask" in repr(review())
    assert html().index("The code from your lesson") < html().index("coro-prediction")
