"""Following the locks, channels and the like that a recorded run uses."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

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
        # Only those with none are kept, so that their last change is not missed.
        self._kept: list[object] = []
        self.names: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
        self._followed: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
        self._last: list[Resource | None] = []

    def follow(self, thing: object, name: str, kind: str) -> None:
        """Start to follow it. A name that is taken, or none, gets a number."""
        self._uses[name or kind] += 1
        if (uses := self._uses[name or kind]) > 1:
            name = f"{name or kind} #{uses}"
        self.names[thing] = name
        if len(self._last) < MOST_RESOURCES:
            self._followed[thing] = len(self._last)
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
        for thing, place in self._followed.items():
            state, inside = self._describe(thing, place + 1, self.names[thing])
            if items := list(islice(inside, MOST_ITEMS)):
                state = state._replace(items=tuple(map(show, items)))
            if state.size <= MOST_ITEMS or not items:
                if all(type(item) in PLAIN for item in items):
                    kept.append(thing)
            if state != self._last[place]:
                self._last[place] = state
                changed.append(state)
        self._kept = kept
        return tuple(changed)
