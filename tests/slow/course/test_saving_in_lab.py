"""However a learner leaves an installed course, what they typed is in the file."""

import shutil

from lab import PATIENCE, Lab, eventually
from lesson_code import ROOT
from playwright.sync_api import expect

LESSON = "06_scheduler.ipynb"


def type_in(notebook, index, text):
    notebook.cell(index).locator(".cm-content").last.click()
    notebook.page.keyboard.type(text)


def test_an_edit_is_saved_soon_on_turning_away_and_before_a_shut_down(
    browser, tmp_path
):
    lab = Lab(browser, tmp_path)
    path = lab.folder / LESSON
    shutil.copy(ROOT / "notebooks" / LESSON, path)
    lab.write("notes.ipynb", "")
    lab.start()
    try:
        lesson = lab.open(LESSON)
        lesson.page.clock.install()
        lesson.page.clock.run_for(5000)
        # To save a lesson that was only opened would clash with any other tab of it.
        assert path.read_bytes() == (ROOT / "notebooks" / LESSON).read_bytes()
        type_in(lesson, 1, "  # typed")
        eventually(lambda: "# typed" in lab.read(LESSON).cells[1].source)
        expect(lesson.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

        # A notebook that is no lesson is saved only when the learner leaves.
        notes = lab.open("notes.ipynb")
        type_in(notes, 0, "1")
        notes.page.evaluate("dispatchEvent(new Event('blur'))")
        eventually(lambda: lab.read("notes.ipynb").cells[0].source == "1")
        expect(notes.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        notes.page.keyboard.type("2")
        notes.page.evaluate("void jupyterapp.commands.execute('filemenu:shutdown')")
        notes.page.get_by_role("button", name="Shut Down").click()
        lab.process.wait(PATIENCE)
        assert lab.read("notes.ipynb").cells[0].source == "12"
    finally:
        if lab.process.poll() is None:
            lab.stop()
