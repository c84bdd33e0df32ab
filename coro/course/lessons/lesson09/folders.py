"""Slips in a function that calls itself for each inner folder."""

import ast

from coro.course.authoring import Loop, Miss
from coro.course.lessons import clues


def folder_slip(miss: Miss) -> str | None:
    name, folder = miss.answer.__name__, clues.first(miss, ast.arg).arg
    if node := clues.first(miss, f"{name}({folder})"):
        return (
            f"{clues.at(node)} passes the same folder again, so it never ends. Pass "
            "the inner folder."
        )
    tests = (f"isinstance({folder}, _)", f"type({folder})")
    if node := clues.first(miss, *tests, inside=f"for _ in {folder}: ..."):
        return f"{clues.at(node)} tests the whole folder. Test the item."
    for test in miss.source.find(ast.If, Loop):
        if any(miss.source.has(f"{name}(...)", line) for line in test.body):
            item = clues.first(miss, f"{name}(_)", inside=test)
            names = {"isinstance": isinstance, "type": type, "list": list}
            names |= {"int": int, "str": str, ast.unparse(item.args[0]): []}
            if clues.value_of(test.test, **names) is False:
                return (
                    f"{clues.at(test.test)} is false for a folder, but the lines "
                    "under it are those for a folder."
                )
    return None
