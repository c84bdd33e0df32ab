"""A cell in the middle of a lesson runs in a fresh kernel, and nothing else starts."""

import dis
import inspect

import pytest
from learner import Learner
from returning import Returning, each_lesson

from coro.course.catching_up import catch_up
from coro.course.work.basis import Names


def globals_in(code):
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            yield step.argval
        elif inspect.iscode(step.argval):
            yield from globals_in(step.argval)


@each_lesson
def test_each_check_finds_all_that_it_needs_with_no_click(number):
    """The checks themselves run in tests/slow/course/test_fresh_kernel.py."""
    learner = Returning(number)
    for slot in learner.lesson.exercises:
        learner.restart()
        assert learner.catch_up(learner.cells_of(slot.name)[1]).lacking == set()
        names = learner.shell.user_ns
        needed = {"check", slot.defines}
        for cell in names["_ih"]:
            needed.update(globals_in(compile(cell, "", "exec")))
        assert needed <= {*names, *dir(names["__builtin__"])}, slot.name


@pytest.fixture(scope="module")
def shell():
    return Learner("00").shell


@pytest.fixture
def fresh(shell):
    """Catches up for the last cell, in a new kernel that has run only `ran`."""

    def fresh(*cells, ran=()):
        shell.reset(new_session=True)
        for cell in ran:
            shell.run_cell(cell, store_history=True).raise_error()
        return catch_up(shell, list(cells))

    return fresh


@pytest.mark.parametrize(
    "above",
    [
        ["def f(): return g()", "def g(): return 1\nprint('demo')"],
        ["def f(): return 0", "def f(): return 1"],
        ["for f in []: pass", "N = 1; print('demo', N)", "f = lambda: N"],
        ["class A:\n n = 1", "class B(A): pass", "class A: n = 2", "f = lambda: B.n"],
        ["class A: pass", "A.n = 1", "def f(): return A.n"],
        ["T = {}", "T['n'] = 1", "def f(): return T['n']"],
        ["from math import *", "def f(): return floor(1.5)"],
        ["from functools import cache", "# Hm.\n\n@cache\ndef f(): return 1"],
        ["def abs(n): return 1", "def f(): return abs(5)"],
        ["def f(): return 1\nawait print('demo')", "%%stepper\ndef f(): return 2"],
        ["unused = []\nimport os\ndef f(): return 1", "unused.append(print('demo'))"],
        ["def f(): return 1", "def f(): return 2\nreturn 3", "def f(:"],
        ["step = print('demo')", "def f():\n def step(): return 1\n return step()"],
        ["def g(n): return f() if n else 1", "def f(): return g(0)"],
    ],
)
def test_definitions_are_run_as_running_all_would_leave_them(
    fresh, shell, capsys, above
):
    assert fresh(*above, "f()").lacking == set()
    assert shell.ev("f()") == 1
    # So a verdict that is earned now holds for the saved notebook.
    assert Names(shell.history_manager.input_hist_raw).basis("f") == Names(above).basis(
        "f"
    )
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "cell",
    [
        "f = serve()",
        "f = [serve() for _ in 'a']",
        "f = list(map(serve, 'a'))",
        "f = await serve()",
        "class f:\n !echo serving",
        "serve()\ndef f(): pass",
        "from my_server import f",
        "import antigravity as f",
        "while serve():\n f = 1",
        "with serve() as f: pass",
        "@serve\ndef f(): pass",
        "cache = serve\n@cache\ndef f(): pass",
        "def f(server=serve()): pass",
        "def f() -> serve(): pass",
        "class f:\n server = serve()",
        "class f(metaclass=serve): pass",
        "class A:\n def __init_subclass__(cls): serve()\nclass f(A): pass",
        "n = serve()\ndef f(server=n): pass",
    ],
)
def test_what_could_start_something_is_only_offered(fresh, shell, capsys, cell):
    serve = "def serve(*_): print('serving')"
    plan = fresh(serve, "serve()", cell, "print(f)", ran=[serve])
    assert "f" in plan.lacking
    assert plan.to_offer == {2}
    assert "f" not in shell.user_ns
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("cells", "offered"),
    [
        (["log = []", "other = []", "log.append(1)"], {2}),
        (["log = []", "def note(): log.append(1)", "note()"], {2}),
        (["log = 0", "def note():\n global log\n log = 1", "note()"], {2}),
        (["log = 0", "log += 1"], {1}),
        (["n = int()", "log = [1]", "log.append(n)"], {0, 2}),
        (["log = str(1)", "log = str(2)"], {1}),
    ],
)
def test_a_value_is_never_left_half_made(fresh, shell, cells, offered):
    assert fresh(*cells, "log").to_offer == offered
    assert "log" not in shell.user_ns


def test_what_the_kernel_has_is_left_alone(fresh, shell):
    cells = ("from math import e, pi", "from cmath import *", "def f(): return 1")
    fresh(*cells, "f(), e, tau", ran=["def f(): return 2", "pi = 3"])
    assert shell.ev("f(), pi, round(e), round(tau)") == (2, 3, 3, 6)


def test_an_answer_takes_the_place_of_an_earlier_namesake(fresh, shell):
    earlier = "def f(): return 0"
    fresh(earlier, "def f(): return 1", "f()", ran=[earlier])
    assert shell.ev("f()") == 1


def test_an_answer_that_has_run_gets_its_helper(fresh, shell):
    answer = "def f(): return g()"
    fresh("def g(): return 1", answer, "f()", ran=[answer])
    assert shell.ev("f()") == 1


def test_a_definition_keeps_its_lines(fresh, shell):
    fresh("import os\n\ndef f():  # mine\n    return 1", "f")
    lines = inspect.getsourcelines(shell.user_ns["f"])
    assert lines == (["def f():  # mine\n", "    return 1\n"], 3)
