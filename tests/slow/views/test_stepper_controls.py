"""Driving the steppers in real JupyterLab: clicks, keys, themes and slides."""

import re
import shutil
from pathlib import Path

import pytest
from lab import PANEL, PROJECTOR, eventually
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from workbench import View, open_notebook, run, show

LESSONS = Path(__file__).parents[3] / "notebooks"


@pytest.fixture(scope="module")
def opened(lab):
    return open_notebook(lab, "controls.ipynb", "", "")


@pytest.fixture
def notebook(opened):
    yield opened
    errors, opened.errors[:] = list(opened.errors), []
    assert errors == []


def test_the_buttons_and_the_slider(notebook):
    view = show(notebook, "Stepper(ping_pong())")
    expect(view.button("Back")).to_be_disabled()
    view.click("Step", "Step", "Back")
    view.is_at(1)
    view.host.get_by_role("slider", name="Steps shown").fill("8")
    view.is_at(8)
    expect(view.button("Step")).to_be_disabled()
    view.click("Reset")
    view.is_at(0)
    expect(view.sentence).to_have_attribute("aria-live", "polite")


def test_play_runs_to_the_end_and_stops(notebook):
    view = show(notebook, "Stepper(countdown(2))")
    view.click("Play")
    view.is_at(3)
    expect(view.button("Play")).to_be_visible()


def test_keys_step_and_do_not_reach_the_notebook(notebook):
    view = show(notebook, "Stepper(ping_pong(50))")
    view.click("Step")
    keyboard = notebook.page.keyboard
    notebook.page.evaluate(
        "heard = []; document.addEventListener('keydown', e => heard.push(e.key))"
    )
    for key, step in [
        ("ArrowRight", 2),
        ("ArrowDown", 3),
        ("ArrowUp", 2),
        ("ArrowLeft", 1),
        ("End", 102),
        ("ArrowDown", 102),
        ("Home", 0),
        ("ArrowUp", 0),
    ]:
        keyboard.press(key)
        view.is_at(step)
    keyboard.press("Space")
    expect(view.button("Pause")).to_be_visible()
    keyboard.press("Space")
    expect(view.button("Play")).to_be_visible()
    keyboard.press("Escape")
    assert notebook.page.evaluate("heard") == ["Escape"]
    assert notebook.selected == 1


@pytest.mark.parametrize("source", ["Stepper(ping_pong())", "ManualStepper(bank)"])
def test_no_shortcut_changes_the_notebook_but_saving_and_running_work(lab, source):
    notebook = open_notebook(lab, f"keys of {source[:6]}.ipynb", "", "'below'")
    view = show(notebook, source)
    keyboard = notebook.page.keyboard
    view.sentence.click()
    notebook.page.evaluate(
        """done = [];
        jupyterapp.commands.commandExecuted.connect((_, {id}) => done.push(id))"""
    )
    shortcuts = notebook.page.evaluate(
        """jupyterapp.commands.keyBindings
            .filter(({selector}) => selector.includes(".jp-Notebook"))
            .flatMap(({keys}) => keys)"""
    )
    others = set(shortcuts) - {"Escape", "Shift Enter", "Ctrl Enter", "Cmd Enter", ""}
    assert {"R", "M", "X", "Shift M", "Alt Enter", "Ctrl Shift ArrowUp"} <= others
    for shortcut in sorted(others):
        *held, key = shortcut.replace("Ctrl", "Control").replace("Cmd", "Meta").split()
        # Tab moves the focus on, as it must.
        if key != "Tab":
            keyboard.press("+".join([*held, key.lower() if len(key) == 1 else key]))
            assert notebook.page.evaluate("done") == [], shortcut
    assert [cell.source for cell in notebook.contents.cells[1:]] == [source, "'below'"]

    keyboard.press("ControlOrMeta+s")
    notebook.page.wait_for_function("done.includes('docmanager:save')")
    keyboard.press("Shift+Enter")
    expect(notebook.cell(1).locator(".jp-InputPrompt")).to_have_text("[3]:")
    assert notebook.selected == 2
    notebook.close()


def test_a_focused_button_takes_enter_and_space(notebook):
    view = show(notebook, "Stepper(ping_pong())")
    view.button("Step").focus()
    notebook.page.keyboard.press("Enter")
    notebook.page.keyboard.press("Space")
    view.is_at(2)
    expect(view.button("Step")).to_be_focused()


def test_python_sets_and_hears_the_index(notebook):
    view = show(notebook, "s = Stepper(ping_pong())\ns")
    run(notebook, "s.index = 5", cell=2)
    view.is_at(5)
    view.click("Back")
    notebook.cell(2).locator(".cm-content").click()
    # The widget's message and a cell's code may reach the kernel in either order.
    eventually(lambda: notebook.evaluate("s.index") == 4)
    expect(run(notebook, "s.index", cell=2)).to_have_text("4")


def test_a_linked_slider_follows_the_stepper(notebook):
    view = show(
        notebook,
        "import ipywidgets as w\ns, bar = Stepper(ping_pong()), w.IntSlider()\n"
        "w.link((s, 'index'), (bar, 'value'))\nw.VBox([s, bar])",
    )
    view.click("Step", "Step")
    expect(notebook.output(1).locator(".widget-readout")).to_have_text("2")


def test_two_steppers_are_independent(notebook):
    outputs = run(notebook, "t = ping_pong()\ndisplay(Stepper(t), Stepper(t))")
    first, second = (View(outputs.locator(".coro-stepper").nth(n)) for n in (0, 1))
    second.click("Step")
    notebook.page.keyboard.press("ArrowRight")
    second.is_at(2)
    first.is_at(0)


@pytest.mark.parametrize("trace", ["conveyor()", "stuck_dinner(5)", "crowd(20, 1)"])
def test_it_fits_a_laptop_and_nothing_moves_as_it_steps(notebook, trace):
    view = show(notebook, f"Stepper({trace})")
    layouts = view.root.evaluate(
        """root => {
            const step = root.querySelector(".primary");
            const parts = root.querySelectorAll(".controls > *, .story, section");
            const place = (n) =>
                [n.offsetLeft, n.offsetTop, n.offsetWidth, n.offsetHeight];
            const layouts = [];
            do {
                layouts.push(String([...parts].map(place)));
                step.click();
            } while (step.ariaDisabled !== "true");
            return [...layouts, String([...parts].map(place))];
        }"""
    )
    assert len(layouts) > 10
    assert len(set(layouts)) == 1
    room = notebook.page.evaluate(f"{PANEL}.content.node.clientHeight")
    assert view.root.evaluate("root => root.scrollHeight") <= room
    assert view.root.evaluate("root => root.scrollHeight - root.clientHeight") == 0


def test_it_follows_the_theme(notebook):
    view = show(notebook, "Stepper(ping_pong())")
    expect(view(".pane").first).to_have_css("background-color", "rgb(255, 255, 255)")
    notebook.set_theme("dark")
    expect(view(".pane").first).to_have_css("background-color", "rgb(22, 24, 29)")
    expect(view.sentence).to_have_css("color", "rgb(232, 234, 238)")
    notebook.set_theme("light")


def test_be_the_scheduler_miss_undo_and_reach_the_goal(notebook):
    view = show(notebook, "ManualStepper(bank, lost_deposit)")
    verdict = view.host.get_by_role("alert")
    expect(verdict).to_have_text("Goal: Lose one of the two deposits.")
    view.click("Run Ada", "Run Ada")
    expect(view.button("Run Ada")).to_be_disabled()
    view.click("Run Bo", "Run Bo")
    expect(verdict).to_contain_text("The outcome is 20. That is not the goal")
    view.click("Undo", "Undo", "Undo")
    view.is_at(1)
    for key in "212":
        notebook.page.keyboard.press(key)
    expect(verdict).to_have_text("✓ Goal reached. The outcome is 10.")
    # In the notebook, a digit would have turned the cell into a heading.
    assert notebook.contents.cells[1].cell_type == "code"
    view.click("Reset")
    view.is_at(0)


def test_a_manual_stepper_keeps_its_size_whichever_way_the_reader_goes(notebook):
    view = show(notebook, "ManualStepper(dinner, 'deadlock')")
    heights = {view.root.bounding_box()["height"]}
    for schedule in ("Ada Ada Ada Bo Bo Bo", "Ada Bo Ada Bo"):
        for step, name in enumerate(schedule.split(), 1):
            view.click(f"Run {name}")
            view.is_at(step)
            heights.add(view.root.bounding_box()["height"])
        verdict = view.host.get_by_role("alert").text_content()
        view.click("Reset")
    assert verdict == "✓ Goal reached. The tasks are in a deadlock."
    assert max(heights) - min(heights) < 0.5


def test_a_setup_that_does_not_repeat_itself_is_told_in_the_widget(notebook):
    view = show(
        notebook,
        "seats = [1]\nManualStepper(lambda s: [s.spawn(speaker(0, 2)) for _ in seats])",
    )
    run(notebook, "seats.append(2)", cell=2)
    view.click("Run speaker", "Undo")
    expect(view.host.get_by_role("alert")).to_contain_text(re.compile("setup.*repeat"))
    expect(view.button("Run speaker #1")).to_be_disabled()


def test_the_reader_ends_a_wait_and_lets_a_deadline_pass(notebook):
    view = show(notebook, "ManualStepper(hurried)")
    view.click("Run Ada", "Run Bo")
    expect(view.button("End the wait of Bo and run it")).to_contain_text("End wait")
    view.click("Let the deadline of Ada pass")
    expect(view.button("Run Ada")).to_be_enabled()
    # As on a French keyboard, where a digit needs Shift.
    view.root.dispatch_event("keydown", {"key": "1", "shiftKey": True})
    view.is_at(3)
    notebook.page.keyboard.press("2")
    expect(view.host.get_by_role("alert")).to_have_text("The outcome is 'late'.")
    view.click("Reset", "Run Ada", "Let the deadline of Ada pass", "Undo")
    expect(view.button("Let the deadline of Ada pass")).to_be_visible()


def test_an_error_in_the_goal_shows_in_the_widget(notebook):
    source = "wanted = [10]\nManualStepper(bank, lambda b: b == wanted[0])"
    view = show(notebook, source)
    run(notebook, "wanted.clear()", cell=2)
    view.click("Run Ada", "Run Ada", "Run Bo", "Run Bo")
    expect(view.host.get_by_role("alert")).to_contain_text("IndexError")


def test_stepping_needs_no_kernel_and_a_manual_stepper_says_that_it_does(lab):
    notebook = open_notebook(lab, "no_kernel.ipynb", "", "")
    recorded = show(notebook, "Stepper(ping_pong())")
    manual = show(notebook, "ManualStepper(bank)", cell=2)
    notebook.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    recorded.click("Step", "Step")
    recorded.is_at(2)
    assert notebook.errors == []
    manual.click("Run Ada")
    expect(manual.host.get_by_text("run this cell again")).to_be_visible()
    notebook.close()


def test_on_a_slide_clicks_and_keys_step_and_do_not_turn_it(lab):
    slide = {"slideshow": {"slide_type": "slide"}}
    stepper = new_code_cell("Stepper(stuck_dinner(5))", metadata=slide)
    after = new_markdown_cell("The next slide", metadata=slide)
    notebook = open_notebook(lab, "slides.ipynb", stepper, after, size=PROJECTOR)
    notebook.run(1)
    notebook.present()
    view = View(notebook.output(1).locator(".coro-stepper"))
    view.click("Step", "Step", "Reset", "Step")
    for key in ("ArrowRight", "ArrowDown", "ArrowRight", "ArrowLeft"):
        notebook.page.keyboard.press(key)
    view.is_at(3)
    notebook.page.keyboard.press("Space")
    view.click("Pause")
    assert notebook.selected == 1
    expect(view.root).to_be_in_viewport(ratio=0.99)
    notebook.page.keyboard.press("Escape")
    notebook.page.keyboard.press("ArrowRight")
    expect(notebook.page.get_by_text("The next slide").last).to_be_in_viewport()
    assert notebook.selected == 2
    notebook.close()


def test_the_first_lesson_steps_forwards_and_back(lab):
    shutil.copy(LESSONS / "00_start.ipynb", lab.folder)
    notebook = lab.open("00_start.ipynb")
    notebook.run_all()
    cell = next(
        index
        for index, cell in enumerate(notebook.contents.cells)
        for output in cell.get("outputs", ())
        if output.get("data", {}).get("text/plain", "").startswith("Stepper")
    )
    view = View(notebook.output(cell).locator(".coro-stepper"))
    view.click("Step")
    first = view.sentence.text_content()
    view.click("Step")
    view.is_at(2)
    expect(view.sentence).not_to_have_text(first)
    view.click("Back")
    expect(view.sentence).to_have_text(first)
    assert notebook.errors == []
    notebook.close()
