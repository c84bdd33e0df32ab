"""Install the course far from the checkout, and start it as a learner does."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from lab import Lab
from lesson_code import LESSONS, ROOT
from playwright.sync_api import expect
from uv import find_uv_bin

from coro.commands.cli import main

SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
FOLDER = "我的 课程"


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    # uv builds the wheel from the source distribution, so this tries both.
    folder = tmp_path_factory.mktemp("dist")
    run(find_uv_bin(), "build", "--out-dir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def clone(tmp_path):
    """The checkout's files as they are now, committed or not."""
    clone = tmp_path / "clone"
    for name in ("coro", "docs", "etc", "notebooks"):
        shutil.copytree(ROOT / name, clone / name)
    for name in (".gitignore", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, clone)
    return clone


@pytest.fixture
def git_url(clone):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run("git", "init", cwd=clone)
    run("git", "add", ".", cwd=clone)
    run("git", *author, "commit", "--no-gpg-sign", "-m", "Copy", cwd=clone)
    return f"git+{clone.as_uri()}"


def test_the_wheel_holds_the_whole_package_and_the_lessons(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    package = [path for path in (ROOT / "coro").rglob("*.*") if path.suffix != ".pyc"]
    assert {path.relative_to(ROOT).as_posix() for path in package} <= names
    assert {name for name in names if name.endswith(".ipynb")} == {
        f"coro/commands/files/notebooks/{path.name}" for path in LESSONS
    } | {"coro/commands/live/playground.ipynb"}


def test_the_source_distribution_holds_only_the_project(clone, tmp_path):
    def build():
        run(find_uv_bin(), "build", "--sdist", "--out-dir", tmp_path, cwd=clone)
        with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
            return {name.partition("/")[2] for name in archive.getnames()}

    (clone / "notebooks/06_queue.svg").write_text("<svg/>")
    project = build()
    assert {f"notebooks/{LESSONS[0].name}", "notebooks/06_queue.svg"} <= project
    main(["copy", str(clone / "teacher"), "--solutions"])
    (clone / "marks.csv").write_text("private")
    for name in ("docs/06_scheduler.html", "notebooks/teacher/06_scheduler.ipynb"):
        (clone / name).parent.mkdir(exist_ok=True)
        (clone / name).write_text("solved")
    assert build() == project


def add_a_broken_python3_kernel(lab):
    """Many users have a `python3` kernel of their own, which lacks the course."""
    folder = lab.home / "elsewhere/kernels/python3"
    folder.mkdir(parents=True)
    argv = [sys.executable, "-c", "raise SystemExit('the wrong kernel')"]
    kernel = {"argv": argv, "display_name": "Mine", "language": "python"}
    (folder / "kernel.json").write_text(json.dumps(kernel))
    lab.env["JUPYTER_PATH"] = str(lab.home / "elsewhere")


def open_the_printed_address(lab):
    expect_line = re.compile(r"http://127\.0\.0\.1:\d+(/lab\S*)\?token")
    path = expect_line.findall(lab.log.read_text("utf-8", errors="replace"))[-1]
    return lab.visit(f"{lab.url.rstrip('/')}{path}?token=t{lab.token}")


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_a_fresh_install_opens_a_lesson_that_runs(source, browser, tmp_path, request):
    environment = tmp_path / "新 environment"
    uv = find_uv_bin()
    run(uv, "venv", "--python", sys.executable, environment, cwd=tmp_path)
    package = request.getfixturevalue(source)
    run(uv, "pip", "install", "--python", environment, package, cwd=tmp_path)

    lab = Lab(browser, tmp_path, [environment / SCRIPTS / "coro", "start", FOLDER])
    add_a_broken_python3_kernel(lab)
    first, last = (lab.folder / FOLDER / LESSONS[index].name for index in (0, -1))
    with lab:
        notebook = open_the_printed_address(lab)
        expect(notebook.page.locator("h1").first).to_contain_text("00 · Start here")
        assert notebook.evaluate("__import__('sys').prefix") == str(environment)
        assert notebook.evaluate("__import__('coro').__file__").startswith(
            str(environment)
        )

        notebook.run_all()
        stepper = notebook.page.locator(".coro-stepper").first
        sentence = stepper.locator(".sentence")
        at_first = sentence.text_content()
        stepper.get_by_role("button", name="Step", exact=True).click()
        expect(sentence).not_to_have_text(at_first)
        stepper.get_by_role("button", name="Back", exact=True).click()
        expect(sentence).to_have_text(at_first)
        notebook.save()

    work = first.read_bytes()
    assert b"coro-stepper" in work
    assert b"widget-view" not in work, "the save hook is not enabled"
    last.unlink()
    with lab:
        assert first.read_bytes() == work
        assert last.exists()
