"""Steppers and timelines with little room: in half of a laptop's screen, on a phone."""

import asyncio

import pytest
from lab import LAPTOP, new_page
from playwright.sync_api import expect
from programs import conveyor, ping_pong, stuck_dinner
from readers import SETTLED
from workbench import View, open_notebook, run, show

from coro import aio
from coro.views import save_html

DINNER = """\
def thinker(left, right):
    for _ in range(1):
        yield from left.acquire()  # a remark that makes this line as long as lines get
        yield from right.acquire()

sticks = [Lock(f"the chopstick at seat {n}") for n in range(3)]
diners = [thinker(sticks[n - 1], sticks[n]) for n in range(3)]
names = ["philosopher Plato", "philosopher Laozi", "philosopher Hypatia"]
Stepper(trace_of(*diners, names=names))"""

# The texts of those parts of which something is cut off, by any box round them.
CUT_OFF = """parts => parts.filter(part => {
    const words = new Range();
    words.selectNodeContents(part);
    const {left, right, top, bottom} = words.getBoundingClientRect();
    for (let box = part; box; box = box.parentElement) {
        if (getComputedStyle(box).overflow === "visible") continue;
        const edge = box.getBoundingClientRect();
        if (Math.max(edge.left - left, right - edge.right) > 1) return true;
        if (Math.max(edge.top - top, bottom - edge.bottom) > 3) return true;
    }
}).map(part => part.textContent)"""


@pytest.fixture(scope="module")
def notebook(lab):
    """With the file browser open, this leaves 315 pixels for an output."""
    return open_notebook(lab, "narrow.ipynb", "", size=(LAPTOP[0] // 2, LAPTOP[1]))


@pytest.mark.parametrize(
    "parts", [".strip li", ".line.current :is(.text, .chip:first-child)", ".name"]
)
def test_waits_the_running_task_and_the_lanes_names_are_whole(notebook, parts):
    view = show(notebook, DINNER)
    for step in range(1, 7):
        view.click("Step")
        view.is_at(step)
        assert view(parts).count() > 1
        assert view(parts).evaluate_all(CUT_OFF) == []


def test_a_long_name_leaves_room_for_the_tasks_state(notebook):
    view = show(notebook, DINNER.replace("Plato", "Plato, of the Academy"))
    view.click("Step")
    view.is_at(1)
    fits = "all => all.map(s => s.offsetWidth <= s.parentElement.offsetWidth)"
    assert view(".card .state").evaluate_all(fits) == [True] * 3


def test_a_drawn_timeline_scrolls_and_does_not_shrink_past_reading(notebook):
    output = run(notebook, "timeline(conveyor())")
    image = output.locator("img")
    expect(image).to_be_visible()
    assert image.bounding_box()["width"] >= 680
    output.evaluate("output => output.scrollLeft = output.scrollWidth")
    picture, frame = image.bounding_box(), output.bounding_box()
    assert picture["x"] + picture["width"] <= frame["x"] + frame["width"] + 1


@pytest.mark.parametrize("make", [ping_pong, conveyor])
def test_on_a_phone_step_is_on_one_screen_with_each_pane(browser, tmp_path, make):
    save_html(make(), tmp_path / "run.html")
    page = new_page(browser, (360, 640), is_mobile=True, has_touch=True)
    page.goto((tmp_path / "run.html").as_uri())
    view = View(page.locator(".coro-stepper"))
    expect(view(".output")).to_be_in_viewport(ratio=1)
    for pane in view(".pane").all():
        pane.scroll_into_view_if_needed()
        expect(view.button("Step")).to_be_in_viewport(ratio=1)
    page.context.close()


async def hoarder():
    """It needs every strip, a banner and the output."""
    jobs, seats, door = asyncio.Queue(), asyncio.Semaphore(2), asyncio.Lock()
    go = asyncio.Event()

    async def worker():
        await go.wait()
        async with seats, door:
            print("working")
            print(1 / await jobs.get())

    workers = [asyncio.create_task(worker(), name=f"worker {n}") for n in range(6)]
    await asyncio.sleep(0)
    go.set()
    await jobs.put(0)
    await asyncio.wait(workers, timeout=0.01)
    await workers[0]


def with_everything():
    return aio.record(hoarder())


@pytest.mark.parametrize("make", [ping_pong, conveyor, stuck_dinner, with_everything])
def test_at_any_width_the_frame_holds_every_pane(page, tmp_path, make):
    save_html(make(), tmp_path / "run.html")
    page.goto((tmp_path / "run.html").as_uri())
    view = View(page.locator(".coro-stepper"))
    for width in (320, 600, 660, 768, 1366):
        page.set_viewport_size({"width": width, "height": 600})
        page.evaluate(SETTLED)
        frame = view.root.bounding_box()
        for pane in view(".pane, .strip").all():
            box = pane.bounding_box()
            assert box["y"] + box["height"] <= frame["y"] + frame["height"], width


@pytest.mark.parametrize(
    ("source", "button"),
    [("Stepper(stuck_dinner(3))", "Step"), ("ManualStepper(dinner)", "Run Ada")],
)
def test_in_jupyterlab_the_controls_are_on_one_screen_with_each_pane(
    notebook, source, button
):
    view = show(notebook, source)
    for pane in view(".pane, .strip").all():
        pane.evaluate("pane => pane.scrollIntoView({block: 'end'})")
        expect(pane).to_be_in_viewport(ratio=0.95)
        expect(view.button(button)).to_be_in_viewport(ratio=0.95)
