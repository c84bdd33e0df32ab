"""Every lesson presents in JupyterLab, and each of its slides fits a projector."""

import nbformat
import pytest
from lab import PROJECTOR
from lesson_code import LESSONS
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from slides import slide_type, walk

from coro.commands.material import read_course


def part(kind, cell):
    cell.metadata.slideshow = nbformat.from_dict({"slide_type": kind})
    return cell


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_no_slide_overflows(lab, path):
    course = read_course()
    nbformat.write(course.lessons[path.name], lab.folder / path.name)
    for name, content in course.files.items():
        (lab.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (lab.folder / name).write_bytes(content)
    notebook = lab.open(path.name, size=PROJECTOR)
    try:
        notebook.run_all()
        cells = notebook.contents.cells
        slides = list(walk(notebook))
    finally:
        notebook.close()
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    assert sorted(index for slide in slides for index in slide.cells) == [
        index for index, cell in enumerate(cells) if slide_type(cell) != "skip"
    ]
    assert [slide for slide in slides if slide.overflows] == []


def test_a_slide_that_is_too_tall_or_too_wide_is_noticed(lab):
    sources = ["1", "1\n" * 60, "1" * 200]
    lab.write("sizes.ipynb", *(part("slide", new_code_cell(s)) for s in sources))
    notebook = lab.open("sizes.ipynb", size=PROJECTOR)
    faults = [(slide.too_tall > 0, slide.too_wide > 0) for slide in walk(notebook)]
    assert faults == [(False, False), (True, False), (False, True)]


def test_keys_turn_slides_and_run_cells_but_leave_an_editor_alone(lab):
    lab.write(
        "keys.ipynb",
        part("slide", new_markdown_cell("# One")),
        part("slide", new_markdown_cell("# Two")),
        part("slide", new_code_cell("6 * 7")),
    )
    notebook = lab.open("keys.ipynb", size=PROJECTOR)
    notebook.present()
    notebook.cell(0).focus()
    slide = notebook.page.locator(".jp-deck-mod-onscreen")
    keyboard = notebook.page.keyboard
    for key, text in [
        ("Space", "Two"),
        ("Shift+Space", "One"),
        ("PageDown", "Two"),
        ("ArrowLeft", "One"),
        ("ArrowDown", "Two"),
        ("ArrowRight", "6 * 7"),
        ("ControlOrMeta+Enter", "42"),
    ]:
        keyboard.press(key)
        expect(slide).to_contain_text(text)

    slide.locator(".cm-content").click()
    for key in ["End", "ArrowLeft", "1", "Space", "+", "Space", "ControlOrMeta+Enter"]:
        keyboard.press(key)
    expect(slide.locator(".cm-content")).to_have_text("6 * 1 + 7")
    expect(slide.locator(".jp-OutputArea-output")).to_have_text("13")
    expect(slide.locator(".cm-content")).to_have_css("font-size", "20px")
