"""Lesson 10's claims, on the lesson's own code."""

import pytest
from lesson_code import run_lesson

from coro.course import lookup


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("10", until='save("photos")')


@pytest.mark.parametrize(
    "case", ["tab.throw(TimeoutError())", 'tab.send("big")', "tab.close()"]
)
def test_the_trampoline_treats_each_exception_in_the_same_way(lesson, case, capsys):
    (caller,) = (cell.source for cell in lesson.ran if "def browser" in cell.source)
    (cell,) = (cell for cell in lesson.ran if case in cell.source)
    source = f"{caller}\nprint('the case')\n{cell.source}".replace(
        "yield from", "yield"
    )
    exec(
        source.replace("= browser()", "= coro.stacked(browser())"), {**lesson.namespace}
    )
    assert capsys.readouterr().out.split("the case\n")[1] == cell.printed


def test_the_two_runs_are_the_same_step_for_step(lesson):
    def facts(trace):
        return [
            (step.task, step.sent, step.value, step.printed, step.stack.depth)
            for step in trace.steps
        ]

    assert facts(lesson.old) == facts(lesson.new)
    steps = lesson.new.steps
    assert [step.stack.depth for step in steps if step.task == 1] == [1, 2, 1, 0]


def test_the_page_forks_three_times_blocks_and_kills(lesson):
    steps = [step for step in lesson.page_trace.steps if step.task == 1]
    calls = [step.call for step in steps if step.call]
    assert calls == ["fork", "fork", "fork", "wait", "wait", "kill"]
    changes = [change for step in steps for change in step.changes]
    assert (1, "blocked") in [(change.task, change.state) for change in changes]


def test_the_example_of_the_delegate_exercise_holds(lesson):
    outer = lookup("delegate").solution()(lesson.receiver())
    assert [next(outer), outer.send(3), outer.throw(TimeoutError())] == [0, 3, 3]
