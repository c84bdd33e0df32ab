"""Each lesson as released, solved, and run again and again. Pick one with `-k 06_`."""

import copy
import os
import subprocess

import nbformat
import pytest
from lesson_code import LESSONS, ROOT, tagged, verdicts
from nbformat.v4 import new_code_cell, new_notebook
from refresh import committed_output

from coro.commands.execute import fresh_kernel
from coro.commands.layout import files_beside
from coro.commands.material import read_course
from coro.course import solved
from coro.course.notebooks import exercise_cells
from coro.course.work.answers import answers
from coro.course.work.outline import lesson_of

# Learners keep their copies of this commit's lessons when they upgrade the package.
RELEASE = "e531a51e5b747720b538efc7c882e4ba407bec99"
RELEASED_LESSONS = 21


@pytest.fixture(scope="module", params=LESSONS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def kernel(path):
    """One for all runs of a lesson, since to start it takes as long as a run."""
    with fresh_kernel(files_beside(path.parent)) as run:
        yield run


@pytest.fixture
def run(kernel):
    """Runs a notebook, which finds none of the names that an earlier test defined."""
    kernel(new_notebook(cells=[new_code_cell("%reset -f")]))
    return kernel


@pytest.fixture
def lesson(path):
    return nbformat.read(path, as_version=4)


@pytest.fixture
def released(path):
    if LESSONS.index(path) >= RELEASED_LESSONS:
        pytest.skip("This lesson is newer than the release.")
    command = ["git", "show", f"{RELEASE}:notebooks/{path.name}"]
    try:
        text = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
    except (FileNotFoundError, subprocess.CalledProcessError):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The released lessons come from Git: this needs a full clone.")
    return nbformat.reads(text, as_version=4)


def errors(notebook):
    return [
        (cell.source, output.ename)
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if output.output_type == "error"
    ]


# This comes first, so that it finds no module already imported by today's lesson.
def test_as_released_it_runs_with_no_new_error(released, run):
    assert errors(run(released)) == errors(released)


def test_solved_it_runs_and_every_check_passes(lesson, run):
    done = run(solved(lesson))
    shown = verdicts(done)
    assert {name for name, _ in shown} >= set(dict(exercise_cells(lesson)))
    for name, text in shown:
        assert text.startswith(f"✓ {name}: passed"), text
    assert {each.verdict for each in answers(done, lesson_of(done))} <= {"passed"}


def test_a_pass_counts_when_every_cell_of_the_lesson_has_run_before(lesson, run):
    """The cells below a check must give no other meaning to what its answer uses."""
    mine = solved(copy.deepcopy(lesson))
    places = [mine.cells.index(cell) for _, cell in exercise_cells(mine)]
    pairs = [index for place in places for index in (place, place + 1)]
    again = [mine.cells[index] | {"id": f"again-{index}"} for index in pairs]
    lesson.cells += map(nbformat.from_dict, again)
    for index, cell in zip(pairs[::-1], run(lesson).cells[::-1], strict=False):
        mine.cells[index].outputs = cell.outputs
    assert {each.verdict for each in answers(mine, lesson_of(mine))} <= {"passed"}


def compared(cell):
    """What a reader would call the cell's output: no counters, pixels or tracebacks."""
    outputs = [committed_output(output) for output in cell.outputs]
    for output in outputs:
        for key in ("execution_count", "metadata", "traceback"):
            output.pop(key, None)
        output.get("data", {}).pop("image/png", None)
    return None if tagged(cell, "nbval-ignore-output") else outputs


def test_after_run_all_any_cell_runs_again_with_the_same_outputs(lesson, run):
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    # Going backwards, a cell finds what the later ones left; going on, the earlier.
    order = code + [cell for cell in reversed(code) for _ in range(2)] + code
    lesson.cells = [copy.deepcopy(cell) for cell in order]
    for number, (saved, live) in enumerate(zip(order, run(lesson).cells, strict=True)):
        where = f"run {number + 1} of {len(order)}:\n{saved.source}"
        assert compared(live) == compared(saved), where


@pytest.fixture(scope="module")
def chinese():
    return read_course().with_solutions().in_language("zh")


# This comes last, since the kernel speaks Chinese from here on.
def test_in_chinese_every_check_passes(path, chinese, run):
    done = run(chinese.lessons[path.name])
    shown = verdicts(done)
    assert {name for name, _ in shown} >= set(dict(exercise_cells(done)))
    for name, text in shown:
        assert text.startswith(f"✓ {name}：通过"), text
    assert {each.verdict for each in answers(done, lesson_of(done))} <= {"passed"}
