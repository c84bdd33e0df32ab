"""Following the locks, channels and the like that a recorded run uses."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any
from weakref import ref

from coro.observe.identity import ByIdentity
from coro.observe.reprs import PLAIN, show
from coro.observe.trace import Resource

MOST_RESOURCES = 50
MOST_ITEMS = 8

Describe = Callable[[Any, int, str], tuple[Resource, Iterable[object]]]


class Resources:
    """Looks at each after every step, since `release` and `close` are plain calls.

    `describe(thing, id, name)` gives the state of one, and its items.
    """

    def __init__(self, describe: Describe, notes: dict[str, None]) -> None:
        self._describe, self._notes = describe, notes
        self._uses: Counter[str] = Counter()
        # To keep a channel is to keep its items, and so to put off their finalisers.
        # Only one with none, or a few plain ones, is kept, to show its last change.
        self._kept: list[object] = []
        self.names: ByIdentity[str] = ByIdentity()
        self._followed: list[tuple[ref[Any], str]] = []
        self._last: list[Resource | None] = []

    def follow(self, thing: object, name: str, kind: str) -> None:
        """Start to follow it. A name that is taken, or none, gets a number."""
        self._uses[name or kind] += 1
        if (uses := self._uses[name or kind]) > 1:
            name = f"{name or kind} #{uses}"
        self.names[thing] = name
        if len(self._last) < MOST_RESOURCES:
            self._followed.append((ref(thing), name))
            self._last.append(None)
            self.keep(thing)
        else:
            note = (
                f"Only the first {MOST_RESOURCES} locks, queues and channels are shown."
            )
            self._notes[note] = None

    def keep(self, thing: object) -> None:
        """See that it lasts until the end of this step."""
        self._kept.append(thing)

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
