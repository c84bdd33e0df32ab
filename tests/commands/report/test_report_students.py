"""No two students share a row, and rows that may be one student's are named."""

import json
import random

import pytest
from classroom import ONE_BY_ONE, OWN_WORK, UNTIL, Homework, report_on, zipped
from learner import code

RIGHT = bytes(Homework(round_robin=OWN_WORK))
WRONG = bytes(Homework(round_robin=ONE_BY_ONE))
THIRD = bytes(Homework("03", changes="def changes(items): yield 1"))
SERVER = b"async def serve(port, judge): pass"
FILE = "06_scheduler.ipynb"
WHEN = "2026-10-01-09-30-00"


@pytest.mark.parametrize(
    ("one", "other", "is_doubt"),
    [
        ("CS_101_2026_Maria.ipynb", "CS_101_2026_Tom.ipynb", False),
        ("hw_2025_20231234_张三.ipynb", "hw_2025_20231235_李四.ipynb", True),
        (
            f"HW1_ann_lee_attempt_{WHEN}_{FILE}",
            f"HW1_bob_lee_attempt_{WHEN}_{FILE}",
            False,
        ),
        (f"hw_{FILE}", "06_scheduler_hw.ipynb", True),
        ("Li.ipynb", f"Li/{FILE}", True),
        ("bo.ipynb", f"Bo/{FILE}", True),
        ("Ada.ipynb", "Ada (1).ipynb", True),
        (FILE, "06_scheduler-Copy1.ipynb", True),
        ("section A/ada.ipynb", "section A/bo.ipynb", True),
        (f"ada/{FILE}", f"ada/from Bo/{FILE}", True),
    ],
)
def test_two_files_that_may_be_two_students_get_two_rows(
    tmp_path, one, other, is_doubt
):
    report = report_on(tmp_path, {one: RIGHT, other: WRONG})
    files, verdicts = report.column("round_robin", "file"), report.column("round_robin")
    assert {files[name]: verdicts[name] for name in files} == {
        one: "passed",
        other: "failed",
    }
    assert report.apart == ([[*files]] if is_doubt else [])
    assert not (is_doubt and "Nothing was odd" in report.page.text)


@pytest.mark.parametrize(
    ("pattern", "options", "student"),
    [
        ("Ada Li_4711_assignsubmission_file_/{}", [], "Ada Li"),
        ("Ada Li_4711_assignsubmission_file_{}", [], "Ada Li"),
        (f"Week 2_ali3_attempt_{WHEN}_{{}}", [], "ali3"),
        (f"Lab 2_pb21000001_尝试_{WHEN}_{{}}", [], "pb21000001"),
        (f"TP 2_ali3_Tentative_{WHEN}_{{}}", [], "ali3"),
        (f"HW1_ann_lee_attempt_{WHEN}_{{}}", [], "HW1_ann_lee"),
        ("1-5 - Ada Li - Oct 1{1}, 2025 915 PM/{0}", [], "Ada Li"),
        ("1-5 - Ada Li - 1{1} oktober 2025 2115 - {0}", [], "Ada Li"),
        ("liada_LATE_4711_99887{1}_{0}", ["--canvas"], "liada"),
        ("anon_aB3xZ_67890{1}_{0}", ["--canvas"], "anon_aB3xZ"),
        ("LATE_anon_12345_67890{1}_{0}", ["--canvas"], "anon_12345"),
    ],
)
def test_a_students_files_from_a_platform_share_a_row(
    tmp_path, pattern, options, student
):
    files = {pattern.format(FILE, 1): RIGHT, pattern.format("third.ipynb", 2): THIRD}
    report = report_on(tmp_path, files, *options)
    assert report.column("round_robin") == {student: "passed"}
    assert report.column("changes") == {student: "failed"}
    assert report.apart == []


def test_files_that_look_like_canvas_are_joined_only_on_the_teachers_word(tmp_path):
    files = {"liada_4711_998871_a.ipynb": RIGHT, "liada_4711_998872_b.ipynb": THIRD}
    report = report_on(tmp_path, files)
    assert report.apart == [[name.removesuffix(".ipynb") for name in files]]
    assert "--canvas" in report.page.select_one("#apart").text


def test_a_copy_of_a_lesson_gets_a_row_and_the_course_stays_whole(tmp_path):
    copy = "ada/06_scheduler-Copy1.ipynb"
    second = Homework(round_robin=ONE_BY_ONE, run_until=UNTIL)
    files = {f"ada/{FILE}": RIGHT, "ada/03_generators.ipynb": THIRD, copy: second}
    files |= {f"bo/{FILE}": Homework(), "bo/mine.ipynb": WRONG}
    report = report_on(tmp_path, files)
    verdicts = report.column("round_robin")
    assert verdicts == {"ada": "passed", copy: "failed", "bo": "failed"}
    assert report.column("changes")["ada"] == "failed"
    assert report.column("run_until")["ada"] == "not started"
    assert report.apart == [["ada", copy]]


def test_a_class_inside_one_zip_keeps_its_students_who_did_nothing(tmp_path):
    everyone = zipped({f"ada/{FILE}": RIGHT, f"bo/{FILE}": Homework()})
    report = report_on(tmp_path, {"all.zip": everyone})
    verdicts = report.column("round_robin")
    assert verdicts == {"all.zip/ada": "passed", "all.zip/bo": "not started"}


def some_name(rng):
    """From few pieces, so that two names often differ in little."""
    words = ["li", "Li", "CS", "hw", "LATE", "anon", "101", "2025", "20231234", "张三"]
    words += ["06_scheduler", "03_generators", "attempt", "(1)", "Copy1", "another"]
    stem = rng.choice("__ -").join(rng.choices(words, k=rng.randint(1, 4)))
    start = rng.choice(["", "", "CS_101_2026_", "hw_2025_20231234_", "anon_aB3xZ_123_"])
    return start + stem


def some_place(rng, number):
    """Only a platform writes its own marks, and it gives each student an id."""
    own = some_name(rng)
    return rng.choice(
        [
            f"{own}.ipynb",
            f"{own}.ipynb",
            f"{own}.ipynb.json",
            f"{own}.zip",
            f"{own}/work.ipynb",
            f"Li_{number}_assignsubmission_file_{own}.ipynb",
            f"Li ({number - 1}).ipynb",
            f"HW_1_{number}_li_attempt_{WHEN}_{own}.ipynb",
            f"HW{number}_li_attempt_{WHEN}_{own}.ipynb",
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_no_two_students_share_a_row_whatever_their_files_are_called(tmp_path, seed):
    """They answer different exercises, so that only the names can keep them apart."""
    rng, files, tops = random.Random(seed), {}, set()
    while len(files) < 120:
        place = some_place(rng, len(files))
        # Some file systems take names that differ in case for one name.
        if (top := place.partition("/")[0].casefold()) in tops:
            continue
        tops.add(top)
        name = rng.choice(["round_robin", "run_until", "polite_total", "run_limited"])
        cells = [f"def {name}(): return {len(files)}", f'check("{name}", {name})']
        work = json.dumps({"cells": [*map(code, cells)]}).encode()
        files[place] = zipped({"work.ipynb": work}) if top.endswith(".zip") else work
    report = report_on(tmp_path, files)
    answers = [(row["student"], row["file"]) for row in report.rows if row["file"]]
    assert len({student for student, _ in answers}) == len(files)
    assert len({file for _, file in answers}) == len(answers) == len(files)


def files_by_row(report, exercise="contest_replies"):
    return {
        name: file for name, file in report.column(exercise, "file").items() if file
    }


def test_two_projects_in_one_zip_get_two_rows(tmp_path):
    everyone = zipped({"ada/contest.py": SERVER, "bo/contest.py": SERVER + b"\nBO = 1"})
    report = report_on(tmp_path, {"all.zip": everyone})
    assert [*files_by_row(report).values()] == [
        "all.zip/ada/contest.py",
        "all.zip/bo/contest.py",
    ]


@pytest.mark.parametrize(
    ("project", "row"),
    [
        ("A/contest.py", "A"),
        ("A/project/contest.py", "A/project/contest.py"),
    ],
)
def test_a_folder_that_is_split_gives_its_project_to_one_row(tmp_path, project, row):
    files = {f"A/{FILE}": RIGHT, "A/bo.ipynb": WRONG, project: SERVER}
    assert files_by_row(report_on(tmp_path, files)) == {row: project}


def test_a_project_beside_its_own_zip_counts_once(tmp_path):
    packed = zipped({"contest.py": SERVER})
    files = {"ada/contest.py": SERVER, "ada/again.zip": packed, "ada.zip": packed}
    assert [*files_by_row(report_on(tmp_path, files))] == ["ada"]


def test_a_zip_that_has_a_project_is_not_the_same_as_a_folder_with_none(tmp_path):
    files = {
        f"ada/{FILE}": RIGHT,
        "ada.zip": zipped({FILE: RIGHT, "contest.py": SERVER}),
    }
    assert files_by_row(report_on(tmp_path, files)) == {"ada.zip": "ada.zip/contest.py"}


def test_in_a_class_zip_a_python_file_yields_only_to_the_notebooks_beside_it(tmp_path):
    work = {
        f"ada/{FILE}": RIGHT,
        f"bo/{FILE}": Homework(),
        "bo/a.py": OWN_WORK.encode(),
    }
    report = report_on(tmp_path, {"all.zip": zipped(work)})
    verdicts = report.column("round_robin")
    assert verdicts == {"all.zip/ada": "passed", "all.zip/bo": "not checked"}
