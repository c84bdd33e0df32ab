"""A trampoline that refuses to go too deep."""

import ast
import inspect
from types import GeneratorType
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson09.built import is_retval, resume, retval
from coro.course.lessons.lesson09.call_plans import (
    ERRORS,
    Plan,
    diagnose_stack,
    drive,
    follow,
)
from coro.requests import Steps


class Trial(NamedTuple):
    limit: int
    plan: Plan
    catcher: int = 0  # the level that catches errors
    twist: str = ""  # "throw" or "close" after the first step, or "retval"


def probe(answer: Any, case: Trial, log: Log) -> None:
    if case.twist == "close":
        probe_close(answer, case.limit, log)
    elif case.twist == "retval":
        probe_retval(answer, case.limit, log)
    else:
        first = follow(case.plan, 1, log, case.catcher)
        drive(answer(first, case.limit), log, case.twist == "throw")


def probe_retval(answer: Any, limit: int, log: Log) -> None:
    # The answer knows only the notebook's class.
    box = getattr(answer, "__globals__", {}).get("retval", retval)

    def callee() -> Steps:
        yield box(0)

    def caller() -> Steps:
        return (yield kept)

    kept = callee()  # so that it does not end merely because it was dropped
    log.step(say("the first step"), next, answer(caller(), limit))
    log.require(
        inspect.getgeneratorstate(kept) == "GEN_CLOSED",
        say("Like a `return`, a `retval` ends the callee. Close it, as `resume` does."),
    )


def probe_close(answer: Any, limit: int, log: Log) -> None:
    cleaned: list[int] = []

    def hold(depth: int) -> Steps:
        try:
            yield levels[depth] if depth < limit else None
        finally:
            cleaned.append(depth)

    # The list keeps them alive, so none cleans up merely because it was dropped.
    levels = [hold(depth) for depth in range(1, limit + 1)]
    outer = answer(levels[0], limit)
    next(outer)
    outer.close()
    log.value(say("the order in which the levels clean up"), list(cleaned))


def diagnose_error(miss: Miss) -> str | None:
    """Say where an exception went astray."""
    wanted, seen = (
        error_in(miss.expected_tag, miss.expected),
        error_in(miss.actual_tag, miss.actual),
    )
    again = not wanted and ("caught", seen) in miss.actual_tags[: miss.index]
    # Where a call fits, a second `RecursionError` may be a new one.
    if again and (seen is KeyError or miss.case.limit == 1):
        return say("An error came again. Is it cleared after it is thrown in?")
    if seen is RecursionError and not wanted:
        return say(
            "You refused a call that fits, or a yield that was no call. The stack may "
            "hold `limit` generators at once, and those that have ended do not count."
        )
    if seen is wanted is RecursionError:
        return say(
            "The caller's `except` never saw the error. The caller must stay on the "
            "stack, and the error must be thrown into it."
        )
    if wanted and miss.how == "returns" and not miss.source.has(ast.Raise):
        return say(
            "The error must go on to your caller, but your code never raises it."
        )
    if isinstance(miss.actual, RecursionError):
        return say("The error was passed on as a value. It must be thrown in.")
    return None


def error_in(tag: Any, value: Any) -> Any:
    """The class of the error that an entry shows to be caught or raised, if any."""
    return next((e for e in ERRORS if tag == ("caught", e) or value is e), None)


def diagnose(miss: Miss) -> str | None:
    if miss.actual_tag == ("started", miss.case.limit + 1):
        return say(
            "That call should have been refused. When the stack holds `limit` "
            "generators, with the first one counted, no callee may be added."
        )
    if miss.case.twist == "close" and miss.source.has("Exception", ast.ExceptHandler):
        return say(
            "`close()` raises `GeneratorExit`, which must go down the whole stack "
            "from the top. It is not an `Exception`. Does each `except` catch "
            "`BaseException`?"
        )
    if miss.how == "yields" and is_retval(miss.actual):
        return say(
            "A `retval` went out to the scheduler. It means that the top generator "
            "has ended, so pop that one, and keep the `.value`."
        )
    if miss.expected == "request" and (told := clues.dropped(miss, "_.throw(_)")):
        return told
    return diagnose_error(miss) or diagnose_stack(miss)


LIMITED_STACK = Exercise(
    "limited_stack",
    code="""
    def limited(generator, limit):
        stack = [generator]
        value = error = None
        while stack:
            try:
                yielded = resume(stack[-1], value, error)
            except BaseException as raised:
                stack.pop()
                error = raised
                continue
            value = error = None
            if isinstance(yielded, GeneratorType) and len(stack) == limit:
                error = RecursionError(f"more than {limit} generators deep")
            elif isinstance(yielded, GeneratorType):
                stack.append(yielded)
            elif isinstance(yielded, retval):
                stack.pop()
                value = yielded.value
            else:
                try:
                    value = yield yielded
                except BaseException as thrown:
                    error = thrown
        if error is not None:
            raise error
        return value
    """,
    given={"GeneratorType": GeneratorType, "resume": resume, "retval": retval},
    cases={
        "`limit=1`, and no call": Trial(1, ["ask"]),
        "`limit=1`, and a call": Trial(1, [[]]),
        "`limit=2`, and a call": Trial(2, [["ask"]]),
        "`limit=1`, and a caller that catches the error": Trial(1, [[], "ask"], 1),
        "`limit=1`, and a caller that catches it twice": Trial(1, [[], []], 1),
        "`limit=2`, and three calls in a row": Trial(2, [[], ["ask"], []]),
        "`limit=2`; level 2 raises, level 1 catches": Trial(2, [["fail"], ["ask"]], 1),
        "`limit=3`; level 3 raises, nobody catches": Trial(3, [[["ask", "fail"]]]),
        "`limit=3`; level 3 calls and catches": Trial(3, [[[[], "ask"]]], 3),
        "`limit=3`; level 3 calls, level 1 catches": Trial(3, [[[[]]], [["ask"]]], 1),
        "`limit=2`, and a throw that the callee catches": Trial(
            2, [["ask"]], 2, "throw"
        ),
        "`limit=3`, and a close while three deep": Trial(3, [], twist="close"),
        "`limit=2`, and a callee that yields `retval`": Trial(2, [], twist="retval"),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start from a copy of `trampoline`. Let it call `resume`, and pop when it gets "
        "a `retval`. Then change the branch for a call.",
        "You already have a variable that means: in the next round of the loop, raise "
        "this in the top generator.",
    ],
    why="""
    A refused call adds nothing to the stack, so the caller is still on top. Because
    `error` is set, the exception is thrown into the caller, at the `yield` that made
    the call. From there it goes down the stack like any other. A `raise` in the
    trampoline itself would skip every caller's `except`.
    """,
)
