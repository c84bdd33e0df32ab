"""A teacher's exercises and quizzes, from a file of their own."""

import asyncio
import importlib
import itertools
import re
import subprocess
import sys
from types import ModuleType

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from coro.course import check, hint, quiz, solution, solved
from coro.course.authoring import Exercise

FILE = '''
from coro.course.authoring import Choice, Exercise, Quiz

# The course has an exercise of this name too.
DOWN = Exercise(
    "countdown",
    code="""
    def down(start):
        yield from range(start, 0, -1)
    """,
    cases=["down(0)", "down(3)"],
    hints=["Use `range`.", "It takes a step."],
)
CHOICES = [Choice("11", "No."), Choice("2", "Yes.")]
SUM = Quiz("a_sum", program="print(1 + 1)", choices=CHOICES)
'''


@pytest.fixture
def week(tmp_path, monkeypatch):
    (tmp_path / "week.py").write_text(FILE)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("week")
    del sys.modules["week"]


def up(start):
    yield from range(1, start + 1)


def advice_in(shown):
    return re.findall(r"run `(.+)`\.$", repr(shown))[0]


def test_check_solution_and_quiz_take_them(week):
    assert check(week.DOWN, lambda start: iter(range(start, 0, -1))).passed
    result = check(week.DOWN, up)
    assert result.case == "`down(3)`"
    assert result.finding == "Step 1 should yield `3`, but it yielded `1`."
    assert "`check(DOWN, down)`" in check(week.DOWN, up(3)).message
    assert "range(start, 0, -1)" in repr(solution(week.DOWN))
    assert "print(1 + 1)" in repr(quiz(week.SUM))
    assert "Use `range`" not in repr(hint("countdown", 1))
    with pytest.raises(TypeError, match="is for `quiz`"):
        check(week.SUM, up)


def test_each_piece_of_advice_runs_after_a_restart(week, tmp_path):
    shown = [check(week.DOWN, up), hint(week.DOWN, 1), hint(week.DOWN, 2)]
    lines = [re.sub(r"; ([^;]+)$", r"; print(\1)", advice_in(s)) for s in shown]
    program = [sys.executable, "-c", "\n".join(lines)]
    printed = subprocess.check_output(program, cwd=tmp_path, text=True)
    assert re.search(r"(?s)Use `range`.*takes a step.*range\(start, 0, -1\)", printed)


def test_the_advice_runs_for_an_exercise_that_no_variable_holds():
    code = "def twice(n):\n    return 2 * n"
    twice = Exercise("twice", code=code, cases=["twice(3)"], hints=["Multiply."])
    imports, call = advice_in(check(twice, lambda n: n + 2)).split("; ")
    exec(imports, names := {})
    assert "Multiply." in repr(eval(call, names))


def test_without_hints_none_is_offered():
    same = Exercise("same", code="def same(n):\n    return n", cases=["same(3)"])
    assert "hint" not in check(same, lambda n: -n).message
    assert advice_in(hint(same)).endswith('solution("same")')


def test_a_call_may_be_endless_or_a_coroutine_and_use_the_solutions_imports():
    code = "import itertools\ndef ones():\n    return itertools.repeat(1)"
    ones = Exercise("ones", code=code, cases=["ones()", "itertools.chain([0], ones())"])
    assert check(ones, lambda: iter(lambda: 1, 0)).passed
    assert "Step 3 should yield" in check(ones, lambda: iter([1, 1])).finding

    async def late(n):
        return await asyncio.sleep(1000, n)

    echo = Exercise("echo", code="async def echo(n):\n    return n", cases=["echo(1)"])
    assert check(echo, late).passed
    assert not check(echo, lambda n: late(n + 1)).passed


@pytest.mark.parametrize(
    ("cases", "told"),
    [
        ([3], "a call in quotes"),
        (["f(3"], "a call in quotes"),
        ("f(3)", "lists"),
        (["f(3)", "helper(3)"], "does not use `f`"),
        ({"three": 3}, "needs a probe"),
    ],
)
def test_cases_that_cannot_be_run_are_refused_at_once(cases, told):
    with pytest.raises(ValueError, match=told):
        Exercise("f", code="def f(n): return n", cases=cases)


def test_a_solved_copy_leaves_a_teachers_exercise_as_it_is():
    stub = new_code_cell("def down(start): ...", metadata={"tags": ["exercise"]})
    notebook = new_notebook(cells=[stub, new_code_cell("check(DOWN, down)")])
    assert solved(notebook) == notebook


def of(code, *cases, **fields):
    return Exercise("own", code=code, cases=cases, **fields)


def test_an_answer_of_the_wrong_kind_is_told_so(week):
    listed = check(week.DOWN, lambda start: [*range(start, 0, -1)])
    assert listed.finding == (
        "Expected: the call gave an iterator. Instead, the result was `[]`."
    )
    plain = check(of("async def f(n): return n", "f(1)"), lambda n: n)
    assert "Expected: the call gave a coroutine." in plain.finding


def test_a_call_may_give_an_async_generator():
    async def count(start, step):
        for number in itertools.count(start, step):
            yield await asyncio.sleep(1000, number)

    endless = of("async def f(n):\n while True: yield (n := n + 1)", "f(0)")
    assert check(endless, lambda n: count(n + 1, 1)).passed
    assert "Value 2 should be `2`" in check(endless, lambda n: count(1, 2)).finding


def test_prints_count_if_the_solution_prints():
    code = "def f(n):\n    print(n)\n    yield"
    assert not check(of(code, "f(1)"), lambda n: iter([None])).passed
    assert check(of(code, "f(1)", prints=False), lambda n: iter([None])).passed
    assert check(of("def f(n): return n", "f(1)"), lambda n: print(n) or n).passed


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("def f(items): items.sort()", "an answer that does nothing"),
        ("def f(items): return size", "NameError: name 'size'"),
        ("class f:\n def __init__(self, items): ...", "does not pass"),
        (
            "import dataclasses as d\n@d.dataclass\nclass f: items: list",
            "does not pass",
        ),
        ("import random\ndef f(items): return random.random()", "does not pass"),
        ("def f(items): yield object()", "does not pass"),
    ],
)
def test_an_exercise_that_cannot_tell_right_from_wrong_gives_no_verdict(code, told):
    exercise = of(code, "f([2, 1])")
    with pytest.raises(RuntimeError, match=f"is at fault.*{told}"):
        check(exercise, exercise.solution())


def test_advice_does_not_import_from_another_name_for_main(monkeypatch):
    main = ModuleType("__main__")
    main.MINE = of("def f(n): return n", "f(1)", hints=["Return it."])
    monkeypatch.setitem(sys.modules, "__mp_main__", main)
    assert (
        advice_in(check(main.MINE, str)) == "from coro.course import hint; hint(MINE)"
    )
