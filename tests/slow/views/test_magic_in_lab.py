"""`%%stepper` in JupyterLab, whose kernel is itself running on asyncio."""

from lab import PANEL
from playwright.sync_api import expect
from traced_scripts import WORKERS
from workbench import View

SPINNER = """%%stepper
import asyncio

async def main():
    print("spinning", flush=True)
    while True:
        pass

asyncio.run(main())"""
LOOP = "import asyncio\nloop = asyncio.get_running_loop()\n%load_ext coro"
SAME_LOOP = (
    "await asyncio.sleep(0)\nloop is asyncio.get_running_loop(), 'main' in dir()"
)


def test_a_cell_is_stepped_even_if_interrupted_and_the_kernel_goes_on(lab):
    lab.write("magic.ipynb", LOOP, f"%%stepper\n{WORKERS}", SPINNER, SAME_LOOP)
    notebook = lab.open("magic.ipynb")
    notebook.run(0)
    notebook.run(1)
    view = View(notebook.output(1).locator(".coro-stepper"))
    view.click("Step", "Step", "Step", "Step")
    expect(view.sentence).to_contain_text("printed Ada is done")
    expect(view.root).to_contain_text('print(name, "is done")')

    notebook.select(2)
    notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(notebook.output(2).first).to_contain_text("spinning")
    notebook.page.wait_for_timeout(1_100)  # until a step counts as one that spins
    notebook.page.evaluate(f"{PANEL}.sessionContext.session.kernel.interrupt()")
    view = View(notebook.output(2).locator(".coro-stepper"))
    expect(view.root).to_contain_text("interrupted in a step of main")
    expect(notebook.output(2).last).to_contain_text("KeyboardInterrupt")

    notebook.run(3)
    expect(notebook.output(3)).to_have_text("(True, False)")
    assert notebook.errors == []


STUCK = """%%stepper
import asyncio
slots, beats = asyncio.Semaphore(), 0

async def greedy():
    for _ in range(3):
        await asyncio.sleep(0)
    await slots.acquire()

async def heartbeat():
    global beats
    while True:
        await asyncio.sleep(0 if beats < 120 else 600)
        beats += 1
        if beats == 120:
            print("idle")

async def main():
    beating = asyncio.create_task(heartbeat())
    await asyncio.create_task(greedy())
    async with asyncio.timeout(900), slots:
        await beating

asyncio.run(main())
"""


def test_the_stop_button_tells_who_waits_and_the_keys_follow_one_task(lab):
    lab.write("stuck.ipynb", "%load_ext coro", STUCK)
    notebook = lab.open("stuck.ipynb")
    notebook.run(0)
    notebook.select(1)
    notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(notebook.output(1).first).to_contain_text("idle")
    notebook.page.evaluate(f"{PANEL}.sessionContext.session.kernel.interrupt()")
    view = View(notebook.output(1).locator(".coro-stepper"))
    view.click("Go to step 127")
    expect(view(".alarm")).to_contain_text("greedy acquired it, and ended without")
    expect(view(".blocked.strip")).to_contain_text("(timeout at time 900")
    expect(view(".globals")).to_contain_text("beats = 120")

    view("select").select_option(label="greedy")
    view.click("Last step (L)")
    view.is_at(9)
    for key, step in ("p", 7), ("p", 5), ("n", 7), ("l", 9), ("n", 9):
        notebook.page.keyboard.press(key)
        view.is_at(step)
    assert notebook.errors == []
