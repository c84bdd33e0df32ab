"""Slips in a function that calls itself for each inner folder."""

import ast

from coro.course.authoring import Loop, Miss
from coro.course.lessons import clues


def folder_slip(miss: Miss) -> str | None:
    source = miss.source
    name, folder = miss.answer.__name__, clues.first(miss, ast.arg).arg
    if node := clues.first(miss, f"{name}({folder})"):
        return (
            f"{clues.at(node)} passes the same folder again, so it never ends. Pass "
            "the inner folder."
        )
    tests = (f"isinstance({folder}, _)", f"type({folder})")
    if node := clues.first(miss, *tests, inside=f"for _ in {folder}: ..."):
        return f"{clues.at(node)} tests the whole folder. Test the item."
    for test in source.find(ast.If, Loop):
        if call := clues.first(miss, f"{name}(_)", inside=test):
            names: dict[str, object] = {"isinstance": isinstance, "type": type}
            names |= {
                "list": list,
                "int": int,
                "str": str,
                ast.unparse(call.args[0]): [],
            }
            under_it = any(line in test.body for line in source.around(call))
            if clues.value_of(test.test, **names) is (not under_it):
                return (
                    f"{clues.at(test.test)} is `{not under_it}` for a folder, so a "
                    f"folder never reaches the call of `{name}`."
                )
    return None
