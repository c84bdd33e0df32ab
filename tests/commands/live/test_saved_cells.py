"""A cell that a browser cannot run shows its saved output."""

import json

import pytest
from lesson_code import LESSONS, read_lesson

from coro.commands.live.kernel import saved

CELLS = {cell.id: cell for path in LESSONS for cell in read_lesson(path.name).cells}


@pytest.fixture(autouse=True)
def exported(monkeypatch):
    cells = json.loads(saved.table([{"cells": CELLS.values()}]))
    monkeypatch.setattr(saved, "_cells", lambda: cells)


def test_only_its_definitions_run_and_a_note_leads_the_output(monkeypatch, capsys):
    shown = []
    monkeypatch.setenv("CORO_INSTALL_PAGE", "http://site/a&b")
    monkeypatch.setattr(
        "IPython.display.publish_display_data", lambda data: shown.append(data)
    )
    cell, names = CELLS["l01-16"], {}
    exec("".join(saved.stand_in(f"\n{cell.source}\n".splitlines(True))), names)
    assert set(names) == {"__builtins__", "Thread"}
    assert capsys.readouterr().out == cell.outputs[0].text
    assert [data["text/plain"] for data in shown] == [
        "This cell needs threads, which Python in a browser does not have. "
        "Here is its saved output. To run it, install the course: http://site/a&b"
    ]
    assert '<a href="http://site/a&amp;b"' in shown[0]["text/html"]


def test_an_edited_cell_really_runs():
    lines = CELLS["15-005"].source.replace("hello", "bye").splitlines(True)
    assert saved.stand_in(lines) == lines


def test_no_tag_is_misspelt_and_no_other_cell_has_a_marked_cells_code():
    marked = {cell.source for cell in CELLS.values() if saved.needs(cell)}
    for cell in CELLS.values():
        tags = [t for t in cell.metadata.get("tags", ()) if t.startswith("needs")]
        assert len(tags) == len(saved.needs(cell)), cell.source
        assert bool(tags) == (cell.source in marked), cell.source
