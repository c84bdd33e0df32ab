"""Ordinary slips, one after another in one kernel of the live edition."""

import pytest
from lab import PANEL
from lesson_code import read_lesson
from live_cells import bench, run_cells, said, set_off, text_of
from playwright.sync_api import expect

# Each defines `slip`, which never stops calling itself.
RECURSIONS = {
    "function": "def slip(): slip()",
    "yield from": "def g(): yield from g()\ndef slip(): list(g())",
    "for": "def g():\n for x in g(): yield x\ndef slip(): list(g())",
    "next": "def g(): yield next(g())\ndef slip(): next(g())",
    "key": "def slip(x=0): sorted([x], key=slip)",
    "getattr": "class A:\n def __getattr__(s, k): return s.b\ndef slip(): A().b",
    "setattr": "class A:\n def __setattr__(s, k, v): s.b = v\ndef slip(): A().b = 1",
    "property": "class A:\n b = property(lambda s: s.b)\ndef slip(): A().b",
    "repr": "class A:\n def __repr__(s): return f'{[A()]}'\ndef slip(): repr(A())",
    "init": "class slip:\n def __init__(s, **options): slip(a=1)",
    "iter": "class A:\n def __iter__(s): return iter(s)\ndef slip(): list(A())",
    "nested list": "def slip():\n x = []\n for _ in range(50_000): x = [x]\n repr(x)",
}
THREE_WAYS = """
import coro
from coro.course import check
from coro.observe import record
from pyodide.code import run_js

def task():
    yield
    slip()

def alone():
    try:
        slip()
    except RecursionError:
        print("alone")

# Called from JavaScript, as a widget's code is, it gets the browser's smallest stack.
run_js("f => f()")(alone)
scheduler = coro.Scheduler()
spawned = scheduler.spawn(task())
record(scheduler)
print(type(spawned.error).__name__)
print("RecursionError" in check("round_robin", lambda tasks: slip()).message)
"""
ENDLESS = {
    "catches everything": "while True:\n  try: len(tasks)\n  except: pass",
    "prints": "while True: print('x' * 1000)",
    "sleeps": "time.sleep(3600)",
    "doubles a list": "x = [0]\n while True: x += x",
    "runs no line": "sum(itertools.count())",
}


@pytest.fixture(scope="module")
def notebook(browser, host):
    with bench(browser, host) as notebook:
        yield notebook


def test_endless_recursion_raises_alone_in_a_recording_and_in_a_check(notebook):
    cells = run_cells(notebook, *(code + THREE_WAYS for code in RECURSIONS.values()))
    shown = dict(zip(RECURSIONS, map(text_of, cells), strict=True))
    assert shown == dict.fromkeys(RECURSIONS, "alone\nRecursionError\nTrue\n")


def test_an_error_can_pass_through_a_very_deep_trampoline(notebook):
    source = (
        "import coro\n"
        "def dive(n): return (yield dive(n - 1)) if n else 1 / 0\n"
        "try: list(coro.stacked(dive(20_000)))\n"
        "except ZeroDivisionError: print('caught')"
    )
    assert said(notebook, source) == "caught\n"


def checked(body):
    return (
        "import itertools, time\nfrom coro.course import check\n"
        f"def answer(tasks):\n {body}\ncheck('round_robin', answer)"
    )


def test_an_endless_answer_is_stopped(notebook):
    for cell in run_cells(notebook, *map(checked, ENDLESS.values())):
        assert "so it was stopped" in text_of(cell), cell.source


def test_an_answer_can_neither_wait_for_input_nor_end_the_kernel(notebook):
    asks, leaves = run_cells(notebook, checked("input()"), checked("exit()"))
    assert "nobody to type" in text_of(asks)
    assert "would end the whole program" in text_of(leaves)


@pytest.mark.parametrize(
    ("source", "need"),
    [
        ("import socket\nsocket.create_connection(('127.0.0.1', 0))", "sockets"),
        ("import threading\nthreading.Thread().start()", "threads"),
        ("import subprocess\nsubprocess.run(['python'])", "processes"),
        ("import multiprocessing\nmultiprocessing.Pool(2)", "processes"),
    ],
)
def test_a_learners_own_code_is_told_what_a_browser_lacks(notebook, source, need):
    assert f"This code needs {need}, which Python in a" in said(notebook, source)


def start(notebook, source):
    """Run a cell, and return as soon as it has printed."""
    set_off(notebook, f"print('started')\n{source}")
    expect(notebook.output(0).first).to_contain_text("started")


(NAP,) = (cell.source for cell in read_lesson("00").cells if cell.id == "l00-13")


@pytest.mark.parametrize(
    "source",
    [NAP.replace("= 0", "= 600"), "while True: pass", "while True: print('again')"],
    ids=["lesson 00", "spins", "prints"],
)
def test_the_stop_button_interrupts_a_cell_and_keeps_the_names(notebook, source):
    start(notebook, f"kept = 'here'\n{source}")
    notebook.page.locator("[data-command='notebook:interrupt-kernel']").click()
    notebook.wait_for_kernel()
    assert "KeyboardInterrupt" in text_of(notebook.contents.cells[0])
    assert said(notebook, "import time\ntime.sleep(0.3)\nprint(kept)") == "here\n"


def test_the_stop_button_ends_a_wait_for_input(notebook):
    set_off(notebook, "line = 'none'\nline = input('name?')")
    notebook.page.locator(".jp-Stdin-input").fill("half typed")
    notebook.page.locator("[data-command='notebook:interrupt-kernel']").click()
    expect(notebook.output(0).last).to_contain_text("KeyboardInterrupt")
    assert said(notebook, "print(line)") == "none\n"


def test_a_restart_in_an_endless_cell_is_no_crash(notebook):
    start(notebook, "while True: pass")
    notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    notebook.wait_for_kernel()
    assert said(notebook, "6 * 7") == "42\n"
    expect(notebook.page.get_by_text("Python has crashed")).to_have_count(0)


def test_a_kernel_that_dies_says_so_and_starts_again(notebook):
    start(notebook, "import os\nos.abort()")
    expect(notebook.page.get_by_text("Python has crashed")).to_be_visible()
    notebook.page.evaluate(f"{PANEL}.sessionContext.ready")
    notebook.wait_for_kernel()
    assert said(notebook, "6 * 7") == "42\n"
