"""The zip from the browser edition comes into a folder, and no work is ever lost."""

import json
import os
import random
from pathlib import Path
from zipfile import ZipFile

import pytest
from tiny_course import contents

from coro.commands import unpack
from coro.commands.copy import copy_to
from coro.commands.errors import CommandError
from coro.commands.live import edition
from coro.commands.material import read_course
from coro.languages import speaking

ONE, TWO = "00_one.ipynb", "01_two.ipynb"
FOLDER = Path("my-course")


@pytest.fixture(autouse=True)
def home(course, tmp_path, monkeypatch):
    (course / "notebooks/queue.svg").write_text("<svg>→</svg>", "utf-8")
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")


def lesson(name, code):
    notebook = json.loads(read_course().lesson_file(name))
    notebook["cells"][1]["source"] = code
    return json.dumps(notebook).encode()


def download(work, name="coro-work.zip", top=""):
    """As the browser packs it: all that the site has, with the learner's changes."""
    with ZipFile(name, "w") as archive:
        for path, content in (edition.contents(read_course()) | work).items():
            archive.writestr(top + path, content)
    return name


def unpacked(name):
    return unpack.unpacked(name, read_course())


def start(name):
    copy_to(unpacked(name), read_course())
    return {k: v for k, v in contents(FOLDER).items() if not k.startswith(".coro-")}


@pytest.mark.parametrize("top", ["", "my course/"])
def test_the_work_comes_in_and_the_rest_is_as_in_any_copy(top, capsys):
    work = {ONE: lesson(ONE, "mine"), "notes/笔记.txt": b"notes", ".env": b"a"}
    assert start(download(work, top=top)) == read_course().contents() | work
    assert "newer lessons" not in capsys.readouterr().out


def test_a_second_run_changes_nothing_whatever_was_done_since():
    name = download({ONE: lesson(ONE, "in the browser")})
    start(name)
    (FOLDER / ONE).write_bytes(lesson(ONE, "installed"))
    (FOLDER / TWO).write_bytes(lesson(TWO, "installed"))
    before = contents(FOLDER)
    start(name)
    assert contents(FOLDER) == before


def test_a_newer_zip_fills_blank_lessons_and_goes_beside_work(capsys):
    start(download({ONE: lesson(ONE, "first")}))
    newer = {ONE: lesson(ONE, "second"), TWO: lesson(TWO, "second")}
    files = start(download(newer))
    assert (files[ONE], files[TWO]) == (lesson(ONE, "first"), newer[TWO])
    assert files["00_one (brought in).ipynb"] == newer[ONE]
    assert "from the zip is 00_one (brought in).ipynb" in capsys.readouterr().out

    (FOLDER / "00_one (brought in).ipynb").unlink()
    assert "00_one (brought in).ipynb" not in start("coro-work.zip")


def test_a_lesson_that_was_only_opened_does_not_go_beside_work():
    start(download({ONE: lesson(ONE, "mine")}))
    opened = json.dumps(json.loads(read_course().lesson_file(ONE))).encode()
    assert [name for name in start(download({ONE: opened})) if "one" in name] == [ONE]


def test_a_lesson_with_only_an_output_is_work():
    picked = json.loads(read_course().lesson_file(ONE))
    picked["cells"][1]["outputs"] = [{"output_type": "display_data", "data": {}}]
    picked = json.dumps(picked).encode()
    start(download({ONE: picked}))
    assert start(download({ONE: lesson(ONE, "later")}))[ONE] == picked


def test_no_order_of_zips_and_edits_loses_a_version():
    chance, zips, expected = random.Random(21), [], set()
    start(download({}))
    for step in range(25):
        name = chance.choice([ONE, TWO, "notes.txt"])
        content = lesson(name, f"{step}") if name != "notes.txt" else b"%d" % step
        if chance.random() < 0.3:
            expected.discard(contents(FOLDER).get(name))
            (FOLDER / name).write_bytes(content)
        else:
            zips.append(download({name: content}, f"{step}.zip"))
            unpacked(zips[-1])
            unpacked(chance.choice(zips))
        expected.add(content)
        assert expected <= set(contents(FOLDER).values())


def test_nothing_is_written_outside_the_folder(tmp_path):
    outside = ["../out.txt", "a/../../out.txt", "..\\out.txt", f"{tmp_path}/out.txt"]
    start(download(dict.fromkeys(outside, b"out")))
    assert list(tmp_path.rglob("out.txt")) == []


def test_a_file_that_cannot_be_written_is_named_and_the_others_come(capsys):
    start(download({"notes": b"a file"}))
    files = start(download({"notes/a.txt": b"a", "z.txt": b"z"}))
    assert (files["notes"], files["z.txt"]) == (b"a file", b"z")
    assert "It is still in the zip" in capsys.readouterr().err


def test_a_later_download_beside_it_is_mentioned(capsys):
    os.utime(download({}), (1e9, 1e9))
    start(download({}, "coro-work (1).zip"))
    assert capsys.readouterr().err == ""
    start("coro-work.zip")
    assert "coro-work (1).zip is newer" in capsys.readouterr().err


def test_a_zip_that_is_of_no_use_is_refused_before_any_folder_is_made(monkeypatch):
    whole = Path(download({})).read_bytes()
    Path("cut.zip").write_bytes(whole[:-30])
    Path("flipped.zip").write_bytes(whole.replace(b"6 * 7", b"6 * 8"))
    with ZipFile("photos.zip", "w") as archive:
        archive.writestr("cat.png", b"")
    reasons = {"cut": "damaged", "flipped": "damaged", "photos": "no notebook"}
    for name, reason in (reasons | {"absent": "no file"}).items():
        with pytest.raises(CommandError, match=reason):
            unpacked(f"{name}.zip")
    monkeypatch.setattr(unpack, "MAX_BYTES", 100)
    with pytest.raises(CommandError, match="holds more than"):
        unpacked("coro-work.zip")
    assert not FOLDER.exists()


def test_a_folder_with_a_zips_name_is_a_folder():
    Path("work.zip").mkdir()
    assert unpacked("work.zip") == Path("work.zip")


@pytest.mark.parametrize("is_begun", [False, True])
def test_the_chinese_editions_own_files_are_no_work(course, capsys, is_begun):
    (course / "docs/glossary.md").write_text("# Lesson")
    chinese = read_course().in_language("zh")
    with speaking("zh"):
        name = download(edition.contents(chinese))
    if is_begun:
        copy_to(FOLDER, read_course())
    assert start(name) == (read_course() if is_begun else chinese).contents()
    assert "newer lessons" not in capsys.readouterr().out
