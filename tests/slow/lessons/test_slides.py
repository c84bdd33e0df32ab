"""Every lesson presents in JupyterLab, and each of its slides suits a projector."""

import re
import shutil

import nbformat
import pytest
from lab import PROJECTOR
from lesson_code import LESSONS, ROOT
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from slides import faults, measure, part, slides_of
from workbench import IMPORTS, View

from coro.commands.live.trees import write_all
from coro.commands.material import read_course


@pytest.fixture(scope="module")
def course(lab):
    course = read_course()
    write_all(lab.folder, course.files)
    return course


@pytest.fixture
def show(lab, course):
    """Opens a notebook in a new page, so that no test inherits another's focus."""
    shown = []

    def show(name):
        if shown:
            shown.pop().close()
        shown.append(lab.open(name, size=PROJECTOR))
        return shown[0]

    yield show
    for notebook in shown:
        notebook.close()


def resize(notebook, width, height):
    notebook.page.set_viewport_size({"width": width, "height": height})


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_slide_fits_and_can_be_read(lab, show, course, path):
    nbformat.write(course.lessons[path.name], lab.folder / path.name)
    notebook = show(path.name)
    notebook.run_all()
    cells = notebook.contents.cells
    slides = measure(notebook)
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    assert [s.cells for s in slides] == [[c.id for c in s] for s in slides_of(cells)]
    assert faults(slides) == {}
    # A name that the run has no pane for would be passed over in silence.
    for cell in cells:
        if named := re.search(r"panes-([\w-]+)", str(cell.metadata.get("tags"))):
            (slide,) = (slide for slide in slides if cell.id in slide.cells)
            assert len(slide.panes) == len(named[1].split("-")), cell.source


def test_a_lesson_fits_other_screens_when_it_is_opened_again(lab, show):
    lesson = read_course().lessons["13_races.ipynb"]
    # These hold a prediction, a diagram, a timeline and both kinds of stepper.
    lesson.cells = lesson.cells[: [c.id for c in lesson.cells].index("l13-21")]
    nbformat.write(lesson, lab.folder / "again.ipynb")
    notebook = show("again.ipynb")
    notebook.run_all()
    notebook.save()
    notebook = show("again.ipynb")
    for width, height, scale in (1024, 768, 0.77), (1280, 800, 1), (3840, 2160, 3):
        resize(notebook, width, height)
        assert faults(measure(notebook), scale) == {}, width


def test_a_stepper_shows_a_few_panes_on_a_slide_and_all_of_them_off_it(lab, show):
    shutil.copy(ROOT / "tests/support/programs.py", lab.folder)
    sources = [
        "Stepper(conveyor())",
        "Stepper(crowd(12, 2), on_slides='tasks')",
        "ManualStepper(dinner, 'deadlock', on_slides='locks events')",
    ]
    cells = [part("slide", new_code_cell(source)) for source in sources]
    lab.write("panes.ipynb", part("skip", new_code_cell(IMPORTS)), *cells)
    notebook = show("panes.ipynb")
    notebook.run_all()
    slides = measure(notebook)
    assert faults(slides) == {}
    assert [slide.panes for slide in slides] == [
        ["Code", "Tasks", "Blocked", "Channels"],
        ["Tasks"],
        ["Locks"],
    ]

    manual = View(notebook.output(3).locator(".coro-stepper"))
    manual.click("Code", "Locks")
    manual(".choice").first.click()
    manual.is_at(1)
    expect(manual("section")).to_have_class(["pane code"])
    notebook.select(2)
    crowd = View(notebook.output(2).locator(".coro-stepper"))
    expect(crowd(".tasks header")).to_contain_text("more not shown")

    notebook.command("deck:stop")
    expect(crowd(".card:visible")).to_have_count(12)
    expect(crowd(".code")).to_be_visible()
    expect(crowd.button("Code")).to_have_count(0)
    assert notebook.errors == []


def test_a_slide_that_is_too_tall_too_wide_or_too_small_is_noticed(lab, show):
    cells = [new_code_cell(source) for source in ["1", "1\n" * 60, "1" * 200]]
    cells += [new_markdown_cell("<small>print</small>")]
    cells += [new_markdown_cell(f"<details>{'line<br>' * 40}</details>")]
    lab.write("sizes.ipynb", *(part("slide", cell) for cell in cells))
    found = [list(slide.faults()) for slide in measure(show("sizes.ipynb"))]
    assert found == [[], ["too tall"], ["cut"], ["too small"], ["too tall"]]
