"""What a cell needs from the other cells, and which of it may be run unasked."""

import ast
from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from coro.course.catching_up.harmless import is_harmless
from coro.course.work.basis import Names
from coro.course.work.definitions import SCOPES, plain_tree
from coro.course.work.statements import ANY, Statement, statements, statements_in
from coro.languages import LANGUAGES


class Step(NamedTuple):
    """A statement at its place among those of all the cells."""

    place: int
    cell: int
    code: Statement
    changes: frozenset[str]  # as `line.append(x)` does


class Plan:
    """For the last cell, in a kernel that has the names `present` and ran `history`."""

    def __init__(
        self, cells: list[str], present: Container[str], history: list[str]
    ) -> None:
        self.to_run: set[Step] = set()
        self.wanted: set[str] = set()  # the names that those are run for
        self.to_offer: set[int] = set()  # cells that only the learner may choose to run
        self.lacking: set[str] = set()  # the names that those would give
        self._index, self._present = len(cells) - 1, present
        self._ran = {each.fingerprint for each in statements_in(history)}
        self._steps: dict[int, list[Step]] = defaultdict(list)  # by their cell
        self._makers: dict[str, list[Step]] = defaultdict(list)  # that set or change it
        self._own: dict[str, ast.stmt] = {}  # the names that are not from a library
        self._supplied: dict[tuple[str, float], bool] = {}
        self._read(cells)
        # No cell uses the name of the lesson's language, but every message needs it.
        for name in [ANY, *LANGUAGES.keys() - self._own.keys()]:
            self._supply(name)
        for step in self._steps[self._index]:
            self._prepare(step)
        # Half of a value would give a wrong result, where none gives a NameError.
        self.wanted -= self.lacking

    def _read(self, cells: list[str]) -> None:
        names = Names([])
        every = ((n, code) for n, cell in enumerate(cells) for code in statements(cell))
        for place, (cell, code) in enumerate(every):
            old = dict(names)
            names.run(code)
            made = frozenset(name for name in names if names[name] is not old.get(name))
            sets = {*code.sets} if code.is_sure else set()
            self._steps[cell].append(step := Step(place, cell, code, made - sets))
            for name in made:
                self._makers[name].append(step)
            if not code.imports:
                self._own |= dict.fromkeys(sets, code.node)

    def _prepare(self, step: Step) -> bool:
        """Plan for all that a statement uses. Gives whether it can run unasked then."""
        now = sorted({*step.code.now, *step.changes})
        supplied = [self._supply(name, step.place) for name in now]
        for name in sorted(step.code.later):
            self._supply(name)
        return all(supplied)

    def _supply(self, name: str, place: float = float("inf")) -> bool:
        """Plan for a name that is used at `place`. Gives whether it will be there."""
        if (name, place) not in self._supplied:
            self._supplied[name, place] = True  # Two functions may use each other.
            makers = [each for each in self._makers[name] if each.place < place]
            if makers and makers[-1].cell != self._index:
                self._supplied[name, place] = self._plan_for(name, makers)
        return self._supplied[name, place]

    def _plan_for(self, name: str, makers: list[Step]) -> bool:
        last = makers[-1]
        if self._is_up_to_date(name, makers):
            # The kernel has the function, but perhaps not the helpers that it calls.
            self._prepare(last)
            return True
        # A verdict also rests on the statements before it in its cell, which may raise.
        above = [each for each in self._steps[last.cell] if each.place < last.place]
        steps = [*(s for s in above if not isinstance(s.code.node, SCOPES)), last]
        # A magic or a shell command can start anything, wherever it is in a cell.
        if plain_tree(last.code.source) and all(
            is_harmless(each.code.node, self._own) and self._prepare(each)
            for each in steps
        ):
            self.to_run.update(steps)
            self.wanted.add(name)
            # A base class may have been defined again since, and a verdict covers both.
            for used in sorted(last.code.now):
                self._supply(used)
            return True
        self.lacking.add(name)
        if last.cell not in self.to_offer:
            self.to_offer.add(last.cell)
            for step in self._steps[last.cell]:
                self._prepare(step)
        return False

    def _is_up_to_date(self, name: str, makers: list[Step]) -> bool:
        """The learner's own version counts. One from further up the lesson does not."""
        *earlier, last = (each.code.fingerprint in self._ran for each in makers)
        if name == ANY:
            return last
        return name in self._present and (last or not any(earlier))
