"""Generators that call one another to a plan, on a learner's trampoline."""

import inspect
from typing import Any

from coro.course.authoring import Log, Miss
from coro.requests import Steps

# "ask" yields to the scheduler; "fail" raises; a list calls a callee with that plan.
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
    if miss.kind == "raised" and "just-started" in str(miss.error):
        return (
            "The callee has not started, and you sent it the answer that was meant for "
            "its caller. What should `value` be after a call?"
        )
    expected, _ = miss.expected_tag or ("", None)
    if expected == "returned":
        return "The callee's result is in `stop.value`. Its caller must be sent that."
    if expected == "answered":
        return "The scheduler's answer is the value of your own `yield`. Send it on."
    return None
