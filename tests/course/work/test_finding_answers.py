"""Which answer a notebook holds, and whether its verdict is still about that answer."""

import copy

import outline
import pytest
from learner import Learner, code
from lesson_code import ROOT

from coro.course.work.answers import answers
from coro.course.work.definitions import fingerprint
from coro.course.work.outline import FILE, history, lesson_of, lessons
from coro.course.work.records import MIME, records
from coro.course.work.saved import read
from coro.observe.messages import stored

RIGHT = """\
def wash(item, count):
    for number in range(1, count + 1):
        print(item, number)
        yield"""
WRONG = RIGHT.replace("count + 1", "count")
NAME = "take_turns"


@pytest.fixture
def learner():
    return Learner("00")


def seen(learner, name=NAME):
    answer = learner.found(name)
    return answer.verdict, *answer.oddities


def test_the_outline_is_that_of_the_lessons():
    assert FILE.read_text("utf-8") == outline.text(), "run scripts/outline.py"
    assert history()["stubs"] == outline.stubs(), "run scripts/outline.py"


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_a_lesson_is_known_by_its_title_in_any_language(lesson):
    first = read(ROOT / "notebooks" / lesson.file)["cells"][0]
    first["source"] = f"# {lesson.name[:2]} · 调度"
    assert lesson_of({"cells": [first]}) is lesson
    assert lesson_of({"cells": [first | {"id": "a-teachers-own"}]}) is None


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_a_committed_lesson_is_not_started_even_with_no_ids_or_tags(lesson):
    notebook = read(ROOT / "notebooks" / lesson.file)
    assert records(notebook) == []
    found = answers(notebook, lesson)
    assert [(a.verdict, a.oddities) for a in found] == [("not started", ())] * len(
        lesson.exercises
    )
    for cell in notebook["cells"]:
        del cell["id"]
        cell["metadata"] = {}
    assert [(a.index, a.verdict, a.oddities) for a in answers(notebook, lesson)] == [
        (a.index, "not started", ("untagged",)) for a in found
    ]


def test_a_verdict_says_what_went_wrong(learner):
    learner.answer(NAME, WRONG)
    answer = learner.found(NAME)
    assert (answer.verdict, answer.source, answer.oddities) == ("failed", WRONG, ())
    result = learner.shell.user_ns["_"]
    assert answer.record | {"at": "", "basis": ""} == {
        "version": 1,
        "kind": "verdict",
        "name": NAME,
        "at": "",
        "status": "failed",
        "judged": {"wash": fingerprint(WRONG, "wash")},
        "basis": "",
        "exercise": "",
        "outrun": [],
        "case": result.case,
        "miss": "missing",
        "finding": result.finding,
        "diagnosis": result.diagnosis,
        "error": "",
        "messages": [*map(stored, (result.case, result.finding, result.diagnosis))],
        "reached": 0,
    }


@pytest.mark.parametrize("run", [False, True])
def test_a_verdict_does_not_hold_for_an_answer_that_was_edited_since(learner, run):
    answer, _ = learner.answer(NAME, RIGHT)
    assert seen(learner) == ("passed",)
    answer["source"] = WRONG
    if run:
        learner.run(answer)
    assert seen(learner) == ("not checked",)
    assert learner.found(NAME).record is None


def test_a_check_judges_what_was_run_and_not_what_is_typed(learner):
    answer, check = learner.answer(NAME, RIGHT)
    answer["source"] = WRONG
    learner.run(check)
    assert seen(learner) == ("not checked",)


@pytest.mark.parametrize(
    "source",
    [
        RIGHT.replace("\n", "\r\n") + "\r\n",
        f"# Mine\n\n{RIGHT}  # pause",
        RIGHT.replace(":\n", ':\n    """Wash up."""\n', 1).replace("t + 1", "t+1"),
        f"import os\n{RIGHT}\n%time list(wash('cup', 1))\nunused = 1",
    ],
)
def test_changes_that_mean_nothing_keep_the_verdict(learner, source):
    answer, _ = learner.answer(NAME, RIGHT)
    answer["source"] = source
    assert seen(learner) == ("passed",)


HELPERS = {
    "function": ("def first():\n    return 1", RIGHT.replace("(1,", "(first(),")),
    "value": ("FIRST = 1", RIGHT.replace("(1,", "(FIRST,")),
    "class": (
        "class Numbers:\n    @staticmethod\n    def first():\n        return 1",
        RIGHT.replace("(1,", "(Numbers.first(),"),
    ),
    "helper's helper": (
        "ONE = 1\ndef first():\n    return ONE",
        RIGHT.replace("(1,", "(first(),"),
    ),
    "decorator": (
        "def plain(f):\n    return lambda item, count: f(item, count * 1)",
        f"@plain\n{RIGHT}",
    ),
}


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(("helper", "source"), HELPERS.values(), ids=HELPERS)
def test_a_helper_is_part_of_the_answer(learner, helper, source, apart):
    if apart:
        learner.cells.insert(3, own := code(helper))
        learner.run(own)
    answer, _ = learner.answer(NAME, source if apart else f"{helper}\n{source}")
    assert seen(learner) == ("passed",)
    for cell, old in [(own if apart else answer, " 1"), (answer, "count + 1")]:
        before = cell["source"]
        cell["source"] = before.replace(old, f"{old}0", 1)
        assert seen(learner) == ("not checked",)
        cell["source"] = before


@pytest.mark.parametrize(
    "line",
    ["from builtins import print as say", "say = print", "def say(*x): print(*x)"],
)
def test_what_the_answer_needs_is_added_to_its_cell_or_changed_there(learner, line):
    source = RIGHT.replace("print", "say")
    answer, check = learner.answer(NAME, source)
    assert seen(learner) == ("failed",)
    answer["source"] = f"{line}\n{source}"
    assert seen(learner) == ("not checked",)
    learner.run(answer, check)
    assert seen(learner) == ("passed",)
    answer["source"] = answer["source"].replace("print", "max")
    assert seen(learner) == ("not checked",)


def test_an_answer_may_have_a_name_of_its_own(learner):
    _, check = learner.cells_of(NAME)
    check["source"] = 'check("take_turns", my_wash)'
    answer, _ = learner.answer(NAME, RIGHT.replace("wash", "my_wash"))
    assert (*seen(learner), learner.found(NAME).defines) == ("passed", "my_wash")
    answer["source"] = WRONG.replace("wash", "my_wash")
    assert seen(learner) == ("not checked",)


def test_cells_that_were_moved(learner):
    answer, _ = learner.answer(NAME, RIGHT)
    learner.cells.remove(answer)
    learner.cells.insert(0, answer)
    assert seen(learner) == ("passed",)
    learner.cells.reverse()
    assert seen(learner) == ("passed", "moved")


def test_of_copies_the_one_that_was_judged_counts(learner):
    stub, check = learner.cells_of(NAME)
    learner.cells.insert(0, twin := copy.deepcopy(stub) | {"source": WRONG})
    assert seen(learner) == ("not checked", "copied")
    assert learner.found(NAME).source == WRONG
    stub["source"] = RIGHT
    assert learner.found(NAME).source == RIGHT
    learner.run(twin, check)
    assert seen(learner) == ("not checked", "copied")  # Run All would judge the other.
    stub["source"], twin["source"] = WRONG, RIGHT
    learner.run(stub, check)
    assert seen(learner) == ("failed", "copied")
    assert learner.found(NAME).source == WRONG


def test_cells_that_were_deleted(learner):
    answer, check = learner.answer(NAME, RIGHT)
    learner.cells.remove(answer)
    assert seen(learner) == ("not checked", "missing")
    learner.cells.remove(check)
    assert seen(learner) == ("not started", "missing", "no check")
    learner.cells.append(answer)
    assert seen(learner) == ("not checked", "no check")


def test_an_answer_that_was_turned_to_markdown_and_lost_its_tag_and_id(learner):
    answer, _ = learner.answer(NAME, RIGHT)
    answer.clear()
    answer.update(cell_type="markdown", source=RIGHT)
    assert seen(learner) == ("not checked", "not code", "untagged")


def test_an_answer_that_is_half_written(learner):
    answer, _ = learner.answer(NAME, RIGHT)
    answer["source"] = "def wash(item, count"
    assert seen(learner) == ("not checked", "not python")


def test_a_record_of_a_newer_version_or_a_broken_one_is_not_read(learner):
    _, check = learner.answer(NAME, RIGHT)
    data = check["outputs"][0]["data"]
    record = data[MIME]
    data[MIME] = record | {"version": 2}
    assert seen(learner) == ("not checked", "newer")
    for key in record.keys() - {
        "at",
        "reached",
        "exercise",
        "outrun",
        "error",
        "messages",
    }:
        for value in (None, [], {"wash": []}):
            data[MIME] = record | {key: value}
            assert seen(learner) == ("not checked",), (key, value)


def test_an_exercise_that_is_in_no_lesson_is_known_by_its_record(learner):
    answer, check = learner.answer(NAME, RIGHT)
    check["source"] = "check(homework.DISHES, wash)"
    check["outputs"][0]["data"][MIME]["name"] = "dishes"
    learner.cells[:] = [answer, check]
    assert seen(learner, "dishes") == ("passed",)
    answer["source"] = WRONG
    assert seen(learner, "dishes") == ("not checked",)


def test_a_fingerprint_is_the_same_in_every_python():
    source = 'class A(B):\n  async def f(self, *a, b=1):\n    return f"{a!r:>{b}}é"'
    assert fingerprint(source, "A") == "fe16ab12bdcd8968"


HUGE = "0x" + "f" * 5000


@pytest.mark.parametrize(
    "source",
    [
        f"%%time\n{RIGHT}",
        f"%%time\nFIRST = 1\n{RIGHT.replace('(1,', '(FIRST,')}",
        f"! echo\nnames = !echo\nhere = %pwd\n{RIGHT}",
        ">>> " + RIGHT.replace("\n", "\n... "),
        f"{RIGHT}\n    huge = {HUGE}",
    ],
    ids=["timed", "timed with a value", "shell", "prompts", "huge number"],
)
def test_a_cell_that_the_kernel_runs_is_read_too(learner, source):
    answer, check = learner.answer(NAME, source)
    assert seen(learner) == ("passed",)
    answer["source"] = source.replace("count + 1", "count")
    assert seen(learner) == ("not checked",)
    learner.run(answer, check)
    assert seen(learner) == ("failed",)


def test_an_own_exercise_with_a_name_of_the_courses_is_not_taken_for_it(learner):
    answer, check = learner.answer(NAME, RIGHT)
    mine = code(RIGHT.replace("wash", "rinse"))
    again = code('check("take_turns", rinse)')
    learner.run(mine, again)
    again["source"] = "check(RINSE, rinse)"
    learner.answer(NAME, WRONG)
    learner.cells += [mine, again]
    assert seen(learner) == ("failed",)
    learner.cells[:] = [mine, again]
    assert [a.verdict for a in answers(learner.notebook, None)] == ["passed"]
