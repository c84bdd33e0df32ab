"""Following the locks, channels and the like that a recorded run uses."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple
from weakref import ref

from coro.observe.facts import Wait
from coro.observe.frames.stacks import Link
from coro.observe.messages import say
from coro.observe.trace import Resource
from coro.observe.values.identity import ByIdentity
from coro.observe.values.naming import could_be_misread, innermost, name_at_line
from coro.observe.values.numbers import Numbers
from coro.observe.values.reprs import PLAIN, show

MOST_RESOURCES = 50
MOST_ITEMS = 8

Describe = Callable[[Any, int, str], tuple[Resource, Iterable[object]]]


class Label(NamedTuple):
    """How one is known to all tasks."""

    name: str  # from a scope that they share, or empty if another has it already
    number: str  # such as "#2"


class Resources:
    """Looks at each after every step, since `release` and `close` are plain calls.

    `describe(thing, id, name)` gives the state of one, and its items.
    """

    def __init__(
        self, describe: Describe, notes: dict[str, None], numbers: Numbers
    ) -> None:
        self._describe, self._notes, self._numbers = describe, notes, numbers
        self._taken: set[str] = set()
        # To keep a channel is to keep its items, and so to put off their finalisers.
        # Only one with none, or a few plain ones, is kept, to show its last change.
        self._kept: list[object] = []
        self.labels: ByIdentity[Label] = ByIdentity()
        self._followed: list[tuple[ref[Any], str]] = []
        self._last: list[Resource | None] = []

    def label(self, thing: object, name: str) -> Label:
        """Note the name that all its users can know it by, which may be empty."""
        own = "" if name in self._taken else name
        self._taken.add(name)
        label = self.labels[thing] = Label(own, f"#{self._numbers.of(thing)}")
        return label

    def named(self, wait: Wait, thing: object, links: list[Link]) -> Wait:
        """The wait on it, in the words of the line at which a task is parked."""
        shared, number = self.labels.get(thing) or ("", "")
        own = name_at_line(frame := innermost(links), thing)
        if shared and own == shared:
            known_as = ""
        elif not shared or could_be_misread(shared, frame):
            known_as = number
        else:
            own, known_as = own or shared, own and shared
        return Wait(wait.kind, own, wait.on, known_as=known_as)

    def follow(self, thing: object, name: str) -> None:
        """Start to follow it, under this name."""
        if len(self._last) < MOST_RESOURCES:
            self._followed.append((ref(thing), name))
            self._last.append(None)
            self._kept.append(thing)
        else:
            note = say(
                "Only the first {n} locks, queues and channels are shown.",
                n=MOST_RESOURCES,
            )
            self._notes[note] = None

    def changed(self) -> tuple[Resource, ...]:
        if not self._last:
            return ()
        changed, kept = [], []
        for place, (reference, name) in enumerate(self._followed):
            if (thing := reference()) is None:
                continue
            state, inside = self._describe(thing, place + 1, name)
            items = list(islice(inside, MOST_ITEMS)) if inside else ()
            if not items:
                kept.append(thing)
            else:
                state = Resource(*state[:4], tuple(map(show, items)), *state[5:])
                if state.size <= MOST_ITEMS and PLAIN.issuperset(map(type, items)):
                    kept.append(thing)
            if state != self._last[place]:
                self._last[place] = state
                changed.append(state)
        self._kept = kept
        return tuple(changed)
