"""Following the locks and channels that a recorded run uses."""

import builtins
from itertools import islice

from coro.observe.builder import Builder
from coro.observe.trace import Resource
from coro.sync import Channel, Lock

MOST_RESOURCES = 50
MOST_ITEMS = 8


class Resources:
    """Looks at each after every step, since `release` and `close` are plain calls."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._seen: dict[Lock | Channel, object] = {}

    def follow(self, resource: Lock | Channel) -> None:
        if len(self._seen) < MOST_RESOURCES:
            self._seen.setdefault(resource, ())
        elif resource not in self._seen:
            note = f"Only the first {MOST_RESOURCES} locks and channels are shown."
            self._builder.notes[note] = None

    def changed(self) -> list[Resource]:
        changed = []
        for id, (resource, last) in enumerate(self._seen.items(), start=1):
            state: object
            if isinstance(resource, Lock):
                state = resource.owner
            else:
                oldest = [*map(builtins.id, islice(resource.items, MOST_ITEMS))]
                state = resource.size, resource.closed, oldest
            if state != last:
                self._seen[resource] = state
                changed.append(self._describe(id, resource))
        return changed

    def _describe(self, id: int, resource: Lock | Channel) -> Resource:
        if isinstance(resource, Lock):
            owner = None if resource.owner is None else resource.owner.id
            return Resource(id, "lock", str(resource.name or "lock"), owner)
        first = islice(resource.items, MOST_ITEMS)
        return Resource(
            id,
            "channel",
            str(resource.name or "channel"),
            items=tuple(self._builder.show(item) for item in first),
            size=resource.size,
            capacity=resource.capacity,
            closed=resource.closed,
        )
