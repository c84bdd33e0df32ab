"""A trampoline that refuses to go too deep."""

import ast
from types import GeneratorType
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson09.built import is_retval, resume, retval
from coro.course.lessons.lesson09.call_plans import (
    Plan,
    diagnose_stack,
    diagnose_values,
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
        return (yield callee())

    log.step("the first step", next, answer(caller(), limit))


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
    log.value("the order in which the levels clean up", list(cleaned))


def diagnose_limit(miss: Miss) -> str | None:
    """Name a mistake in the refusal of a call."""
    source, limit = miss.source, miss.case.limit
    look = clues.compare_with(miss, "limit")
    if miss.actual_tag == ("started", limit + 1):
        if not source.has("limit"):
            return "Your code never uses `limit`, so it refuses no call."
        return (
            "The stack grew past the limit. When it holds `limit` generators, with "
            f"the first one counted, no callee may be added.{look}"
        )
    refused = miss.actual is RecursionError or miss.actual_tag == (
        "caught",
        RecursionError,
    )
    if refused and miss.actual_tags[: miss.index].count(("caught", RecursionError)):
        return None
    if refused and miss.expected == "request":
        return (
            "You refused a yield that was not a call. Test the limit only when a "
            "generator is yielded."
        )
    if refused and (miss.expected_tag or "-")[0] == "started":
        return (
            "You refused a call that fits. The stack may hold `limit` generators at "
            f"once, and those that have ended do not count.{look}"
        )
    if refused and miss.expected_tag == ("caught", RecursionError):
        return (
            "The error came straight out of the trampoline, and the caller's "
            "`except` never saw it. It must be thrown into the caller."
        )
    if isinstance(miss.actual, RecursionError):
        return (
            "The error was sent to the caller as a value. Which variable holds an "
            "error to throw?"
        )
    return None


def diagnose(miss: Miss) -> str | None:
    case, source = miss.case, miss.source
    if told := diagnose_stack(miss) or diagnose_limit(miss):
        return told
    if is_retval(miss.actual) and source.mentions("resume", "retval"):
        return "That is the box, and not the result. The result is in its `.value`."
    if case.twist == "close":
        return (
            "`close()` raises `GeneratorExit`, which must go down the whole stack "
            "from the top. It is not an `Exception`. Does each `except` catch "
            "`BaseException`?"
        )
    if case.twist == "retval" and not source.mentions("resume", "retval"):
        return "A callee may answer with `yield retval(x)` as well as with `return x`."
    expected, detail = miss.expected_tag or ("", None)
    actual, _ = miss.actual_tag or ("", None)
    errors = (KeyError, RecursionError)
    caught_before = any(
        tag and tag[0] == "caught" for tag in miss.actual_tags[: miss.index]
    )
    if caught_before and (actual == "caught" or miss.actual in errors):
        return "The same error was thrown in again. Is it cleared after it is thrown?"
    if miss.kind == "endless":
        return (
            "The loop never ends. Is a generator taken off the stack both when it "
            "returns and when it raises?"
        )
    if miss.expected in errors and miss.how == "returns" and not source.has(ast.Raise):
        return (
            "No generator caught the error, and your code never raises it. When the "
            "stack is empty, it must go on to your caller."
        )
    if case.twist == "throw" and expected == "caught":
        return (
            "An exception from outside did not reach the top generator. Is your own "
            "`yield` in a `try` that keeps the exception?"
        )
    if detail is KeyError or miss.expected is KeyError:
        return (
            "A callee's own exception did not reach its caller. Do you catch it, pop "
            "the callee, and keep it for the next round?"
        )
    if miss.kind == "differs" and RecursionError in (detail, miss.expected):
        return (
            "The call was too deep, but its caller got no `RecursionError`. Do you "
            "store one in `error`, and is it still there in the next round?"
        )
    return diagnose_values(miss)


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
        "`limit=3`; level 3 calls, level 1 catches": Trial(3, [[[[]]], ["ask"]], 1),
        "`limit=2`, and a throw that the callee catches": Trial(
            2, [["ask"]], 2, "throw"
        ),
        "`limit=3`, and a close while three deep": Trial(3, [], twist="close"),
        "`limit=2`, and a callee that yields `retval`": Trial(2, [], twist="retval"),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start from a copy of `trampoline`. Only the branch for a call has to change.",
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
