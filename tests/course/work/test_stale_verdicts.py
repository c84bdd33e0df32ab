"""A saved verdict is what Run All would give, or else the answer is "not checked"."""

import copy
import json
import random
import sys
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO

import pytest
from learner import Learner, code
from lesson_code import LESSONS

from coro.course import lookup
from coro.course.authoring import Exercise
from coro.course.checker.check import verdict
from coro.course.checker.judged import slot_of
from coro.course.work.answers import find_answer
from coro.course.work.doubts import LESSONS_ID
from coro.course.work.records import MIME
from coro.course.work.saved import parse, read

NAME = "take_turns"
FIRST = "from coro.course import check"  # A `Learner` has run this.
ANSWER = """\
def wash(item, count):
    for number in range(first(), count + Rules.extra):
        say(item, number * SCALE["by"])
        yield"""
HELPERS = [
    "from builtins import print as say",
    "ONE = 1",
    "def first():\n    return ONE",
    'SCALE = {"by": 1}',
    "class Rules:\n    extra = 1",
    'def double():\n    SCALE["by"] = 2',
]
BREAKS = [
    "def first():\n    return 2",
    "first = lambda: 0",
    "ONE += 1",
    "del ONE",
    "for ONE in range(3): pass",
    "if True:\n    def first(): return 3",
    'SCALE["by"] = 2',
    "SCALE.update(by=2)",
    "SCALE.clear()",
    'same = SCALE\nsame["by"] = 2',
    "def empty(items): items.clear()\nempty(SCALE)",
    "double()",
    "def spoil():\n    global ONE\n    ONE = 2\nspoil()",
    "Rules.extra = 0",
    'setattr(Rules, "extra", 0)',
    "from builtins import max as say",
    "range = lambda *ends: []",
    'exec("ONE = 2")',
    'globals()["ONE"] = 2',
]
MENDS = [*HELPERS[:5], 'SCALE["by"] = 1', "Rules.extra = 1"]
HARMLESS = ['list(wash("cup", 1))', "print(SCALE, ONE)", "other = [1]", "import os"]


@pytest.fixture
def learner():
    """One whose answer has passed, and needs a cell for each of its helpers."""
    learner = Learner("00")
    answer, check = learner.cells_of(NAME)
    learner.cells[:] = [*map(code, HELPERS), answer, check]
    learner.run(*learner.cells[:-2])
    learner.answer(NAME, ANSWER)
    assert learner.found(NAME).verdict == "passed"
    return learner


def as_saved_by_0_2_0(learner):
    record = learner.cells_of(NAME)[1]["outputs"][0]["data"][MIME]
    del record["basis"], record["exercise"]


@pytest.mark.parametrize("source", [*BREAKS, "%time SCALE.clear()", "%run mine.py"])
def test_a_new_cell_that_changes_what_the_answer_uses(learner, source):
    for index in (len(HELPERS), len(HELPERS) + 1):
        learner.cells.insert(index, code(source))
        assert learner.found(NAME).verdict == "not checked"
        del learner.cells[index]
    as_saved_by_0_2_0(learner)
    assert learner.found(NAME).verdict == "passed"
    learner.cells.insert(len(HELPERS), code(source))
    assert learner.found(NAME).verdict == "not checked"


def test_a_change_below_the_check_is_named(learner):
    for source in ("def first():\n    return 2", 'SCALE["by"] = 2', "range = list"):
        learner.cells.append(code(source))
        found = learner.found(NAME)
        assert (found.verdict, found.oddities) == ("not checked", ("overridden",))
        learner.cells.pop()


def test_a_pass_with_a_change_below_it_can_be_earned_again(learner):
    learner.cells += [below := code("SCALE.clear()"), code("print(SCALE)")]
    learner.run(below)
    assert learner.found(NAME).verdict == "not checked"
    for cells in (learner.cells, learner.cells[:-2]):
        learner.run(*cells)
        assert learner.found(NAME).verdict == "passed"
        learner.run(below)
        assert learner.found(NAME).verdict == "not checked"


def test_a_change_below_the_check_in_a_later_kernel_has_a_lower_count(learner):
    learner.cells.append(code("ONE = 2") | {"execution_count": 1})
    assert learner.found(NAME).verdict == "not checked"


@pytest.mark.parametrize("index", range(5))
def test_a_helper_that_is_turned_to_markdown(learner, index):
    learner.cells[index]["cell_type"] = "markdown"
    assert learner.found(NAME).verdict == "not checked"


def test_a_fail_whose_helper_is_mended_in_a_new_cell(learner):
    learner.cells[1]["source"] = "ONE = 2"
    learner.run(*learner.cells)
    assert learner.found(NAME).verdict == "failed"
    for index, source in [(6, "ONE = 1"), (8, "ONE = 1"), (8, ANSWER + "\n    pass")]:
        learner.cells.insert(index, code(source))
        assert learner.found(NAME).verdict == "not checked"
        del learner.cells[index]
    learner.cells.insert(6, code("ONE = 1"))
    learner.run(*learner.cells[6:])
    assert learner.found(NAME).verdict == "passed"


def test_trying_things_out_costs_no_verdict(learner):
    for source in HARMLESS * 2:
        learner.run(code(source))
    learner.answer(NAME, f"{ANSWER}\nprint(*wash('pan', 2))")
    learner.cells[6:6] = map(code, HARMLESS)
    learner.cells += [*map(code, HARMLESS), code(ANSWER.replace("item", "thing"))]
    # Another exercise may have a helper of the same name.
    learner.cells.append(code("def first(items): ...") | {"id": "l00-99"})
    assert learner.found(NAME).verdict == "passed"


@pytest.mark.parametrize("line", ["return 3", "break", "yield"])
def test_a_cell_that_python_would_not_compile(learner, line):
    learner.cells[-2]["source"] += f"\n{line}"
    found = learner.found(NAME)
    assert (found.verdict, found.oddities) == ("not checked", ("not python",))


def test_a_cell_that_stopped_before_its_definition(learner):
    answer, check = learner.cells[-2:]
    answer["source"] = "1 / 0\n" + ANSWER.replace("count + ", "")
    with pytest.raises(ZeroDivisionError):
        learner.run(answer)
    learner.run(check)
    assert learner.shell.user_ns["_"].passed
    assert learner.found(NAME).verdict == "not checked"


@pytest.fixture
def beside(tmp_path, monkeypatch):
    """The folder of the notebook, from which it can import."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


@pytest.mark.parametrize(
    "source",
    [
        *("from my_numbers import ONE", "from my_numbers import *"),
        *("if True:\n    from my_numbers import ONE", "%run my_numbers.py"),
        "def one():\n    import my_numbers\n    return my_numbers.ONE\nONE = one()",
    ],
)
def test_a_helper_from_a_file_beside_the_notebook(beside, source):
    (beside / "my_numbers.py").write_text("ONE = 1")
    learner = Learner("00")
    answer, check = learner.cells_of(NAME)
    answer["source"] = ANSWER
    learner.cells[:] = [*map(code, [source, HELPERS[0], *HELPERS[2:]]), answer, check]
    learner.run(*learner.cells)
    learner.cells.insert(0, code(FIRST))
    assert learner.shell.user_ns["_"].passed
    assert learner.found(NAME).verdict == "not checked"


def test_an_answer_that_is_only_in_the_call_of_check():
    learner = Learner("00")
    _, check = learner.cells_of(NAME)
    check["source"] = (
        'check("take_turns", lambda item, n: (print(item, i + 1) for i in range(n)))'
    )
    learner.run(check)
    assert learner.found(NAME).verdict == "not checked"


def run_all(cells):
    """The verdict of a fresh kernel, which goes on after a cell that raises."""
    names = {"__name__": "__main__"}
    for cell in cells:
        if cell["source"].startswith("check("):
            break
        try:
            with redirect_stdout(StringIO()):
                exec(cell["source"] if cell["cell_type"] == "code" else "", names)
        except Exception:
            pass
    return verdict(lookup(NAME), names.get("wash"), draw=False).status


def edit(cells, rng):
    index = rng.randrange(len(cells) - 1)
    line = rng.choice([*BREAKS, *MENDS, *HARMLESS, "1 / 0", "return", "import nothing"])
    match rng.randrange(7):
        case 0:
            del cells[index]
        case 1:
            cells.insert(rng.randrange(len(cells) - 1), cells.pop(index))
        case 2:
            cells[index]["cell_type"] = "markdown"
        case 3:
            cells[index]["source"] = f"{line}\n{cells[index]['source']}"
        case 4:
            cells[index]["source"] += f"\n{line}"
        case _:
            cells.insert(index, code(line))


def test_after_any_edits_a_verdict_is_that_of_run_all_or_not_checked(learner):
    rng, start, seen = random.Random(20), copy.deepcopy(learner.cells), Counter()
    for extra in [*MENDS[3:], *rng.sample(BREAKS[:-3], 5), BREAKS[-1]]:
        learner.cells[:] = copy.deepcopy(start)
        # The verdict is earned in a kernel that has run other things before.
        learner.cells.insert(6, code(extra))
        learner.run(*learner.cells)
        checked = copy.deepcopy(learner.cells)
        for _ in range(40):
            learner.cells[:] = copy.deepcopy(checked)
            for _ in range(rng.randint(1, 3)):
                edit(learner.cells, rng)
            seen[saved := learner.found(NAME).verdict] += 1
            if saved in ("passed", "failed"):
                assert saved == run_all(learner.cells), learner.cells
    assert min(seen["passed"], seen["failed"], seen["not checked"]) >= 10


def test_every_cell_of_a_lesson_has_an_id_that_no_editor_makes():
    for path in LESSONS:
        assert all(LESSONS_ID.match(cell["id"]) for cell in read(path)["cells"])


def own(name, defines, *cases):
    return Exercise(name, code=f"def {defines}(n): return n", cases=cases)


def found_in(cells, exercise, module):
    notebook = parse(json.dumps({"cells": cells}).encode())
    return find_answer(notebook, slot_of(exercise, "EXERCISE", module))


def test_a_teachers_stub_with_a_name_that_the_lesson_uses():
    cells = Learner("06").cells
    assert any("def count(" in cell["source"] for cell in cells)
    cells += map(code, ["def count(n): ...", "check(EXERCISE, count)"])
    found = found_in(cells, own("counting", "count", "count(1)"), "week2")
    assert (found.verdict, found.source) == ("not started", "def count(n): ...")


def test_two_weeks_whose_files_use_one_variable():
    sources = ["from week2 import EXERCISE", "def evens(n): return n"]
    sources += ["check(EXERCISE, evens)", "from week3 import EXERCISE"]
    sources += ["def odds(n): ...", "check(EXERCISE, odds)"]
    found = found_in([*map(code, sources)], own("odds", "odds", "odds(1)"), "week3")
    assert (found.verdict, found.defines) == ("not started", "odds")


def test_a_verdict_from_a_copy_of_the_exercise_with_fewer_cases():
    teachers = own("same", "same", "same(0)", "same(1)")
    learner = Learner("00")
    cells = [code("def same(n): return 0"), code("check(EXERCISE, same)")]
    for exercise, wanted in [
        (own("same", "same", "same(0)"), "not checked"),
        (own("same", "same", "same(0)", "same(1)"), "failed"),
    ]:
        learner.shell.user_ns["EXERCISE"] = exercise
        learner.run(*cells)
        assert found_in(cells, teachers, "week2").verdict == wanted


@pytest.mark.parametrize(
    ("imports", "asked"),
    [
        ("from week9 import SAME", "SAME"),
        ("import week9", "week9.SAME"),
        ("from week9 import *", "SAME"),
    ],
)
def test_a_teachers_exercise_whose_answer_keeps_a_list(beside, imports, asked):
    (beside / "week9.py").write_text(
        "from coro.course.authoring import Exercise\n"
        "SAME = Exercise('same', code='def same(n): return n', cases=['same(1)'])"
    )
    answer = "seen = []\ndef same(n):\n    seen.append(n)\n    return n"
    cells = [*map(code, [imports, answer, f"check({asked}, same)"])]
    Learner("00").run(*cells)
    cells.insert(0, code(FIRST))
    assert found_in(cells, sys.modules["week9"].SAME, "week9").verdict == "passed"
