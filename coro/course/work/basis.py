"""All the code that an answer rests on, once some cells have run in order.

`check` asks this of the cells that the kernel ran, and a reader of a saved notebook
asks it of the cells above the check. A verdict holds while the two agree.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import sha256

from coro.course.work.definitions import fingerprint
from coro.course.work.effects import ANY, Effect, Touch, effects


@dataclass(frozen=True)
class Meaning:
    """What a name stands for."""

    sign: str  # of the statements that made it and changed it, and of all they used
    source: str  # of the cell that set it
    made_by: Effect
    changed_by: Touch  # the least touch that can change it
    is_changed: bool  # by a later cell, or by an import that takes over the name


class Names(dict[str, Meaning]):
    """The names of a notebook that has run these cells."""

    def __init__(self, cells: Iterable[str]) -> None:
        for source in cells:
            self.run(effects(source), source)

    def run(self, statements: list[Effect], source: str) -> None:
        before = ""
        for effect in statements:
            self._run(effect, source, before)
            # If this statement raises, the rest of its cell does not run.
            if not _is_harmless(effect):
                before = _sign(before, effect.fingerprint)

    def reach(self, names: Iterable[str]) -> dict[str, Meaning]:
        """These names, and all that their code uses."""
        found, waiting = {}, [*names]
        while waiting:
            name = waiting.pop()
            if name in self and name not in found:
                found[name] = self[name]
                waiting += [*self[name].made_by.now, *self[name].made_by.later]
        return dict(sorted(found.items()))

    def definitions(self, answer: str) -> dict[str, str]:
        """The fingerprint of each definition that the answer uses, by name."""
        return {
            name: found
            for name, meaning in self.reach([answer]).items()
            if (found := fingerprint(meaning.source, name))
        }

    def basis(self, answer: str) -> str:
        """One fingerprint of those definitions, their imports, and their changes."""
        return _sign(*(each.sign for each in self.reach([answer, ANY]).values()))

    def _run(self, effect: Effect, source: str, before: str) -> None:
        called = {} if effect.only_defines else self.reach(effect.now)
        used = sorted({*effect.now, *called} & self.keys())
        sign = _sign(effect.fingerprint, before, *(self[name].sign for name in used))
        for name, changed_by in effect.sets.items():
            if effect.is_sure or name not in self:
                old = self[name].made_by if name in self and effect.module else effect
                is_changed = old.fingerprint != effect.fingerprint
                self[name] = Meaning(sign, source, effect, changed_by, is_changed)
            else:
                self._change(name, sign, effect, source)
        for touched in [effect.now, *(each.made_by.later for each in called.values())]:
            for name, touch in touched.items():
                for changed in self._changed_by(touch, name):
                    self._change(changed, sign, effect, source)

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

    def _change(self, name: str, sign: str, effect: Effect, source: str) -> None:
        old = self.get(name) or Meaning("", source, effect, Touch.STORED, True)
        # `Task.step = step` makes `step` a part of `Task`.
        uses = dict.fromkeys([*effect.now, *effect.later], Touch.READ)
        self[name] = replace(
            old,
            sign=_sign(old.sign, sign),
            made_by=replace(old.made_by, later=uses | effect.later | old.made_by.later),
            is_changed=old.is_changed or source != old.source,
        )


def overrides(effect: Effect, used: dict[str, Meaning]) -> bool:
    """Whether a statement gives another meaning to a name that the answer uses."""
    made = [meaning.made_by for meaning in used.values()]
    if any(effect.fingerprint == each.fingerprint for each in made):
        return False
    # A name that no cell sets is a built-in one, or one whose lack failed the answer.
    needed = {ANY, *used}.union(*(each.now | each.later for each in made))
    return bool(needed & effect.sets.keys()) or any(
        touch >= (used[name].changed_by if name in used else Touch.STORED)
        for name, touch in effect.now.items()
        if name in needed
    )


def _is_harmless(effect: Effect) -> bool:
    """Whether it is a definition, or an import that every learner has."""
    always_there = {"", "coro", *sys.stdlib_module_names}
    return effect.only_defines and effect.module in always_there


def _sign(*parts: str) -> str:
    return sha256(" ".join(parts).encode(errors="replace")).hexdigest()[:16]
