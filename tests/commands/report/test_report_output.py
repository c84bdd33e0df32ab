"""What the page and the spreadsheet say, and which files the report may write."""

import codecs
import re
import sys

import pytest
from bs4 import BeautifulSoup
from classroom import ONE_BY_ONE, OWN_WORK, UNTIL, Homework, hand_in, report_on, zipped

from coro.commands.cli import main
from coro.commands.report import output
from coro.commands.report.likeness import likeness
from coro.course import lookup
from coro.course.catalog import lookup_quiz
from coro.course.work.outline import lessons

RIGHT = {"ada.ipynb": Homework(round_robin=OWN_WORK)}
RIGHT_PICK = 1
SOLUTION = lookup("round_robin").code


def test_mistakes_come_commonest_first_with_an_example(tmp_path):
    signed = ONE_BY_ONE.replace("pass", "print('Ada Quill was here')  # by A. Q.")
    longer = ONE_BY_ONE.replace("pass", "pass" + " " * 99)
    one_round = "def round_robin(generators):\n    for g in generators: next(g, 0)"
    answers = {"Aaron": one_round, "Ada Quill": signed, "Zed": longer, "Yu": OWN_WORK}
    files = {f"{n}.ipynb": Homework(round_robin=a) for n, a in answers.items()}
    page = report_on(tmp_path, files).page
    first, second = page.select("#\\30 6_scheduler-round_robin .mistake")
    assert [first.h5.text, second.h5.text] == [
        "Mistake 1: 2 students",
        "Mistake 2: 1 student",
    ]
    assert "for _ in generator:" in first.pre.text
    assert first.select_one(".who").text == "WhoAda Quill, Zed"
    (cross,) = page.select('tbody tr:first-child td[title^="round_robin"] a')
    assert (cross.text, cross["href"]) == ("✗2", f"#{second['id']}")


def test_the_page_for_the_room_holds_no_name_even_in_its_source(tmp_path):
    answers = {
        "Max Quill": "def round_robin(generators):\n    max(generators)  # Max Quill",
        "liada_4711": "def round_robin(g):\n    raise ValueError('Ada Li Jack 20231')",
        "陈静": "def round_robin(陈静的):\n    for zedsTask in 陈静的: next(zedsTask)",
        "Will Long": ONE_BY_ONE.replace("pass", "will_long = 'with Max Quill'"),
    }
    files = {f"{n}.ipynb": Homework(round_robin=a) for n, a in answers.items()}
    quiz = lookup_quiz("spawn_then_run")
    choices = ["Quill", quiz.choices[quiz.answer].output]
    files["陈静.ipynb"].pick(quiz.name, choices=choices, answer=1, picks=[0])
    files["Zed Broken.ipynb"] = b""
    report = report_on(tmp_path, files)
    names = r"Max\b|(?i:quill|ada|zed|broken|ipynb)|Li\b|will_|Long|Jack|4711|20231|陈"
    assert len({*re.findall(names, str(report.page))}) > 10
    assert re.findall(names, report.room) == []
    room = BeautifulSoup(report.room, "html.parser")
    assert len(room.select(".mistake")) == 4
    assert "max(generators)" in room.text and "0 passed, 4 failed" in room.text
    assert all(link["href"].startswith("#") for link in room.select("a"))


def test_first_picks_are_matched_by_their_text_in_any_version(tmp_path):
    quiz = lookup_quiz("spawn_then_run")
    right = quiz.choices[quiz.answer].output
    wrong = next(choice for choice in quiz.choices if choice.output != right)
    picks = {
        "a": dict(choices=[wrong.output, right], answer=1, picks=[0, 1]),
        "b": dict(choices=[right, wrong.output], answer=0, picks=[1]),
        "c": dict(choices=[right, wrong.output], answer=0, picks=[0]),
    }
    files = {f"{n}.ipynb": Homework().pick(quiz.name, **p) for n, p in picks.items()}
    page = report_on(tmp_path, files).page
    votes = page.select(".vote")
    assert [vote.h5.text for vote in votes] == [
        "✗ Wrong 2 students",
        "✓ Right 1 student",
    ]
    assert wrong.why.replace("`", "") in votes[0].text
    assert "1 of 3 right at first" in page.text


def test_a_pick_that_came_with_the_notebook_is_nobodys(tmp_path):
    def picked(picks, **when):
        choices = [choice.output for choice in lookup_quiz("spawn_then_run").choices]
        fields = dict(choices=choices, answer=RIGHT_PICK, picks=picks, **when)
        return lambda work: work.pick("spawn_then_run", **fields)

    handed_out = dict(at="2026-10-01T09:30:00.123Z")
    files = {
        f"{n}.ipynb": picked([RIGHT_PICK], **handed_out)(Homework()) for n in "abc"
    }
    report = report_on(tmp_path / "one", files)
    assert not report.page.select(".vote")
    assert "came with the notebook" in report.odd("c")

    picked([2])(files["c.ipynb"])
    votes = report_on(tmp_path / "two", files).page.select(".vote .who")
    assert [v.find_previous("h5").text[0] for v in votes if "c" in v.text] == ["✗"]


def test_a_pick_in_another_question_of_the_same_name_is_left_out(tmp_path):
    work = Homework().pick("spawn_then_run", choices=["x", "y"], answer=0, picks=[0])
    report = report_on(tmp_path, {"ada.ipynb": work})
    assert not report.page.select(".vote")
    assert "for another question" in report.odd("ada")


def test_a_students_text_stays_text(tmp_path):
    tag = "</pre><script src='//x'></script><img src=x>\"\ud800"
    work = Homework(round_robin=ONE_BY_ONE.replace("pass", f"x = {tag!r}"))
    (shown,) = work.cells[work.index("round_robin") + 1]["outputs"]
    (record,) = shown["data"].values()
    record.update(case=tag, finding=f"`{tag}`", diagnosis=f"\t=1+1;@A1\n{tag}")
    files = {"=SUM(1,2).ipynb": bytes(work), "陈静 &lt;.ipynb": work}
    offered = lookup_quiz("a_long_step").choices[0].output
    work.pick("a_long_step", choices=[tag, offered], answer=1, picks=[0])
    report = report_on(tmp_path, files)
    assert not re.search("<script|<img", report.room)
    assert not report.page.select("script, img, link, [src]")
    links = {link["href"].partition("#")[0] for link in report.page.select("a")}
    assert links == {"", "projector.html"}
    assert report.page.text.count("<img src=x>") == 5
    assert "陈静 &lt;" in report.page.tbody.text
    told = report.column("round_robin", "mistake")
    assert [*told] == ["'=SUM(1,2)", "陈静 &lt;"]
    assert told["陈静 &lt;"].startswith("' =1+1;'@A1 </pre>")
    assert (tmp_path / "out/results.csv").read_bytes().startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("round_robin", SOLUTION, "yes"),
        ("round_robin", f"%%time\n{SOLUTION}\n\nprint(1)  # mine", "yes"),
        ("round_robin", SOLUTION.replace("generator", "g"), "yes"),
        (
            "round_robin",
            SOLUTION.replace("tors):", 'tors: list):\n    "Mine."', 1),
            "yes",
        ),
        ("round_robin", 'exec(solution("round_robin").code)', "yes"),
        ("round_robin", SOLUTION.replace("popleft", "pop"), ""),
        ("round_robin", OWN_WORK, ""),
        ("round_robin", "def round_robin(", ""),
        ("semaphore", lookup("semaphore").code.replace("waiting", "line"), "yes"),
        ("run_until", UNTIL, "natural"),
        ("polite_total", lookup("polite_total").code, "natural"),
    ],
    ids=lambda value: value[:20],
)
def test_the_worked_solution_is_known_in_disguise(name, source, expected):
    assert likeness(source, lookup(name)) == expected


def test_only_a_long_worked_solution_is_marked(tmp_path):
    report = report_on(
        tmp_path, {"ada.ipynb": Homework(round_robin=SOLUTION, run_until=UNTIL)}
    )
    assert [row["worked_solution"] for row in report.rows] == ["yes", "natural", "", ""]
    assert [cell.text for cell in report.page.select("tbody td")] == [*"2=✓○○"]


def test_nothing_is_run_and_the_submissions_stay_as_they_are(tmp_path):
    work = Homework(round_robin=OWN_WORK).add(1, f"open({str(tmp_path / 'x')!r}, 'w')")
    report_on(tmp_path, {"ada/a.ipynb": work})
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert left == {
        *("in", "in/ada", "in/ada/a.ipynb"),
        *("out", "out/index.html", "out/projector.html", "out/results.csv"),
        "out/grades.csv",
    }
    assert (tmp_path / "in/ada/a.ipynb").read_bytes() == bytes(work)


@pytest.mark.parametrize("name", output.FILES)
@pytest.mark.parametrize("reported", [False, True])
def test_a_file_that_it_did_not_write_is_kept(tmp_path, capsys, name, reported):
    if reported:
        report_on(tmp_path, RIGHT)
        assert len(report_on(tmp_path, {"bo/": b""}).column("run_until")) == 2
    hand_in(tmp_path, {"in/cy/": b"", "out/": b""})
    with (tmp_path / "out" / name).open("ab") as file:
        file.write(b"my marks")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert main(["report", str(tmp_path / "in"), str(tmp_path / "out")]) == 1
    assert f"{name} is in the way" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_it_goes_on_after_the_spreadsheet_was_held_open(tmp_path, monkeypatch, capsys):
    def write(path, content, write=output.write_whole):
        if path.suffix == ".csv":
            raise PermissionError
        write(path, content)

    report_on(tmp_path, RIGHT)
    hand_in(tmp_path, {"in/bo/": b""})
    with monkeypatch.context() as patch:
        patch.setattr(output, "write_whole", write)
        assert main(["report", str(tmp_path / "in"), str(tmp_path / "out")]) == 1
    assert "Close it" in capsys.readouterr().err
    assert [*report_on(tmp_path, {}).column("run_until")] == ["ada", "bo"]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("nowhere out", "cannot read nowhere"),
        ("empty out", "has no student's"),
        ("in/ada.ipynb out", "is not a folder or a zip"),
        ("ada.zip out", "as one student's course does"),
        ("in in/out", "is inside"),
        ("in out --lesson 99", "no lesson 99"),
        ("in out --exercises in/w.py", "Give your own copy"),
        ("in out --exercises none.py", "is not a Python file"),
        ("in out --exercises bare.py", "no variable that holds"),
        ("in out --exercises broken.py", "broken.py, line 2: NameError"),
        ("in out --exercises unfair.py --recheck", "solution of f in unfair.py"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, capsys, words, told):
    unfair = b"""from coro.course.authoring import Exercise
F = Exercise("f", code="def f(): return object()", cases=["f()"])"""
    files = {"bare.py": b"", "broken.py": b"\nx", "unfair.py": unfair, "empty/": b""}
    course = {f"course/{each.file}": b"" for each in lessons()}
    files["ada.zip"] = zipped(course | {"course/diagrams/a.svg": b""})
    hand_in(hand_in(tmp_path, files) / "in", RIGHT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    assert main(["report", *words.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert told in line
    assert not [*tmp_path.rglob("index.html")]
