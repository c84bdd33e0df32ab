"""Every lesson, solved, in the live edition. They share one page and one kernel."""

import re

import nbformat
import pytest
from lesson_code import LESSONS, read_lesson, tagged
from live_cells import bench, run_cells, text_of
from outline import NEED_SOCKETS
from playwright.sync_api import expect
from workbench import View

from coro.commands.live.kernel.saved import needs
from coro.course import lookup, solved
from coro.course.notebooks import exercise_cells, names_in
from coro.course.questions.practice import drill
from coro.views.portable import WIDGET_VIEW


@pytest.fixture(scope="module")
def opened(browser, host):
    with bench(browser, host) as notebook:
        yield notebook


@pytest.fixture
def notebook(opened):
    run_cells(opened, "%reset -f")
    yield opened
    errors, opened.errors[:] = list(opened.errors), []
    assert errors == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_solved_lesson_runs_as_it_does_when_installed(path, notebook, host):
    lesson = solved(nbformat.read(host.site / "live/files" / path.name, as_version=4))
    # These show the learner's work, and are committed with none done.
    answers = [lookup(name).defines for name, _ in exercise_cells(lesson)]
    users = "|".join(["passes", "save_loop", *answers])
    uses_work = re.compile(rf"\b({users})\(")
    committed = {cell.id: cell for cell in read_lesson(path.name).cells}
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    for index, cell in enumerate(run_cells(notebook, *code)):
        # The cell that writes the project's solution is only in a solved copy.
        text, saved = text_of(cell), committed.get(cell.id, cell)
        where = f"{cell.source}\n\n{text}"
        assert cell.execution_count, where
        assert "error" not in [output.output_type for output in cell.outputs], where
        if names := names_in(cell, "check"):
            if names[0] in NEED_SOCKETS:
                assert "This check needs sockets" in text, where
            else:
                assert text.startswith(f"✓ {names[0]}: passed"), where
        elif needs(saved):
            note, _, rest = text.partition("\n")
            assert note.startswith(f"This cell needs {needs(saved)[0]}"), where
            assert rest == text_of(saved), where
        elif not (
            tagged(saved, "nbval-ignore-output") or uses_work.search(cell.source)
        ):
            assert text == text_of(saved), where
        for output in cell.outputs:
            data = output.get("data", {})
            if WIDGET_VIEW in data and "Stepper" in data["text/plain"].split(":")[0]:
                expect(notebook.output(index).locator(".stepper").first).to_be_visible()
            elif data.get("text/plain", "").startswith("<Timeline"):
                expect(notebook.output(index).get_by_role("img").first).to_be_visible()


def test_steppers_predictions_practice_and_hints_answer_to_clicks(notebook):
    cells = run_cells(
        notebook,
        "from coro.course.kitchen import two_dishes\ntwo_dishes()",
        "from coro.views import ManualStepper\n"
        "def cook():\n    yield\n"
        "ManualStepper(lambda s: [s.spawn(cook(), name=n) for n in ('Ada', 'Bo')])",
        "from coro.course import hint, practice, quiz\nquiz('tea_and_soup')",
        "practice(7)",
        "hint('take_turns')",
    )
    recorded = View(notebook.output(0).locator(".coro-stepper"))
    recorded.click("Step", "Step", "Back")
    recorded.is_at(1)

    manual = View(notebook.output(1).locator(".coro-stepper"))
    manual.click("Run Bo", "Run Bo")
    expect(manual.button("Run Bo")).to_be_disabled()
    manual.click("Undo")
    manual.is_at(1)

    verdict = notebook.output(2).get_by_text("Your pick: A ✗")
    expect(verdict).to_be_hidden()
    notebook.output(2).get_by_text("A", exact=True).click()
    expect(verdict).to_be_visible()

    box = notebook.output(3).get_by_role("textbox")
    box.press_sequentially(drill(7, 1).order)
    box.press("Enter")
    status = notebook.output(3).get_by_role("status")
    expect(status).to_contain_text("✓ Right")
    expect(status.get_by_role("img")).to_be_visible()

    assert "hint 1 of 2" in text_of(cells[4])
