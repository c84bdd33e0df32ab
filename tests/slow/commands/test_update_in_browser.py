"""Work in lessons, get newer ones, and find the work: installed, and in the browser."""

import json
import os
import sys
from pathlib import Path

from lab import PANEL, Lab
from live import Host, Visitor
from old_folders import older_course
from playwright.sync_api import expect

from coro.commands.cli import main
from coro.commands.folders import write_whole
from coro.commands.live.edition import listing
from coro.commands.live.trees import files_in, write_all
from coro.course import lookup

GENERATORS, POLICIES = "03_generators.ipynb", "07_policies.ipynb"
WORK = {
    GENERATORS: ("changes", "warming_up"),
    # This exercise is optional, so the lesson stays unfinished.
    POLICIES: ("fewest_steps", "last_in_first_out"),
}


def find(notebook, text):
    """The first cell with a line that starts so."""
    cells = enumerate(notebook.contents.cells)
    return next(index for index, cell in cells if f"\n{text}" in f"\n{cell.source}")


def answer_to(exercise):
    return f"{lookup(exercise).code}\n# 我的 answer"


def write(notebook, index, source):
    cell = f"{PANEL}.model.cells.get({index}).sharedModel"
    notebook.page.evaluate(f"source => {cell}.setSource(source)", source)


def is_saved(notebook):
    """A lesson saves itself after a verdict or a pick."""
    notebook.page.wait_for_function(f"!{PANEL}.model.dirty")


def work_in(notebook, exercise, prediction):
    check = find(notebook, f'check("{exercise}"')
    quiz = find(notebook, f'quiz("{prediction}"')
    write(notebook, check - 1, answer_to(exercise))
    notebook.run_all()
    notebook.cell(quiz).locator("summary").get_by_text("B", exact=True).click()
    expect(notebook.cell(quiz)).to_contain_text("Your pick: B")


def finds_work_in(notebook, exercise, prediction):
    cells = notebook.contents.cells
    assert not [c for c in cells if "slpi" in c.source or "# older" in c.source]
    check = find(notebook, f'check("{exercise}"')
    quiz = find(notebook, f'quiz("{prediction}"')
    assert cells[check - 1].source == answer_to(exercise)
    expect(notebook.cell(check)).to_contain_text(f"{exercise}: passed")
    expect(notebook.cell(quiz)).to_contain_text("Your pick: B")
    stepper = notebook.cell(find(notebook, "Stepper("))
    expect(stepper.get_by_role("button", name="Step").first).to_be_visible()
    assert notebook.errors == []


def test_answers_picks_and_place_outlive_an_update(browser, tmp_path, monkeypatch):
    lab = Lab(browser, tmp_path, [Path(sys.executable).with_name("coro"), "start", "."])
    for name, content in older_course(tmp_path / "older", *WORK).contents().items():
        write_whole(lab.folder / name, content)
    monkeypatch.setattr(os, "environ", lab.env)
    update = ["update", str(lab.folder)]
    with lab:
        assert "There are newer lessons" in lab.log.read_text("utf-8")
        for name, asked in WORK.items():
            notebook = lab.open(name)
            work_in(notebook, *asked)
            if name == POLICIES:
                practice = notebook.cell(find(notebook, "practice(seed"))
                practice.get_by_role("button", name="Next").click()
                expect(practice).to_contain_text("Practice 2")
                # The place comes from the kernel after the question does.
                expect(practice).to_contain_text("You are at practice 2.")
            is_saved(notebook)
        assert main(update) == 1 and not (lab.folder / "before-update").exists()

        lab.stop()
        assert main(update) == 0
        lab.start()
        notebook = lab.visit(f"{lab.url}?token=t{lab.token}")
        # JupyterLab restores its tabs first, and then opens the one in its address.
        notebook.wait_for_tab(POLICIES)
        notebook.wait_for_kernel()
        finds_work_in(notebook, *WORK[POLICIES])
        notebook.run_all()
        practice = notebook.cell(find(notebook, "practice(seed"))
        expect(practice.get_by_role("button", name="Next")).to_be_enabled()
        expect(practice).to_contain_text("Practice 2")
        notebook = lab.open(GENERATORS)
        finds_work_in(notebook, *WORK[GENERATORS])

        # A tab that is open all the same cannot save over an update without asking.
        monkeypatch.setattr("coro.commands.layout.ROOT", tmp_path / "older")
        assert main([*update, "--tabs-closed"]) == 0
        notebook.page.evaluate(f"void {PANEL}.context.save().catch(() => null)")
        expect(notebook.page.locator(".jp-Dialog")).to_contain_text("File Changed")


def test_the_browser_edition_offers_the_update(browser, exported, tmp_path):
    site, newer = tmp_path / "site", files_in(exported / "live")
    course = older_course(tmp_path / "older", *WORK)
    older = newer | {f"files/{name}": course.lesson_file(name) for name in WORK}
    (plugin,) = (path for path in newer if path.endswith("/updates.js"))
    older[plugin] = b"export default () => {};"
    write_all(site / "live", older | {"export.json": listing(older)})
    # The older a file is, the longer a browser uses its copy without asking.
    for path in site.rglob("*"):
        os.utime(path, (1e9, 1e9))
    with Host(site) as host, Visitor(browser, host, secure=False) as visitor:
        notebook = visitor.open(GENERATORS)
        page = notebook.page
        work_in(notebook, *WORK[GENERATORS])
        is_saved(notebook)
        read = """path => jupyterapp.serviceManager.contents.get(path, {content: true})
            .then(file => JSON.stringify(file.content))"""
        assert "slpi" in page.evaluate(read, POLICIES)

        write_all(site / "live", newer)
        notebook = visitor.reload(notebook)
        assert "slpi" not in page.evaluate(read, POLICIES)
        assert "slpi" in page.evaluate(read, GENERATORS)
        other = visitor.context.new_page()
        other.goto(visitor.address("docs/glossary.md"))
        other.get_by_role("button", name="Update", exact=True).wait_for()
        offer = page.get_by_role("button", name="Update", exact=True)
        offer.click()
        dialog = page.locator(".coro-update")
        expect(dialog).to_contain_text("open in another tab")
        other.close()
        dialog.get_by_role("button", name="OK").click()

        write(notebook, find(notebook, "## Recap"), "Not saved yet")
        # This is more than a cell may print.
        page.evaluate(f"{PANEL}.model.setMetadata('mine', 'x'.repeat(1_100_000))")
        offer.wait_for()  # The page asks the site again before it makes the offer.
        page.route("**/files/03_*", lambda route: route.fulfill(status=503))
        offer.click()
        expect(dialog).to_contain_text("The site gave error 503")
        page.unroute("**/files/03_*")
        dialog.get_by_role("button", name="OK").click()
        offer.click()
        expect(dialog.locator("h2")).to_have_text("The update is done", timeout=120_000)
        expect(dialog).to_contain_text("kept your 1 answer, 1 edited cell")
        dialog.get_by_role("button", name="OK").click()
        notebook.wait_for_tab(GENERATORS)
        finds_work_in(notebook, *WORK[GENERATORS])
        assert find(notebook, "Not saved yet")
        backup = json.loads(page.evaluate(read, f"before-update/1/{GENERATORS}"))
        assert "slpi" in str(backup) and "Not saved yet" in str(backup)
