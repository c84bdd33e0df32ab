"""Lesson 20, solved and run in JupyterLab, serves a chat to two tabs of a browser."""

import nbformat
import pytest
from lesson_code import read_lesson
from playwright.sync_api import expect

from coro.course import solved

MARKUP = '<img src=x onerror="document.title=1"> <i>你好</i> &amp;'


@pytest.fixture(scope="module")
def notebook(lab):
    nbformat.write(solved(read_lesson("20")), lab.folder / "20.ipynb")
    notebook = lab.open("20.ipynb")
    notebook.run_all()
    yield notebook
    notebook.close()


def index_of(notebook, text):
    cells = notebook.contents.cells
    (index,) = (i for i, cell in enumerate(cells) if text in cell.source)
    return index


def open_tab(notebook):
    link = notebook.output(index_of(notebook, 'start_chat("')).get_by_role("link")
    with notebook.page.context.expect_page() as opened:
        link.click()
    expect(opened.value.get_by_role("status")).to_have_text("Served by my_loop.py")
    return opened.value


def say(tab, text):
    tab.get_by_label("Message").fill(text)
    tab.keyboard.press("Enter")


def test_two_tabs_chat_in_plain_text_and_another_sites_page_cannot(notebook):
    ada, bo = open_tab(notebook), open_tab(notebook)
    assert ada.url.startswith("http://127.0.0.1:")
    say(ada, "Hello, Bo!")
    expect(bo.locator("#messages p")).to_have_text(["AdaHello, Bo!"])

    # JupyterLab has another port, so to the chat its page is a stranger's.
    with notebook.page.expect_response(f"{ada.url}say") as refused:
        notebook.page.evaluate(
            "url => fetch(url, {method: 'POST', mode: 'no-cors', body: 'text=no'})"
            ".then(() => null)",
            f"{ada.url}say",
        )
    assert refused.value.status == 403

    bo.get_by_label("Your name").fill("<u>Bo</u>")
    say(bo, MARKUP)
    for tab in (ada, bo):
        lines = ["AdaHello, Bo!", f"<u>Bo</u>{MARKUP}"]
        expect(tab.locator("#messages p")).to_have_text(lines)
        expect(tab.locator("#messages :is(img, i, u)")).to_have_count(0)

    bo.close()
    say(ada, "Bye")
    expect(ada.locator("#messages p")).to_have_count(3)
    ada.reload()
    expect(ada.locator("#messages p")).to_have_count(3)
    expect(ada.get_by_label("Your name")).to_have_value("Ada")
    third = open_tab(notebook)
    expect(third.get_by_label("Your name")).to_have_value("Cy")
    third.close()
    ada.close()


def test_an_edit_of_the_file_survives_run_all_and_serves_the_next_chat(lab, notebook):
    old = open_tab(notebook)
    path = lab.folder / "my_loop.py"
    line = "async def sock_sendall(self, sock, data):\n"
    edited = path.read_text().replace(line, f"{line}        print(data)\n")
    path.write_text(edited)
    notebook.run_all()
    assert path.read_text() == edited
    expect(old.get_by_role("status")).to_have_text("The chat has stopped.")

    tab = open_tab(notebook)
    notebook.run(index_of(notebook, "import asyncio"))
    say(tab, "through my own loop")
    cell = notebook.cell(index_of(notebook, 'start_chat("'))
    expect(cell).to_contain_text("through my own loop")
