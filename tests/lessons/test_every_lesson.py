"""The rules that every committed lesson follows. Pick one lesson with `-k 06_`."""

import ast
import json
import re
import sys
from pathlib import Path
from urllib.parse import quote

import nbformat
import pytest
from lesson_code import LESSONS, ROOT, tagged
from nbconvert.filters import markdown2html
from refresh import committed
from slides import slide_type

from coro.commands.layout import HANDOUTS, files_beside

MAX_LINES = 30
IGNORED = "nbval-ignore-output"
RAISES = "raises-exception"


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def lesson(path):
    return nbformat.read(path, as_version=4)


@pytest.fixture
def code(lesson):
    return [cell for cell in lesson.cells if cell.cell_type == "code"]


def links(cell):
    if cell.cell_type != "markdown":
        return []
    return re.findall(r'(?:href|src)="([^"#]+)', markdown2html(cell.source))


def test_the_lessons_are_numbered_from_00_and_the_folder_holds_no_other_notebook():
    files = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
    assert len(LESSONS) >= 17
    assert [name[:3] for name in files] == [f"{n:02}_" for n in range(len(LESSONS))]


def test_it_is_as_the_refresh_script_leaves_it(path, lesson, code):
    nbformat.validate(json.loads(path.read_bytes()))
    assert lesson == committed(lesson), "run scripts/refresh.py"
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))


def test_no_widget_is_left_that_needs_a_kernel(code):
    for cell in code:
        kinds = [kind for output in cell.outputs for kind in output.get("data", ())]
        widgets = [kind for kind in kinds if "widget" in kind]
        assert not widgets, f"put it in a PortableBox:\n{cell.source}"


def test_it_has_a_title_a_recap_and_a_way_on(path, lesson):
    assert lesson.cells[0].source.startswith(f"# {path.name[:2]} · ")
    assert any(re.search("^## Recap$", cell.source, re.M) for cell in lesson.cells)
    if following := LESSONS[LESSONS.index(path) + 1 :]:
        assert following[0].name in links(lesson.cells[-1])


def test_its_links_lead_to_files_that_a_learner_gets(lesson):
    handed_out = {path.name for path in LESSONS} | {f"../docs/{n}" for n in HANDOUTS}
    handed_out |= {quote(name) for name in files_beside(ROOT / "notebooks")}
    found = {link for cell in lesson.cells for link in links(cell)}
    assert {link for link in found if not link.startswith("https://")} <= handed_out


def test_every_cell_has_its_place_in_the_slides(lesson):
    kinds = [slide_type(cell) for cell in lesson.cells]
    assert kinds[0] == "slide"
    assert set(kinds) <= {"slide", "fragment", "", "skip"}


def test_every_code_cell_fits_a_projector(code):
    for cell in code:
        lines = cell.source.splitlines()
        assert 0 < len(lines) <= MAX_LINES, cell.source
        assert max(map(len, lines)) <= 88, cell.source


def test_no_cell_hides_from_nbval(code):
    needs = {"needs-threads", "needs-processes", "needs-sockets"}
    for cell in code:
        tags = cell.metadata.get("tags", ())
        assert {t for t in tags if not t.startswith(("print-step-", "panes-"))} <= {
            "exercise",
            "in-jupyter",
            IGNORED,
            RAISES,
            *needs,
        }
        assert "NBVAL_" not in cell.source


def test_errors_are_shown_only_where_nbval_compares_their_type_and_message(code):
    for cell in code:
        errors = [output for output in cell.outputs if output.output_type == "error"]
        assert len(errors) == tagged(cell, RAISES), cell.source
        assert not (errors and tagged(cell, IGNORED)), cell.source


def test_a_cell_whose_output_varies_asserts_its_claim(code):
    for cell in code:
        if tagged(cell, IGNORED):
            nodes = ast.walk(ast.parse(cell.source))
            assert any(isinstance(node, ast.Assert) for node in nodes), cell.source


def test_it_holds_no_path_or_address_from_a_machine(lesson, code):
    for cell in code:
        for output in cell.outputs:
            output.get("data", {}).pop("image/png", None)
    text = re.sub(r"base64,[\w+/=]+", "", json.dumps(lesson))
    folders = [f"{folder}/" for folder in (ROOT, Path.home(), sys.base_prefix)]
    marks = ["/tmp/", "/home/", "/Users/", "~/", "site-packages", "ipykernel_"]
    assert [mark for mark in folders + marks if mark in text] == []
    for cell in code:
        assert not re.search(r" at 0x[0-9a-f]{6}", json.dumps(cell.outputs)), (
            cell.source
        )
