"""Slips that can spoil an answer in any lesson."""

import ast
import time
from types import CodeType

from coro.course.authoring import Miss
from coro.course.checker.general.evidence import meaning
from coro.course.lessons import clues

NEEDS_YIELD = "The call should give a generator, so the function needs a `yield`."


def names_in(answer: object) -> set[str]:
    """The globals and attributes that a function, or one inside it, mentions."""
    code = getattr(answer, "__code__", answer)
    if not isinstance(code, CodeType):
        return set()
    return set(code.co_names).union(*map(names_in, code.co_consts))


def describe_error(miss: Miss) -> str | None:
    """For a log that is written after the run, or whose next entry says little."""
    return "The run ended in an error." if miss.kind == "raised" else None


def slip(miss: Miss) -> str | None:
    """Name a mistake that any answer which runs on `coro` can have."""
    for node in miss.source.find(ast.Call):
        if meaning(miss.source, node.func) is time.sleep:
            return (
                f"{clues.at(node)} stops every task. Write `yield coro.sleep(seconds)`."
            )
    if miss.forgotten:
        return (
            f"A call of `{min(miss.forgotten)}` was made, but never yielded, so it "
            "did nothing. Is a `yield` or `yield from` missing?"
        )
    helpers = ("_.gather", "_.timeout", "_.recv", "_.sendall")
    if node := clues.first(miss, *(f"yield {each}(...)" for each in helpers)):
        return (
            f"{clues.at(node)} needs `yield from`: that call takes several steps, and "
            "is not one system call."
        )
    if node := clues.first(miss, "coro.timeout(_, _)"):
        if isinstance(node.args[0], ast.Call) and not isinstance(
            node.args[1], ast.Call
        ):
            return (
                f"The arguments of {clues.at(node)} are in the wrong order. The "
                "seconds come first."
            )
    return clues.gathers_a_list(miss)
