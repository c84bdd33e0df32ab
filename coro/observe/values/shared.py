"""Following the values that can change while the task that holds them is parked."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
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

    def read(self) -> str:
        thing = self.thing
        try:
            if type(thing) is Variable:
                return show(thing.scope[thing.name])
            return show(thing.cell_contents if type(thing) is CellType else thing)
        except (KeyError, ValueError):
            return say("(deleted)")


class Shared:
    """Holds each value only while a parked frame does, so none lives any longer."""

    def __init__(self) -> None:
        self._held: dict[int, Held] = {}  # by the id of the thing
        self._by_task: dict[int, list[Held]] = {}
        self._released: list[Held] = []  # by a task that has run, and may have changed
        self._news: dict[int, str] = {}
        self._numbers = count(1)
        self.overflowed = False  # whether some have ever gone unread after a step

    def hold(self, task: int, thing: object, text: str) -> int:
        """Follow something of this task's, which now reads `text`. Gives its number."""
        held = self._held.get(id(thing))
        if held is None:
            held = self._held[id(thing)] = Held(next(self._numbers), thing, text)
        elif held.text != text:
            held.text = self._news[held.number] = text
        held.holders += 1
        self._by_task.setdefault(task, []).append(held)
        return held.number

    def release(self, task: int) -> None:
        """Let go of a task's values before it runs."""
        for held in self._by_task.pop(task, ()):
            held.holders -= 1
            if held.holders:
                self._released.append(held)
            else:
                del self._held[id(held.thing)]
                held.thing = None

    def changed(self, task: int = 0) -> tuple[tuple[int, str], ...]:
        """The number and the new repr of each value that this task's step changed."""
        if not self._held:
            return ()
        many = len(self._held) > MOST_READ
        self.overflowed |= many and len(self._by_task) > 1
        just_read = self._by_task.get(task, ())
        for held in self._released if many else self._held.values():
            if held.holders and held not in just_read:
                if (text := held.read()) != held.text:
                    held.text = self._news[held.number] = text
        news, self._news, self._released = self._news, {}, []
        return tuple(news.items())
