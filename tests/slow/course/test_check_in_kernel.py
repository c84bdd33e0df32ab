"""In a real kernel every answer gets a verdict, and the notebook goes on working."""

import re

import pytest
from jupyter_client.manager import KernelManager

from coro.commands.execute import OwnKernel
from coro.course import lookup

PATIENCE = 30  # seconds; only a failing test waits this long


@pytest.fixture(scope="module")
def run():
    """Runs a cell as JupyterLab does, with input allowed, and gives its last value."""
    manager = KernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel())
    manager.start_kernel()
    client = manager.client()
    client.start_channels()

    def run(cell):
        shown, prompts = [], []

        def answer(request):
            prompts.append(request["content"])
            client.input("")

        reply = client.execute_interactive(
            cell,
            allow_stdin=True,
            timeout=PATIENCE,
            output_hook=lambda message: shown.append(message["content"].get("data")),
            stdin_hook=answer,
        )["content"]
        assert reply["status"] == "ok", reply["evalue"]
        assert (prompts, reply["payload"]) == ([], [])
        return "".join(data["text/plain"] for data in shown if data)

    try:
        client.wait_for_ready(PATIENCE)
        # The course's names are those that a lesson imports.
        run("import asyncio, os, pdb, sys\nfrom coro.course import check, quiz")
        yield run
        assert run("await asyncio.sleep(0.01, 'alive')") == "'alive'"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def verdict(run, *lines):
    run("def f(generators):\n" + "\n".join(f"    {line}" for line in lines))
    told = run("check('round_robin', f)")
    assert run("await asyncio.sleep(0.01, 'alive')") == "'alive'"
    return told


def test_a_busy_loop_is_stopped(run):
    told = verdict(run, "while True:", "    try: print(1)", "    except: pass")
    assert "so it was stopped" in told
    assert "In f, line" in told


def test_asyncio_runs_up_to_its_long_sleep_and_is_stopped_there(run):
    told = verdict(
        run,
        "async def main():",
        "    print(await asyncio.create_task(asyncio.sleep(0, 'a task ran')))",
        "    await asyncio.sleep(3600)",
        "asyncio.run(main())",
    )
    assert "still busy or waiting" in told
    assert told.count("    a task ran") == 1


def test_an_exercise_on_asyncio_passes_even_in_a_cell_that_awaits(run):
    run(lookup("slow_downloads").code)
    asking = "check('slow_downloads', download_all).status"
    assert run(asking) == run(f"await asyncio.sleep(0)\n{asking}") == "'passed'"


def test_a_prediction_on_asyncio_finds_its_output(run):
    program = "import asyncio\nprint(asyncio.run(asyncio.sleep(0, 'ran')))"
    run("from coro.course.authoring import Choice, Quiz")
    made = f"Quiz('q', program={program!r}, choices=[Choice('', '')] * 2)"
    assert run(f"{made}.output") == "'ran'"


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("input('Name? ')", "nobody to type"),
        ("import getpass; getpass.getpass()", "nobody to type"),
        ("ask()", "nobody to type"),
        ("sys.stdin.readline()", "nobody to type"),
        ("list(sys.stdin)", "nobody to type"),
        ("breakpoint()", "nobody to type"),
        ("pdb.set_trace(); len(generators)", "nobody to type"),
        ("sys.exit(1)", "use `return`"),
        ("exit()", "use `return`"),
        ("quit(0)", "use `return`"),
        ("os._exit(0)", "use `return`"),
    ],
)
def test_asking_for_input_or_ending_the_program_gets_a_verdict(run, line, told):
    run("ask = input")
    said = verdict(run, line)
    assert said.startswith("✗ round_robin: not right yet")
    assert f'File "cell", line 2, in f\n        {line}' in said
    assert told in said


def test_the_advice_of_a_check_and_of_each_hint_works_as_it_stands(run):
    said, titles = verdict(run, "raise OSError"), []
    while advice := re.search(r"run `(.*\(\"round_robin\".*)`", said):
        run("%reset_selective -f ^(hint|solution)$")
        said = run(advice[1])
        titles.append(said.splitlines()[0].removeprefix("round_robin: "))
    last = len(lookup("round_robin").hints)
    hints = [f"hint {number} of {last}" for number in range(1, last + 1)]
    assert titles == [*hints, "a solution"]
