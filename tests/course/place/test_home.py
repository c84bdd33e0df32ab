"""What the page is told: where a lesson opens, the marks and the review."""

import json

import pytest
from learner import Learner
from returning import Returning

from coro.course import lookup
from coro.course.place.home import home

WRONG = "def run_until(scheduler, task):\n    return 1"


def solve(learner, name):
    answer, check = learner.cells_of(name)
    answer["source"] = lookup(name).code
    for cell in (answer, check):
        Returning.catch_up(learner, cell)
        learner.run(cell)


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
    solve(learner, "round_robin")
    assert opens_at(learner) == "round_robin"
    learner.pick("a_long_step", 0)
    assert opens_at(learner) == "a_long_step"
    # An edit in another editor, or in 0.2.0, has no time.
    learner.cells_of("run_until")[0]["source"] = WRONG
    assert opens_at(learner) == "run_until"
    solve(learner, "polite_total")
    assert opens_at(learner) == "run_until"
    solve(learner, "run_limited")
    assert opens_at(learner) == "run_until"
    solve(learner, "run_until")
    assert opens_at(learner) == "the top"


@pytest.mark.parametrize(
    ("text", "fault"), [(None, "cannot be read"), ("", "is empty"), ("[", "is damaged")]
)
def test_a_file_that_the_page_could_not_use_is_named(text, fault):
    learner = Learner("06")
    learner.answer("polite_total", "def polite_total(numbers, chunk):\n    yield 0")
    learner.pick("a_long_step", 1)
    found = told(learner, **{"<b>.ipynb": text})
    assert f"&lt;b&gt;.ipynb {fault}" in found["table"]
    assert (found["next"]["file"], found["review"]) == ("06_scheduler.ipynb", 1)
    assert [each["mark"] for each in found["begun"][0]["marks"]] == list("○○✗◇")


def test_a_browser_goes_on_past_what_it_cannot_run(monkeypatch):
    last = Learner("20")
    solve(last, "timer_loop")
    sockets = Learner("15")
    sockets.pick("nothing_to_receive", 0)
    sockets.cells_of("relay")[0]["source"] = "def relay():\n    yield"
    files = {last.lesson.file: json.dumps(last.notebook)}
    following = {"16_async_await.ipynb": json.dumps(Learner("16").notebook)}
    assert told(sockets, **files, **following)["next"]["file"] == sockets.lesson.file

    monkeypatch.setattr("coro.course.place.standing.IN_BROWSER", True)
    monkeypatch.setenv("CORO_INSTALL_PAGE", "/docs/install.html")
    assert told(sockets, **files, **following)["next"]["file"] in following
    found = told(sockets, **files)
    assert found["advice"] == "You have finished all that a browser can run."
    assert '<a href="/docs/install.html"' in found["table"]
    assert "Not checked" not in found["table"]
