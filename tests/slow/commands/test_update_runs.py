"""A lesson of 0.1.0, solved and much edited, still runs once it is updated."""

import shutil

import nbformat
import pytest
from lesson_code import verdicts
from old_folders import cell, edit, own_jupyter, release

from coro.commands.cli import main
from coro.commands.execute import execute
from coro.commands.layout import files_beside
from coro.course.work.saved import read

__all__ = ["own_jupyter", "release"]

# These have lost the most names, and had the most cells split.
LESSONS = {
    "02_iterators": "render_all, printer",
    "08_syscalls": "baker, bake",
    "12_errors_cancellation": "call, office, printer",
}


@pytest.mark.parametrize("lesson", LESSONS)
def test_with_every_code_cell_edited_it_runs_and_passes(lesson, release, tmp_path):
    def work(cells):
        for number, each in enumerate(cells):
            if each["cell_type"] == "code":
                each["source"] += f"\n# note {number}."
        cells.append(cell(f"len([{LESSONS[lesson]}])"))

    path = tmp_path / "mine" / f"{lesson}.ipynb"
    path.parent.mkdir()
    shutil.copy(release[1] / path.name, path)
    edit(path, work)
    written = {each["source"] for each in read(path)["cells"] if "outputs" in each}

    assert main(["update", str(path.parent)]) == 0
    ran = execute(nbformat.read(path, as_version=4), files_beside(path.parent))
    assert written <= {each.source for each in ran.cells}
    shown = verdicts(ran)
    assert len(shown) >= 3
    assert all(text.startswith(f"✓ {name}: passed") for name, text in shown), shown
    count = len(LESSONS[lesson].split())
    (added,) = (each for each in ran.cells if each.source.startswith("len(["))
    assert added.outputs[0].data["text/plain"] == str(count)


def test_with_every_code_cell_duplicated_lesson_10_runs(release, tmp_path):
    def work(cells):
        for number, each in reversed([*enumerate(cells)]):
            if each["cell_type"] == "code" and not each["metadata"].get("tags"):
                cells.insert(number + 1, cell(each["source"]))

    path = tmp_path / "mine" / "10_yield_from.ipynb"
    path.parent.mkdir()
    shutil.copy(release[1] / path.name, path)
    edit(path, work)
    assert main(["update", str(path.parent)]) == 0
    ran = execute(nbformat.read(path, as_version=4), files_beside(path.parent))
    assert all("✓" in text for _, text in verdicts(ran))
