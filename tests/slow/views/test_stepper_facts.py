"""Shared values, terminal output, and asyncio's panes, in real JupyterLab."""

import pytest
from playwright.sync_api import expect
from workbench import open_notebook, show

SHARING = """
def adder(items):
    items.append(1)
    yield
    items.append(2)

def bystander(items):
    yield
    yield

items = []
Stepper(trace_of(adder(items), bystander(items), bystander(items)), index=1)
"""
PRINTING = r"""
import sys

def download():
    print("\x1b[31m<b>slow</b>\x1b[0m link", file=sys.stderr)
    for percent in (0, 50, 100):
        print(f"\r{percent}%", end="")
        yield

Stepper(download(), index=2)
"""
ASYNCIO = """
import asyncio
from coro import aio

async def worker(jobs, seats, door, go):
    await go.wait()
    async with seats, door:
        print(1 / await jobs.get())

async def main():
    jobs, seats = asyncio.Queue(), asyncio.Semaphore(2)
    door, go = asyncio.Lock(), asyncio.Event()
    task = asyncio.create_task(worker(jobs, seats, door, go), name="<i>Ada</i>")
    await asyncio.sleep(0)
    go.set()
    await asyncio.sleep(0)
    await jobs.put(0)
    await jobs.join()

Stepper(aio.record(main()), index=4)
"""


@pytest.fixture(scope="module")
def notebook(lab):
    notebook = open_notebook(lab, "facts.ipynb", "", "")
    yield notebook
    assert notebook.errors == []


def test_a_shared_list_has_one_value_and_is_marked_only_where_it_changed(notebook):
    view = show(notebook, SHARING)
    expect(view(".card .local")).to_have_text(["items = [1]"] * 3)
    expect(view(".card mark")).to_have_count(1)
    view.click("Step")
    expect(view(".card mark")).to_have_count(0)
    view.click("Step", "Step")
    expect(view(".card mark")).to_have_text(["items = [1, 2]"] * 2)
    view.click("Reset")
    expect(view(".card .local")).to_have_text(["items = []"] * 3)


def test_output_is_shown_as_a_terminal_shows_it(notebook):
    view = show(notebook, PRINTING)
    expect(view(".printed .text")).to_have_text(["<b>slow</b> link", "50%"])
    expect(view(".ansi.red")).to_have_text("<b>slow</b>")
    view.click("Step")
    expect(view(".printed .text").last).to_have_text("100%")


def test_a_carriage_return_replaces_a_line_only_once_more_is_printed(notebook):
    source = r"Stepper((print(text, end='\r') for text in ('50%', '99%', '\nok')))"
    view = show(notebook, source)
    for lines in ["50%"], ["99%"], ["99%", "ok"]:
        view.click("Step")
        expect(view(".printed .text")).to_have_text(lines)


def test_all_that_one_step_printed_can_be_seen(notebook):
    view = show(
        notebook, "Stepper((print(*range(30), sep='\\n') for _ in 'ab'), index=1)"
    )
    expect(view(".printed .text")).to_have_text([str(n) for n in range(30)])


def test_a_task_that_ran_before_the_recording_is_not_called_new(notebook):
    setup = (
        "s = Scheduler()\ns.spawn(speaker('b', 3))\ns.spawn(speaker('a', 3))\ns.step()"
    )
    view = show(notebook, f"{setup}\nStepper(s)")
    expect(view(".card .status")).to_have_text(["ready", "ready · not started"])


def test_code_from_two_cells_is_not_mixed(notebook):
    first = "def one():\n    yield from two()\n\n\n\ndef three():\n    yield"
    show(notebook, f"{first}\nStepper(three())", cell=1)
    view = show(notebook, "\n\ndef two():\n    yield from three()\nStepper(one())", 2)
    expect(view(".function .defined")).to_have_text(["one", "three", "two"])
    expect(view(".function.opens .defined")).to_have_text("two")


def test_an_asyncio_program_has_its_panes_and_both_its_problems(notebook):
    view = show(notebook, ASYNCIO)
    expect(view(".locks .items")).to_have_text("door #3held by<i>Ada</i>")
    expect(view(".semaphores .items")).to_have_text("seats #21 free")
    expect(view(".events .items")).to_have_text("go #4set")
    expect(view(".blocked .items")).to_contain_text("waits for an item from queue jobs")
    expect(view(".banner")).to_contain_text(["ZeroDivisionError", "deadlock"])
    view.click("Step")
    expect(view.host.get_by_label("Queues")).to_contain_text("1 inside, 1 not done")
    view(".banner.deadlock button").click()
    expect(view(".alarm")).to_contain_text("which never came for 1 item")
    expect(view(".alarm .traceback")).to_contain_text("print(1 / await jobs.get())")
