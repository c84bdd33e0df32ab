"""Attempts, Python files and the class list, on the way to a total for each student."""

import hashlib

import pytest
from classroom import ONE_BY_ONE, OWN_WORK, UNTIL, Homework, hand_in, report_on, zipped

from coro.commands.cli import main

RIGHT = bytes(Homework(round_robin=OWN_WORK))
WRONG = bytes(Homework(round_robin=ONE_BY_ONE))
LIST = "Name,ID,Mark\nZoë Li,00123,7\nBo Ek,00124,\n"


def with_list(folder, text, files, *options):
    hand_in(folder, {"class.csv": text.encode() if isinstance(text, str) else text})
    return report_on(folder, files, f"--class-list={folder / 'class.csv'}", *options)


@pytest.mark.parametrize(
    "places",
    [
        [f"HW_ada_attempt_2026-10-0{n}-09-30-00_a{9 - n}.ipynb" for n in (1, 2, 3)],
        [f"HW_ada_poging_2026-10-0{n}-09-30-00_a.ipynb" for n in (1, 2, 3)],
        [
            f"1-5 - ada - {when}/a.ipynb"
            for when in (
                *("Sep 9, 2026 915 PM", "Oct 10, 2026 1215 PM", "Oct 10, 2026 120 PM"),
            )
        ],
    ],
)
@pytest.mark.parametrize("last", ["passed", "failed"])
def test_the_latest_attempt_with_an_answer_counts(tmp_path, places, last):
    work = [RIGHT, WRONG] if last == "failed" else [WRONG, RIGHT]
    first = Homework(round_robin=OWN_WORK, run_until=UNTIL)
    files = dict(zip(places, [first, *work], strict=True))
    files |= {p.replace("_a.ipynb", ".txt"): b"" for p in places if "poging" in p}
    report = report_on(tmp_path, files)
    assert report.column("round_robin") == {"ada": last}
    assert report.column("run_until") == {"ada": "passed"}


def test_a_date_in_a_name_does_not_make_it_blackboards(tmp_path):
    files = {f"CS_lab_two_2026-10-01-09-30-00_{n}.ipynb": RIGHT for n in ("ada", "bo")}
    assert len(report_on(tmp_path, files).column("round_robin")) == 2


def test_gradescope_names_its_students_and_groups_in_a_file(tmp_path):
    names = """\
submission_111:
  :submitters:
  - :name: Zoë L.
    :sid: 00123
  - :name: Bo Ek
    :email: bo@example.org
"""
    files = {"submission_metadata.yml": names.encode(), "submission_111/a.ipynb": RIGHT}
    assert report_on(tmp_path, files).grades[1:] == ["Bo Ek,1,4,0", "Zoë L.,1,4,0"]
    grades = with_list(tmp_path, LIST, {}).grades
    assert grades[1:] == ["Bo Ek,00124,1,4,0", "Zoë Li,00123,1,4,0"]
    hand_in(tmp_path, {"in/submission_metadata.yml": b"[1"})
    assert main(["report", str(tmp_path / "in"), str(tmp_path / "out")]) == 1


@pytest.mark.parametrize(
    "saved",
    [
        LIST,
        LIST.encode("utf-8-sig"),
        LIST.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        LIST.replace(",", "\t").encode("utf-16"),
        LIST.replace("\n", "\r").replace(",", ", "),
        f"Class 3, autumn\n\n{LIST},,\n{LIST}",
        "sep=;\n" + LIST.replace(",", ";").replace("00123", '"=""00123"""'),
        LIST.replace("00124", "'00124").replace("Zoë", "Points Possible,,\nZoë"),
    ],
    ids=range(8),
)
def test_a_class_list_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert with_list(tmp_path, saved, {"li_zoë.ipynb": RIGHT}).grades == [
        "Name,ID,total,out_of,not_checked",
        "Bo Ek,00124,,4,0",
        "Zoë Li,00123,1,4,0",
    ]


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (b"Ada,1\nBo,2", "is no class list"),
        (zipped({"xl/workbook.xml": b"x"}), "Save it as CSV"),
        (b"Name,ID\n", "has no student"),
        (b"Name,ID\nAda,2.02312E+11", "line 2: a spreadsheet has rounded"),
    ],
    ids=range(4),
)
def test_a_class_list_that_cannot_be_used_gets_one_line(tmp_path, capsys, saved, words):
    hand_in(tmp_path, {"c.csv": saved, "in/ada.ipynb": RIGHT})
    paths = [str(tmp_path / name) for name in ("in", "out", "c.csv")]
    assert main(["report", *paths[:2], "--class-list", paths[2]]) == 1
    assert words in capsys.readouterr().err


def test_a_class_list_settles_only_what_is_sure(tmp_path):
    listed = "姓名,学号\n李娜,20231\n李娜,20232\n张三,20233\n王五,2\nCy Ode,20235\n"
    sure = {"hw_20231_李娜.ipynb": RIGHT, "张三.ipynb": RIGHT, "张三 (1).ipynb": WRONG}
    unsure = ["李娜", "20232_张三", "week_2", "Cy"]
    files = {f"{name}.ipynb": RIGHT for name in unsure}
    files |= {f"Cy Ode_{n}_assignsubmission_file_/a.ipynb": RIGHT for n in (7, 8)}
    report = with_list(tmp_path, listed.encode("gbk"), sure | files)
    assert report.grades[1:6] == [
        "Cy Ode,20235,,4,0",
        "张三,20233,0,4,1",
        "李娜,20231,1,4,0",
        "李娜,20232,,4,0",
        "王五,2,,4,0",
    ]
    assert [line.partition(",")[2] for line in report.grades[6:]] == [",1,4,0"] * 6
    assert report.page.select_one("#unlisted").text.count(" · ") == 5


def test_an_id_keeps_its_zeros_in_excel_and_in_a_gradebook(tmp_path):
    report = report_on(tmp_path, {"00123.ipynb": RIGHT})
    assert report.rows[0]["student"] == '="00123"'
    assert report.grades[1] == "00123,1,4,0"


def test_an_answer_in_a_python_file_counts_if_no_notebook_has_one(tmp_path):
    program = f"{OWN_WORK}\nif __name__ == '__main__':\n    input()".encode()
    files = {"ada.py": program, "bo/a.py": program, "bo/a.ipynb": WRONG}
    files |= {"cy/a.py": b"class Task: size = 1\ndef round_robin(:"}
    saved = report_on(tmp_path, files).column("round_robin")
    assert saved == {"ada": "not checked", "bo": "failed", "cy": "not checked"}
    report = report_on(tmp_path, {}, "--recheck")
    assert report.grades[1:] == ["ada,1,4,0", "bo,0,4,0", "cy,0,4,0"]


def test_a_python_file_outranks_the_notebook_of_an_earlier_attempt(tmp_path):
    start = "HW_ada_attempt_2026-10-0{}-09-30-00_a.{}".format
    files = {start(1, "ipynb"): RIGHT, start(2, "py"): ONE_BY_ONE.encode()}
    assert report_on(tmp_path, files).column("round_robin") == {"ada": "not checked"}


def test_a_report_of_the_last_release_is_replaced(tmp_path):
    page, sheet = b"<p>Old</p>\n", b"student\r\n"
    digests = " ".join(hashlib.sha256(each).hexdigest() for each in (page, sheet))
    page += f"<!-- Written by coro report: {digests} -->\n".encode()
    hand_in(tmp_path, {"out/index.html": page, "out/results.csv": sheet})
    assert report_on(tmp_path, {"ada.ipynb": RIGHT}).grades[1] == "ada,1,4,0"


def test_namesakes_on_a_list_with_no_ids_are_two_students(tmp_path):
    files = {"Li Na.ipynb": RIGHT, "Li Na (1).ipynb": Homework()}
    report = with_list(tmp_path, "Name\nLi Na\nLi Na\n", files)
    assert report.grades[1:3] == ["Li Na,,4,0"] * 2
    assert report.page.select_one("#unlisted").text.count(" · ") == 1


def test_two_accented_letters_in_a_name_do_not_make_a_list_chinese(tmp_path):
    listed = "Name,ID\nAna Conceição,7\n".encode("cp1252")
    report = with_list(tmp_path, listed, {"Ana Conceição.ipynb": RIGHT})
    assert report.grades[1:] == ["Ana Conceição,7,1,4,0"]
