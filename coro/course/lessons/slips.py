"""Slips that can spoil an answer in any lesson."""

import ast
import time

from coro.course.authoring import Miss, say
from coro.course.lessons import clues

NEEDS_YIELD = say("The call should give a generator, so the function needs a `yield`.")


def slip(miss: Miss) -> str | None:
    """Name a mistake that any answer which runs on `coro` can have."""
    for node in miss.source.find(ast.Call):
        if miss.source.meaning(node.func) is time.sleep:
            return say(
                "{piece} stops every task. Write `yield coro.sleep(seconds)`.",
                piece=clues.at(node),
            )
    if miss.forgotten:
        return say(
            "A call of `{name}` was made, but never yielded, so it did nothing. Is a "
            "`yield` or `yield from` missing?",
            name=min(miss.forgotten),
        )
    helpers = ("_.gather", "_.timeout", "_.recv", "_.sendall")
    if node := clues.first(miss, *(f"yield {each}(...)" for each in helpers)):
        return say(
            "{piece} needs `yield from`: that call takes several steps, and is not "
            "one system call.",
            piece=clues.at(node),
        )
    return clues.gathers_a_list(miss)


def container_slip(miss: Miss) -> str | None:
    """Name a mistake with the list, queue or heap in which tasks wait."""
    error = miss.error
    if isinstance(error, TypeError) and "'Task' and 'Task'" in str(error):
        return say(
            "Python had to compare two tasks. In a heap, each entry needs a number "
            "before the task that is different for every push. `min`, `max` and `sort` "
            "need a `key` that leaves the task out."
        )
    if isinstance(error, IndexError) and "tuple" not in str(error):
        return say(
            "That line takes an item that is not there. Do you test that this same "
            "list or queue has one, before you take it?"
        )
    return None
