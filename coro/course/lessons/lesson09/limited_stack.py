"""A trampoline that refuses to go too deep."""

from types import GeneratorType
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson09.built import resume, retval
from coro.course.lessons.lesson09.call_plans import Plan, diagnose_values, drive, follow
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
        yield box("the result")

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


def diagnose(miss: Miss) -> str | None:
    case = miss.case
    expected, detail = miss.expected_tag or ("", None)
    actual, _ = miss.actual_tag or ("", None)
    if case.twist == "close":
        return (
            "`close()` raises `GeneratorExit`, which must go down the whole stack from "
            "the top. It is a `BaseException`, and not an `Exception`."
        )
    if case.twist == "retval":
        return "A callee may answer with `yield retval(x)` as well as with `return x`."
    if miss.actual_tag == ("started", case.limit + 1):
        return "The stack grew past the limit. The first generator counts too."
    if expected == "started" and miss.kind == "differs":
        return (
            "You refused a call that fits. The stack may hold `limit` generators at "
            "once, however many calls have come and gone."
        )
    if case.twist == "throw":
        return "An exception from outside must still reach the top generator."
    if detail is KeyError or miss.expected is KeyError:
        return (
            "A callee's own exception must not be lost, nor skip a caller. Pop the "
            "callee and throw it into the generator below; with none left, raise it."
        )
    if expected == "caught" or miss.expected is RecursionError:
        if miss.how == "raises":
            return (
                "The error came straight out of the trampoline, past the caller's "
                "`except`. Do not raise it: have it thrown into the caller."
            )
        return "The caller must hear of the refusal, as an error at its own `yield`."
    if actual == "caught":
        return "The same error was thrown in again. Clear it once it has been caught."
    if miss.how == "returns" and miss.actual is None:
        return "When the stack is empty, return the first generator's result."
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
        "You already have a variable that means: raise this in the top generator, next "
        "time round the loop.",
    ],
    why="""
    A refused call pushes nothing, so the caller is still on top. Setting `error` has
    the exception thrown into it, at the `yield` that made the call, and from there it
    travels down the stack like any other. A `raise` in the trampoline itself would skip
    every caller's `except`.
    """,
)
