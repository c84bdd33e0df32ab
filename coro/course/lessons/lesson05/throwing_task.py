"""A step that can throw as well as send."""

import ast
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.step_slips import diagnose_step
from coro.requests import Steps

CAUGHT = "caught TimeoutError('too slow')"


class Plan(NamedTuple):
    """What is left in the task before each later step, and before the `first`."""

    moves: tuple[str, ...]
    on_error: str = "yield"
    first: str = ""


def patient(on_error: str) -> Steps:
    report = "started"
    while True:
        try:
            report = f"got {(yield report)}"
        except TimeoutError as error:
            if on_error == "raise":
                raise
            if on_error == "return":
                return "gave up"
            report = f"caught {error!r}"


def probe(answer: Any, case: Plan, log: Log) -> None:
    task = answer(1, patient(case.on_error))
    for number, move in enumerate((case.first, *case.moves), start=1):
        if "send" in move:
            task.send_value = 50
        if "throw" in move:
            task.throw_error = TimeoutError("too slow")
        outcome = log.call(f"step {number}", task.step, catch=TimeoutError)
        log.value(f"`throw_error` after step {number}", task.throw_error, tag="throw")
        log.value(f"`send_value` after step {number}", task.send_value, tag="send")
        if outcome is TimeoutError:
            return
    log.value("`done` at the end", task.done, tag="done")
    log.value("`result` at the end", task.result, tag="result")
    log.value("the task's `id`", task.id, tag="id")


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    if isinstance(error, AttributeError) and type(error.obj) is miss.answer:
        if error.name == "throw_error":
            return "`__init__` must set `self.throw_error` to `None`."
        if error.name in ("send", "throw"):
            return f"`{error.name}` is a method of `self.coroutine`, not of the task."
    if "__init__()" in str(error) or (
        isinstance(error, AttributeError) and type(error.obj) is int
    ):
        return "The base class needs just this: `super().__init__(id, coroutine)`."
    if "exceptions must" in str(error):
        return (
            "`throw` was given something that is no exception. Is your test the right "
            "way round, and do you save the exception before you clear it?"
        )
    if told := diagnose_step(miss):
        return told
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "id":
        return "Does the base class get the `id` that was passed in?"
    if miss.expected_tag == "throw":
        if miss.actual_all[miss.index - 1] is TimeoutError:
            return "Clear `throw_error` before you throw, because `throw` may raise."
        return "`throw_error` must be `None` after a step, or it is thrown again."
    if miss.expected_tag == "send":
        return "A value that stays would arrive at the wrong `yield`. Always clear it."
    if miss.actual is TimeoutError and source.has(ast.Raise):
        return "`raise` raises it in `step`. `throw` raises it inside the coroutine."
    if miss.case.first:
        return "The first step is no different from the others: it can throw too."
    if miss.expected is TimeoutError:
        return "An exception that the coroutine does not catch must come out of `step`."
    if miss.expected == CAUGHT:
        if str(miss.actual).startswith("caught"):
            return "That is another exception. Throw the one that is in `throw_error`."
        if not source.has("_.throw(...)"):
            return "Nothing throws the exception. Use `self.coroutine.throw(error)`."
        return (
            "This step must throw, and do nothing else. Do you test the exception "
            "before you clear it, and resume the coroutine only once?"
        )
    if miss.expected == "got 50":
        return (
            "The 50 did not arrive. Do you send the value from before you cleared it?"
        )
    return (
        "With no exception waiting, does `step` send once and return what is yielded?"
    )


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
