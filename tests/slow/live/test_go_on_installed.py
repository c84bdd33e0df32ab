"""From the browser to an install, by the command on the site's own page."""

import os
import shlex
import sys
from pathlib import Path

from lab import PANEL, Lab
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect
from uv import find_uv_bin

from coro.course import lookup

LESSON, EXERCISE = "03_generators.ipynb", "changes"


def test_each_refusal_leads_to_the_sites_page(visitor, host):
    address = f"{host.url}docs/install.html"
    link = new_markdown_cell("It needs an [installed course](docs/install.md).")
    visitor.write("demo.ipynb", link, "import socket; socket.socket()")
    notebook = visitor.open("demo.ipynb")
    notebook.run(1)
    expect(notebook.output(1).locator(f"a[href='{address}']")).to_be_visible()
    with visitor.context.expect_page() as opened:
        notebook.cell(0).get_by_role("link", name="installed course").click()
    expect(opened.value).to_have_url(address)


def test_the_pages_command_opens_the_downloaded_work(visitor, host, browser, tmp_path):
    notebook = visitor.open(LESSON)
    sources = [cell.source for cell in notebook.contents.cells]
    check = next(i for i, s in enumerate(sources) if f'check("{EXERCISE}"' in s)
    answer = f"{lookup(EXERCISE).code}\n# 我的 answer"
    cell = f"{PANEL}.model.cells.get({check - 1}).sharedModel"
    notebook.page.evaluate(f"source => {cell}.setSource(source)", answer)
    with notebook.page.expect_download() as download:
        notebook.page.get_by_role("button", name="Download my work").click()
    zip_path = tmp_path / "Downloads" / download.value.suggested_filename
    download.value.save_as(zip_path)

    page = visitor.context.new_page()
    page.goto(host.url)
    page.get_by_role("link", name="Install the course", exact=True).click()
    program, *words = shlex.split(page.locator("article pre").first.inner_text())
    assert any(word.startswith(f"{host.url}coro_course-") for word in words)
    # Another home folder would hide uv's own settings, so the tilde is filled in here.
    words = [word.replace("~", str(tmp_path)) for word in words]
    lab = Lab(browser, tmp_path, [Path(find_uv_bin()).with_name(program), *words])
    lab.env["UV_PYTHON_DOWNLOADS"] = "never"
    lab.env["PATH"] += os.pathsep + str(Path(sys.executable).parent)
    with lab:
        notebook = lab.visit(f"{lab.url}?token=t{lab.token}")
        assert notebook.page.evaluate(f"{PANEL}.context.path") == LESSON
        assert notebook.contents.cells[check - 1].source == answer
        prefix = notebook.evaluate("__import__('sys').prefix")
        assert prefix != sys.prefix
        assert notebook.evaluate("__import__('coro').__file__").startswith(prefix)
        notebook.run_all()
        expect(notebook.cell(check)).to_contain_text(f"{EXERCISE}: passed")
        assert notebook.page.evaluate("jupyterapp.hasPlugin('coro-course:saving')")
    said = lab.log.read_text("utf-8")
    assert "coro: " not in said and "newer lessons" not in said
