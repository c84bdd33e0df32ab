"""The live edition as a visitor meets it, with every other host blocked."""

import re
from base64 import b64decode

import pytest
from lab import PATIENCE, Notebook
from live import Visitor
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

FILES = """jupyterapp.serviceManager.contents"""
WRITE = """\
import os, pathlib
os.makedirs("made/deep")
pathlib.Path("made/deep/bytes.bin").write_bytes(b"\\xff\\0")
pathlib.Path(".hidden").write_text("kept")
pathlib.Path("notes.txt").write_text("from Python: 打印机", "utf-8")
print(sorted(os.listdir("docs"))[0], "06_scheduler.ipynb" in os.listdir())"""
READ = """\
print(pathlib.Path("notes.txt").read_text("utf-8"), os.listdir("made"))
os.remove("notes.txt")"""
# Keeps each thing that the page says while it loads.
LISTEN = """
window.said = new Set();
new MutationObserver(() => {
    const words = document.getElementById("coro-stage");
    if (words) said.add(words.textContent.replace(/[\\d.]+/g, "N"));
}).observe(document, {childList: true, subtree: true});
"""


def stored(page, path):
    """A file's bytes as the page has them, or None."""
    get = f"path => {FILES}.get(path, {{content: true}}).catch(() => null)"
    if model := page.evaluate(get, path):
        content = model["content"]
        return b64decode(content) if model["format"] == "base64" else content.encode()
    return None


def test_no_name_is_one_that_a_host_hides_and_licences_travel(exported):
    live = exported / "live"
    assert [path for path in live.rglob("*") if path.name[0] in "._"] == []
    assert "Mozilla Public License" in (live / "licenses/pyodide.txt").read_text(
        "utf-8"
    )
    notices = "".join(p.read_text("utf-8") for p in live.glob("licenses/*.txt"))
    # These hold expat, libffi, libmpdec, HACL*, Zstandard, Emscripten and musl.
    holders = ["Thai Open Source", "Red Hat", "Stefan Krah", "HACL* Contributors"]
    holders += ["Meta Platforms", "Emscripten authors", "Rich Felker"]
    assert [holder for holder in holders if holder not in notices] == []
    for name in (
        "anywidget",
        "ipython",
        "jupyterlite_core",
        "jupyterlite_pyodide_kernel",
    ):
        assert any(path.stat().st_size for path in (live / "licenses" / name).iterdir())


def test_from_the_front_page_to_a_stepper_and_on_by_links(visitor, host):
    page = visitor.context.new_page()
    page.add_init_script(LISTEN)
    page.goto(host.url)
    host.served.clear()
    button = page.get_by_role("link", name="Open it live")
    notebook = Notebook(page, button.evaluate("link => link.href"))
    expect(page.locator("#coro-loading")).to_be_hidden(timeout=PATIENCE * 1000)
    said = set(page.evaluate("[...said]"))
    assert {"Downloading Python: N of N MB", "Starting Python: the course"} <= said

    notebook.run(1)
    stepper = notebook.output(1).locator(".coro-stepper")
    stepper.get_by_role("button", name="Step", exact=True).click()
    expect(stepper).to_contain_text("wash rice")
    assert sum(size for _, size in host.served) < 20_000_000
    assert [path for path in host.missing if "/build/" in path] == []

    cells = notebook.contents.cells
    index = next(i for i, c in enumerate(cells) if "docs/glossary.md" in c.source)
    notebook.cell(index).get_by_role("link", name="06 The scheduler").click()
    expect(page).to_have_url(re.compile(r"\?path=06_scheduler.ipynb"))
    page.locator(".lm-TabBar-tab", has_text="00_start").click()
    page.get_by_role("link", name="glossary").first.click()
    glossary = page.locator(".jp-MarkdownViewer")
    expect(glossary.locator("h1")).to_contain_text("Glossary")
    page.set_viewport_size({"width": 400, "height": 700})
    page.reload()
    expect(glossary.locator("h1")).to_contain_text("Glossary", timeout=PATIENCE * 1000)
    expect(page.locator("#coro-loading")).to_be_hidden()
    expect(page.locator(".jp-NotebookPanel")).to_have_count(0)
    assert notebook.errors == []

    expect(page.locator(".jp-DirListing")).to_be_hidden()
    for name in ("Download my work", "Bring work in"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    page.on("dialog", lambda dialog: dialog.accept())  # if a save is still due
    page.go_back()
    expect(page).to_have_url(host.url)


@pytest.mark.parametrize("secure", [False, True], ids=["plain_http", "secure"])
def test_a_cell_and_the_page_see_the_same_files(secure, browser, host):
    with Visitor(browser, host, secure=secure) as visitor:
        pictures = new_markdown_cell(
            "![](diagrams/00_turns.svg) ![](pictures/20_chat.png)"
        )
        visitor.write("demo.ipynb", WRITE, READ, pictures, "%pip install x", "input()")
        notebook = visitor.open("demo.ipynb")
        page = notebook.page
        assert page.evaluate("isSecureContext") == secure
        notebook.run(0)
        expect(notebook.output(0)).to_have_text("asyncio-races.md True")
        assert stored(page, "notes.txt") == "from Python: 打印机".encode()
        assert stored(page, ".hidden") == b"kept"
        assert stored(page, "made/deep/bytes.bin") == b"\xff\0"

        edit = {"type": "file", "format": "text", "content": "from the editor"}
        page.evaluate(f"edit => {FILES}.save('notes.txt', edit)", edit)
        page.evaluate(f"{FILES}.delete('made/deep')")
        notebook.run(1)
        expect(notebook.output(1)).to_have_text("from the editor []")
        assert stored(page, "notes.txt") is None
        assert page.evaluate(f"{FILES}.get('made', {{content: true}})")["content"] == []

        expect(notebook.cell(2).locator("img")).to_have_count(2)
        for picture in notebook.cell(2).locator("img").all():
            expect(picture).not_to_have_js_property("naturalWidth", 0)

        notebook.run(3)
        expect(notebook.output(3)).to_contain_text("RuntimeError: The browser edition")
        if not secure:
            notebook.run(4)
            expect(notebook.output(4)).to_contain_text("RuntimeError: input() cannot")
