"""Generators that call one another to a plan, on a learner's trampoline."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Log, Miss
from coro.course.lessons import clues
from coro.requests import Steps

# "ask" yields to the scheduler; "fail" raises; "leave" returns None; a list calls a
# callee with that plan.
Plan = list[Any]
ERRORS = (RecursionError, KeyError)


def drive(outer: Any, log: Log, throw: bool = False) -> None:
    """Be the scheduler: answer yields with 1, 2, 3 and on, or throw at the first."""
    log.require(
        inspect.isgenerator(outer),
        "A trampoline is a generator: it yields what is meant for the scheduler.",
    )
    log.step("the first step", next, outer, catch=ERRORS)
    if throw:
        log.step("`throw(KeyError())`", outer.throw, KeyError(), catch=KeyError)
    for answer in range(1, 20):
        if inspect.getgeneratorstate(outer) != "GEN_CLOSED":
            log.step(f"`send({answer})`", outer.send, answer, catch=ERRORS)


def follow(plan: Plan, depth: int, log: Log, catcher: int = 0) -> Steps:
    """Do as the plan says. The generator at depth `catcher` catches errors."""
    who = f"level {depth}"
    log.event(f"{who} started", tag=("started", depth))
    catches = ERRORS if depth == catcher else ()
    for move in plan:
        if move == "leave":
            return None
        if move == "fail":
            log.event(f"{who} raised a `KeyError`", tag=("raised", KeyError))
            raise KeyError(who)
        try:
            if move == "ask":
                sent = yield "request"
                log.value(f"the answer sent to {who}", sent, tag=("answered", depth))
            else:
                result = yield follow(move, depth + 1, log, catcher)
                log.value(
                    f"what {who} got from its callee", result, tag=("returned", depth)
                )
        except catches as error:
            log.event(
                f"{who} caught the `{type(error).__name__}`",
                tag=("caught", type(error)),
            )
    return f"result {depth}"


def diagnose_values(miss: Miss) -> str | None:
    source = miss.source
    if miss.kind == "raised" and "just-started" in str(miss.error):
        return (
            "The callee has not started, so it can only be sent `None`. It was sent "
            "an older value. What should `value` be after a call?"
        )
    if isinstance(miss.actual, StopIteration):
        return "That is the `StopIteration` itself. The result is in its `.value`."
    expected, _ = miss.expected_tag or ("", None)
    if expected == "returned" and miss.kind == "differs":
        if not source.has("_.value", ast.Assign):
            return (
                "The callee's result is never stored, so its caller is not sent it. "
                "What should `value` be after a return?"
            )
        return (
            "The caller was not sent its callee's result. Between the return and the "
            "next `send`, does anything change `value`, or the generator that gets "
            "it?"
        )
    if expected == "answered" and miss.kind == "differs":
        for line in source.find(ast.Expr):
            if isinstance(line.value, ast.Yield):
                return (
                    f"{clues.at(line)} loses the scheduler's answer, which is the "
                    "value of that `yield`."
                )
        return (
            "The scheduler's answer did not reach the generator. Does anything "
            "change `value` between your `yield` and the next `send`?"
        )
    if miss.how == "returns" and str(miss.expected).startswith("result"):
        return (
            "The trampoline should return the first generator's result. What does it "
            "return when that generator ends?"
        )
    if miss.how == "yields" and miss.expected == "request":
        return (
            "The scheduler should get just what the generator yielded. Which "
            "variable do you yield?"
        )
    return None


def diagnose_stack(miss: Miss) -> str | None:
    """Name a slip with the list of generators."""
    if node := clues.first(miss, "_.pop(0)", "resume(_[0], _, _)", "_[0].send(_)"):
        return (
            f"{clues.at(node)} takes the oldest generator. The top of the stack is "
            "the end of the list."
        )
    for line in miss.source.find("_.append(generator)"):
        for change in miss.source.find("generator = _"):
            if change.lineno == line.lineno - 1:
                return (
                    f"{clues.at(line)} comes too late: `generator` is the callee by "
                    "then. Keep the caller first."
                )
    if miss.source.mentions("pop") and not (
        miss.source.mentions("append", "insert") or miss.source.has(ast.Add)
    ):
        return "Nothing is ever added to your list of generators. What must a call add?"
    return None
