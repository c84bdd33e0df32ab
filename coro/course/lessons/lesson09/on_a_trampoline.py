"""Running a learner's generator on the lesson's trampoline."""

import ast
from typing import Any

from coro.course.authoring import Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.basics import as_generator, run_to_end
from coro.course.lessons.lesson09.built import trampoline


def run(generator: Any, log: Log) -> tuple[list[Any], Any]:
    """Answer each yield with `"ok"`. Gives all that was yielded, and the result."""
    return run_to_end(trampoline(as_generator(generator, log)), "ok")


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
