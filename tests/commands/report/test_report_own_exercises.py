"""A teacher's own exercises, from a student's kernel to the report."""

import json
import re
import sys

import pytest
from classroom import Homework, hand_in, report_on
from learner import Learner, code
from lesson_code import ROOT

GUIDE = (ROOT / "docs" / "homework.md").read_text("utf-8")
WEEK2 = re.findall(r"(?s)```python\n(.*?)```", GUIDE)[0]
RIGHT = "def evens(limit):\n    yield from range(0, limit, 2)"
START = "from coro.course.authoring import Exercise\n"


@pytest.fixture
def school(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    school = School(tmp_path)
    yield school
    school.forget()


class School:
    def __init__(self, folder):
        self.folder, self.student = folder, Learner("06")

    def forget(self):
        for name in ("week2", "week3"):
            sys.modules.pop(name, None)

    def run(self, modules, *sources):
        """These cells, as a student with these files would save them."""
        sys.path.insert(0, str(self.write("desk", modules)))
        self.student.run(*(cells := [*map(code, sources)]))
        del sys.path[0]
        self.forget()
        return cells

    def write(self, folder, modules):
        files = {f"{name}.py": text.encode() for name, text in modules.items()}
        return hand_in(self.folder / folder, files)

    def report(self, modules, files, *options):
        own = self.write("teacher", modules)
        given = [f"--exercises={own / name}.py" for name in modules]
        return report_on(self.folder, files, *given, *options)

    def evens(self, answer, week2=WEEK2):
        cells = ["from week2 import EVENS", answer, "check(EVENS, evens)"]
        return notebook(self.run({"week2": week2}, *cells))


def notebook(cells):
    return json.dumps({"cells": cells}).encode()


def test_only_answers_with_the_same_finding_are_one_mistake(school):
    bodies = {
        "too far": "yield from range(0, limit + 1, 2)",
        "too far too": "yield from (n for n in range(limit + 1) if n % 2 == 0)",
        "odd": "yield from range(1, limit, 2)",
        "all": "yield from range(limit)",
        "from two": "yield from range(2, limit, 2)",
        "no such name": "yield nothing",
        "by zero": "yield 1 / 0",
    }
    files = {
        f"{student}.ipynb": school.evens(f"def evens(limit):\n    {body}")
        for student, body in bodies.items()
    }
    groups = school.report({"week2": WEEK2}, files).page.select(".mistake .who")
    assert [group.text[3:] for group in groups] == [
        "too far, too far too",
        *("all", "by zero", "from two", "no such name", "odd"),
    ]


def test_a_pass_against_other_cases_is_not_checked(school):
    cut = re.sub(r"cases=.*", 'cases=["evens(3)"],', WEEK2)
    files = {
        "ada.ipynb": school.evens(RIGHT),
        "bo.ipynb": school.evens(RIGHT.replace("limit, 2", "limit + 1, 2"), cut),
    }
    report = school.report({"week2": WEEK2}, files)
    assert report.column("evens") == {"ada": "passed", "bo": "not checked"}


@pytest.mark.parametrize("options", [[], ["--recheck"]])
def test_a_lessons_own_function_is_not_taken_for_the_answer(school, options):
    week2 = {
        "week2": START
        + 'C = Exercise("c", code="def count(): return 1", cases=["count()"])'
    }
    cells = ["from week2 import C", "def count(): ...", "check(C, count)"]
    ran, not_run, no_stub = Homework(), Homework(), Homework()
    assert any("def count(" in cell["source"] for cell in ran.cells)
    ran.cells += school.run(week2, *cells)
    not_run.cells += map(code, cells)
    no_stub.cells += map(code, cells[::2])
    files = {"ran.ipynb": ran, "not run.ipynb": not_run, "no stub.ipynb": no_stub}
    report = school.report(week2, files, *options)
    assert [*report.column("c").values()] == ["not started"] * 3


@pytest.mark.parametrize("options", [[], ["--recheck"]])
def test_two_weeks_may_use_one_name_for_their_variable(school, options):
    made = 'EXERCISE = Exercise("{0}", code="def {0}(): return {1}", cases=["{0}()"])'
    weeks = {
        "week2": START + made.format("two", 2),
        "week3": START + made.format("three", 3),
    }
    second = [
        "from week2 import EXERCISE",
        "def two(): return 2",
        "check(EXERCISE, two)",
    ]
    third = ["from week3 import EXERCISE", "def three(): ...", "check(EXERCISE, three)"]
    files = {
        "one week.ipynb": notebook(school.run(weeks, *second)),
        "both.ipynb": notebook(school.run(weeks, *second, *third)),
        "second not run.ipynb": notebook(
            school.run(weeks, *second) + [*map(code, third)]
        ),
    }
    report = school.report(weeks, files, *options)
    assert [*report.column("two").values()] == ["passed"] * 3
    assert [*report.column("three").values()] == ["not started"] * 3


def test_a_recheck_lends_no_name_that_only_the_solution_has(school):
    week2 = WEEK2.replace("hints=", "given={'STEP': 2}, hints=")
    work = school.evens(RIGHT.replace("2", "STEP"), week2)
    report = school.report({"week2": week2}, {"ada.ipynb": work}, "--recheck")
    assert report.column("evens") == {"ada": "failed"}


def test_a_file_in_the_teachers_folder_answers_for_nobody(school):
    school.write("teacher", {"mine": RIGHT})
    cells = ["from week2 import EVENS", "from mine import evens", "check(EVENS, evens)"]
    work = notebook([*map(code, cells)])
    files = {"ada/a.ipynb": work, "bo/a.ipynb": work}
    files["bo/mine.py"] = b"def evens(limit): yield 1"
    report = school.report({"week2": WEEK2}, files, "--recheck")
    assert report.column("evens") == {"ada": "not checked", "bo": "failed"}
