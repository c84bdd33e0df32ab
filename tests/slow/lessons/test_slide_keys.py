"""The keys in the teaching guide work on slides, whatever was last clicked."""

import pytest
from lab import PANEL, PROJECTOR, Notebook
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from slides import part

FORWARD = ["ArrowRight", "ArrowDown", "Space", "PageDown"]
BACK = ["ArrowLeft", "ArrowUp", "Shift+Space", "PageUp"]
CLICKER = ["PageDown", "PageUp"]

IMPORTS = """\
from ipywidgets import Dropdown, IntSlider, Text, VBox
from coro.course import quiz
from coro.views import Stepper"""

# What is clicked, the cell that holds it, and where.
CLICKS = {
    "vote": ('quiz("spawn_then_run")', ".coro-choices summary"),
    "slider": ("IntSlider(2, 1, 6)", ".noUi-handle"),
    "menu": ("Dropdown(options='abc')", "select"),
    "text box": ("Text()", "input"),
    "stepper": ("Stepper(n for n in range(3))", ".stepper"),
    "edit": ("6 * 7", ".cm-content"),
    "margin": ("'margin'", None),
}
KEEP_THE_ARROWS = ("text box", "stepper", "edit")


def index_of(what):
    return 2 + 2 * list(CLICKS).index(what)


@pytest.fixture(scope="module", params=["at first", "after a reload"])
def notebook(request, lab):
    """Each thing to click has a slide, with an explanation that follows it."""
    cells = [
        part("skip", new_code_cell(IMPORTS)),
        part("slide", new_markdown_cell("Go")),
    ]
    for what, (source, _) in CLICKS.items():
        cells.append(part("slide", new_code_cell(source)))
        cells.append(part("fragment", new_markdown_cell(f"About the {what}.")))
    lab.write("keys.ipynb", *cells)
    notebook = lab.open("keys.ipynb", size=PROJECTOR)
    notebook.run_all()
    notebook.select(1)
    notebook.present()
    if request.param == "after a reload":
        notebook.save()
        notebook = Notebook(notebook.page, notebook.page.url)
        notebook.page.locator(".jp-Deck .jp-deck-mod-visible").first.wait_for()
    yield notebook
    assert notebook.errors == []
    notebook.close()


def click(notebook, what):
    notebook.select(index_of(what))
    # Until the deck has turned, a click would land on the slide before.
    cell = notebook.page.locator(".jp-deck-mod-onscreen").first
    expect(cell).to_contain_class("jp-mod-active")
    if target := CLICKS[what][1]:
        cell.locator(target).first.click()
        if what == "menu":
            notebook.page.keyboard.press("Enter")
    else:
        notebook.page.mouse.click(640, 650)
    assert notebook.selected == index_of(what)
    return cell


def arrives_at(notebook, index):
    there = f"{PANEL}.content.activeCellIndex === {index}"
    notebook.page.wait_for_function(there, timeout=30_000)


@pytest.mark.parametrize("what", CLICKS)
def test_each_key_moves_by_one_cell(notebook, what):
    for key in FORWARD + BACK:
        click(notebook, what)
        if what in KEEP_THE_ARROWS and key not in CLICKER:
            notebook.page.keyboard.press("Escape")
        notebook.page.keyboard.press(key)
        arrives_at(notebook, index_of(what) + (1 if key in FORWARD else -1))
        if key in FORWARD:
            expect(notebook.page.get_by_text(f"About the {what}.").last).to_be_visible()
    # The keys stay with the slides from there on.
    notebook.page.keyboard.press("ArrowRight")
    arrives_at(notebook, index_of(what))


@pytest.mark.parametrize("what", CLICKS)
def test_the_cell_runs_and_with_shift_the_slides_go_on(notebook, what):
    index = index_of(what)
    count = f"{PANEL}.content.widgets[{index}].model.executionCount"
    for key, moves in [("ControlOrMeta+Enter", 0), ("Shift+Enter", 1)]:
        before = notebook.page.evaluate(count)
        click(notebook, what)
        notebook.page.keyboard.press(key)
        notebook.page.wait_for_function(f"{count} > {before}", timeout=30_000)
        assert notebook.selected == index + moves


def test_an_editor_a_text_box_and_a_stepper_keep_the_arrows(notebook):
    keyboard = notebook.page.keyboard
    cell = click(notebook, "edit")
    for key in ["ControlOrMeta+a", *"6*7", "ArrowLeft", "1", "Space", "+", "Space"]:
        keyboard.press(key)
    keyboard.press("ControlOrMeta+Enter")
    expect(cell.locator(".cm-content")).to_have_text("6*1 + 7")
    expect(cell.locator(".jp-OutputArea-output")).to_have_text("13")

    cell = click(notebook, "text box")
    for key in ["b", "ArrowLeft", "a", "Space"]:
        keyboard.press(key)
    expect(cell.locator("input")).to_have_value("a b")

    cell = click(notebook, "stepper")
    for key in ["Home", "ArrowRight", "ArrowRight", "ArrowLeft"]:
        keyboard.press(key)
    expect(cell.locator("input[type=range]")).to_have_value("1")
    assert notebook.selected == index_of("stepper")


def test_a_click_on_the_edge_of_an_output_hides_nothing(notebook):
    cell = click(notebook, "vote")
    output = cell.locator(".jp-OutputArea-output:has(.coro-prediction)")
    box = output.bounding_box()
    for x in range(0, int(box["x"]) + 8, 4):
        notebook.page.mouse.click(x, box["y"] + 30)
        assert notebook.selected == index_of("vote")
        expect(output).to_be_visible()
        expect(cell).not_to_contain_class("jp-mod-outputsScrolled")


def test_a_dialog_keeps_its_keys(notebook):
    click(notebook, "margin")
    notebook.page.evaluate("void jupyterapp.commands.execute('kernelmenu:restart')")
    expect(notebook.page.locator(".jp-Dialog")).to_be_visible()
    notebook.page.keyboard.press("ArrowLeft")
    notebook.page.keyboard.press("Escape")
    expect(notebook.page.locator(".jp-Dialog")).to_have_count(0)
    assert notebook.selected == index_of("margin")


def test_a_link_to_the_next_lesson_leaves_nothing_of_this_one(lab):
    first = part("slide", new_markdown_cell("# One\n\n[Next](two.ipynb)"))
    lab.write("one.ipynb", first)
    lab.write(
        "two.ipynb", *(part("slide", new_markdown_cell(t)) for t in ("Two", "End"))
    )
    notebook = lab.open("one.ipynb", size=PROJECTOR)
    notebook.present()
    notebook.page.get_by_role("link", name="Next").click()
    shown = notebook.page.locator(".jp-RenderedMarkdown:visible")
    expect(shown).to_have_text(["Two"])
    expect(notebook.page.locator(".jp-NotebookPanel:visible")).to_have_count(1)
    notebook.page.keyboard.press("ArrowRight")
    expect(shown).to_have_text(["End"])
