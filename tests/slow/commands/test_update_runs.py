"""A released lesson with work in it keeps that work, and runs, once it is updated."""

import json
import shutil

import nbformat
import pytest
from lesson_code import ROOT, verdicts
from old_folders import cell, edit, make_copies, own_jupyter, release

from coro.commands.cli import main
from coro.commands.execute import execute
from coro.commands.layout import files_beside
from coro.course.updating.edition import marks, stamp_of
from coro.course.work.records import MIME, records
from coro.course.work.saved import code_of, read

__all__ = ["own_jupyter", "release"]

# These have lost the most names, and had the most cells split.
LESSONS = {
    "02_iterators": "render_all, printer",
    "08_syscalls": "baker, bake",
    "12_errors_cancellation": "call, office, printer",
}

# By the id of their cell: the verdicts that 0.2.0 gave in real kernels, and picks.
RECORDS = ROOT / "tests/course/work/samples/records_0.2.0.json"
# The answers that it failed. Each of the others was its own solution.
WRONG = {
    "from_php": "FromPhp",
    "ageing": "Ageing",
    "first_of": "first_of",
    "whatever_arrives": "whatever_arrives",
}
# The learner's own cell uses a name that 0.2.0 had, and the lesson has dropped.
DROPPED = {
    "09_coroutine_stacks": "with_header",
    "11_time": "RemoteJob",
    "12_errors_cancellation": "tidy_gather",
    "14_locks_channels": "Acquire",
    "19_debugging": "stubborn_download",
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


def work_as_in_0_2_0(path, solved):
    """Give a blank lesson its answers, records and an added cell. Return their code."""
    saved, written = json.loads(RECORDS.read_bytes()), []

    def work(cells):
        for each, solution, mark in zip(
            cells, read(solved)["cells"], marks(read(path)), strict=True
        ):
            if name := WRONG.get(mark.exercise):
                solution["source"] = f"def {name}(*args):\n    return 'wrong'"
            if mark.exercise:
                each["source"] = solution["source"]
                written.append(each["source"])
            for record in saved.get(each["id"], ()):
                output = {"output_type": "display_data", "metadata": {}}
                each["outputs"].append(output | {"data": {MIME: record}})
        written.append(f"{DROPPED.get(path.stem, 'print')}.__name__")
        cells.append(cell(written[-1], id="mine"))

    edit(path, work)
    return written


def test_a_finished_folder_of_0_2_0_keeps_all_its_work_and_runs(tmp_path, capsys):
    def status():
        capsys.readouterr()
        assert main(["status", str(folder), "--json"]) == 0
        return {
            e["exercise"]: e["verdict"] for e in json.loads(capsys.readouterr().out)
        }

    folder, solved = make_copies(tmp_path, "0.2.0")
    paths = sorted(folder.glob("*.ipynb"))
    written = {path: work_as_in_0_2_0(path, solved / path.name) for path in paths}
    saved = {path: records(read(path)) for path in paths}
    given = {r["name"]: r["status"] for p in paths for r in saved[p] if "status" in r}
    assert (len(given), sum(map(len, saved.values()))) == (74, 114)

    assert main(["update", str(folder)]) == 0
    for path in paths:
        notebook = read(path)
        assert {*written[path]} <= {*code_of(notebook["cells"])}
        kept = records(notebook)
        assert [record for record in saved[path] if record not in kept] == []
    now = status()
    # That answer was judged with the lesson's own `retval`, which is now imported.
    assert {name: now[name] for name in given} == given | {
        "limited_stack": "not checked"
    }
    # To have all the solutions does not make it a teacher's copy.
    assert {now[name] for name in now.keys() - given.keys()} == {"not started"}
    assert not any(stamp_of(read(path)).solved for path in folder.glob("*.ipynb"))

    for lesson, name in DROPPED.items():
        path = folder / f"{lesson}.ipynb"
        ran = execute(nbformat.read(path, as_version=4), files_beside(folder))
        (added,) = (each for each in ran.cells if each.id == "mine")
        assert added.outputs[0].data["text/plain"] == repr(name)
        nbformat.write(ran, path)
    assert status() == now | given
