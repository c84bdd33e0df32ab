"""`coro update` on whole folders."""

import codecs
import json
import os
import shutil
import socket
import sys
from itertools import count
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from old_folders import cell, edit, facts, own_jupyter, release, strip
from tiny_course import contents

from coro.commands import material, renewal
from coro.commands.cli import main
from coro.commands.writers import only_update_of
from coro.course import lookup
from coro.course.work.outline import history
from coro.course.work.saved import read

__all__ = ["own_jupyter", "release"]

ONE, TWO = "00_one.ipynb", "01_two.ipynb"


@pytest.fixture
def mine(course, tmp_path, monkeypatch, capsys):
    """A copy with work in both lessons. Then the course changes, all through."""
    monkeypatch.chdir(tmp_path)
    (course / "notebooks/data.csv").write_text("1")
    main(["copy", "mine"])
    for name in (ONE, TWO):
        edit(Path("mine", name), lambda cells: cells.append(cell("'mine'", id="own")))
        edit(course / "notebooks" / name, lambda cells: cells[1].update(source="'new'"))
    shutil.copy(course / "notebooks" / TWO, course / "notebooks/02_three.ipynb")
    (course / "notebooks/data.csv").write_text("2")
    (course / "docs/glossary.md").write_text("# New words")
    capsys.readouterr()
    return Path("mine")


def code(path):
    return [each["source"] for each in read(path)["cells"] if "outputs" in each]


def present(folder):
    """All but the backups."""
    every = contents(folder)
    return {name: every[name] for name in every if not name.startswith("before-update")}


def test_it_keeps_the_old_files_says_what_it_did_and_is_then_idle(mine, capsys, caplog):
    before = contents(mine)
    os.utime(mine / ONE, (1e9, 1e9))
    assert main(["update", "mine"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Renewed data.csv, docs/glossary.md.",
        "02_three.ipynb: new",
        f"{ONE}: 1 cell new or changed; kept your 1 added cell",
        f"{TWO}: 1 cell new or changed; kept your 1 added cell",
        f"The old files are in {mine / 'before-update/1'}.",
    ]
    assert code(mine / ONE) == ["'new'", "'mine'"] and caplog.text == ""
    assert (mine / ONE).stat().st_mtime == 1e9
    del before[".coro-handed-out.json"]
    assert contents(mine / "before-update/1") == before

    def state():
        return contents(mine), [path.stat().st_mtime_ns for path in mine.rglob("*")]

    after = state()
    assert main(["update", "mine"]) == 0
    assert capsys.readouterr().out == "The lessons in mine are up to date.\n"
    assert state() == after


def test_a_closed_pipe_stops_no_update_and_blames_nothing(mine, monkeypatch, capsys):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        main(["update", "mine"])
    assert capsys.readouterr().err == ""
    assert code(mine / ONE) == code(mine / TWO) == ["'new'", "'mine'"]


def test_a_later_update_leaves_the_earlier_backup(mine, course):
    main(["update", "mine"])
    first, second = contents(mine / "before-update/1"), (mine / ONE).read_bytes()
    edit(course / "notebooks" / ONE, lambda cells: cells[1].update(source="'newer'"))
    os.chdir("mine/docs")
    main(["update"])
    assert code(Path("..", ONE)) == ["'newer'", "'mine'"]
    assert contents(Path("../before-update/1")) == first
    assert contents(Path("../before-update/2")) == {ONE: second}


def test_copy_only_says_that_there_is_an_update(mine, capsys):
    main(["copy", "mine"])
    assert capsys.readouterr().out.endswith("and run: coro update mine\n")
    assert code(mine / TWO) == ["6 * 7", "'mine'"]
    main(["update", "mine"])
    capsys.readouterr()
    (mine / "docs/glossary.md").write_text("my own words")
    main(["copy", "mine"])
    assert "update" not in capsys.readouterr().out


def test_an_edited_file_stays_and_the_new_one_comes_beside_it_once(mine):
    (mine / "data.csv").write_text("mine")
    main(["update", "mine"])
    assert [(mine / n).read_text() for n in ("data.csv", "data.new.csv")] == [
        "mine",
        "2",
    ]
    (mine / "data.new.csv").unlink()
    main(["update", "mine"])
    assert not (mine / "data.new.csv").exists()


@pytest.mark.parametrize(
    "save",
    [
        lambda notebook: json.dumps(strip(notebook)).encode(),
        lambda notebook: codecs.BOM_UTF8 + json.dumps(notebook).encode(),
        lambda notebook: json.dumps(notebook, indent=2).encode("utf-16"),
        lambda notebook: json.dumps(notebook).replace("\\n", "\\r\\n").encode(),
        lambda notebook: json.dumps(notebook | {"metadata": {"coro": [1]}}).encode(),
    ],
)
def test_a_lesson_from_another_editor_updates_as_a_clean_one_does(save, mine):
    saved = save(read(mine / ONE))
    (mine / ONE).write_bytes(saved)
    assert main(["update", "mine"]) == 0
    assert len(nbformat.read(mine / ONE, as_version=4).cells) == 3
    assert code(mine / ONE) == ["'new'", "'mine'"]
    assert (mine / "before-update/1" / ONE).read_bytes() == saved


def test_an_unreadable_lesson_is_named_and_left_and_the_others_go_on(mine, capsys):
    whole = (mine / ONE).read_bytes()
    (mine / ONE).write_bytes(whole[:50])
    assert main(["update", "mine"]) == 1
    assert capsys.readouterr().err.startswith(f"coro: {mine / ONE} is damaged")
    assert (mine / ONE).read_bytes() == whole[:50] and "'new'" in code(mine / TWO)
    (mine / ONE).write_bytes(whole)
    assert main(["update", "mine"]) == 0
    assert code(mine / ONE) == ["'new'", "'mine'"]


@pytest.mark.parametrize("verbs", [["update"], ["copy", "update", "copy"]])
def test_a_renamed_lesson_keeps_its_name_and_gets_no_twin(verbs, mine):
    (mine / ONE).rename(mine / "第一课.ipynb")
    for verb in verbs:
        assert main([verb, "mine"]) == 0
    assert code(mine / "第一课.ipynb") == ["'new'", "'mine'"]
    assert not (mine / ONE).exists()


def test_notes_that_were_cut_from_a_lesson_are_left_alone(mine):
    notes = Path(shutil.copy(mine / ONE, mine / "notes.ipynb"))
    edit(notes, lambda cells: cells.__delitem__(slice(2)))
    before = notes.read_bytes()
    main(["update", "mine"])
    assert notes.read_bytes() == before


def test_an_older_course_makes_nothing_older(mine, monkeypatch, capsys):
    monkeypatch.setattr(material, "version", lambda package: "0.0.9")
    main(["copy", "mine"])
    assert "update" not in capsys.readouterr().out
    before = contents(mine)
    assert main(["update", "mine"]) == 1
    assert "2 lessons came from a newer course" in capsys.readouterr().err
    assert contents(mine) == before


@pytest.mark.parametrize("folder", ["nowhere", "empty", "course/notebooks"])
def test_a_folder_that_is_no_copy_gets_one_line(folder, mine, capsys, tmp_path):
    Path("empty").mkdir()
    before = contents(tmp_path / "course")
    assert main(["update", folder]) == 1
    assert "Name your copy" in capsys.readouterr().err
    assert contents(tmp_path / "course") == before and not contents(Path("empty"))


class Killed(BaseException):
    pass


def test_a_kill_at_any_write_loses_nothing_and_the_next_run_finishes(mine, monkeypatch):
    (mine / "data.csv").write_text("mine")
    before = contents(mine)
    main(["update", str(shutil.copytree(mine, "whole"))])
    wanted = present(Path("whole"))
    for moment in count():
        folder, calls = Path(shutil.copytree(mine, f"killed{moment}")), count()

        def fatal(function, calls=calls, moment=moment):
            def call(*args, **options):
                # A killed process cleans nothing up, so every later call fails too.
                if next(calls) >= moment:
                    raise Killed
                return function(*args, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("mkdir", "fsync", "replace", "unlink", "utime"):
                patch.setattr(os, name, fatal(getattr(os, name)))
            try:
                main(["update", str(folder)])
                break
            except Killed:
                pass
        left = contents(folder)
        for name in before:
            assert left[name] in (before[name], wanted[name])
            kept = left.get(f"before-update/1/{name}")
            assert before[name] in (left[name], kept) or name.startswith(".")
        assert main(["update", str(folder)]) == 0
        assert present(folder) == wanted, moment
    assert moment > 25


def test_a_lesson_that_is_saved_in_the_middle_is_not_replaced(
    mine, monkeypatch, capsys
):
    def merge_slowly(*args, merge=renewal.merge):
        edit(mine / ONE, lambda cells: cells.append(cell("'late'")))
        return merge(*args)

    monkeypatch.setattr(renewal, "merge", merge_slowly)
    assert main(["update", "mine"]) == 1
    assert "changed just now" in capsys.readouterr().err
    assert "'late'" in code(mine / ONE) and "'new'" not in code(mine / ONE)


def test_a_second_update_at_the_same_time_is_refused(mine, capsys):
    before = contents(mine)
    with only_update_of(mine.resolve()):
        assert main(["update", "mine"]) == 1
    assert "under way" in capsys.readouterr().err and contents(mine) == before


@pytest.mark.parametrize(
    ("root", "listens", "options", "refused"),
    [
        ("mine", True, [], True),
        (".", True, [], True),
        ("course", True, [], False),
        ("mine", False, [], False),
        ("mine", True, ["--tabs-closed"], False),
    ],
)
def test_it_does_not_race_with_a_server(root, listens, options, refused, mine, capsys):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        host, port = server.getsockname()
        Path("runtime").mkdir()
        about = {"hostname": host, "port": port, "url": "there", "pid": os.getpid()}
        about["root_dir"] = os.path.abspath(root)
        Path("runtime/jpserver-1.json").write_text(json.dumps(about))
        before = contents(mine)
        assert main(["update", "mine", *options]) == refused
    assert (contents(mine) == before) == refused
    assert ("JupyterLab is running" in capsys.readouterr().err) == refused


def test_a_trusted_lesson_stays_trusted_and_no_other_becomes_so(mine):
    Path("data").mkdir()
    notary = NotebookNotary(data_dir="data")
    notary.sign(nbformat.read(mine / ONE, as_version=4))
    main(["update", "mine"])
    updated = [nbformat.read(mine / name, as_version=4) for name in (ONE, TWO)]
    assert [notary.check_signature(each) for each in updated] == [True, False]
    notary.store.close()


def test_the_shipped_fingerprints_are_those_of_the_release(release):
    assert history() == facts(*release) | {"stubs": history()["stubs"]}


def test_an_untouched_folder_of_the_release_becomes_a_fresh_copy(release, tmp_path):
    folder = shutil.copytree(release[0], tmp_path / "old")
    for path in sorted(folder.glob("*.ipynb"))[::2]:
        path.write_text(json.dumps(strip(read(path))), encoding="utf-8")
    assert main(["update", str(folder)]) == 0
    main(["copy", str(tmp_path / "fresh")])
    assert present(folder) == contents(tmp_path / "fresh")


def test_a_solved_copy_stays_solved(release, tmp_path, capsys):
    folder = shutil.copytree(release[1], tmp_path / "teacher")
    (folder / "06_scheduler.ipynb").rename(folder / "lecture.ipynb")
    assert main(["update", str(folder)]) == 0
    assert lookup("round_robin").code in code(folder / "lecture.ipynb")
    assert lookup("socket_loop").code in code(folder / "20_your_own_loop.ipynb")
    capsys.readouterr()
    main(["copy", str(folder)])
    assert "There are newer" not in capsys.readouterr().out
    assert not (folder / "06_scheduler.ipynb").exists()
