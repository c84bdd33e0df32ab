"""`coro report` finds each student's work, however it was handed in."""

import codecs
import sys
import unicodedata
import zipfile

import pytest
from classroom import (
    ONE_BY_ONE,
    OWN_WORK,
    UNTIL,
    Homework,
    Report,
    hand_in,
    report_on,
    zipped,
)

from coro.commands.cli import main
from coro.commands.material import read_course
from coro.commands.report import homework
from coro.course.catalog import lookup_quiz
from coro.course.work.saved import parse

RIGHT = bytes(Homework(round_robin=OWN_WORK))
WRONG = bytes(Homework(round_robin=ONE_BY_ONE))
FILE = "06_scheduler.ipynb"


def test_a_folder_a_zip_or_a_notebook_is_a_student(tmp_path, capsys):
    report = report_on(
        tmp_path,
        {
            "student 10.ipynb": RIGHT,
            "student 2.ZIP": zipped({f"a/b/{FILE}": WRONG}),
            f"ada/my-course/{FILE}": Homework(round_robin=OWN_WORK, checked=False),
            "bo/inner.zip": zipped({"again.zip": zipped({f"x\\{FILE}": RIGHT})}),
            "cy.ipynb.json": Homework(),
            "di/homework": RIGHT,
        },
    )
    assert [*report.column("round_robin").items()] == [
        ("ada", "not checked"),
        ("bo", "passed"),
        ("cy", "not started"),
        ("di", "passed"),
        ("student 2", "failed"),
        ("student 10", "passed"),
    ]
    assert {row["lesson"] for row in report.rows} == {"06_scheduler"}
    assert "di/homework is lesson 06_scheduler, renamed" in report.odd("di")
    assert "saved verdicts" in capsys.readouterr().out
    assert "verdicts saved in the notebooks" in report.page.text


def test_a_zip_of_the_class_does_too_and_namesakes_stay_apart(tmp_path):
    name = "week/Li Na_{}_assignsubmission_file_/work.zip"
    files = {
        name.format(1): zipped({FILE: RIGHT}),
        name.format(2): zipped({FILE: WRONG}),
    }
    hand_in(tmp_path, {"all.zip": zipped(files)})
    assert main(["report", str(tmp_path / "all.zip"), str(tmp_path / "out")]) == 0
    verdicts = Report(tmp_path / "out").column("round_robin")
    assert verdicts == {"Li Na (1)": "passed", "Li Na (2)": "failed"}


@pytest.mark.parametrize(
    ("name", "encoding"), [("张喆", "gbk"), ("张喆", "utf-8"), ("Müller", "cp437")]
)
def test_a_zip_need_not_say_how_its_names_are_encoded(tmp_path, name, encoding):
    raw = name.encode(encoding)
    content = zipped({f"{'X' * len(raw)}.ipynb": RIGHT}, zipfile.ZIP_STORED)
    hand_in(tmp_path, {"all.zip": content.replace(b"X" * len(raw), raw)})
    assert main(["report", str(tmp_path / "all.zip"), str(tmp_path / "out")]) == 0
    assert Report(tmp_path / "out").column("round_robin") == {name: "passed"}


def test_a_zip_beside_its_folder_counts_once_however_the_name_is_composed(tmp_path):
    decomposed = unicodedata.normalize("NFD", "José")
    report = report_on(
        tmp_path, {"José.zip": zipped({FILE: WRONG}), f"{decomposed}/{FILE}": WRONG}
    )
    assert report.column("round_robin") == {"José": "failed"}
    assert report.odd("José").endswith("hold the same work, which counts once.")


def test_clutter_old_copies_and_untouched_lessons_are_passed_over(tmp_path):
    course = {
        f"c/{FILE}": WRONG,
        "c/07_policies.ipynb": Homework("07"),
        f"c/.ipynb_checkpoints/{FILE}": RIGHT,
        f"c/before-update/1/{FILE}": RIGHT,
        f"__MACOSX/c/._{FILE}": b"\0\5",
        "c/docs/glossary.md": b"words",
        "c/notes.txt": b"",
    }
    files = {"ada.zip": zipped(course), ".DS_Store": b"", "__MACOSX/._ada.zip": b""}
    report = report_on(tmp_path, files)
    assert report.column("round_robin") == {"ada": "failed"}
    assert {row["lesson"] for row in report.rows} == {"06_scheduler"}
    assert "Nothing was odd" in report.page.text


def test_what_cannot_be_read_is_named_and_the_others_go_on(tmp_path):
    whole = zipped({FILE: RIGHT})
    locked = bytearray(whole)
    locked[whole.rindex(b"PK\1\2") + 8] |= 1
    cases = {
        "empty.ipynb": (b"", "is empty"),
        "cut.ipynb": (RIGHT[:999], "is damaged"),
        "half.zip": (whole[:999], "is damaged"),
        "rotten.zip": (whole[:99] + bytes(99) + whole[198:], "is damaged"),
        "locked.zip": (locked, "needs a password"),
        "other.rar": (b"Rar!", "is not a zip"),
    }
    files = {name: content for name, (content, _) in cases.items()}
    files |= {"ada.ipynb": RIGHT, "none/": b"", "pdf/a.pdf": b"%", "rules.pdf": b"%"}
    report = report_on(tmp_path, files)
    verdicts = report.column("round_robin")
    for name, (_, why) in cases.items():
        student = name.partition(".")[0]
        assert verdicts.pop(student) == "not checked"
        assert name in report.odd(student) and why in report.odd(student)
    assert verdicts == {"ada": "passed", "none": "not started", "pdf": "not started"}
    assert report.odd("none") == "Nothing was handed in."
    assert report.odd("pdf") == "No notebook or Python file was handed in, only a.pdf."
    assert "rules.pdf" in report.odd("Nobody's")


def test_past_the_limits_of_size_a_file_is_named_and_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(homework, "MAX_BYTES", 10**6)
    monkeypatch.setattr(homework, "MAX_TOTAL", 2 * 10**6)
    many = {f"{n}.ipynb": RIGHT + b" " * 900_000 for n in range(3)}
    files = {"big.zip": zipped({FILE: bytes(10**6 + 1)}), "many.zip": zipped(many)}
    report = report_on(tmp_path, files)
    assert "larger than the limit of 1 MB" in report.odd("big")
    assert "2.ipynb and what follows are past the limit of 2 MB" in report.odd("many")
    assert report.column("round_robin") == {"big": "not checked", "many": "passed"}


def test_a_checkpoint_stands_in_for_a_lesson_that_is_lost(tmp_path):
    spare = "ada/.ipynb_checkpoints/06_scheduler-checkpoint.ipynb"
    report = report_on(tmp_path, {f"ada/{FILE}": b"", spare: RIGHT})
    assert report.column("round_robin") == {"ada": "passed"}
    assert f"{spare}, an earlier copy, stands in" in report.odd("ada")


def test_a_bom_and_other_line_ends_change_nothing(tmp_path):
    crlf = WRONG.replace(b"\\n", b"\\r\\n").replace(b"\n", b"\r\n")
    clean = report_on(tmp_path / "a", {"ada.ipynb": WRONG})
    saved = report_on(tmp_path / "b", {"ada.ipynb": codecs.BOM_UTF8 + crlf})
    assert saved.rows == clean.rows
    assert saved.page.main == clean.page.main


def test_odd_cells_cost_nothing_more_and_are_named(tmp_path):
    work = {name: Homework(round_robin=OWN_WORK, run_until=UNTIL) for name in "abc"}
    index = work["a"].index("round_robin")
    work["a"].add(index + 2, ONE_BY_ONE)
    work["b"].cells[index]["metadata"] = {}
    del work["c"].cells[index : index + 2]
    report = report_on(tmp_path, {f"{name}.ipynb": each for name, each in work.items()})
    assert [*report.column("round_robin").values()] == [
        "passed",
        "passed",
        "not started",
    ]
    assert {*report.column("run_until").values()} == {"passed"}
    for student, words in zip("abc", ["more than one", "tag", "missing"], strict=True):
        assert words in report.odd(student)


def test_lessons_can_be_chosen(tmp_path):
    report = report_on(tmp_path, {"ada.ipynb": RIGHT}, "--lesson", "3")
    assert {(r["lesson"], r["notes"]) for r in report.rows} == {
        ("03_generators", "not handed in")
    }


def test_a_lesson_that_only_a_few_have_reached_comes_last(tmp_path):
    files = {f"{name}/{FILE}": RIGHT for name in "abcde"}
    files["a/03_generators.ipynb"] = Homework("03", changes="def changes(_): yield 1")
    report = report_on(tmp_path, files)
    lessons = dict.fromkeys(row["lesson"] for row in report.rows)
    assert [*lessons] == ["06_scheduler", "03_generators"]
    assert report.page.select_one("details .glance th").text.startswith("03")


def test_no_value_anywhere_in_a_notebook_stops_the_batch(tmp_path):
    def places(holder):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from places(holder[key])

    work = Homework(round_robin=ONE_BY_ONE)
    work.pick("a_long_step", choices=["a", "b"], answer=1, picks=[0])
    work.cells[:] = [
        c for c in work.cells if c.get("outputs") or "round_robin(" in c["source"]
    ]
    huge = f"def round_robin(g): return 0x{'f' * 5000}"
    deep = f"def round_robin(g): return {'1+' * 900}1"
    values = [None, -1, [], [[]], {"a": 1}, "", "\ud800\0", huge, deep]
    files = {}
    for holder, key in [*places(work.notebook)]:
        original = holder[key]
        for holder[key] in values:
            files[f"{len(files)}.ipynb"] = bytes(work)
        holder[key] = original
    report = report_on(tmp_path, files)
    assert len(report.column("round_robin")) == len(files) > 400
    assert not [n.text for n in report.page.select("dd") if "could not be" in n.text]


def test_a_fault_in_reading_one_notebook_costs_no_other(tmp_path, monkeypatch):
    def read_paper(file, *rest, real=homework.read_paper):
        if str(file) == "ada.ipynb":
            raise ValueError("unforeseen")
        return real(file, *rest)

    monkeypatch.setattr(homework, "read_paper", read_paper)
    report = report_on(tmp_path, {"ada.ipynb": RIGHT, "bo.ipynb": RIGHT})
    assert report.column("round_robin") == {"ada": "not checked", "bo": "passed"}
    assert "could not be read (ValueError" in report.odd("ada")


def test_the_answer_to_a_teachers_exercise_is_found(tmp_path, monkeypatch):
    file = b"""from coro.course.authoring import Exercise
ONE = Exercise("run_until", code="def one(): return 1", cases=["one()"])
TASK = Exercise("task", code="class Task: size = 1", cases=["Task.size"])"""
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setitem(sys.modules, "week3", None)
    del sys.modules["week3"]
    renamed = ["def one(): ...", "def mine(): return 1", "check(week3.ONE, mine)"]
    files = {
        "only_the_lesson.ipynb": Homework(run_until=UNTIL),
        "no_check.ipynb": Homework().add(0, "def one(): return 1"),
        "renamed.ipynb": Homework().add(0, *renamed),
        "supplied.ipynb": Homework().add(0, "from mine import one", "check(ONE, one)"),
    }
    own = hand_in(tmp_path, {"week3.py": file}) / "week3.py"
    report = report_on(tmp_path, files, "--exercises", str(own))
    found = [
        (r["student"], r["verdict"]) for r in report.rows if r["lesson"] == "week3"
    ]
    assert found == [
        *[("no_check", "not checked"), ("no_check", "not started")],
        *[("only_the_lesson", "not started")] * 2,
        *[("renamed", "not checked"), ("renamed", "not started")],
        *[("supplied", "not checked"), ("supplied", "not started")],
    ]


def test_a_checkpoint_does_not_stand_in_for_a_lesson_that_is_there(tmp_path):
    """Lesson 23 has no exercise by which its copies could be matched."""
    work = Homework("23")
    name = work.lesson.predictions[0]
    choices = [choice.output for choice in lookup_quiz(name).choices]
    work.pick(name, choices=choices, answer=0, picks=[0])
    spare = f"ada/.ipynb_checkpoints/{work.lesson.name}-checkpoint.ipynb"
    files = {f"ada/{work.lesson.file}": work, spare: work, "ada/notes.ipynb": b""}
    report = report_on(tmp_path, files)
    assert report.grades[1:] == ["ada,0,6,6"]
    assert "stands in" not in report.odd("ada")


def test_a_python_file_that_is_of_no_use_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(homework, "MAX_SCRIPTS", 10**6)
    locked = bytearray(zipped({"contest.py": b"pass"}))
    locked[locked.rindex(b"PK\1\2") + 8] |= 1
    files = {"locked.zip": locked, "big/contest.py": b"#" * (10**6 + 1)}
    files |= {"quoted.py": b'CODE = """\ndef round_robin(): 1\n"""', "ada.ipynb": RIGHT}
    report = report_on(tmp_path, files)
    assert report.column("round_robin") == {
        "ada": "passed",
        "big": "not checked",
        "locked": "not checked",
        "quoted": "not started",
    }
    assert "contest.py needs a password" in report.odd("locked")
    assert "contest.py is past the limit of 1 MB" in report.odd("big")
    assert "no Python file answers an exercise" in report.odd("quoted")


def test_a_chinese_lesson_is_not_an_older_one(tmp_path):
    work = Homework(checked=False)
    work.notebook = parse(read_course().in_language("zh").lesson_file(FILE))
    work.notebook["cells"][work.index("round_robin")]["source"] = OWN_WORK
    assert report_on(tmp_path, {f"ada/{FILE}": work}).odd("ada") == ""
