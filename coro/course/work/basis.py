"""All the code that an answer rests on, once some cells have run in order.

`check` asks this of the cells that the kernel ran, and a reader of a saved notebook
asks it of the cells above the check. A verdict holds while the two agree.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import sha256

from coro.course.work.definitions import fingerprint
from coro.course.work.statements import ANY, Statement, Touch, statements

_ALWAYS_THERE = {"coro", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Meaning:
    """What a name stands for."""

    sign: str  # of the statements that made it and changed it, and of all they used
    made_by: Statement
    later: dict[str, Touch]  # the names that it touches when it is called
    changed_by: Touch  # the least touch that can change it
    is_changed: bool  # by a later cell, or by an import that takes over the name

    @property
    def uses(self) -> set[str]:
        return {*self.made_by.now, *self.later}


class Names(dict[str, Meaning]):
    """The names of a notebook that has run these cells."""

    def __init__(self, cells: Iterable[str]) -> None:
        for source in cells:
            before = ""
            for statement in statements(source):
                self.run(statement, before)
                # If this statement raises, the rest of its cell does not run.
                if _may_raise(statement):
                    before = _sign(before, statement.fingerprint)

    def reach(self, names: Iterable[str]) -> dict[str, Meaning]:
        """These names, and all that their code uses."""
        found, waiting = {}, [*names]
        while waiting:
            name = waiting.pop()
            if name in self and name not in found:
                found[name] = self[name]
                waiting += self[name].uses
        return dict(sorted(found.items()))

    def definitions(self, answer: str) -> dict[str, str]:
        """The fingerprint of each definition that the answer uses, by name."""
        return {
            name: found
            for name, meaning in self.reach([answer]).items()
            if (found := fingerprint(meaning.made_by.source, name))
        }

    def basis(self, answer: str) -> str:
        """One fingerprint of those definitions, their imports, and their changes."""
        return _sign(*(each.sign for each in self.reach([answer, ANY]).values()))

    def run(self, code: Statement, before: str = "") -> None:
        called = {} if code.only_defines else self.reach(code.now)
        used = sorted({*code.now, *called} & self.keys())
        sign = _sign(code.fingerprint, before, *(self[name].sign for name in used))
        for name, changed_by in code.sets.items():
            if code.is_sure or name not in self:
                old = self[name].made_by if name in self and code.imports else code
                is_changed = old.fingerprint != code.fingerprint
                self[name] = Meaning(sign, code, code.later, changed_by, is_changed)
            else:
                self._change(name, sign, code)
        for touched in [code.now, *(each.later for each in called.values())]:
            for name, touch in touched.items():
                for changed in self._changed_by(touch, name):
                    self._change(changed, sign, code)

    def _changed_by(self, touch: Touch, name: str) -> set[str]:
        if name == ANY:
            return {ANY, *self}
        if name not in self:
            return {name} if touch is Touch.STORED else set()
        if touch < self[name].changed_by:
            return set()
        # After `cheap = prices`, a change to one is a change to the other.
        shared = self.reach([name]).items()
        return {name} | {n for n, each in shared if each.changed_by is Touch.PASSED}

    def _change(self, name: str, sign: str, code: Statement) -> None:
        old = self.get(name) or Meaning("", code, {}, Touch.STORED, True)
        self[name] = replace(
            old,
            sign=_sign(old.sign, sign),
            # `Task.step = step` makes `step` a part of `Task`.
            later=dict.fromkeys(code.now, Touch.READ) | code.later | old.later,
            is_changed=old.is_changed or code.source != old.made_by.source,
        )


def overrides(code: Statement, used: dict[str, Meaning]) -> bool:
    """Whether a statement gives another meaning to a name that the answer uses."""
    if any(code.fingerprint == each.made_by.fingerprint for each in used.values()):
        return False
    # A name that no cell sets is a built-in one, or one whose lack failed the answer.
    needed = {ANY, *used}.union(*(each.uses for each in used.values()))
    return bool(needed & code.sets.keys()) or any(
        touch >= (used[name].changed_by if name in used else Touch.STORED)
        for name, touch in code.now.items()
        if name in needed
    )


def _may_raise(code: Statement) -> bool:
    """A definition does not, and nor does an import that every learner has."""
    return not code.packages <= _ALWAYS_THERE if code.imports else not code.only_defines


def _sign(*parts: str) -> str:
    return sha256(" ".join(parts).encode(errors="replace")).hexdigest()[:16]
