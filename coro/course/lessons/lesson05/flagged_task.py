"""A first step that stands outside the `try`."""

import ast
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.step_slips import diagnose_step
from coro.requests import Steps


class Script(NamedTuple):
    yields: int
    fails: bool = False
    sent: int = 50
    result: str | None = "the end"


def echoing(case: Script, started: list[bool]) -> Steps:
    started.append(True)
    received: object = "hello"
    for _ in range(case.yields):
        received = yield received
    if case.fails:
        raise ValueError("out of paper")
    return case.result


def probe(answer: Any, case: Script, log: Log) -> None:
    started: list[bool] = []
    task = answer(1, echoing(case, started))
    log.value(say("the number of steps that making the task runs"), len(started))
    for number in range(1, case.yields + 2):
        if number == 2:
            task.send_value = case.sent
        outcome = log.call(say("step {n}", n=number), task.step, catch=ValueError)
        if outcome is ValueError:
            what = say("`{name}` after step {n}", name="send_value", n=number)
            log.value(what, task.send_value)
            return
        log.value(say("`done` after step {n}", n=number), task.done, tag="done")
    log.value("`result`", task.result, tag="result")


def diagnose(miss: Miss) -> str | None:
    if miss.index == 0 and miss.kind == "differs":
        return say("Making a task must run none of it. Leave the first step to `step`.")
    # If every `except` takes the result, it can only have been replaced afterwards.
    clauses = miss.source.find(ast.ExceptHandler)
    taken = clauses and all(miss.source.has("_.value", each) for each in clauses)
    lost = miss.expected_tag == "result" and miss.actual is None
    if lost and taken and not miss.case.yields:
        return say(
            "Resuming a coroutine that has ended gives the result `None`. Does the "
            "first step's branch `return` after its `except`?"
        )
    if (told := diagnose_step(miss)) or miss.kind != "differs":
        return told
    if miss.expected is ValueError:
        return say("An error must come out of `step`. Catch only `StopIteration`.")
    return None


FLAGGED_TASK = Exercise(
    "flagged_task",
    stub="""
    class FlaggedTask(Task):
        started = False

        def step(self):
            if not self.started:
                self.started = True
                return next(self.coroutine)
            value, self.send_value = self.send_value, None
            try:
                return self.coroutine.send(value)
            except StopIteration as stop:
                self.done = True
                self.result = stop.value
    """,
    code="""
    class FlaggedTask(Task):
        def step(self):
            value, self.send_value = self.send_value, None
            try:
                return self.coroutine.send(value)
            except StopIteration as stop:
                self.done = True
                self.result = stop.value
    """,
    given={"Task": Task},
    cases={
        "a coroutine that yields once": Script(1),
        "a coroutine that returns before it reaches a `yield`": Script(0),
        "a coroutine that yields back what it gets, and is sent 50 once": Script(3),
        "the same coroutine, which is sent 0": Script(3, sent=0),
        "a coroutine that returns `None` at once": Script(0, result=None),
        "a coroutine that yields, then returns `None`": Script(1, result=None),
        "a coroutine that raises `ValueError` at once": Script(0, fails=True),
        "a coroutine that yields, then raises `ValueError`": Script(1, fails=True),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Two lines resume the coroutine. What can each of them raise?",
        "Try `FlaggedTask(1, download('empty file', 0)).step()`.",
        "`send(None)` starts a generator just as `next` does. Is the flag needed?",
    ],
    why="""
    The first step was outside the `try`, so a coroutine that returned before any
    `yield` let its `StopIteration` reach the caller. You could move the branch into the
    `try`. Deleting it is better: `send_value` starts as `None`, so the first step is
    like any other, and there is only one path to get right.
    """,
)
