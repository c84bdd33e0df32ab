import nbformat
import pytest
from lab import LAPTOP
from lesson_code import read_lesson, run_lesson
from playwright.sync_api import expect

from coro.course.catalog import lookup_quiz
from coro.course.kitchen import PROGRAM
from coro.observe import as_trace


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("00")


def test_the_whole_program_is_the_one_in_the_first_stepper(lesson):
    assert lesson.printed(PROGRAM) == lesson.shown("two_dishes()").trace.output


def test_after_step_3_the_rice_boils_and_the_beans_are_next(lesson):
    trace = lesson.shown("two_dishes()").trace
    assert trace.order == [1, 2] * 4
    beans, rice = (dict(step.stack.frames[0].locals) for step in trace.steps[1:3])
    assert rice == {"dish": "'rice'", "job": "'boil'"}
    assert beans == {"dish": "'beans'", "job": "'wash'"}


def test_the_timeline_is_of_the_quiz_and_the_tea_takes_two_steps(lesson):
    (cell,) = (cell for cell in lesson.ran if "timeline(scheduler)" in cell.source)
    names = {"Scheduler": lesson.Scheduler}
    exec(cell.source.replace("timeline(scheduler)", ""), names)
    trace = as_trace(names["scheduler"])
    assert trace.order == [1, 2, 1, 2, 1, 1]
    assert trace.output.strip() == lookup_quiz("tea_and_soup").output


@pytest.mark.browser
def test_doing_as_the_first_lines_say_puts_the_whole_stepper_on_the_first_screen(lab):
    copy = read_lesson("00")
    for cell in copy.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    nbformat.write(copy, lab.folder / "00_start.ipynb")
    page = lab.open("00_start.ipynb", size=LAPTOP).page

    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    stepper = page.locator(".coro-stepper").first
    for _ in range(2):
        stepper.get_by_role("button", name="Step", exact=True).click()

    expect(stepper.locator(".sentence")).to_contain_text("wash beans")
    expect(stepper).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("heading", name="Start here")).to_be_in_viewport(ratio=1)
