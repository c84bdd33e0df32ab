"""The refresh script, and nbval on what it writes."""

import copy
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from lesson_code import ROOT
from nbconvert.filters import strip_ansi
from nbformat.v4 import new_code_cell, new_notebook
from refresh import refresh

WIDGET = """\
from coro.views.portable import PortableBox
form = {"text/plain": "a box", "text/html": "<b>a box</b>", "image/png": b"picture"}
PortableBox([], static_form=lambda: form)"""
PRINTS = "for word in 'ab':\n    print(word, flush=True)"
FAILS = """\
import coro, json
scheduler = coro.Scheduler()
scheduler.spawn(json.loads(text) for text in "{")
scheduler.run()"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("refresh") / "00_demo.ipynb"
    cells = [
        new_code_cell(WIDGET, metadata={"slideshow": {"slide_type": "subslide"}}),
        new_code_cell(PRINTS, metadata={"slideshow": {"slide_type": "-"}}),
        new_code_cell(FAILS, metadata={"tags": ["raises-exception"], "scrolled": True}),
    ]
    nbformat.write(new_notebook(cells=cells), path)
    assert refresh(path).endswith("rewritten")
    return path


def nbval(path):
    shutil.copy(ROOT / "conftest.py", path.parent)
    command = [sys.executable, "-m", "pytest", "-q", "-c", ROOT / "pyproject.toml"]
    options = ["-p", "no:cacheprovider", "--rootdir", path.parent, path]
    return subprocess.run(command + options, capture_output=True, text=True).stdout


def test_a_second_refresh_changes_nothing(lesson):
    before = lesson.read_bytes()
    assert refresh(lesson).endswith("unchanged")
    assert lesson.read_bytes() == before


def test_only_what_is_the_same_everywhere_is_kept(lesson):
    widget, prints, fails = nbformat.read(lesson, as_version=4).cells
    assert set(widget.outputs[0].data) == {"text/plain", "image/png"}
    assert [output.text for output in prints.outputs] == ["a\nb\n"]
    assert widget.metadata == {"slideshow": {"slide_type": "slide"}}
    assert prints.metadata == {"slideshow": {"slide_type": ""}}
    assert fails.metadata == {"tags": ["raises-exception"]}
    traceback = strip_ansi("\n".join(fails.outputs[0].traceback))
    files = re.findall(r"^File (\S+):\d+", traceback.replace("\\", "/"), re.M)
    assert {"coro/scheduler.py", "json/decoder.py"} <= set(files)


def test_nbval_passes_it_but_for_a_widget_or_an_error_that_changed(lesson, tmp_path):
    notebook = nbformat.read(lesson, as_version=4)
    widget, _, fails = copy.deepcopy(notebook.cells)
    widget.update(id="widget", source=WIDGET.replace('"a box"', '"a bag"'))
    fails.update(id="fails", source="raise KeyError")
    notebook.cells += [widget, fails]
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    assert nbval(tmp_path / "changed.ipynb").startswith("...FF")
