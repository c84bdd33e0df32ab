"""Steppers with no kernel: in a notebook that is opened again, and in a file."""

import nbformat
import pytest
from lab import new_page
from playwright.sync_api import expect
from programs import conveyor, countdown, ping_pong, stuck_dinner, trace_of
from workbench import View, open_notebook

from coro.views import Stepper, save_html

AWKWARD = "</script><!-- $x$ 打印机 🐍 %s {0}"
BOX = """\
from ipywidgets import IntSlider
from coro.views.portable import PortableBox
PortableBox([IntSlider()], static_form=lambda: {"text/plain": "a slider"})"""


def test_a_notebook_still_steps_under_a_second_and_a_third_server(lab):
    cells = [
        "Stepper(ping_pong())",
        f"Stepper(trace_of(countdown(1), names=[{AWKWARD!r}]))",
        "ManualStepper(bank, lost_deposit)",
        BOX,
    ]
    notebook = open_notebook(lab, "saved.ipynb", *cells)
    file = lab.folder / "saved.ipynb"
    sizes = []
    for _ in range(2):
        notebook.run_all()
        notebook.save()
        sizes.append(file.stat().st_size)
    assert sizes[1] == pytest.approx(sizes[0], abs=200)
    View(notebook.output(3).locator(".coro-stepper")).click("Run Ada")

    for _ in range(2):
        lab.restart()
        notebook = lab.open("saved.ipynb")
        first = View(notebook.output(1).locator(".coro-stepper"))
        first.click("Step", "Step", "Back")
        notebook.page.keyboard.press("ArrowDown")
        first.is_at(2)
        second = View(notebook.output(2).locator(".coro-stepper"))
        second.is_at(0)
        expect(second.sentence).to_contain_text(AWKWARD)

        manual = notebook.output(3)
        expect(manual).to_contain_text("run this cell again")
        expect(manual.locator(".stepper")).to_be_hidden()
        manual.get_by_text("Show a schedule that reaches the goal").click()
        View(manual.locator(".coro-stepper")).click("Step")
        expect(notebook.output(4)).to_have_text("a slider")
        expect(notebook.page.get_by_text("model not found")).to_have_count(0)
        assert notebook.errors == []
        notebook.save()
    notebook.close()

    # Someone else's notebook is not trusted, so its scripts do not run.
    theirs = lab.read("saved.ipynb")
    theirs.metadata.title = "Sent by a friend"
    nbformat.write(theirs, lab.folder / "theirs.ipynb")
    notebook = lab.open("theirs.ipynb")
    expect(notebook.output(1).locator("img[src^='data:image/png']")).to_be_visible()
    expect(notebook.output(1).locator(".stepper")).to_have_count(0)
    notebook.close()


def test_a_saved_page_steps_from_disk_and_asks_for_nothing(browser, tmp_path):
    path = tmp_path / "我的 run.html"
    save_html(Stepper(trace_of(countdown(2), names=[AWKWARD]), index=1), path)
    page = new_page(browser, offline=True, color_scheme="dark")
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(path.as_uri())
    view = View(page.locator(".coro-stepper"))
    view.click("Step")
    expect(view.sentence).to_contain_text(f"{AWKWARD} resumed. Then it yielded 1")
    expect(view(".pane").first).to_have_css("background-color", "rgb(22, 24, 29)")
    assert (requests, errors) == ([path.as_uri()], [])
    page.context.close()


def test_a_saved_page_in_jupyterlab_tells_the_run_and_steps_once_trusted(lab):
    save_html(ping_pong(), lab.folder / "run.html")
    lab.write("beside.ipynb", "")
    notebook = lab.open("beside.ipynb")
    notebook.command("docmanager:open", path="run.html")
    host = notebook.page.frame_locator(".jp-HTMLViewer iframe").locator(".coro-stepper")
    expect(host.get_by_text("Trust HTML")).to_be_visible()
    expect(host.get_by_role("listitem")).to_have_count(8)
    expect(host.get_by_role("listitem").nth(2)).to_contain_text("printed ping 1")
    notebook.page.get_by_text("Trust HTML").click()
    view = View(host)
    view.click("Step")
    view.is_at(1)
    expect(host.get_by_text("Trust HTML")).to_be_hidden()
    notebook.page.context.close()


@pytest.mark.parametrize("make", [ping_pong, conveyor, stuck_dinner])
def test_on_a_phone_nothing_sticks_out_or_moves(browser, tmp_path, make):
    save_html(trace := make(), tmp_path / "run.html")
    page = new_page(browser, (360, 740), is_mobile=True, has_touch=True)
    page.goto((tmp_path / "run.html").as_uri())
    view = View(page.locator(".coro-stepper"))
    box = view.root.bounding_box()
    for _ in trace.steps:
        view.button("Step").tap()
        assert view.root.bounding_box() == box
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    view.is_at(len(trace.steps))
    page.context.close()
