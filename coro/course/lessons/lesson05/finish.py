"""Stepping a task until it is done."""

import inspect
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.through_step import diagnose_loop, require_step
from coro.requests import Steps


class Run(NamedTuple):
    yields: tuple[object, ...]
    result: object
    stepped: int = 0  # before the answer gets it


def scripted(case: Run, log: Log) -> Steps:
    yield from case.yields
    require_step(log)
    return case.result


def probe(answer: Any, case: Run, log: Log) -> None:
    task = Task(1, scripted(case, log))
    for _ in range(case.stepped):
        task.step()
    returned = answer(task)
    log.value("`task.done`", task.done, tag="done")
    log.value("the value that you return", returned)


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if inspect.isgeneratorfunction(miss.answer):
        return "A `yield` makes `finish` a generator function, so a call runs nothing."
    if miss.kind == "rule" or source.mentions("coroutine") or source.has("next(_)"):
        return "Leave the resuming to `task.step()`, which sets `done` and `result`."
    if miss.kind == "raised":
        return None
    if told := diagnose_loop(miss, "task.step()"):
        return told
    if miss.expected_tag == "done":
        if not source.mentions("done"):
            return (
                "Step until `task.done` is true. What a step returns does not tell "
                "you, and nor does `result`: both may be `None` at any time."
            )
        return "It stops before the task is done. What ends your loop?"
    if miss.kind != "differs":
        return None
    if not source.has("_.result"):
        return "The result is in `task.result`. Return that."
    if miss.case.stepped > len(miss.case.yields):
        return "A step of a task that is done erases its result. Test before you step."
    if len(source.find("_.step()")) > 1:
        return (
            "One more step after the end erases the result. Is each step tested first?"
        )
    return "Do you read `task.result` after the last step, and return it unchanged?"


FINISH = Exercise(
    "finish",
    code="""
    def finish(task):
        while not task.done:
            task.step()
        return task.result
    """,
    cases={
        "a task that yields 1 and returns 7": Run((1,), 7),
        "a task that returns 7 without yielding": Run((), 7),
        "a task with three bare yields that returns 'ok'": Run((None,) * 3, "ok"),
        "a task that yields 1 and returns `None`": Run((1,), None),
        "a task that has had two of its four steps": Run((1, 0, 3), 0, stepped=2),
        "a task that is done already, with the result 7": Run((1,), 7, stepped=2),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Which attribute tells you that a task has ended, whatever it returned?",
        "A `while` loop tests its condition before the first round too.",
    ],
    why="""
    `None` can be a yielded value, and it can be a result, so neither what `step`
    returns nor `result` can tell you that the task has ended. That is why `done`
    exists. The loop tests it before each step, so a task that is done already keeps
    its result.
    """,
)
