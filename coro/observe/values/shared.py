"""Following the values that can change while the task that holds them is parked."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from types import CellType
from typing import Any, NamedTuple

from coro.observe.messages import say
from coro.observe.values.reprs import show

# Up to this many are read after every step. Of more, only the running task's are.
MOST_READ = 40


class Variable(NamedTuple):
    """One at the top level of a cell, which any task can rebind as a global."""

    scope: Mapping[str, Any]
    name: str


@dataclass(slots=True, eq=False)
class Held:
    """An object, a closure's cell or a Variable, that a parked frame refers to."""

    number: int
    thing: Any
    text: str
    holders: int = 0


class Shared:
    """Holds each value only while a parked frame does, so none lives any longer."""

    def __init__(self) -> None:
        self._held: dict[int, Held] = {}  # by the id of the thing
        self.by_task: dict[int, list[Held]] = {}
        self._suspects: list[Held] = []
        self._news: dict[int, str] = {}
        self._numbers = 0
        self.overflowed = False  # whether some have ever gone unread after a step

    def hold(self, task: int, thing: object, text: str) -> int:
        """Follow something of this task's, which now reads `text`. Gives its number."""
        held = self._held.get(id(thing))
        if held is None:
            self._numbers += 1
            held = self._held[id(thing)] = Held(self._numbers, thing, text)
        elif held.text != text:
            held.text, self._news[held.number] = text, text
        held.holders += 1
        self.by_task.setdefault(task, []).append(held)
        return held.number

    def release(self, task: int) -> list[tuple[int, str]]:
        """Let go of a task's values before it runs. Gives changes that were missed."""
        own = self.by_task.pop(task, None)
        if own is None:
            return []
        missed = _read(own) if len(self._held) > MOST_READ else []
        for held in own:
            held.holders -= 1
            if held.holders:
                self._suspects.append(held)
            else:
                del self._held[id(held.thing)]
                held.thing = None
        return missed

    def changed(self, task: int | None) -> list[tuple[int, str]]:
        """The number and the new repr of each value that this task's step changed."""
        many = len(self._held) > MOST_READ
        self.overflowed |= many and len(self.by_task) > 1
        stale = self._suspects if many else self._held.values()
        changed = _read(stale, fresh=() if task is None else self.by_task.get(task, ()))
        if self._news or self._suspects:
            changed += self._news.items()
            self._news, self._suspects = {}, []
        return changed


def _read(values: Iterable[Held], fresh: Container[Held] = ()) -> list[tuple[int, str]]:
    changed = []
    for held in values:
        if held.holders and held not in fresh:
            thing = held.thing
            try:
                if type(thing) is Variable:
                    thing = thing.scope[thing.name]
                text = show(thing.cell_contents if type(thing) is CellType else thing)
            except (KeyError, ValueError):
                text = say("(deleted)")
            if text != held.text:
                held.text = text
                changed.append((held.number, text))
    return changed
