"""What a cell needs from the other cells, and which of it may be run unasked."""

import ast
from collections.abc import Container, Iterator
from typing import NamedTuple

from coro.course.catching_up.harmless import is_harmless, is_plain_python
from coro.course.work.basis import Names
from coro.course.work.definitions import SCOPES
from coro.course.work.effects import ANY, effects
from coro.course.work.statements import Statement, statements
from coro.languages import LANGUAGES


class Placed(NamedTuple):
    """A statement, and what it does to the names of the cells above it."""

    cell: int
    code: Statement
    sets: set[str]
    changes: set[str]  # as `line.append(x)` does


def _placed(cells: list[str]) -> Iterator[Placed]:
    names = Names([])
    for number, source in enumerate(cells):
        for code in statements(source):
            old = dict(names)
            names.run(code.effects, source)
            sets = {name for each in code.effects if each.is_sure for name in each.sets}
            changes = {name for name in names if names[name] is not old.get(name)}
            yield Placed(number, code, sets, changes - sets)


class Plan:
    """For the last cell, in a kernel that has the names `present` and ran `history`.

    A *place* is the position of a statement among those of all the cells.
    """

    def __init__(
        self, cells: list[str], present: Container[str], history: list[str]
    ) -> None:
        self.to_run: set[int] = set()  # places
        self.wanted: set[str] = set()  # the names that those are run for
        self.to_offer: set[int] = set()  # cells that only the learner may choose to run
        self.lacking: set[str] = set()  # the names that those would give
        self.statements = list(_placed(cells))
        self._cells, self._index, self._present = cells, len(cells) - 1, present
        self._ran = {each.fingerprint for cell in history for each in effects(cell)}
        self._end = len(self.statements)
        self._makers: dict[str, list[int]] = {}  # the places that set or change a name
        self._own: dict[str, ast.stmt] = {}  # the names that are not from a library
        for place, each in enumerate(self.statements):
            for name in each.sets | each.changes:
                self._makers.setdefault(name, []).append(place)
            if not each.code.imports:
                self._own |= dict.fromkeys(each.sets, each.code.node)
        self._supplied: dict[tuple[str, int], bool] = {}
        self._supply(ANY, self._end)
        # No cell uses the name of the lesson's language, but every message needs it.
        for name in LANGUAGES.keys() - self._own.keys():
            self._supply(name, self._end)
        self._prepare_cell(self._index)
        # Half of a value would give a wrong result, where none gives a NameError.
        self.wanted -= self.lacking

    def _places_in(self, cell: int) -> list[int]:
        return [n for n, each in enumerate(self.statements) if each.cell == cell]

    def _uses_now(self, place: int) -> set[str]:
        return {n for each in self.statements[place].code.effects for n in each.now}

    def _prepare_cell(self, cell: int) -> None:
        for place in self._places_in(cell):
            self._prepare(place)

    def _prepare(self, place: int) -> bool:
        """Plan for all that a statement uses. Gives whether it can run unasked then."""
        statement = self.statements[place]
        now = sorted(self._uses_now(place) | statement.changes)
        supplied = [self._supply(name, place) for name in now]
        for name in sorted({n for each in statement.code.effects for n in each.later}):
            self._supply(name, self._end)
        return all(supplied)

    def _supply(self, name: str, place: int) -> bool:
        """Plan for a name that is used at `place`. Gives whether it will be there."""
        if (name, place) not in self._supplied:
            self._supplied[name, place] = True  # Two functions may use each other.
            self._supplied[name, place] = self._plan_for(name, place)
        return self._supplied[name, place]

    def _plan_for(self, name: str, place: int) -> bool:
        makers = [each for each in self._makers.get(name, []) if each < place]
        if not makers or self.statements[makers[-1]].cell == self._index:
            return True
        last = makers[-1]
        if self._is_up_to_date(name, makers):
            # The kernel has the function, but perhaps not the helpers that it calls.
            self._prepare(last)
            return True
        # A verdict also rests on the statements before it in its cell, which may raise.
        cell = self.statements[last].cell
        places = [
            each
            for each in self._places_in(cell)
            if each == last
            or (each < last and not isinstance(self.statements[each].code.node, SCOPES))
        ]
        if all(self._is_harmless(each) and self._prepare(each) for each in places):
            self.to_run.update(places)
            self.wanted.add(name)
            # A base class may have been defined again since, and a verdict covers both.
            for used in sorted(self._uses_now(last)):
                self._supply(used, self._end)
            return True
        self.lacking.add(name)
        if cell not in self.to_offer:
            self.to_offer.add(cell)
            self._prepare_cell(cell)
        return False

    def _is_harmless(self, place: int) -> bool:
        statement = self.statements[place]
        is_plain = is_plain_python(self._cells[statement.cell])
        return is_plain and is_harmless(statement.code.node, self._own)

    def _is_up_to_date(self, name: str, makers: list[int]) -> bool:
        """The learner's own version counts. One from further up the lesson does not."""
        *earlier, last = (
            all(
                each.fingerprint in self._ran
                for each in self.statements[n].code.effects
            )
            for n in makers
        )
        if name == ANY:
            return last
        return name in self._present and (last or not any(earlier))
