"""On a host that serves it badly, the live edition says what is wrong."""

import re
import subprocess
import sys
from http.server import SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest
from lab import PATIENCE
from live import Visitor
from playwright.sync_api import expect

# As on a Windows machine whose registry gives these endings a wrong type.
ON_A_BAD_SYSTEM = """\
import mimetypes, runpy, sys
for ending in ".js .mjs .wasm .css .svg .json .html".split():
    mimetypes.add_type("text/plain", ending)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")"""


def trouble(page):
    return page.locator("#coro-trouble")


def test_the_sites_own_server_ignores_the_systems_types(exported, browser):
    command = [sys.executable, "-c", ON_A_BAD_SYSTEM, exported / "serve.py", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as server:
        try:
            port = re.search(r"localhost:(\d+)", server.stdout.readline())[1]
            host = SimpleNamespace(url=f"http://127.0.0.1:{port}/")
            with Visitor(browser, host) as visitor:
                notebook = visitor.open("00_start.ipynb")
                expect(notebook.page.locator("#coro-loading")).to_be_hidden()
                expect(trouble(notebook.page)).to_have_count(0)
        finally:
            server.kill()


@pytest.mark.parametrize("ending", [".js", ".css"])
def test_a_wrong_type_is_named_and_is_forgotten_once_it_is_mended(
    ending, visitor, monkeypatch
):
    page = visitor.context.new_page()
    with monkeypatch.context() as patch:
        patch.setitem(SimpleHTTPRequestHandler.extensions_map, ending, "text/plain")
        page.goto(visitor.address("docs/glossary.md"))
        expect(trouble(page)).to_contain_text(
            f"sends {ending} files as text/plain", timeout=PATIENCE * 1000
        )
        expect(page.locator("#coro-loading")).to_be_hidden()
    page.reload()
    expect(page.locator(".jp-MarkdownViewer h1")).to_be_visible(timeout=PATIENCE * 1000)
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    expect(trouble(page)).to_have_count(0)


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("python/wasm.bin", "wasm.bin gave error 404"),
        ("page/page.js", "page.js did not load"),
        ("saving.js", "the part that saves your work did not load"),
    ],
)
def test_a_part_that_does_not_arrive_is_named(part, words, browser, host):
    # A service worker's requests would go round the route.
    with Visitor(browser, host, secure=False) as visitor:
        page = visitor.context.new_page()
        page.route(f"**/{part}", lambda route: route.fulfill(status=404))
        page.goto(visitor.address("docs/glossary.md"))
        expect(trouble(page)).to_contain_text(words, timeout=PATIENCE * 1000)


def test_a_part_that_never_answers_ends_in_advice(visitor):
    page = visitor.context.new_page()
    page.route("**/config-utils.js*", lambda route: None)
    page.goto(visitor.address("00_start.ipynb"), wait_until="domcontentloaded")
    advice = page.get_by_text("This is taking long")
    expect(advice).to_be_hidden()
    advice.evaluate("advice => advice.getAnimations()[0].finish()")
    expect(advice).to_be_visible()


@pytest.mark.parametrize("name", ["live/index.html", "live/lab/index.html"])
def test_opened_from_disk_it_says_that_it_needs_a_server(name, exported, page):
    page.goto((exported / name).as_uri(), wait_until="commit")
    expect(trouble(page)).to_contain_text("The live edition needs a web server")
    expect(trouble(page)).to_be_visible()
