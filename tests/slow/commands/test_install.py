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
from coro.commands.material import read_course
from coro.commands.site.wheel import wheel as sites_wheel

SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
FOLDER = "我的 课程"
LOWEST = ["--resolution=lowest-direct", "--only-binary=:all:"]
LOWEST += ["--requirements", ROOT / "pyproject.toml"]
# Given port 0, an old Jupyter Server does not tell which port it got.
ON_A_FREE_PORT = """\
import socket, sys
from coro.commands import cli
with socket.create_server(("127.0.0.1", 0)) as free:
    sys.argv[sys.argv.index("--port=0")] = f"--port={free.getsockname()[1]}"
sys.exit(cli.main())"""
SHORT_EXPORT = """\
import sys
from coro.commands import cli, layout
first = layout.lesson_paths()[:1]
layout.lesson_paths = lambda: first
sys.exit(cli.main(["export", "site"]))"""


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


def assert_is_part_of(built, carried):
    """A site's wheel lacks only the README, and pages that it does not hand out."""

    def files(wheel):
        with zipfile.ZipFile(wheel) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    assert built.name == carried.name
    built, carried = files(built), files(carried)
    lacking = built.keys() - carried.keys()
    assert [name for name in lacking if not re.search("/(docs|notebooks)/", name)] == []
    differing = {name for name in carried if carried[name] != built.get(name)}
    assert {name.rpartition("/")[2] for name in differing} == {
        "METADATA",
        "RECORD",
        "WHEEL",
    }
    [metadata] = (name for name in carried if name.endswith("/METADATA"))
    assert built[metadata].startswith(carried[metadata])


def test_a_clone_gives_a_site_the_wheel_that_it_builds(wheel, tmp_path):
    name, content = sites_wheel(read_course())
    (tmp_path / name).write_bytes(content)
    assert_is_part_of(wheel, tmp_path / name)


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
    """The wheel gets the lowest versions that we allow, and the other the highest."""
    environment = tmp_path / "新 environment"
    uv = find_uv_bin()
    run(uv, "venv", "--python", sys.executable, environment, cwd=tmp_path)
    package = request.getfixturevalue(source)
    install = [uv, "pip", "install", "--python", environment, package]
    run(*install, *(LOWEST if source == "wheel" else ()), cwd=tmp_path)

    coro = [environment / SCRIPTS / "coro"]
    if source == "wheel":
        coro = [environment / SCRIPTS / "python", "-c", ON_A_FREE_PORT]
    lab = Lab(browser, tmp_path, [*coro, "start", FOLDER])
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
        stepper = notebook.output(1).locator(".coro-stepper")
        sentence = stepper.locator(".sentence")
        at_first = sentence.text_content()
        stepper.get_by_role("button", name="Step", exact=True).click()
        expect(sentence).not_to_have_text(at_first)
        stepper.get_by_role("button", name="Back", exact=True).click()
        expect(sentence).to_have_text(at_first)
        notebook.save()
        plugins = "jupyterapp.listPlugins().filter(id => id.startsWith('coro-course:'))"
        started = f"{plugins}.map(id => jupyterapp.isPluginActivated(id))"
        assert set(notebook.page.evaluate(started)) == {True}
        assert notebook.errors == []

    work = first.read_bytes()
    assert b"coro-stepper" in work
    assert b"widget-view" not in work, "the save hook is not enabled"
    last.unlink()
    with lab:
        assert first.read_bytes() == work
        assert last.exists()

    if source == "wheel":
        run(environment / SCRIPTS / "python", "-c", SHORT_EXPORT, cwd=tmp_path)
        assert "coro-stepper" in (tmp_path / "site/00_start.html").read_text("utf-8")
        assert_is_part_of(package, next(tmp_path.glob("site/*.whl")))
