"""The statements at the top level of a cell, and the names that each gives and takes.

Catching up, updating and rechecking all read a cell here, and so agree with a verdict.
"""

import ast
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from coro.course.work.definitions import SCOPES, bound, parsed
from coro.course.work.effects import Effect, Touch, effects_of


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    source: str  # of its whole cell

    @property
    def imports(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def only_defines(self) -> bool:
        return self.imports or isinstance(self.node, SCOPES)

    @property
    def line(self) -> int:
        """Its first, which may be that of a decorator."""
        decorators = getattr(self.node, "decorator_list", ())
        return min(each.lineno for each in (self.node, *decorators))

    @property
    def text(self) -> str:
        """Its lines, as they were typed."""
        return "\n".join(self.source.split("\n")[self.line - 1 : self.node.end_lineno])

    @cached_property
    def effects(self) -> list[Effect]:
        try:
            return [*effects_of(self.node)]
        except RecursionError:
            # It is too deep to follow, so it may set or change any of its names.
            nodes = [each for each in ast.walk(self.node) if isinstance(each, ast.Name)]
            names = dict.fromkeys((each.id for each in nodes), Touch.STORED)
            sets = (
                {self.node.name: Touch.CALLED}
                if isinstance(self.node, SCOPES)
                else names
            )
            return [Effect(self.text, False, sets, now=names)]

    @cached_property
    def gives(self) -> set[str]:
        """`Task.step = step` gives `Task`, and `from x import *` gives "*"."""
        names = {name for each in self.effects for name in each.sets}
        with suppress(RecursionError):
            names.update(bound(self.node))
        return names

    @cached_property
    def takes(self) -> set[str]:
        """The names that it needs, now or when its functions are called."""
        names = {n for e in self.effects for n in (*e.now, *e.later, *e.exercises)}
        if isinstance(self.node, ast.For):
            return names - {*bound(self.node.target, through=False)}
        if isinstance(self.node, ast.With):
            own = (item.optional_vars for item in self.node.items if item.optional_vars)
            return names.difference(*(bound(each, through=False) for each in own))
        return names


def statements(source: str) -> list[Statement]:
    """A cell that is not Python has none."""
    tree = parsed(source)
    return [Statement(node, source) for node in tree.body] if tree else []
