"""The names that cells give and take, so that kept code still finds what it needs."""

import ast
from collections.abc import Iterable

from coro.course.work.saved import Cell
from coro.course.work.statements import Statement, statements

# Where each name was last set: the statements of one cell, and all that came before it.
Scope = dict[str, tuple[list[Statement], "Scope"]]


def code_in(cell: Cell) -> list[Statement]:
    return statements(cell["source"]) if cell["cell_type"] == "code" else []


def given(cell: Cell) -> set[str]:
    return {name for each in code_in(cell) for name in each.gives}


def taken(code: Iterable[Statement]) -> set[str]:
    """The names that these statements need from earlier ones."""
    needed: set[str] = set()
    for each in reversed(list(code)):
        needed = (needed - each.gives) | each.takes
    return needed


def after(scope: Scope, cell: Cell) -> Scope:
    """The scope once `cell` has run."""
    code = code_in(cell)
    return scope | {name: (code, scope) for each in code for name in each.gives}


def meaning(scope: Scope, name: str) -> list[str]:
    """The fingerprints of the statements that gave the name."""
    code, _ = scope.get(name, ([], {}))
    return [
        effect.fingerprint
        for each in code
        if name in each.gives
        for effect in each.effects
        if name in effect.sets or not each.imports
    ]


def has_shifted(cell: Cell, old: Scope, new: Scope) -> bool:
    """Whether a name that the cell uses has gone, or means something else."""
    used = taken(code_in(cell)) & old.keys()
    return any(meaning(old, name) != meaning(new, name) for name in used)


def lost_code(needed: set[str], old: Scope, new: Scope) -> list[str]:
    """The statements that gave `old` those needed names which `new` lacks, in order."""
    found: dict[Statement, None] = {}
    seen = set()

    def recover(names: set[str], scope: Scope) -> None:
        for name in sorted(names & scope.keys() - new.keys()):
            code, before = scope[name]
            if (id(code), name) in seen:
                continue
            seen.add((id(code), name))
            chosen: list[Statement] = []
            for each in reversed(code):
                if each.gives & {name, *taken(chosen)} - new.keys():
                    chosen.insert(0, each)
            recover(taken(chosen), before)
            found.update(dict.fromkeys(chosen))

    recover(needed, old)
    return [ast.unparse(each.node) if each.imports else each.text for each in found]
