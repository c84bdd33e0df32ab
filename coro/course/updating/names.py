"""The names that cells give and take, so that kept code still finds what it needs."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from coro.course.work.definitions import definitions, parsed
from coro.course.work.saved import Cell


@dataclass(frozen=True)
class Statement:
    """One at the top level of a cell."""

    text: str
    gives: dict[str, str]  # for each name that it sets, a sign of what the name means
    takes: frozenset[str]


# Where each name was last set: the statements of one cell, and all that came before it.
Scope = dict[str, tuple[list[Statement], "Scope"]]


def statements(cell: Cell) -> list[Statement]:
    tree = parsed(cell["source"]) if cell["cell_type"] == "code" else None
    lines = cell["source"].split("\n")
    return [_statement(node, lines) for node in tree.body] if tree else []


def given(cell: Cell) -> set[str]:
    return {name for each in statements(cell) for name in each.gives}


def taken(code: Iterable[Statement]) -> set[str]:
    """The names that these statements need from earlier ones."""
    needed: set[str] = set()
    for each in reversed(list(code)):
        needed = (needed - each.gives.keys()) | each.takes
    return needed


def after(scope: Scope, cell: Cell) -> Scope:
    """The scope once `cell` has run."""
    code = statements(cell)
    return scope | {name: (code, scope) for each in code for name in each.gives}


def meaning(scope: Scope, name: str) -> list[str]:
    code, _ = scope.get(name, ([], {}))
    return [each.gives[name] for each in code if name in each.gives]


def has_shifted(cell: Cell, old: Scope, new: Scope) -> bool:
    """Whether a name that the cell uses has gone, or means something else."""
    used = taken(statements(cell)) & old.keys()
    return any(meaning(old, name) != meaning(new, name) for name in used)


def lost_code(needed: set[str], old: Scope, new: Scope) -> list[str]:
    """The statements that gave `old` those needed names which `new` lacks, in order."""
    found: dict[int, Statement] = {}
    seen = set()

    def recover(names: set[str], scope: Scope) -> None:
        for name in sorted(names & scope.keys() - new.keys()):
            code, before = scope[name]
            if (id(code), name) in seen:
                continue
            seen.add((id(code), name))
            chosen: list[Statement] = []
            for each in reversed(code):
                if each.gives.keys() & {name, *taken(chosen)} - new.keys():
                    chosen.insert(0, each)
            recover(taken(chosen), before)
            found.update({id(each): each for each in chosen})

    recover(needed, old)
    return [each.text for each in found.values()]


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return Statement(ast.unparse(node), dict(_imported(node)), frozenset())
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    text = "\n".join(lines[first - 1 : node.end_lineno])
    gives = {name: d.fingerprint for name, d in (definitions(text) or {}).items()}
    nodes = list(ast.walk(node))
    names = [each for each in nodes if isinstance(each, ast.Name)]
    local = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    local |= {each.arg for each in nodes if isinstance(each, ast.arg)}
    if not isinstance(node, ast.For | ast.With):
        local -= gives.keys()  # as in `total = total + 1`
    loaded = {each.id for each in names if isinstance(each.ctx, ast.Load)}
    return Statement(text, gives, frozenset(loaded - local))


def _imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        yield name, f"{getattr(node, 'module', '')} {alias.name}"
