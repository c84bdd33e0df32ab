"""A step that can throw as well as send."""

import ast
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.basics import Halt
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.step_slips import diagnose_step
from coro.requests import Steps

CAUGHT = "caught TimeoutError('too slow')"
THROW_IT = say(
    "This step must call `self.coroutine.throw` with the very exception in "
    "`throw_error`, even if a value waits too, and return what is yielded. Do "
    "you save the exception before you clear it?"
)


class Plan(NamedTuple):
    """What is left in the task before each later step, and before the `first`."""

    moves: tuple[str, ...]
    on_error: str = "yield"
    first: str = ""
    value: int = 50
    error: type[BaseException] = TimeoutError


def patient(on_error: str) -> Steps:
    report = "started"
    while True:
        try:
            if (value := (yield report)) == 0:
                return "gave up"
            report = f"got {value}"
        except TimeoutError as error:
            if on_error == "raise":
                raise
            if on_error == "return":
                return "gave up"
            report = f"caught {error!r}"


def probe(answer: Any, case: Plan, log: Log) -> None:
    task = answer(1, patient(case.on_error))
    for n, move in enumerate((case.first, *case.moves), start=1):
        if "send" in move:
            task.send_value = case.value
        if "throw" in move:
            task.throw_error = case.error("too slow")
        outcome = log.call(say("step {n}", n=n), task.step, catch=case.error)
        for name in ("throw_error", "send_value"):
            log.value(
                say("`{name}` after step {n}", name=name, n=n),
                getattr(task, name),
                tag=name,
            )
        if outcome is case.error:
            return
    for name in ("done", "result", "id"):
        log.value(say("`{name}` at the end", name=name), getattr(task, name), tag=name)


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag
    threw_none = "BaseException, not NoneType" in str(miss.error)
    if threw_none and miss.expected == CAUGHT:
        return THROW_IT
    if (told := diagnose_step(miss)) or miss.kind != "differs":
        return told
    if tag in ("throw_error", "send_value"):
        return say(
            "What stays in `{name}` would arrive at the wrong `yield`. Set it to "
            "`None` in every step, before you resume the coroutine, which may raise.",
            name=tag,
        )
    if miss.actual is TimeoutError and miss.source.has(ast.Raise):
        return say(
            "`raise` raises it in `step`. `throw` raises it inside the coroutine."
        )
    if miss.expected == CAUGHT:
        return THROW_IT
    return None


THROWING_TASK = Exercise(
    "throwing_task",
    code="""
    class ThrowingTask(Task):
        def __init__(self, id, coroutine):
            super().__init__(id, coroutine)
            self.throw_error = None

        def step(self):
            value, self.send_value = self.send_value, None
            error, self.throw_error = self.throw_error, None
            try:
                if error is not None:
                    return self.coroutine.throw(error)
                return self.coroutine.send(value)
            except StopIteration as stop:
                self.done = True
                self.result = stop.value
    """,
    given={"Task": Task},
    cases={
        "one ordinary step": Plan(()),
        "the value 50, left before step 2": Plan(("send", "")),
        "a `TimeoutError`, left before step 2, which is caught": Plan(("throw", "")),
        "a `TimeoutError` that makes the coroutine return": Plan(("throw",), "return"),
        "a `TimeoutError` that is not caught": Plan(("throw",), "raise"),
        "both 50 and a `TimeoutError`, left before step 2": Plan(("send throw", "")),
        "a `TimeoutError`, left before the first step": Plan((), first="throw"),
        "exceptions and values in turn": Plan(("throw", "send", "throw", "throw", "")),
        "the value 0, which makes the coroutine return": Plan(("send",), value=0),
        "both 50 and `Halt`, a `BaseException`, which is not caught": Plan(
            ("send throw",), error=Halt
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`self.coroutine.throw(error)` resumes the coroutine as `send` does: it gives "
        "the next yielded value, or raises `StopIteration`.",
        "Take both attributes into local variables and clear them first. Then choose "
        "between `throw` and `send`, inside one `try`.",
    ],
    why="""
    There are two ways into a paused coroutine, and the same ways out of both: it
    yields, returns or raises. So one `try` serves both. Taking the value and the
    exception before resuming means that neither can be left over, however the step
    ends. This is how `coro` stops a task from outside, as you will see in lesson 12.
    """,
)
