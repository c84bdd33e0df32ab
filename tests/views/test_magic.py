"""`%%stepper`, in a shell with no kernel."""

import os
import signal
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traced_scripts import ENDLESS, WORKERS
from traitlets.config import Config


@pytest.fixture
def shell(monkeypatch, tmp_path):
    """Its `shown` has the trace of each stepper that was displayed."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
    shell.shown = []
    monkeypatch.setattr(
        "coro.views.magic.display", lambda stepper: shell.shown.append(stepper.trace)
    )
    shell.run_cell("%load_ext coro").raise_error()
    return shell


def test_a_cell_is_stepped_with_its_source_numbered_as_in_the_editor(shell, capsys):
    cell = f"%%stepper\n{WORKERS}"
    assert shell.run_cell(cell).success
    (trace,) = shell.shown
    assert capsys.readouterr() == ("Ada is done\nBo is done\n", "")
    assert trace.output == "Ada is done\nBo is done\n"
    assert [(s.function, s.first_line) for s in trace.sources] == [
        ("main", 8),
        ("worker", 4),
    ]
    assert trace.sources[1].lines == tuple(cell.splitlines()[3:6])


@pytest.mark.parametrize("start", ["asyncio.run(deposit())", "await deposit()"])
def test_a_cell_shares_the_notebooks_names_and_leaves_them_as_they_were(shell, start):
    shell.run_cell("""\
import asyncio, pickle
balance, password = 10, "hunter2"
async def deposit():
    global balance
    await asyncio.sleep(0)
    balance += Coin.worth""")
    for _ in range(2):
        shell.run_cell(f"""%%stepper
class Coin:
    worth = 5
{start}
print(balance, type(pickle.loads(pickle.dumps(Coin()))).__name__)""").raise_error()
    assert [trace.output for trace in shell.shown] == ["15 Coin\n"] * 2
    assert (shell.user_ns["balance"], "Coin" in shell.user_ns) == (10, False)
    frames = [frame for step in shell.shown[0].steps for frame in step.stack.frames]
    listed = {name for frame in frames for name, _ in frame.locals}
    assert listed == ({"balance"} if "await" in start else set())


def test_a_script_that_settles_in_leaves_the_kernel_as_it_was(shell):
    def state():
        handler = signal.getsignal(signal.SIGTERM)
        return os.getcwd(), sys.argv[:], sys.path[:], sys.stdout, handler

    before = state()
    shell.run_cell("""%%stepper
import argparse, io, os, signal, sys
argparse.ArgumentParser().parse_args()
os.chdir("..")
sys.path.append("elsewhere")
sys.stdout = io.StringIO()
signal.signal(signal.SIGTERM, print)
exit()""").raise_error()
    assert (state(), shell.exit_now) == (before, False)


@pytest.mark.parametrize(
    ("cell", "error", "steppers"),
    [
        ("\n" + WORKERS.replace("name, ", "1 / 0, "), ZeroDivisionError, 1),
        (f"\n{WORKERS}raise KeyboardInterrupt", KeyboardInterrupt, 1),
        (f"\n{WORKERS}exit(2)", "sys.exit(2)", 1),
        ("\nasync def main(:", '"cell", line 2\n    async def main(:', 0),
        (" --max-steps 0\npass", "takes only a limit", 0),
        (" main()\npass", "takes only a limit", 0),
    ],
)
def test_an_error_fails_the_cell_after_its_stepper(shell, cell, error, steppers):
    raised = shell.run_cell(f"%%stepper{cell}").error_in_exec
    assert error in str(raised) if isinstance(error, str) else type(raised) is error
    assert len(shell.shown) == steppers


def test_a_comment_above_the_magic_is_told_to_move(shell):
    raised = shell.run_cell(f"# mine\n%%stepper\n{WORKERS}").error_in_exec
    assert "must be the very first line" in str(raised)


@pytest.mark.parametrize(
    ("before", "advice"),
    [
        ("asyncio.set_event_loop(None)", "Start the program with `asyncio.run("),
        ("await asyncio.sleep(0)", "Write `await work()`"),
    ],
)
def test_run_until_complete_is_told_what_to_write(shell, capsys, before, advice):
    call = "asyncio.get_event_loop().run_until_complete(None)"
    shell.run_cell(f"%%stepper\nimport asyncio\n{before}\n{call}")
    assert advice in capsys.readouterr().err


def test_the_cells_card_follows_a_global_that_another_task_sets(shell):
    shell.run_cell("""%%stepper
import asyncio
total = 0
async def add():
    global total
    total = 5
await asyncio.create_task(add())""").raise_error()
    first, second, _ = shell.shown[0].steps
    [frame] = first.stack.frames
    assert frame.locals == (("total", "0"),)
    assert dict(second.values)[dict(frame.shared)[0]] == "5"


def test_the_limit_names_the_option_that_raises_it(shell, capsys):
    shell.run_cell(f"%%stepper --max-steps 30\n{ENDLESS}")
    assert len(shell.shown[0].steps) == 30
    assert "`%%stepper --max-steps 150`" in capsys.readouterr().err


def test_a_traceback_points_at_the_line_that_failed(shell, capsys):
    shell.run_cell("%colors nocolor")
    shell.run_cell("%%stepper\nimport asyncio\nawait asyncio.sleep(0)\n1 / 0")
    assert shell.shown[0].tasks[0].name == "cell"
    assert "--> 4 1 / 0" in capsys.readouterr().out
