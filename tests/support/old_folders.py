"""Folders as the releases made them, and ways to work in a notebook."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from coro.commands import layout
from coro.commands.material import read_course
from coro.course.updating.edition import Edition, digest, marks
from coro.course.work.saved import read

# The commit of each release, and the module that has its command.
RELEASES = {
    "0.1.0": ("dd08b77e9471ab71a2d75a690b1a3efda28005e8", "coro.course.cli"),
    "0.2.0": ("e531a51e5b747720b538efc7c882e4ba407bec99", "coro.commands.cli"),
}
_COPY = """
from {module} import main
main(["copy", "../plain"])
main(["copy", "../solved", "--solutions"])
"""


def make_copies(scratch, version):
    """A learner's folder and a solved one, as the release made them."""
    commit, module = RELEASES[version]
    archive = ["git", "archive", "--format=zip", commit, "coro", "docs", "notebooks"]
    try:
        packed = subprocess.check_output(archive, cwd=Path(__file__).parents[2])
    except (FileNotFoundError, subprocess.CalledProcessError):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The released lessons come from Git: this needs a full clone.")
    ZipFile(io.BytesIO(packed)).extractall(scratch / "release")
    copy = [sys.executable, "-c", _COPY.format(module=module)]
    subprocess.check_output(copy, cwd=scratch / "release")
    return scratch / "plain", scratch / "solved"


def facts(plain, solved):
    """What the history must say of those two folders."""
    return {
        "files": {
            path.relative_to(plain).as_posix(): digest(path.read_bytes())
            for path in plain.rglob("*.*")
            if path.suffix != ".ipynb"
        },
        "lessons": {
            path.name: Edition(path.name, "0.1.0", False, marks(read(path))).stamp()
            for path in plain.glob("*.ipynb")
        },
        "solutions": sorted(
            mark.text
            for path in solved.glob("*.ipynb")
            for mark in marks(read(path))
            if mark.exercise
        ),
    }


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """A learner's folder and a solved one, of 0.1.0. Change only copies of them."""
    return make_copies(tmp_path_factory.mktemp("release"), "0.1.0")


@pytest.fixture(autouse=True)
def own_jupyter(tmp_path, monkeypatch):
    """Keep locks and signatures out of the user's folders, and see no real server."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))


def cell(source, kind="code", id=None, **metadata):
    made = {"cell_type": kind, "source": source, "metadata": metadata}
    made |= {"outputs": [], "execution_count": None} if kind == "code" else {}
    return made | ({"id": id} if id else {})


def edit(path, change):
    """Call `change` with the notebook's cells, and save it."""
    notebook = read(path)
    change(notebook["cells"])
    path.write_text(json.dumps(notebook), encoding="utf-8")


def strip(notebook):
    """As an editor does that knows nothing of metadata or ids."""
    notebook.update(metadata={}, nbformat_minor=4)
    for each in notebook["cells"]:
        each.pop("id", None)
        each["metadata"] = {}
    return notebook


def older_course(root, *lessons):
    """Make the course at `root`, with faults in these lessons that are mended today.

    Their first cell has a slip, and each cell that asks something has one line more.
    """

    def spoil(cells):
        cells[0]["source"] += "\n\nA slpi."
        for each in cells:
            if each["source"].startswith(("check(", "quiz(", "practice(")):
                each["source"] = f"# older\n{each['source']}"

    for folder in ("notebooks", "docs"):
        shutil.copytree(layout.ROOT / folder, root / folder)
    for name in lessons:
        edit(root / "notebooks" / name, spoil)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "ROOT", root)
        return read_course()
