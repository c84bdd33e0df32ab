"""A learner comes back, to an installed course and to the browser edition."""

import sys

from lab import PANEL, Lab
from playwright.sync_api import expect

from coro.commands.cli import main
from coro.course import lookup

START = [sys.executable, "-c", "import coro.commands.cli as c; c.main()", "start", "."]
RENAMED = "我的 50% #2.ipynb"


def index_of(notebook, text):
    cells = notebook.contents.cells
    return next(i for i, cell in enumerate(cells) if cell.source.startswith(text))


def rewrite(notebook, index, source):
    cell = f"{PANEL}.content.model.cells.get({index}).sharedModel"
    notebook.page.evaluate(f"source => {cell}.setSource(source)", source)


def solve(notebook, name):
    """Gives the place of the answer's cell."""
    check = index_of(notebook, f'check("{name}"')
    rewrite(notebook, check - 1, f"from coro.course import check\n{lookup(name).code}")
    notebook.run(check - 1)
    notebook.run(check)
    expect(notebook.output(check).first).to_contain_text(f"{name}: passed")
    return check - 1


def progress(notebook):
    notebook.save()
    index = index_of(notebook, "from coro.course import progress")
    notebook.run(index)
    return notebook.output(index)


def is_in_front(notebook, name):
    notebook.page.wait_for_function(
        f"name => {PANEL}?.context?.path === name", arg=name
    )


def test_start_puts_the_last_lesson_in_front_of_a_restored_workspace(browser, tmp_path):
    lab = Lab(browser, tmp_path, START)
    main(["copy", str(lab.folder)])
    (lab.folder / "02_iterators.ipynb").rename(lab.folder / RENAMED)
    with lab:
        notebook = lab.visit(f"{lab.url}?token=t{lab.token}")
        is_in_front(notebook, "00_start.ipynb")
        progress(notebook).get_by_role("link", name="02 · Iterators").click()
        is_in_front(notebook, RENAMED)
        notebook.wait_for_kernel()
        solve(notebook, "countdown")
        notebook.save()
        with notebook.page.expect_response(
            lambda reply: (
                "/api/workspaces" in reply.url
                and '"current":"notebook:00' in (reply.request.post_data or "")
            )
        ):
            notebook.command("docmanager:open", path="00_start.ipynb")
    with lab:
        notebook = lab.visit(f"{lab.url}?token=t{lab.token}")
        is_in_front(notebook, RENAMED)
        expect(notebook.page.locator(".lm-DockPanel .lm-TabBar-tab")).to_contain_text(
            ["00_start.ipynb", RENAMED]
        )
        expect(notebook.page.locator("h1:visible")).to_contain_text("02 · Iterators")
    assert "Go on where you stopped, in 02 · Iterators." in lab.log.read_text("utf-8")


def test_progress_in_the_browser_edition(visitor):
    notebook = visitor.open("00_start.ipynb")
    answer = solve(notebook, "take_turns")
    expect(progress(notebook).get_by_title("take_turns: passed")).to_be_visible()
    rewrite(notebook, answer, "def wash(item, count):\n    yield")
    table = progress(notebook)
    expect(table).to_contain_text("? take_turns")
    table.get_by_role("link", name="06 · The scheduler").click()
    is_in_front(notebook, "06_scheduler.ipynb")
