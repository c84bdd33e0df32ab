"""Generators that call one another to a plan, on a learner's trampoline."""

import inspect
from typing import Any

from coro.course.authoring import Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues
from coro.course.lessons.basics import as_generator
from coro.course.lessons.lesson09.built import is_retval
from coro.requests import Steps

# "ask" yields to the scheduler; "fail" raises; "leave" returns None; a list calls a
# callee with that plan.
Plan = list[Any]
ERRORS = (RecursionError, KeyError)


def drive(outer: Any, log: Log, throw: bool = False) -> None:
    """Be the scheduler: answer yields with 1, 2, 3 and on, or throw at the first."""
    log.step(say("the first step"), next, as_generator(outer, log), catch=ERRORS)
    if throw:
        log.step("`throw(KeyError())`", outer.throw, KeyError(), catch=KeyError)
    for answer in range(1, 20):
        if inspect.getgeneratorstate(outer) != "GEN_CLOSED":
            log.step(f"`send({answer})`", outer.send, answer, catch=ERRORS)


def follow(plan: Plan, depth: int, log: Log, catcher: int = 0) -> Steps:
    """Do as the plan says. The generator at depth `catcher` catches errors."""
    log.event(say("level {n} started", n=depth), tag=("started", depth))
    catches = ERRORS if depth == catcher else ()
    for move in plan:
        if move == "leave":
            return None
        if move == "fail":
            log.event(say("level {n} raised a `KeyError`", n=depth))
            raise KeyError(depth)
        try:
            if move == "ask":
                sent = yield "request"
                log.value(say("the answer sent to level {n}", n=depth), sent, tag="ask")
            else:
                got = yield follow(move, depth + 1, log, catcher)
                log.value(say("what level {n} got back", n=depth), got, tag="call")
        except catches as error:
            kind = type(error)
            log.event(
                say("level {n} caught the {error}", n=depth, error=quote(kind)),
                tag=("caught", kind),
            )
    return f"result {depth}"


def diagnose_stack(miss: Miss) -> str | None:
    """Name a mistake that any trampoline can have."""
    if (node := clues.first(miss, "_.pop(0)")) and miss.source.has("_.append(_)"):
        return say(
            "{piece} takes the oldest generator. The top of the stack is the end of "
            "the list.",
            piece=clues.at(node),
        )
    if miss.kind == "raised" and "just-started" in str(miss.error):
        return say(
            "The callee has not started, so it can only be sent `None`. It was sent "
            "an older value. What should `value` be after a call?"
        )
    if isinstance(miss.actual, StopIteration) or is_retval(miss.actual):
        return say("That object only holds the result, which is in its `.value`.")
    if miss.expected_tag == miss.actual_tag == "call":
        return say(
            "The caller was not sent its callee's result. What should `value` be "
            "after a return?"
        )
    if miss.expected_tag == miss.actual_tag == "ask":
        return say(
            "The scheduler's answer is the value of your own `yield`. Either it is "
            "not kept, or another line replaces it before it is sent."
        )
    return None
