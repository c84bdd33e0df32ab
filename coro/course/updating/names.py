"""The names that cells give and take, so that kept code still finds what it needs."""

import ast

from coro.course.work.saved import Cell, code_of
from coro.course.work.statements import statements, statements_in


def given(cells: list[Cell]) -> set[str]:
    return {name for each in statements_in(code_of(cells)) for name in each.gives}


def taken(cells: list[Cell]) -> set[str]:
    """The names that these cells need from earlier ones."""
    needed: set[str] = set()
    for each in reversed(statements_in(code_of(cells))):
        needed = (needed - each.gives) | each.takes
    return needed


def meaning(cells: list[Cell], name: str) -> list[str]:
    """The fingerprints of the statements that give it, in the last cell that does."""
    for source in reversed(code_of(cells)):
        if found := [s.fingerprint for s in statements(source) if name in s.gives]:
            return found
    return []


def has_shifted(cell: Cell, old: list[Cell], new: list[Cell]) -> bool:
    """Whether a name that the cell took from `old` is gone from `new`, or differs."""
    used = taken([cell]) & given(old)
    return any(meaning(old, name) != meaning(new, name) for name in used)


def lost_code(cell: Cell, old: list[Cell], new: list[Cell]) -> list[str]:
    """The statements of `old` that give what the cell needs and `new` lacks."""
    present, found = given(new), []
    needed = taken([cell]) - present
    for each in reversed(statements_in(code_of(old))):
        if each.gives & needed:
            found.append(ast.unparse(each.node) if each.imports else each.text)
            if each.is_sure:
                needed -= each.sets.keys()
            needed |= each.takes - present
    return found[::-1]
