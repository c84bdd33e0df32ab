"""Checking a function that calls itself for each inner folder."""

import ast

from coro.course.authoring import Miss, say
from coro.course.lessons import clues
from coro.course.lessons.basics import run_to_end
from coro.requests import Steps

SHARED = say(
    "Do two calls share a variable, such as a global? Each call needs its own, since "
    "another may run while it is paused."
)


def interrupted(generator: Steps, other: Steps) -> Steps:
    """Run all of `other` during the first pause of `generator`."""
    yield next(generator)
    run_to_end(other)
    return (yield from generator)


def folder_slip(miss: Miss) -> str | None:
    name, folder = miss.answer.__name__, clues.first(miss, ast.arg).arg
    patterns = (f"{name}({folder})", f"isinstance({folder}, _)", f"type({folder})")
    if node := clues.first(miss, *patterns, inside=f"for _ in {folder}: ..."):
        return say(
            "{piece} uses the same folder again. Should it use the item?",
            piece=clues.at(node),
        )
    return None
