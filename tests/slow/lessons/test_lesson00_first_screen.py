"""A newcomer's first minute in JupyterLab."""

import nbformat
from lab import LAPTOP
from lesson_code import read_lesson
from playwright.sync_api import expect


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
