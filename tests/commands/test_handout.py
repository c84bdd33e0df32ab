"""`coro handout`: what students get checks their answers, and holds no solution."""

import base64
import json
import re
import sys

import pytest
from classroom import Homework, hand_in
from learner import code
from lesson_code import ROOT

from coro.commands.cli import main
from coro.course import check, solution
from coro.course.authoring import Exercise
from coro.course.checker.judged import mark_of
from coro.course.checker.source import execute
from coro.observe.messages import TRANSLATIONS

GUIDE = (ROOT / "docs" / "homework.md").read_text("utf-8")
WEEK2, *CELLS = re.findall(r"(?s)```python\n(.*?)```", GUIDE)
START = "from coro.course.authoring import Exercise\n"
MORE = '''
# My secret note.
SLOWLY = Exercise(
    "slowly",
    code="""
    import asyncio, collections
    SIZE = 2
    def sample(): return collections.deque(range(SIZE))
    def secret(item): return item + 1
    async def slowly(items):
        await asyncio.sleep(1)
        print("done")
        return {secret(item) for item in items}
    """,
    why="It adds a secret one.",
    cases=["slowly(sample())"],
)

def probe(answer, case, log):
    log.call("the call", answer, case, catch=ZeroDivisionError)
    log.require(answer.__name__ == "inverse", "Keep the name.")

INVERSE = Exercise(
    "inverse",
    code="def inverse(n): secret = 1; return secret / n",
    probe=probe,
    stages={"some": {"it": 2}, "none": {"it": 0}},
)
'''


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield tmp_path
    sys.modules.pop("week2", None)


def hand_out(desk, text, notebook=None):
    notebook = notebook or json.dumps({"cells": [*map(code, CELLS)]}).encode()
    hand_in(desk, {"week2.py": text.encode(), "mine.ipynb": notebook})
    return main(["handout", "week2.py", "mine.ipynb", "out"])


def imported(folder):
    sys.modules.pop("week2", None)
    sys.path.insert(0, str(folder))
    return __import__("week2")


def told(exercise, source):
    result = check(exercise, execute(source, source, {})[exercise.defines])
    return result.status, result.case, result.finding


def test_the_students_copy_judges_as_the_teachers_does(desk, capsys):
    assert hand_out(desk, WEEK2 + MORE) == 0
    assert capsys.readouterr().err == ""
    answers = {
        "EVENS": [
            "def evens(limit): ...",
            "def evens(limit): yield from range(0, limit + 1, 2)",
            "def evens(limit): return [*range(0, limit, 2)]",
            "def evens(limit): yield from range(0, limit, 2)",
        ],
        "SLOWLY": [
            "async def slowly(items): return {1, 2}",
            "async def slowly(items): print('done'); return {1, 2}",
        ],
        "INVERSE": ["def inverse(n): return 0.5", "def inverse(n): return 1 / n"],
    }
    found = []
    for folder in (desk, desk / "out"):
        own = vars(imported(folder))
        found.append([told(own[n], each) for n in answers for each in answers[n]])
        found.append([mark_of(own[name]) for name in answers])
    assert found[:2] == found[2:]
    assert [each[0][0] for each in found[2]] == [*"nffpfpfp"]
    assert "Your teacher has it" in repr(solution(own["EVENS"]))
    text = (desk / "out/week2.py").read_text()
    for blob in re.findall(r"recorded='(\S+)'", text):
        text += base64.b64decode(blob).decode("latin-1")
    assert not re.search(r"secret|range\(0|yield number|sleep", text)


@pytest.mark.parametrize(
    ("body", "words"),
    [("yield from rnage(0, limit, 2)", "`range`"), ("print(limit)", "`yield`")],
)
def test_a_diagnosis_that_needs_no_solution_is_still_given(desk, body, words):
    hand_out(desk, WEEK2)
    answer = execute(f"def evens(limit):\n    {body}", body, {})["evens"]
    assert words in check(imported(desk / "out").EVENS, answer).diagnosis


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("EVENS", "'evens(4)', ", ""), ("INVERSE", "== 'inverse'", "")],
)
def test_an_edited_copy_does_not_speak_for_the_teachers(desk, name, old, new):
    hand_out(desk, WEEK2 + MORE)
    teachers = mark_of(getattr(imported(desk), name))
    text = (desk / "out/week2.py").read_text()
    hand_in(desk, {"edited/week2.py": text.replace(old, new).encode()})
    assert mark_of(getattr(imported(desk / "edited"), name)) != teachers


def test_a_student_may_read_another_language_than_the_teacher(desk, monkeypatch):
    hand_out(desk, WEEK2 + MORE)
    monkeypatch.setitem(TRANSLATIONS, "step {number}", "第 {number} 步")
    monkeypatch.setitem(TRANSLATIONS, "the call", "调用")
    own = imported(desk / "out")
    assert told(own.EVENS, "def evens(n): yield from range(0, n, 2)")[0] == "passed"
    assert told(own.EVENS, "def evens(n): yield 1")[2].startswith("第 1 步")
    assert told(own.INVERSE, "def inverse(n): return 1 / n")[0] == "passed"


def test_an_answers_cell_keeps_its_imports_and_its_check(desk):
    first, last = "from week2 import EVENS", "check(EVENS, evens)"
    whole = f"{first}\ndef evens(limit):\n    yield from secret\nprint(secret)\n{last}"
    assert hand_out(desk, WEEK2, json.dumps({"cells": [code(whole)]}).encode()) == 0
    (cell,) = json.loads((desk / "out/week2.ipynb").read_text())["cells"]
    assert cell["source"].split("\n\n\n") == [first, "def evens(limit):\n    ...", last]


def test_the_notebook_holds_none_of_the_teachers_work(desk, capsys):
    cells = [*map(code, [*CELLS, "# for number in range(0, limit, 2):"])]
    cells[1]["source"] = "def evens(limit):\n    yield from secret"
    cells[3].update(outputs=[{"data": {"pick": "secret"}}], execution_count=3)
    notebook = {"cells": cells, "metadata": {"widgets": "secret"}}
    assert hand_out(desk, WEEK2, json.dumps(notebook).encode()) == 0
    text = (desk / "out/week2.ipynb").read_text()
    assert "secret" not in text
    assert json.loads(text)["cells"][1]["source"] == "def evens(limit):\n    ..."
    assert "still has this line of evens: for number" in capsys.readouterr().err
    assert main(["handout", "week2.py", "mine.ipynb", "."]) == 1
    assert (desk / "week2.py").read_text() == WEEK2


@pytest.mark.parametrize(
    ("text", "notebook", "words"),
    [
        (
            'S = "def f(): return 1"\nF = Exercise("f", code=S, cases=["f()"])',
            0,
            "itself",
        ),
        (WEEK2 + 'Exercise("f", code="def f(): 1", cases=["f()"])', 0, "no variable"),
        (
            'F = Exercise("f", cases=["F()"], code="class F: __eq__ = lambda *_: 1")',
            0,
            "plain value",
        ),
        (WEEK2, Homework(), "a notebook of their own"),
        (WEEK2, b"{", "is damaged"),
    ],
    ids=range(5),
)
def test_what_cannot_be_made_safe_is_refused(desk, capsys, text, notebook, words):
    assert hand_out(desk, START + text, notebook) == 1
    assert words in capsys.readouterr().err
    assert not (desk / "out").exists()


def test_a_file_that_was_handed_out_earlier_still_checks():
    recorded = (
        "gAWVogAAAAAAAACMEGFiMTQ0OGU4Yzc0NTBlYmSUjACUfZRoAYwHYG9uZSgpYJSGlF2UKIwVY29y"
        "by5vYnNlcnZlLm1lc3NhZ2VzlIwHTWVzc2FnZZSTlIwKdGhlIHJlc3VsdJSFlIGUfZQojAh0ZW1w"
        "bGF0ZZSMCnRoZSByZXN1bHSUjAZ2YWx1ZXOUfZR1YowCaXOUSwFOdJRhSwNHP4I2nnekAACHlHOH"
        "lC4="
    )
    one = Exercise("one", code="def one(): ...", cases=["one()"], recorded=recorded)
    assert told(one, "def one(): return 1")[0] == "passed"
    assert told(one, "def one(): return 2")[2].startswith("The result should be `1`")


def test_a_line_of_the_solution_is_noticed_though_it_has_quotes(desk, capsys):
    cells = [*map(code, [*CELLS, 'def mine():\n    print("done")'])]
    assert hand_out(desk, WEEK2 + MORE, json.dumps({"cells": cells}).encode()) == 0
    assert 'still has this line of slowly: print("done")' in capsys.readouterr().err


def test_a_copy_that_would_fail_a_right_answer_is_warned_of(desk, capsys):
    """The students' copy keeps the statement that makes the list, and not the next."""
    solution = "DATA = []\nDATA.append(3)\ndef total(items): return sum(items)"
    text = f'TOTAL = Exercise("total", code={solution!r}, cases=["total(DATA)"])'
    assert hand_out(desk, START + text) == 0
    assert "your solution of total fails the students' copy" in capsys.readouterr().err


def test_the_answers_head_keeps_what_its_parameters_use(desk):
    head = "from collections import deque\nSTART = 0\ndef total(items: deque, n=START):"
    solution = f"{head} return n + sum(items)"
    text = f'TOTAL = Exercise("total", code={solution!r}, cases=["total([1])"])'
    notebook = json.dumps({"cells": [code(solution)]}).encode()
    assert hand_out(desk, START + text, notebook) == 0
    exercise = imported(desk / "out").TOTAL
    assert told(exercise, "def total(items): return sum(items)")[0] == "passed"
    (cell,) = json.loads((desk / "out/week2.ipynb").read_text())["cells"]
    assert told(exercise, cell["source"])[0] == "not started"
