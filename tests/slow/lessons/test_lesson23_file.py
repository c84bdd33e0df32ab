"""The project's file is written in the editor, and **Progress** follows it."""

import pytest
from live import Visitor
from playwright.sync_api import expect

from coro.commands.material import read_course
from coro.course.lessons.lesson23.worked import CODE

LESSON = "23_project.ipynb"


def edit(notebook, text):
    """Put `text` in the file with JupyterLab's editor, and go back to the lesson."""
    notebook.page.evaluate(
        """async text => {
            const path = "contest.py";
            const editor = await jupyterapp.commands.execute("docmanager:open", {path});
            await editor.context.ready;
            editor.context.model.sharedModel.setSource(text);
            await editor.context.save();
        }""",
        text,
    )
    notebook.bring_up(LESSON)


def expect_mark(notebook, words):
    notebook.page.get_by_role("button", name="Progress").press("Enter")
    dialog = notebook.page.get_by_role("dialog", name="Your progress")
    expect(dialog.get_by_title(f"contest_replies: {words}")).to_be_visible()
    dialog.get_by_role("button", name="Close").click()


@pytest.fixture(params=["installed", "live"])
def notebook(request, browser):
    if request.param == "installed":
        lab = request.getfixturevalue("lab")
        (lab.folder / LESSON).write_bytes(read_course().lesson_file(LESSON))
        yield lab.open(LESSON)
    else:
        with Visitor(browser, request.getfixturevalue("host")) as visitor:
            yield visitor.open(LESSON)


def test_a_verdict_follows_the_file_in_the_editor(notebook):
    notebook.page.evaluate(
        """async () => {
            const { contents } = jupyterapp.serviceManager;
            const { path } = await contents.newUntitled({type: "file", ext: "py"});
            await contents.rename(path, "contest.py");
        }"""
    )
    cells = notebook.contents.cells
    index = next(n for n, cell in enumerate(cells) if cell.id == "l23-check-replies")
    edit(notebook, CODE)
    notebook.run(index)
    expect(notebook.output(index).first).to_contain_text("contest_replies: passed")
    edit(notebook, f"# A comment changes nothing.\n{CODE}")
    expect_mark(notebook, "passed")
    edit(notebook, CODE.replace("score > self", "score >= self"))
    expect_mark(notebook, "not checked")
    notebook.run(index)
    expect(notebook.output(index).first).to_contain_text("See rule 1.4")
    expect_mark(notebook, "not right yet")
