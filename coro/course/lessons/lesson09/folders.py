"""Slips in a function that calls itself for each inner folder."""

import ast

from coro.course.authoring import Miss, say
from coro.course.lessons import clues


def folder_slip(miss: Miss) -> str | None:
    name, folder = miss.answer.__name__, clues.first(miss, ast.arg).arg
    patterns = (f"{name}({folder})", f"isinstance({folder}, _)", f"type({folder})")
    if node := clues.first(miss, *patterns, inside=f"for _ in {folder}: ..."):
        return say(
            "{piece} uses the same folder again. Should it use the item?",
            piece=clues.at(node),
        )
    return None
