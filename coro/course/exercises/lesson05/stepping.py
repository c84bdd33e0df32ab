"""Exercises in which the learner writes `step`."""

from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.exercises.lesson05.built import Task
from coro.requests import Steps

EARLY = "the number of steps that making the task runs"


class Script(NamedTuple):
    yields: int
    fails: bool = False


def echoing(case: Script, started: list[bool]) -> Steps:
    started.append(True)
    received: object = "hello"
    for _ in range(case.yields):
        received = yield received
    if case.fails:
        raise ValueError("out of paper")
    return "the end"


def probe_flagged(answer: Any, case: Script, log: Log) -> None:
    started: list[bool] = []
    task = answer(1, echoing(case, started))
    log.value(EARLY, len(started))
    for number in range(1, case.yields + 2):
        if number == 2:
            task.send_value = 50
        if log.call(f"step {number}", task.step, catch=ValueError) is ValueError:
            return
        log.value(f"`done` after step {number}", task.done)
    log.value("`result`", task.result)


def diagnose_flagged(miss: Miss) -> str | None:
    if miss.what == EARLY or miss.index == 0:
        return "Making a task must run none of it. Leave the first step to `step`."
    if isinstance(miss.error, StopIteration):
        return "The first step can be the last. Is it inside the `try`?"
    if miss.expected is ValueError:
        return "An error is not an ending. Catch only `StopIteration`."
    if miss.what.startswith(("`done`", "`result`")):
        return "Whichever step ends the task must set both `done` and `result`."
    if miss.expected is None and miss.actual == 50:
        return "The 50 arrived twice. Each step must clear `send_value`."
    if miss.kind == "differs":
        return "Each step sends `send_value` once, and returns what is yielded."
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
        "a coroutine that raises `ValueError` at once": Script(0, fails=True),
        "a coroutine that yields, then raises `ValueError`": Script(1, fails=True),
    },
    probe=probe_flagged,
    diagnose=diagnose_flagged,
    hints=[
        "Two lines resume the coroutine. What can each of them raise?",
        "Try `FlaggedTask(1, download('empty file', 0)).step()`.",
        "`send(None)` starts a generator just as `next` does. Is the flag needed?",
    ],
    why="""
    The first step was outside the `try`, so a coroutine that returned before any
    `yield` threw its `StopIteration` at the caller. You could move the branch into the
    `try`. Deleting it is better: `send_value` starts as `None`, so the first step is
    like any other, and there is only one path to get right.
    """,
)


class Plan(NamedTuple):
    """What is left in the task before each step but the first."""

    moves: tuple[str, ...]
    on_error: str = "yield"


def patient(on_error: str) -> Steps:
    report = "started"
    while True:
        try:
            report = f"got {(yield report)}"
        except TimeoutError:
            if on_error == "raise":
                raise
            if on_error == "return":
                return "gave up"
            report = "caught TimeoutError"


def probe_throwing(answer: Any, case: Plan, log: Log) -> None:
    task = answer(1, patient(case.on_error))
    for number, move in enumerate(("", *case.moves), start=1):
        if "send" in move:
            task.send_value = 50
        if "throw" in move:
            task.throw_error = TimeoutError()
        outcome = log.call(f"step {number}", task.step, catch=TimeoutError)
        log.value(f"`throw_error` after step {number}", task.throw_error)
        log.value(f"`send_value` after step {number}", task.send_value)
        if outcome is TimeoutError:
            return
    log.value("`done` at the end", task.done)
    log.value("`result` at the end", task.result)


def diagnose_throwing(miss: Miss) -> str | None:
    if isinstance(miss.error, AttributeError) and type(miss.error.obj) is miss.answer:
        return (
            "`__init__` must call `super().__init__(id, coroutine)`, and then set "
            "`throw_error`."
        )
    if isinstance(miss.error, StopIteration) or miss.what.endswith("at the end"):
        return "`throw` can end the coroutine just as `send` can. Keep that ending too."
    if miss.what.startswith("`throw_error`"):
        return (
            "An exception that stays is thrown again at every step. Clear it before "
            "you throw, since `throw` may not come back."
        )
    if miss.what.startswith("`send_value`"):
        return "A value that stays would arrive at the wrong `yield`. Always clear it."
    if miss.actual is TimeoutError:
        return "`raise` raises it in `step`. `throw` raises it inside the coroutine."
    if miss.expected is TimeoutError:
        return "An exception that the coroutine does not catch must come out of `step`."
    if miss.kind != "differs":
        return None
    if miss.actual is None:
        return "Both `send` and `throw` give the next yielded value. Return it."
    if miss.expected == "caught TimeoutError":
        return "Look at `throw_error` first, and resume the coroutine only once."
    return "With no exception waiting, send `send_value` as `Task` does."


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
        "exceptions and values in turn": Plan(("throw", "send", "throw", "throw", "")),
    },
    probe=probe_throwing,
    diagnose=diagnose_throwing,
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
