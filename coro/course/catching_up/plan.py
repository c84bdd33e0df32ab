"""What a cell needs from the other cells, and which of it may be run unasked."""

import ast
import builtins
from collections.abc import Container
from functools import cached_property

from coro.course.catching_up.harmless import is_harmless
from coro.course.catching_up.statements import IMPORTS, statements_in
from coro.course.work.definitions import SCOPES

_CHANGEABLE = (ast.List, ast.Set, ast.Dict, ast.Call)


class Plan:
    """For `cells[index]`, in a kernel that has the names `present` and ran `history`.

    A *place* is the position of a statement among those of all the cells. A cell below
    is used only for a name that nothing above it sets.
    """

    def __init__(
        self, cells: list[str], index: int, present: Container[str], history: list[str]
    ) -> None:
        self.to_run: set[int] = set()  # places
        self.wanted: set[str] = set()  # the names that those are run for
        self.to_offer: set[int] = set()  # cells that only the learner may choose to run
        self.lacking: set[str] = set()  # the names that those would give
        self.statements = [each for cell in cells for each in statements_in(cell)]
        self.cell_of = [n for n, cell in enumerate(cells) for _ in statements_in(cell)]
        self._index, self._present, self._history = index, present, history
        self._end = sum(cell <= index for cell in self.cell_of)
        self._setters: dict[str, list[int]] = {}
        for place, statement in enumerate(self.statements):
            for name in statement.sets:
                self._setters.setdefault(name, []).append(place)
        self._defined = {
            name
            for statement in self.statements
            if not isinstance(statement.node, IMPORTS)
            for name in statement.sets
        }
        self._known: dict[tuple[str, int], bool] = {}
        self._prepare_cell(index)
        # Half of a value would give a wrong result, where none gives a NameError.
        self.to_run -= {p for name in self.lacking for p in self._setters[name]}

    def _prepare_cell(self, cell: int) -> None:
        for place in range(len(self.statements)):
            if self.cell_of[place] == cell:
                self._prepare(place)

    def _prepare(self, place: int) -> bool:
        """Plan for all that a statement uses. Gives whether it can run unasked then."""
        statement = self.statements[place]
        supplied = [self._supply(name, place) for name in sorted(statement.uses_now)]
        for name in sorted(statement.uses_later):
            self._supply(name, self._end)
        return all(supplied)

    def _supply(self, name: str, place: int) -> bool:
        """Plan for a name that is used at `place`. Gives whether it will be there."""
        if (name, place) not in self._known:
            self._known[name, place] = True  # Two functions may use each other.
            self._known[name, place] = self._plan_for(name, place)
        return self._known[name, place]

    def _plan_for(self, name: str, place: int) -> bool:
        every = self._setters.get(name, [])
        setters = [each for each in every if each < place]
        if not (setters or name in self._present or hasattr(builtins, name)):
            stars = [each for each in self._setters.get("*", []) if each < place]
            if not every and stars:
                self.to_run.update(s for s in stars if self._is_harmless(s))
                self.wanted.add(name)
            setters = every[:1] if every and every[0] >= self._end else []
        if not setters or self.cell_of[setters[-1]] == self._index:
            return True
        setter = setters[-1]
        if name in self._present and not self._is_outdated(setters):
            # The kernel has the function, but perhaps not the helpers that it calls.
            self._prepare(setter)
            return True
        makers = [setter, *self._changers(name, setter, place)]
        if self._prepare(setter) and all(map(self._is_harmless, makers)):
            self.to_run.add(setter)
            self.wanted.add(name)
            return True
        self.lacking.add(name)
        for cell in {self.cell_of[maker] for maker in makers} - self.to_offer:
            self.to_offer.add(cell)
            self._prepare_cell(cell)
        return False

    def _is_harmless(self, place: int) -> bool:
        statement = self.statements[place]
        # To make a class runs this method of its bases.
        if isinstance(statement.node, ast.ClassDef) and any(
            "__init_subclass__" in self.statements[setter].text
            for name in self._reach(place) - statement.sets
            for setter in self._setters.get(name, [])
        ):
            return False
        return is_harmless(statement.node, self._defined)

    def _is_outdated(self, setters: list[int]) -> bool:
        """Whether the kernel has run an earlier setter of a name, but not the last."""
        *earlier, last = (self.statements[place].spelling for place in setters)
        return bool(earlier) and last not in self._ran and bool(self._ran & {*earlier})

    @cached_property
    def _ran(self) -> set[str]:
        return {each.spelling for cell in self._history for each in statements_in(cell)}

    def _changers(self, name: str, setter: int, place: int) -> list[int]:
        """What may change a value after it is set, as `line.append(x)` does."""
        node = self.statements[setter].node
        is_fixed = isinstance(node, SCOPES + IMPORTS) or (
            self._is_harmless(setter)
            and not any(isinstance(each, _CHANGEABLE) for each in ast.walk(node))
        )
        if is_fixed and not any(name in each.sets_later for each in self.statements):
            return []
        return [
            between
            for between in range(setter + 1, place)
            if self.cell_of[between] != self._index
            and not self._is_harmless(between)
            and name in self._reach(between)
        ]

    def _reach(self, place: int) -> set[str]:
        """The names that running a statement may touch, by any chain of calls."""
        names: set[str] = set()
        waiting = [place]
        while waiting:
            each = self.statements[waiting.pop()]
            for name in (each.uses_now | each.uses_later | each.sets_later) - names:
                names.add(name)
                waiting += self._setters.get(name, [])
        return names
