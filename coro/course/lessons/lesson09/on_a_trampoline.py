"""Running a learner's generator on the lesson's trampoline."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson09.built import trampoline


def run(generator: Any, log: Log, turns: list[object]) -> Any:
    """Run to the end, and answer every yield with `"ok"`. Keeps what was yielded."""
    log.require(
        inspect.isgenerator(generator),
        "Your function has no `yield` in it, so it is not a generator function.",
    )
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
        return (
            "`return retval(x)` returns the box itself. Write `return x` or `yield "
            "retval(x)`."
        )
    if miss.kind != "differs" or miss.index or miss.actual is not None:
        return None
    for line in miss.source.find(ast.Expr):
        match line.value:
            case ast.Call(ast.Name("retval")):
                return f"{clues.at(line)} only makes the box. Put `yield` before it."
            case ast.Yield(ast.Name(name)):
                return (
                    f"{clues.at(line)} goes to the scheduler, and not to your caller. "
                    f"For a result, write `return {name}`."
                )
    return None
