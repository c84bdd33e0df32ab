"""A learner comes back, to an installed course and to the browser edition."""

import re
import sys
from contextlib import suppress

from lab import PANEL, Lab, Notebook
from playwright.sync_api import expect
from readers import serious

from coro.commands.cli import main
from coro.course import lookup

START = [sys.executable, "-c", "import coro.commands.cli as c; c.main()", "start", "."]
LESSON = "06_scheduler.ipynb"
RENAMED = "我的 50% #2.ipynb"


def index_of(notebook, text):
    return next(i for i, c in enumerate(notebook.contents.cells) if text in c.source)


def write(notebook, name, source):
    """Gives the place of the answer's cell."""
    index = index_of(notebook, f'check("{name}"') - 1
    cell = f"{PANEL}.content.model.cells.get({index}).sharedModel"
    notebook.page.evaluate(f"source => {cell}.setSource(source)", source)
    return index


def solve(notebook, name):
    index = write(notebook, name, lookup(name).code)
    notebook.run(index)
    notebook.run(index + 1)
    expect(notebook.output(index + 1).first).to_contain_text(f"{name}: passed")


def in_front(notebook, name):
    notebook.wait_for_tab(name)
    notebook.wait_for_kernel()


def home(notebook):
    """Open it with the keyboard, and give its dialog."""
    notebook.page.get_by_role("button", name="Progress").press("Enter")
    dialog = notebook.page.get_by_role("dialog", name="Your progress")
    expect(dialog.locator(".coro-go-on")).to_be_focused()
    return dialog


def work_in_06_and_look_around(notebook):
    """Gives the place of the answer that is left unfinished."""
    index = index_of(notebook, 'quiz("a_long_step")')
    notebook.run(index)
    notebook.output(index).locator("details", has_text="✗").first.click()
    solve(notebook, "run_until")
    unfinished = write(notebook, "run_limited", "def run_limited(generators, limit): 1")
    dialog = home(notebook)
    expect(dialog.get_by_role("img", name="run_until: passed")).to_be_visible()
    expect(dialog.get_by_role("img", name="run_limited: not checked")).to_be_visible()
    assert serious(notebook.page, ".coro-home") == []
    dialog.get_by_role("link", name="03 · Generators").click()
    in_front(notebook, "03_generators.ipynb")
    notebook.run(index_of(notebook, "import"))
    notebook.command("docmanager:save-all")
    return unfinished


def land_and_pass(notebook, unfinished):
    in_front(notebook, LESSON)
    cell = notebook.shown(f".jp-Cell[data-windowed-list-index='{unfinished}']")
    expect(cell).to_be_focused()
    expect(cell).to_be_in_viewport(ratio=0.9)
    keyboard = notebook.page.keyboard
    keyboard.press("Enter")
    expect(cell.locator(".cm-content")).to_be_focused()
    keyboard.press("ControlOrMeta+a")
    keyboard.insert_text(lookup("run_limited").code)
    keyboard.press("Shift+Enter")
    notebook.page.wait_for_function(f"{PANEL}.content.activeCellIndex > {unfinished}")
    keyboard.press("Shift+Enter")
    expect(notebook.shown(".coro-card").last).to_contain_text("run_limited: passed")


def pass_the_review(notebook):
    in_front(notebook, "review.ipynb")
    notebook.shown(".coro-choices details").filter(has_text="is right").click()
    dialog = home(notebook)
    expect(dialog).not_to_contain_text("Review")
    # A review is not work.
    expect(dialog.locator(".coro-go-on")).to_contain_text("in 06 · The scheduler")
    notebook.page.keyboard.press("Enter")
    in_front(notebook, LESSON)


def test_coming_back_to_an_installed_course(browser, tmp_path):
    lab = Lab(browser, tmp_path, START)
    main(["copy", str(lab.folder)])
    (lab.folder / "02_iterators.ipynb").rename(lab.folder / RENAMED)
    with lab:
        notebook = lab.open(LESSON)
        unfinished = work_in_06_and_look_around(notebook)
        # The workspace that is restored has this tab in front.
        with notebook.page.expect_response(
            lambda reply: (
                "/api/workspaces" in reply.url
                and '"current":"notebook:我的' in (reply.request.post_data or "")
            )
        ):
            home(notebook).get_by_role("link", name="02 · Iterators").click()
        in_front(notebook, RENAMED)
        notebook.command("docmanager:save-all")
    with lab:
        notebook = lab.visit(f"{lab.url}?token=t{lab.token}")
        expect(notebook.page.get_by_role("tab", name=RENAMED)).to_be_visible()
        land_and_pass(notebook, unfinished)
        home(notebook).get_by_role("button", name="Review what you missed (1)").click()
        pass_the_review(notebook)

        # Loading the file again is no edit.
        notebook.save()
        saved = notebook.contents.cells[unfinished].metadata.coro
        write(notebook, "run_limited", "Dropped")
        notebook.page.evaluate(f"{PANEL}.context.revert()")
        assert notebook.contents.cells[unfinished].metadata.coro == saved

        # A link to a section wins over the place.
        notebook.page.evaluate(f"{PANEL}.dispose()")
        with notebook.page.expect_response("**/coro/home"):
            notebook.command("rendermime:handle-local-link", path=LESSON, id="#Recap")
        recap = notebook.shown(".jp-Cell.jp-mod-active").get_by_role("heading")
        expect(recap).to_contain_text("Recap")
        expect(recap).to_be_in_viewport()
        assert notebook.errors == []


def test_coming_back_to_the_browser_edition(visitor):
    front = visitor.context.new_page()
    go_on = front.get_by_role("link", name=re.compile("^Go on in"))
    passed = front.get_by_role("img", name="run_until: passed")

    def front_page_says(words):
        """Python's answer reaches it a moment after a save."""
        for _ in range(30):
            front.goto(visitor.url)
            with suppress(AssertionError):
                expect(go_on).to_have_text([words], use_inner_text=True, timeout=2000)
                return
        raise AssertionError(front.locator(".cover").inner_text())

    notebook = visitor.open(LESSON)
    unfinished = work_in_06_and_look_around(notebook)
    install = home(notebook).get_by_role("link", name="needs an installed course")
    assert install.evaluate("link => link.href") == f"{visitor.url}docs/install.html"
    front_page_says("Go on in 06 · The scheduler")
    notebook.page.close()
    expect(passed).to_be_visible()
    assert serious(front) == []
    review = front.get_by_role("link", name="Review").evaluate("link => link.href")

    notebook = Notebook(visitor.context.new_page(), go_on.evaluate("link => link.href"))
    land_and_pass(notebook, unfinished)
    notebook.save()
    notebook = Notebook(notebook.page, review)
    pass_the_review(notebook)

    # With Python busy, the front page cannot know what became of a changed lesson.
    index = write(notebook, "run_until", "while True: pass")
    notebook.select(index)
    notebook.page.keyboard.press("Control+Enter")
    notebook.save()
    front_page_says("Go on in the lesson that you had open")
    expect(passed).to_have_count(0)
    expect(
        home(notebook).get_by_role("img", name="run_until: not checked")
    ).to_be_visible()
    assert notebook.errors == []
