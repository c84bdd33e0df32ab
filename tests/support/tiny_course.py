"""A course of two tiny lessons, which stands in for the real one."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coro.commands import layout
from coro.commands.site import files

PAGES = {"index.html", "00_one.html", "01_two.html", "docs/glossary.html"}
OPENING = """\
# 00 · One

You have a list. What is in `it`? Read [on](01_two.ipynb#Two,-too), or look up
[a word](../docs/glossary.md), but not in [the notes](../docs/lesson-notes.md)."""


@pytest.fixture
def course(tmp_path, monkeypatch):
    root = tmp_path / "course"
    (root / "notebooks").mkdir(parents=True)
    (root / "docs").mkdir()
    (root / "docs/glossary.md").write_text("# Words\n[Back](../notebooks/00_one.ipynb)")
    write(root, "00_one", OPENING, "print('<script>打印机</script>')")
    write(root, "01_two", "# 01 · Two\n## Two, too", "6 * 7")
    monkeypatch.setattr(layout, "ROOT", root)
    monkeypatch.setattr(layout, "HANDOUTS", ("glossary.md",))
    return root


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(files, "execute", lambda notebook, beside: notebook)


@pytest.fixture
def site(tmp_path):
    return tmp_path / "网站 site"


def write(root, name, prose, code="1", **markdown):
    cells = [new_markdown_cell(prose, **markdown), new_code_cell(code)]
    nbformat.write(new_notebook(cells=cells), root / f"notebooks/{name}.ipynb")


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")
