"""The playground, and asyncio in the live edition. They share one kernel."""

from pathlib import Path
from textwrap import dedent, indent

import answers
import nbformat
import pytest
from live_cells import bench, run_cells, said, set_off, text_of
from playwright.sync_api import expect
from workbench import View

from coro.commands.live.edition import PLAYGROUND


@pytest.fixture(scope="module")
def notebook(browser, host):
    with bench(browser, host) as notebook:
        yield notebook


def script(body):
    start = "%%stepper\nimport asyncio, time\nasync def main():"
    return f"{start}\n{indent(body, '  ')}\nasyncio.run(main())"


def test_the_playground_steps_its_script_and_finds_the_race(notebook):
    cells = nbformat.read(PLAYGROUND, as_version=4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    stepped, explored, _, _ = map(text_of, run_cells(notebook, *code))
    assert stepped.startswith("Ada has a ticket\n")
    assert explored == "<6 schedules: 4 gave -1, 2 gave 0>\n"

    recorded = View(notebook.output(0).locator(".coro-stepper"))
    recorded.click("Step", "Step")
    recorded.is_at(2)
    manual = View(notebook.output(3).locator(".coro-stepper"))
    manual.click("Run tickets_left", "Run Ada", "Run Bo")
    manual.is_at(3)


def test_verify_finds_a_lost_seat_and_its_line_opens_a_stepper(notebook):
    program = """\
import asyncio, time
from coro import aio
async def main():
    free, sold, start = 1, 0, time.monotonic()
    async def book():
        nonlocal free, sold
        free -= 1
        await asyncio.to_thread(time.sleep, 60)
        assert time.monotonic() - start >= 60
        sold += 1
    await guard(book())
    assert free + sold == 1
"""
    passed = said(notebook, f"{program}guard = asyncio.create_task\naio.verify(main)")
    assert "did not go wrong" in passed and "Races inside threads" in passed
    told = said(notebook, "guard = aio.cancel_anywhere\naio.verify(main)")
    assert "cancels `book` (task 2) at its pause. (`book`, line 8)" in told
    run_cells(notebook, dedent(told.partition("into a notebook:\n")[2]))
    stepper = View(notebook.output(0).locator(".coro-stepper"))
    stepper.click("Step")
    stepper.is_at(1)


def test_cells_run_on_asyncios_own_loop(notebook):
    order = """
import asyncio, time
log = []
async def nap(name, seconds):
    await asyncio.sleep(seconds)
    log.append(name)
await asyncio.gather(*(nap(n, 0.001) for n in range(9)), nap("at once", 0))
print(*log)
"""
    blocks = (
        "log = []\ntask = asyncio.create_task(nap('woke', 0))\ntime.sleep(0.1)\nlog"
    )
    later = "await task\nlog"
    cells = run_cells(notebook, order, blocks, later)
    assert [*map(text_of, cells)] == [
        "at once 0 1 2 3 4 5 6 7 8\n",
        "[]\n",
        "['woke']\n",
    ]


SAYS = {
    "asyncio.run(asyncio.sleep(0))": "cannot be called from a running event loop",
    "asyncio.SelectorEventLoop().run_forever()": "while another loop is running",
    "await asyncio.to_thread(print)": "This needs a thread",
    "await asyncio.start_server(print, '127.0.0.1', 0)": "This needs a socket",
    script("await asyncio.to_thread(print)"): "This needs a thread",
    script("lock = asyncio.Lock()\nasync with lock, lock: pass"): "for lock `lock`",
    script("time.sleep(0.2)"): "could run. Wait with `await asyncio.sleep(...)`",
    "# mine\n" + script("pass"): "must be the very first line",
    script("pass").replace("run(", "get_event_loop().run_until_complete("): (
        "Start the program with `asyncio.run(main())`"
    ),
}


@pytest.mark.parametrize("source", SAYS, ids=SAYS.values())
def test_a_slip_is_named_and_leaves_the_kernels_loop_whole(notebook, source):
    said(notebook, "import asyncio")
    assert SAYS[source] in said(notebook, source)
    assert said(notebook, "await asyncio.sleep(0.01, 42)") == "42\n"


ENDLESS = {
    script("await asyncio.sleep(3600, print('go'))"): (
        "was interrupted\n  `main`, line 4: `main` (task 1) waits for the end of its"
    ),
    script("time.sleep(1)\nprint('go')\nwhile True: pass"): "was interrupted",
    "import asyncio\nprint('go')\nawait asyncio.Event().wait()": "CancelledError",
}


@pytest.mark.parametrize("source", ENDLESS, ids=["sleeps", "spins", "awaits"])
def test_the_stop_button_ends_an_endless_program(notebook, source):
    set_off(notebook, source)
    expect(notebook.output(0).first).to_contain_text("go")
    notebook.page.locator("[data-command='notebook:interrupt-kernel']").click()
    notebook.wait_for_kernel()
    assert ENDLESS[source] in text_of(notebook.contents.cells[0])
    assert said(notebook, "import asyncio\nawait asyncio.sleep(0.01, 42)") == "42\n"


def test_a_script_that_swallows_the_stop_says_so_and_ends_at_the_next(notebook):
    body = """\
print('go')
while True:
    try: await asyncio.sleep(3600)
    except asyncio.CancelledError: pass"""
    set_off(notebook, script(body))
    for shown in "go", "Ctrl+C once more":
        expect(notebook.page.locator(".jp-OutputArea").first).to_contain_text(shown)
        notebook.page.locator("[data-command='notebook:interrupt-kernel']").click()
    notebook.wait_for_kernel()
    *_, error = notebook.contents.cells[0].outputs
    assert "KeyboardInterrupt" in error.ename
    assert "\n".join(error.traceback).count("\n") < 20


STOPS_WHILE_LOADING = """
import signal, sys
class Finger:
    def find_spec(self, name, *rest):
        if name == "coro.views.stepper.payload":
            sys.meta_path.remove(self)
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Finger())
"""


def test_a_stop_while_the_stepper_first_loads_leaves_it_whole(visitor):
    notebook = visitor.open("playground.ipynb")
    said(notebook, STOPS_WHILE_LOADING)
    assert "stopped before its script began" in said(notebook, script("print('go')"))
    assert said(notebook, script("print('go')")).startswith("go\nStepper")


# Its check pretends the threads that a browser lacks.
BACK_UP = """
import sys
from pathlib import Path
from coro.course import check

Path("/tmp/answers").mkdir(exist_ok=True)
for name, text in {files!r}.items():
    Path("/tmp/answers", name).write_text(text)
sys.path.append("/tmp")
import answers.lesson17

print(*(check("back_up", each).passed for each in answers.RIGHT["back_up"]))
for each, phrase in answers.WRONG["back_up"]:
    result = check("back_up", each)
    if result.passed or (phrase or "") not in result.message:
        print(each.__name__)
"""


def test_back_up_is_judged_as_it_is_with_real_threads(notebook):
    folder = Path(answers.__file__).parent
    files = {n: (folder / n).read_text("utf-8") for n in ("__init__.py", "lesson17.py")}
    # Only the answer that starts a thread by hand is told something else.
    assert said(notebook, BACK_UP.format(files=files)) == "True\njoins_a_thread\n"


def test_lesson_20_says_why_a_loop_cannot_be_saved(notebook):
    source = (
        "from coro.course import lookup\n"
        "from coro.course.own_loop import save_loop\n"
        "save_loop(lookup('socket_loop').solution(), 'my_loop.py')"
    )
    assert said(notebook, source).startswith("This cell needs sockets")
