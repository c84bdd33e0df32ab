"""`coro status`, `progress()`, and the lesson that `coro start` opens."""

import json
import os
import re
import shutil
import time
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from jupyterlab.labapp import LabApp
from learner import Learner, code
from tiny_course import contents

from coro.commands.cli import main
from coro.course import progress
from coro.course.place.standing import standing
from coro.course.work.outline import lessons
from coro.course.work.records import MIME, new_record, records

WRONG = "class FirstFew:\n    def __init__(self, *given):\n        self.given = given"
HOUR = 3600
SAMPLE = Path(__file__).parents[1] / "course/work/samples/release_0.1.0.json"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    main(["copy", str(folder)])
    return folder


@pytest.fixture(autouse=True)
def folder(fresh, tmp_path, monkeypatch):
    """A copy that was made two days ago, as the current folder."""
    folder = shutil.copytree(fresh, tmp_path / "my-course")
    monkeypatch.chdir(folder)
    for path in folder.glob("*.ipynb"):
        dated(path, hours_ago=48)
    return folder


def dated(path, hours_ago):
    os.utime(path, (time.time() - hours_ago * HOUR,) * 2)


def worked(number, *exercises):
    learner = Learner(number)
    for name in exercises:
        learner.answer(name)
    return learner


def only_read(number):
    learner = Learner(number)
    learner.notebook["metadata"]["language_info"]["version"] = "3.12.1"
    return learner


@pytest.fixture
def half_way(folder):
    learner = worked("02", "countdown", "vote_shares")
    learner.answer("first_few", WRONG)
    answer, _ = learner.cells_of("vote_shares")
    answer["source"] = "def shares(votes):\n    return 1"
    learner.pick(learner.lesson.predictions[0], 2, 0)
    learner.save(folder)
    return learner


@pytest.fixture
def status(capsys):
    def run(*words):
        capsys.readouterr()
        assert main(["status", *words]) == 0
        return capsys.readouterr()

    return run


@pytest.fixture
def start(monkeypatch, capsys):
    """Gives the file that `coro start` opens, and the line in which it says why."""

    def run(*words):
        launches = []
        monkeypatch.setattr(LabApp, "launch_instance", launches.append)
        assert main(["start", *words]) == 0
        name = unquote(launches[0][1].removeprefix("--LabApp.default_url=/lab/tree/"))
        said = capsys.readouterr().out.splitlines()[-1]
        assert said.endswith(f" Opening {name} in JupyterLab.")
        return name, said.partition(" Opening ")[0]

    return run


def place():
    return standing(Path()).go_on().path.name


def begun(printed):
    rows = json.loads(printed)
    return {r["exercise"]: r["verdict"] for r in rows if r["verdict"] != "not started"}


def test_json_has_each_exercise_and_nothing_is_changed(half_way, folder, status):
    before = contents(folder)
    rows = json.loads(status("--json").out)
    assert len(rows) == sum(len([*each.exercises, *each.stages]) for each in lessons())
    assert [(r["exercise"], r["verdict"]) for r in rows if "02" in r["lesson"]] == [
        ("countdown", "passed"),
        ("vote_shares", "not checked"),
        ("first_few", "failed"),
        ("from_php", "not started"),
    ]
    assert rows[0] == {
        "lesson": "00_start",
        "exercise": "take_turns",
        "verdict": "not started",
        "file": "00_start.ipynb",
    }
    assert contents(folder) == before


def test_the_table_is_the_same_in_a_terminal_and_a_notebook(half_way, status):
    Path("20_your_own_loop.ipynb").unlink()
    printed = status().out
    assert printed == f"{progress()!r}\n"
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert lines[2] == "Part 1 · Generators"
    assert lines[5] == (
        f"02 · Iterators 1 of {len(half_way.lesson.predictions)}, 1 missed "
        "1 of 4 passed; not right yet: first_few; not checked: vote_shares"
    )
    assert "20 · Your own event loop not in this folder" in lines
    assert lines[-1] == "Go on where you stopped, in 02 · Iterators."


def test_the_page_links_to_each_file_and_keeps_a_learners_text_as_text(
    half_way, folder
):
    name = "我的 #2 & more.ipynb"
    Path(half_way.lesson.file).rename(name)
    homework = Learner("00")
    homework.answer("take_turns", "def wash(item, count):\n    yield")
    homework.cells[:] = homework.cells_of("take_turns")
    homework.cells[1]["source"] = "check(DISHES, wash)"
    homework.cells[1]["outputs"][0]["data"][MIME]["name"] = '"><script>'
    homework.save(folder, "week1.ipynb")

    page = BeautifulSoup(progress()._repr_html_(), "html.parser")
    *links, go_on = [unquote(link["href"].partition("#")[0]) for link in page("a")]
    assert go_on == links[2] == name
    assert sorted(links) == sorted(path.name for path in folder.glob("*.ipynb"))
    assert "✓ ? vote_shares ✗ first_few ◇" in " ".join(page.text.split())
    assert '"><script>' in page.text and not page("script")


def test_of_two_files_the_one_with_more_work_counts(folder, status):
    worked("02", "countdown").save(folder)
    worked("02", "first_few", "from_php").save(folder, "mine.ipynb")
    hidden = worked("00", "take_turns")
    for name in (
        ".ipynb_checkpoints/00_start-checkpoint",
        "old/00_start",
        "._00_start",
    ):
        hidden.save(folder, f"{name}.ipynb")
    assert begun(status("--json").out) == {"first_few": "passed", "from_php": "passed"}
    assert re.findall(r"(?m)^(02 .*?)  .*(\d) of 4 passed", status().out) == [
        ("02 · Iterators (mine.ipynb)", "2"),
        ("02 · Iterators", "1"),
    ]


def test_a_file_that_cannot_be_read_is_named_and_the_others_go_on(half_way, status):
    Path("00_start.ipynb").write_bytes(b"")
    as_json = status("--json")
    assert as_json.err.endswith("00_start.ipynb is empty. It is left as it is.\n")
    assert begun(as_json.out)["countdown"] == "passed"
    assert "00_start.ipynb is empty." in status().out
    assert Path("00_start.ipynb").read_bytes() == b""


@pytest.mark.parametrize("name", ["nowhere", "docs", "00_start.ipynb"])
def test_a_place_with_no_lessons_gets_one_line(name, capsys):
    assert main(["status", name]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line and "Name the folder" in line
    assert not Path("nowhere").exists()


def test_a_new_learner_begins_with_00_and_so_does_a_solved_copy(start):
    first = "00_start.ipynb", "Begin with 00 · Start here."
    assert start() == start("../solved", "--solutions") == first


def test_a_finished_lesson_leads_to_the_next_that_is_not(folder, start):
    second = Learner("01")
    for name in second.lesson.predictions:
        second.pick(name, 0)
    dated(second.save(folder), hours_ago=2)
    worked("00", "take_turns").save(folder)
    assert start() == (
        "02_iterators.ipynb",
        "You have finished 00 · Start here. Go on with 02 · Iterators.",
    )


def test_a_renamed_lesson_is_opened(half_way, start):
    Path(half_way.lesson.file).rename("我的 50% #2.ipynb")
    assert start()[0] == "我的 50% #2.ipynb"


def test_a_second_file_is_opened_only_if_the_learner_went_on_in_it(folder, start):
    dated(worked("02", "countdown", "from_php").save(folder), hours_ago=3)
    dated(worked("06", "run_until").save(folder), hours_ago=2)
    shutil.copyfile("02_iterators.ipynb", "02_iterators-Copy1.ipynb")
    assert start()[0] == "06_scheduler.ipynb"
    worked("02", "first_few").save(folder, "again.ipynb")
    assert start()[0] == "again.ipynb"


def ran_with_no_answer(number):
    learner = only_read(number)
    for slot in learner.lesson.exercises[:1]:
        learner.answer(slot.name, learner.cells_of(slot.name)[0]["source"])
        assert learner.found(slot.name).record["status"] == "not started"
    return learner


def reviewed_in(number):
    learner = only_read(number)
    learner.pick(learner.lesson.predictions[0], 0)
    for record in records(learner.notebook):
        record.update(kind="review", round=1)
    return learner


@pytest.mark.parametrize("idle", [only_read, ran_with_no_answer, reviewed_in])
def test_what_is_not_work_does_not_move_the_place(idle, folder, start):
    dated(worked("06", "run_until").save(folder), hours_ago=2)
    idle("03").save(folder)
    assert start() == (
        "06_scheduler.ipynb",
        "Go on where you stopped, in 06 · The scheduler.",
    )


def edited(learner, name, source=WRONG):
    """As the page notes it."""
    answer, _ = learner.cells_of(name)
    answer["source"] = source
    answer["metadata"]["coro"] = {"edited": new_record("edit", name)["at"]}
    return learner


def test_a_check_a_first_pick_and_an_edit_each_move_the_place(folder):
    def save_as_older(learner, hours_ago):
        dated(learner.save(folder), hours_ago)
        return place()

    assert save_as_older(worked("06", "run_until"), 1) == "06_scheduler.ipynb"
    assert save_as_older(worked("04", "high_score"), 2) == "04_send_throw_close.ipynb"
    third = Learner("03")
    third.pick("warming_up", 0)
    assert save_as_older(third, 3) == "03_generators.ipynb"
    second = Learner("02")
    stub = second.cells_of("first_few")[0]["source"]
    assert save_as_older(edited(second, "first_few"), 4) == "02_iterators.ipynb"
    assert save_as_older(edited(second, "first_few", stub), 4) == "03_generators.ipynb"


def test_an_update_that_changes_and_adds_lessons_keeps_the_place(folder):
    Path("20_your_own_loop.ipynb").unlink()
    worked("06", "run_until").save(folder)
    dated(edited(Learner("02"), "first_few").save(folder), hours_ago=1)
    old = Path(shutil.copy(SAMPLE, "11_time.ipynb"))
    assert main(["update"]) == 0
    assert old.read_bytes() != SAMPLE.read_bytes()
    assert place() == "02_iterators.ipynb"


def test_of_answers_with_no_time_the_furthest_decides(folder):
    dated(shutil.copy(SAMPLE, "11_time.ipynb"), hours_ago=5)
    second = Learner("02")
    second.cells_of("first_few")[0]["source"] = WRONG
    second.save(folder)
    only_read("15").save(folder)
    assert place() == "11_time.ipynb"


def test_going_further_is_not_needed_to_finish(folder):
    first = Learner("01")
    first.pick("slow_report", 1)
    first.save(folder)
    assert place() == "02_iterators.ipynb"
    worked("02", "countdown", "first_few", "vote_shares").save(folder)
    assert place() == "03_generators.ipynb"


def test_an_exercise_of_another_lesson_is_not_needed_to_finish(folder):
    learner = worked("00", "take_turns")
    extra = [code(WRONG), code('check("first_few", FirstFew)')]
    learner.run(*extra)
    learner.cells += extra
    learner.save(folder)
    assert place() == "01_multitasking.ipynb"


def test_notes_under_a_lessons_title_are_not_the_lesson(folder):
    worked("03", "changes").save(folder)
    notes = worked("02", "countdown")
    notes.cells[1:] = notes.cells_of("countdown")
    notes.save(folder, "notes.ipynb")
    assert place() == "03_generators.ipynb"
    assert re.search("(?m)^notes +1 of 1 passed$", repr(progress()))


def test_a_lesson_that_was_finished_in_a_second_file_is_finished(folder):
    worked("02", "countdown", "first_few", "vote_shares").save(folder, "again.ipynb")
    more = worked("02", "countdown", "first_few", "from_php")
    edited(more, "vote_shares").save(folder)
    first = Learner("01")
    first.pick("slow_report", 0)
    first.save(folder)
    assert place() == "03_generators.ipynb"


def test_with_everything_finished_there_is_nowhere_to_go_on(folder):
    for path in folder.glob("*.ipynb"):
        path.unlink()
    worked("00", "take_turns").save(folder)
    assert repr(progress()).endswith("You have finished every lesson in this folder.")


def test_start_names_each_unreadable_file_once(half_way, monkeypatch, capsys):
    monkeypatch.setattr(LabApp, "launch_instance", lambda options: None)
    for name in ("00_start.ipynb", "mine.ipynb"):
        Path(name).write_bytes(b"")
    assert main(["start"]) == 0
    said = capsys.readouterr()
    assert re.findall(r"(\w+)\.ipynb is empty", said.err) == ["00_start", "mine"]
    assert "Opening 02_iterators.ipynb" in said.out
