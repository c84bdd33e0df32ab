"""`coro copy` and `coro start`, up to the moment at which JupyterLab would run."""

import codecs
import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from lesson_code import LESSONS
from nbconvert.filters import markdown2html

from coro.commands.cli import main
from coro.course import lookup
from coro.course.notebooks import exercise_cells

NAMES = [path.name for path in LESSONS]


@pytest.fixture(autouse=True)
def launches(monkeypatch, tmp_path):
    """Work in an empty folder, and note the options with which JupyterLab starts."""
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    return launches


def read(path):
    return nbformat.read(path, as_version=4)


def test_a_copy_has_every_cell_and_no_output(capsys):
    assert main(["copy", "我的 课程/new"]) == 0
    folder = Path("我的 课程/new")
    assert capsys.readouterr().out == f"Copied {len(NAMES)} lessons to {folder}.\n"
    for path in LESSONS:
        for original, cell in zip(
            read(path).cells, read(folder / path.name).cells, strict=True
        ):
            assert cell.metadata == original.metadata
            assert cell.source == original.source.replace("](../docs/", "](docs/")
            assert not cell.get("outputs") and not cell.get("execution_count")


def test_every_link_in_a_copy_leads_to_a_file_in_it():
    main(["copy", "course"])
    pages = {path: path.read_text("utf-8") for path in Path("course").rglob("*.md")}
    for path in Path("course").glob("*.ipynb"):
        prose = [c.source for c in read(path).cells if c.cell_type == "markdown"]
        pages[path] = "\n\n".join(prose)
    targets = [
        path.parent / link
        for path, text in pages.items()
        for link in re.findall(r'(?:href|src)="([^"#]+)', markdown2html(text))
        if not link.startswith("https://")
    ]
    assert len(targets) >= len(NAMES)
    assert [target for target in targets if not target.is_file()] == []


def test_a_copy_leaves_out_the_notes_for_teachers():
    main(["copy", "course"])
    pages = {path.name for path in Path("course/docs").glob("*.md")}
    assert "glossary.md" in pages and "lesson-notes.md" not in pages


def test_a_solved_copy_has_the_solution_in_each_exercise_cell():
    main(["copy", "course", "--solutions"])
    cells = [pair for name in NAMES for pair in exercise_cells(read(f"course/{name}"))]
    assert "round_robin" in dict(cells)
    assert all(cell.source == lookup(name).code for name, cell in cells)


@pytest.mark.parametrize("command", [["start"], ["copy"], ["copy", "--solutions"]])
def test_a_second_time_keeps_all_work_and_restores_what_is_missing(command, capsys):
    main([*command, "course"])
    fresh = Path("course", NAMES[0]).read_bytes()
    Path("course", NAMES[0]).unlink()
    mine = [Path("course", name) for name in (NAMES[2], "docs/glossary.md", "notes")]
    for path in mine:
        path.write_text("my work")
    capsys.readouterr()

    assert main([*command, "course"]) == 0
    assert [path.read_text() for path in mine] == ["my work"] * 3
    assert Path("course", NAMES[0]).read_bytes() == fresh
    said = capsys.readouterr().out
    assert "Copied 1 " in said and f"Left {len(NAMES) - 1} lessons" in said


def test_a_file_that_could_not_be_written_whole_is_not_left_behind(monkeypatch, capsys):
    def disk_is_full(file):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_is_full)
    assert main(["copy", "course"]) == 1
    assert "No space left" in capsys.readouterr().err
    assert [path for path in Path("course").rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lesson: b"", "is empty"),
        (lambda lesson: lesson[:99], "is damaged"),
        (lambda lesson: b"[]", "is damaged"),
        (lambda lesson: codecs.BOM_UTF8 + lesson, "without a BOM"),
    ],
)
def test_a_damaged_lesson_is_named_and_kept(damage, cause, course, capsys, launches):
    main(["copy", "mine"])
    sound, path = sorted(Path("mine").glob("*.ipynb"))
    sound.write_bytes(sound.read_bytes().replace(b"\n", b"\r\n"))
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)

    assert main(["start", "mine"]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"coro: {path} ") and cause in line
    assert path.read_bytes() == damaged and launches


@pytest.mark.parametrize(
    ("copy", "inside", "words"),
    [
        ("my-course", "my-course", []),
        ("my-course", "my-course/docs", []),
        ("my-course", "my-course", ["my-course"]),
        ("teacher", "teacher", []),
        ("teacher", "teacher", ["teacher/"]),
    ],
)
def test_start_inside_a_copy_opens_that_copy(copy, inside, words, course, launches):
    main(["copy", copy])
    folder = Path(copy).resolve()
    before = sorted(folder.rglob("*"))
    os.chdir(inside)
    assert main(["start", *words]) == 0
    assert launches[0][0] == f"--ServerApp.root_dir={folder}"
    assert sorted(folder.rglob("*")) == before


def test_start_points_to_a_copy_that_lies_inside_the_one_it_opens(course, capsys):
    for folder in ("my-course", "my-course/my-course"):
        main(["copy", folder])
    os.chdir("my-course")
    main(["start"])
    assert "To open that: coro start my-course" in capsys.readouterr().out


def test_the_sources_or_a_stray_lesson_are_not_taken_for_a_copy(course, launches):
    os.chdir(course / "notebooks")
    main(["start"])
    assert launches[0][0] == f"--ServerApp.root_dir={Path('my-course').resolve()}"


@pytest.mark.skipif(sys.platform == "win32", reason="a folder in use stays there")
def test_start_in_a_folder_that_was_deleted_gets_one_line(capsys, tmp_path):
    tmp_path.rmdir()
    assert main(["start"]) == 1
    assert "has been deleted" in capsys.readouterr().err


@pytest.mark.parametrize("words", ["t --solutions", "--solutions t"])
def test_start_opens_a_solved_copy(words, launches):
    assert main(["start", *words.split()]) == 0
    (name, cell), *_ = exercise_cells(read(f"t/{NAMES[6]}"))
    assert cell.source == lookup(name).code
    assert launches[0][3:] == []


@pytest.mark.parametrize("command", ["start", "copy", "export"])
@pytest.mark.parametrize("folder", ["~no-such-user/x", "~/x", ""])
def test_a_folder_that_names_no_place_gets_one_line(
    command, folder, capsys, monkeypatch, tmp_path
):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "nonexistent"))
    assert main([command, folder]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert folder.removesuffix("/x") in line
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("", "my-course", []),
        ("here --port=9000", "here", ["--port=9000"]),
        ("--port 9000", "my-course", ["--port=9000"]),
        ("--no-browser here --port 9000", "here", ["--no-browser", "--port=9000"]),
        ("--port 9000 here -y", "here", ["--port=9000", "-y"]),
        ("--ServerApp.ip ::1 --debug a", "a", ["--ServerApp.ip=::1", "--debug"]),
    ],
)
def test_start_hands_other_options_to_jupyterlab(
    words, folder, options, launches, course
):
    assert main(["start", *words.split()]) == 0
    (argv,) = launches
    assert argv[0] == f"--ServerApp.root_dir={Path(folder).resolve()}"
    assert argv[3:] == options
    assert set(os.listdir()) == {folder, course.name}


@pytest.mark.parametrize(
    "words",
    [
        "start my course",
        "start a --solution",
        "start --port",
        "copy",
        "copy a --port=1",
        "go",
    ],
)
def test_a_mistyped_command_shows_the_usage_and_does_nothing(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert capsys.readouterr().err.startswith("usage: coro")
    assert os.listdir() == []


@pytest.mark.parametrize("command", ["start", "copy", "export"])
@pytest.mark.parametrize("folder", ["file", "file/course"])
@pytest.mark.usefixtures("course")
def test_a_file_in_the_folders_place_gets_one_line(command, folder, capsys, launches):
    Path("file").write_text("mine")
    assert main([command, folder]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "file" in line and line.endswith("Choose another folder.")
    assert Path("file").read_text() == "mine" and not launches


def test_help_and_version(capsys):
    assert main([]) == 0
    plain = capsys.readouterr().out
    assert all(command in plain for command in ("start", "copy", "export"))
    for words, expected in [
        ("--help", plain),
        ("--version", f"coro {version('coro-course')}\n"),
        ("start --help", "usage: coro start [DIR | ZIP]"),
    ]:
        with pytest.raises(SystemExit, match="0"):
            main(words.split())
        assert capsys.readouterr().out.startswith(expected)


def test_help_and_version_load_nothing_heavy():
    program = """if True:
        import io, sys
        from contextlib import redirect_stdout, suppress
        before = set(sys.modules)
        from coro.commands.cli import VERBS, main
        for words in [["--version"], ["--help"], *([verb, "-h"] for verb in VERBS)]:
            with suppress(SystemExit), redirect_stdout(io.StringIO()):
                main(words)
        loaded = {name.split(".")[0] for name in set(sys.modules) - before}
        print(*loaded - sys.stdlib_module_names)"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"coro"]
