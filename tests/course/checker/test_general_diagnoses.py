"""What `check` can tell from the source of any answer."""

import ast
from dataclasses import fields

import answers
import diagnoses
import pytest

from coro.course import check, lookup
from coro.course.authoring import Exercise, Loop, Miss
from coro.course.checker.general.diagnosis import diagnose
from coro.course.checker.reading import Source
from coro.course.checker.source import execute

CELL = """
def unused():
    print("never")

def helper(lock):
    yield from lock.release()

def answer(lock, items):
    for item in items:
        items.append(item, key=1)
    return helper(lock)
"""


@pytest.mark.parametrize(
    ("pattern", "inside", "found"),
    [
        ("yield from _.release()", object, True),
        ("yield from _.acquire()", object, False),
        ("_.append(_)", Loop, True),
        ("_.append()", Loop, False),
        ("items._(...)", "for _ in items: ...", True),
        (ast.Return, Loop, False),
        (ast.Return, None, False),
        ("print(...)", object, False),
    ],
)
def test_a_pattern_is_sought_in_the_answer_and_its_helpers(pattern, inside, found):
    source = Source(execute(CELL, "patterns", {})["answer"])
    assert source.has(pattern, inside) is found


def test_a_method_that_is_replaced_is_not_part_of_the_answer():
    class Base:
        def one(self):
            return "replaced"

        def two(self):
            return "inherited"

    class Answer(Base):
        def one(self):
            return "own"

    texts = {node.value for node in Source(Answer).find(ast.Constant)}
    assert texts == {"own", "inherited"}


def test_no_right_answer_has_a_general_mistake():
    answers.load()
    blank = dict.fromkeys(field.name for field in fields(Miss))
    blank |= {"kind": "differs", "how": "gives", "warnings": []}
    told = {
        (name, answer.__name__): diagnosis
        for name, others in list(answers.RIGHT.items())
        for solution in [lookup(name).solution()]
        for answer in [solution, *others]
        if (diagnosis := diagnose(Miss(**blank | {"answer": answer}), solution))
    }
    assert told == {}


def changed(name, old, new):
    exercise = lookup(name)
    assert old in exercise.code
    code = exercise.code.replace(old, new, 1)
    return check(name, execute(code, "cell", exercise.given)[exercise.defines])


def test_an_error_that_the_probe_catches_shows_its_line():
    result = changed("countdown", "<= 0", ">= 0")
    assert result.detail == "In __next__, line 10:\n    raise StopIteration"


def test_a_broken_rule_shows_its_line():
    result = changed(
        "from_php", "return self\n", "self.cursor.rewind()\n        return self\n"
    )
    assert result.detail == "In __iter__, line 7:\n    self.cursor.rewind()"


def test_an_endless_run_shows_a_line_of_the_answer_and_not_of_the_lesson():
    result = changed("run_limited", "    scheduler.step()", "scheduler.step()")
    assert result.detail.startswith("In run_limited, line")


def test_a_result_that_is_given_to_timeout_is_not_taken_for_a_list_of_tasks():
    result = changed("fetch_patiently", "fetch(url))", "await fetch(url))")
    assert "no `await` of its own" in result.diagnosis
    assert "one by one" not in result.message


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("return [asyncio.run(download(name)) for name in names]", "already runs on"),
        ("asyncio.sleep(1)", "Without `await`, it never runs"),
    ],
)
def test_a_slip_in_waiting_is_named(body, told):
    cell = f"import asyncio\nasync def download_all(download, names):\n    {body}"
    answer = execute(cell, "cell", {})["download_all"]
    assert told in check("slow_downloads", answer).diagnosis


def test_with_no_source_nothing_is_said_of_the_code():
    names = {}
    exec("def finish(task):\n    task.step()\n    return task.result", names)
    result = check("finish", names["finish"])
    assert (result.status, result.diagnosis) == ("failed", "")


def test_every_sentence_of_a_diagnosis_is_a_message():
    assert diagnoses.unmarked() == []


def test_a_generator_that_should_yield_nothing_is_told_to_end():
    def probe(answer, case, log):
        log.step("step 1", next, answer())

    def yields():
        yield 0

    code = "def nothing():\n    yield from ()"
    exercise = Exercise("nothing", code=code, cases={"one": 1}, probe=probe)
    assert check(exercise, yields).finding.startswith(
        "Step 1 should end the generator."
    )


@pytest.mark.parametrize(
    ("result", "is_needless"), [("[n for n in items]", True), ("iter(items)", False)]
)
def test_a_yield_is_needless_only_if_the_solution_gives_no_iterator(
    result, is_needless
):
    code = f"def each(items):\n    return {result}"
    answer = execute("def each(items):\n    yield from items[1:]", "cell", {})["each"]
    told = check(Exercise("each", code=code, cases=["each([1, 2])"]), answer)
    assert told.status == "failed"
    assert ("must be an ordinary function" in told.diagnosis) is is_needless
