"""Running a learner's generator on the lesson's trampoline."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson09.built import trampoline
from coro.course.lessons.slips import NEEDS_YIELD


def run(generator: Any, log: Log, turns: list[object]) -> Any:
    """Run to the end, and answer every yield with `"ok"`. Keeps what was yielded."""
    log.require(inspect.isgenerator(generator), NEEDS_YIELD)
    outer = trampoline(generator)
    try:
        turns.append(next(outer))
        while True:
            turns.append(outer.send("ok"))
    except StopIteration as stop:
        return stop.value


def lost_result(miss: Miss) -> str | None:
    """Name a way of answering that does not reach the caller."""
    if miss.source.has("return retval(_)"):
        return say(
            "`return retval(x)` returns the box itself. Write `return x` or `yield "
            "retval(x)`."
        )
    if miss.kind != "differs" or miss.index or miss.actual is not None:
        return None
    for line in miss.source.find(ast.Expr):
        match line.value:
            case ast.Call(ast.Name("retval")):
                return say(
                    "{piece} only makes the box. Yield it.", piece=clues.at(line)
                )
            case ast.Yield(ast.Name()):
                return say(
                    "{piece} goes to the scheduler, and not to your caller. For a "
                    "result, use `return`.",
                    piece=clues.at(line),
                )
    return None
