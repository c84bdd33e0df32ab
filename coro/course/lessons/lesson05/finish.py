"""Stepping a task until it is done."""

import ast
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.through_step import (
    diagnose_loop,
    require_step,
    stops_early,
)
from coro.requests import Steps


class Run(NamedTuple):
    yields: tuple[object, ...]
    result: object
    stepped: int = 0  # before the answer gets it


def scripted(case: Run, log: Log) -> Steps:
    sent = say("The task was sent a value. Leave `send_value` as it is.")
    for value in case.yields:
        log.require((yield value) is None, sent)
    require_step(log)
    return case.result


def probe(answer: Any, case: Run, log: Log) -> None:
    task = Task(1, scripted(case, log))
    for _ in range(case.stepped):
        task.step()
    returned = answer(task)
    log.value("`task.done`", task.done, tag="done")
    log.value(say("the value that you return"), returned)


def diagnose(miss: Miss) -> str | None:
    if (told := diagnose_loop(miss, "task.step()")) or miss.kind != "differs":
        return told
    if miss.expected_tag == "done":
        return stops_early(miss)
    source = miss.source
    keeps_a_step = source.has("_ = _.step()") and not source.has("_.result", ast.Return)
    if keeps_a_step or not source.has("_.result"):
        return say("The result is in `task.result`. Return that.")
    if miss.case.stepped > len(miss.case.yields):
        return say("One more step of a task that is done erases its result.")
    return None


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
        "a task with 150 bare yields that returns 7": Run((None,) * 150, 7),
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
