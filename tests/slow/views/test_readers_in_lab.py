"""Our outputs in JupyterLab: with a screen reader, by keyboard, and on paper."""

import pytest
from lab import PANEL, PROJECTOR
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from readers import SETTLED, cut_off, put_on_paper, serious, tab_to
from slides import part
from workbench import View, open_notebook, run, show

COURSE = "from coro.course import check, hint, quiz, solution\n"
LONG_CELL = "\n".join(f"line_{n} = '{'wide ' * 30}'" for n in range(150))


@pytest.fixture(scope="module")
def notebook(lab):
    notebook = open_notebook(lab, "readers.ipynb", "", "")
    yield notebook
    assert notebook.errors == []


def from_its_cell(notebook):
    """Put the focus where Esc does, and give the function that presses a key."""
    notebook.cell(1).focus()
    return notebook.page.keyboard.press


def test_a_drawn_timeline_has_its_words(notebook):
    picture = run(notebook, "timeline(ping_pong(1))").get_by_role("img")
    expect(picture).to_have_accessible_name(
        "This timeline ends at step 4. ping runs in steps 1, 3. ping waits for a turn "
        "in step 2. After step 3, ping is done. pong runs in steps 2, 4. pong waits "
        "for a turn in steps 1, 3. After step 4, pong is done."
    )


def test_a_steppers_timeline_tells_only_the_past(notebook):
    view = show(notebook, "Stepper(ping_pong(1), index=2)")
    chart = view(".timeline").get_by_role("img")
    expect(chart).to_have_accessible_name(
        "ping ran in step 1. ping waited for a turn in step 2. "
        "pong ran in step 2. pong waited for a turn in step 1."
    )
    expect(view(".end:visible")).to_have_count(0)
    view.click("Step")
    expect(view(".end:visible")).to_have_count(1)
    assert chart.get_attribute("aria-label").count("is done") == 1


def test_a_pane_that_scrolls_takes_the_focus_and_the_keys(notebook):
    tall = "def tall():\n" + "    yield\n" * 60
    view = show(notebook, f"{tall}Stepper(tall())")
    press, code = from_its_cell(notebook), view(".code .scroller")
    tab_to(code)
    press("End")
    expect(view(".line").last).to_be_in_viewport()
    press("ArrowRight")
    view.is_at(1)


def test_a_manual_stepper_is_played_by_keyboard(notebook):
    view = show(notebook, "ManualStepper(bank, lost_deposit)")
    press = from_its_cell(notebook)
    tab_to(view("button.choice").first)
    for step, key in enumerate(["Enter", "2", "Space", "2"], start=1):
        press(key)
        view.is_at(step)
    expect(view(".banner")).to_contain_text("Goal reached")


def test_enter_opens_a_prediction_and_a_saved_example(notebook):
    saved = "HTML(ManualStepper(bank).static_form()['text/html'])"
    for source in "quiz('tea_and_soup')", saved:
        output = run(notebook, f"{COURSE}from IPython.display import HTML\n{source}")
        press, fold = from_its_cell(notebook), output.locator("details").first
        tab_to(fold.locator("summary"))
        press("Enter")
        expect(fold).to_have_attribute("open", "")


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_axe_finds_nothing_serious_in_our_outputs(notebook, theme):
    notebook.set_theme(theme)
    notebook.page.set_viewport_size({"width": 768, "height": 3000})
    shown = [
        "Stepper(stuck_dinner(), index=3), ManualStepper(bank), timeline(conveyor())",
        "quiz('tea_and_soup'), hint('take_turns'), solution('take_turns')",
        "check('take_turns', lambda *tasks: None)",
    ]
    output = run(notebook, f"{COURSE}display({', '.join(shown)})")
    expect(output.locator(".stepper")).to_have_count(2)
    output.locator("summary").first.click()
    assert serious(notebook.page, ".jp-OutputArea") == []


def test_a_stepper_in_scroll_mode_is_whole_on_its_slide(lab):
    cell = part("slide", new_code_cell("Stepper(conveyor())"))
    cell.metadata.scrolled = True
    notebook = open_notebook(lab, "scrolled.ipynb", cell, size=PROJECTOR)
    notebook.run(1)
    notebook.present()
    view = View(notebook.output(1).locator(".coro-stepper"))
    expect(view(".switches")).to_be_in_viewport(ratio=1)
    expect(view.button("Step")).to_be_in_viewport(ratio=1)
    assert view.root.bounding_box()["height"] > 500


def test_on_paper_a_stepper_is_at_its_step_and_no_code_is_cut(lab):
    tagged = new_code_cell("Stepper(conveyor())", metadata={"tags": ["print-step-3"]})
    notebook = open_notebook(lab, "paper.ipynb", tagged, LONG_CELL, "'the end'")
    notebook.run(1)
    page, view = notebook.page, View(notebook.output(1).locator(".coro-stepper"))
    put_on_paper(page)
    page.evaluate(SETTLED)
    view.is_at(3)
    expect(page.get_by_role("button")).to_have_count(0)
    expect(page.locator(".cm-line", has_text="line_149")).to_be_visible()
    assert cut_off(page.locator(".jp-Notebook")) == []
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    view.is_at(0)


def test_file_print_has_the_cells_that_jupyterlab_has_not_drawn_yet(lab, notebook):
    cells = [new_markdown_cell(f"Paragraph *{n}*\n\nMore.") for n in range(60)]
    lab.write("long.ipynb", *cells, "last = 1")
    page = notebook.page
    page.evaluate(
        f"""() => {{
            window.requestIdleCallback = () => 0;
            window.print = () => (window.printed = {PANEL}.content.node.textContent);
        }}"""
    )
    notebook.bring_up("long.ipynb")
    page.get_by_text("Paragraph 0").wait_for()
    notebook.command("apputils:print")
    assert "Paragraph 59" in page.evaluate("printed")
    assert "last = 1" in page.evaluate("printed")
