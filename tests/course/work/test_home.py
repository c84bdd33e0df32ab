"""What the page is told: where a lesson opens, the marks and the review."""

import json

import pytest
from learner import Learner

from coro.course.work.home import home

WRONG = "def run_until(scheduler, task):\n    return 1"


def told(learner, **others):
    return home({learner.lesson.file: json.dumps(learner.notebook), **others})


def opens_at(learner):
    """The last line of the cell at which the lesson opens, or of its check."""
    index = told(learner)["stops"][learner.lesson.file]
    if index is None:
        return "the top"
    index += "exercise" in learner.cells[index]["metadata"].get("tags", ())
    return learner.cells[index]["source"].splitlines()[-1].split('"')[1]


def test_a_lesson_opens_where_the_learner_stopped():
    learner = Learner("06")
    assert opens_at(learner) == "the top"
    # Sections that are still to be read come before the next exercise.
    learner.answer("round_robin")
    assert opens_at(learner) == "round_robin"
    learner.pick("a_long_step", 0)
    assert opens_at(learner) == "a_long_step"
    # An edit in another editor, or in 0.2.0, has no time.
    learner.cells_of("run_until")[0]["source"] = WRONG
    assert opens_at(learner) == "run_until"
    learner.answer("polite_total")
    assert opens_at(learner) == "run_limited"
    learner.answer("run_limited")
    assert opens_at(learner) == "run_until"
    learner.answer("run_until")
    assert opens_at(learner) == "the top"


@pytest.mark.parametrize(
    ("text", "fault"), [(None, "cannot be read"), ("", "is empty"), ("[", "is damaged")]
)
def test_a_file_that_the_page_could_not_use_is_named(text, fault):
    learner = Learner("06")
    learner.answer("run_until", WRONG)
    learner.pick("a_long_step", 1)
    found = told(learner, **{"<b>.ipynb": text})
    assert f"&lt;b&gt;.ipynb {fault}" in found["table"]
    assert (found["next"]["file"], found["review"]) == ("06_scheduler.ipynb", 1)
    assert [each["mark"] for each in found["begun"][0]["marks"]] == list("○✗○○")
