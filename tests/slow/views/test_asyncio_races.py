"""Finding and playing an asyncio race in real JupyterLab."""

import shutil

import asyncio_races
from playwright.sync_api import expect
from workbench import open_notebook, run, show


def test_the_reader_ends_the_waits_of_an_asyncio_program(lab):
    shutil.copy(asyncio_races.__file__, lab.folder)
    notebook = open_notebook(lab, "races.ipynb", "", "")
    run(notebook, "import asyncio\nfrom asyncio_races import *\nfrom coro import aio")
    view = show(notebook, "ManualStepper(search_box(), lambda shown: shown == 'old')")
    view.click("Run main", "Run search #2", "Run search #3")
    expect(view.button("End the wait of search #2")).to_contain_text("End wait")
    view.click("End the wait of search #2", "Run search #2", "Undo", "Undo")

    found = run(notebook, "await asyncio.sleep(0.01)\naio.explore(cache())", cell=2)
    expect(found).to_contain_text("gave 2")

    view.click("End the wait of search #3", "Run search #3")
    view.click("End the wait of search #2", "Run search #2", "Run main")
    verdict = view.host.get_by_role("alert")
    expect(verdict).to_have_text("✓ Goal reached. The outcome is 'old'.")
    view.click("Reset")
    view.is_at(0)
    assert notebook.errors == []


def test_verify_tells_a_deadlock_in_a_cell(lab):
    shutil.copy(asyncio_races.__file__, lab.folder)
    notebook = open_notebook(lab, "verify.ipynb", "")
    run(notebook, "from asyncio_races import *\nfrom coro import aio")
    told = run(notebook, "aio.verify(two_locks)", cell=1)
    expect(told).to_contain_text("`two_locks` ends in a deadlock")
    expect(told).to_contain_text("(`knife`), held by `eat` (task 3). (`eat`, asyncio_")
