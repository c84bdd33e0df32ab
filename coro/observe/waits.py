"""What a task on coro's scheduler waits for, as facts."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from coro.clock import Timer
from coro.gathering import Group
from coro.observe.builder import Builder
from coro.observe.facts import Stuck, Wait, Who
from coro.observe.naming import name_in
from coro.observe.reprs import show
from coro.observe.resources import Resources
from coro.observe.trace import Resource
from coro.scheduler import Scheduler
from coro.sync import Channel, Get, Lock, Put, SyncCall
from coro.syscalls import wait_readable, wait_writable
from coro.task import BLOCKED, Task


class Waits:
    """Reads waits, and follows the locks and channels that they are on."""

    def __init__(self, scheduler: Scheduler, builder: Builder) -> None:
        self._scheduler, self._builder = scheduler, builder
        self.resources = Resources(_describe, builder.notes)

    def notice(self, task: Task, yielded: object) -> None:
        if issubclass(type(yielded), SyncCall):
            self._name(task, yielded.resource)  # type: ignore[attr-defined]

    def of(self, task: Task) -> Wait:
        reason: Any = task.waits_for
        kind = type(reason)
        if kind is Timer:
            until = None if reason.deadline == math.inf else reason.deadline
            return Wait("sleep", until=until)
        if kind is Task:
            return Wait("task", tasks=(_who(reason),))
        if kind is Group:
            return Wait("gather", tasks=tuple(map(_who, islice(reason.live, 4))))
        if issubclass(kind, Lock):
            return Wait("lock", self._name(task, reason), "lock")
        if kind in (Get, Put):
            name = self._name(task, reason.resource)
            return Wait("item" if kind is Get else "room", name, "channel")
        if kind in (wait_readable, wait_writable):
            return Wait("readable" if kind is wait_readable else "writable")
        return Wait("other", reason if kind is str else show(reason))

    def stuck(self, task: Task) -> Stuck:
        if task.state is not BLOCKED:
            return Stuck(_who(task), None)
        if isinstance(lock := task.waits_for, Lock) and lock.owner is not None:
            return Stuck(_who(task), self.of(task), _who(lock.owner), lock.owner.ended)
        return Stuck(_who(task), self.of(task))

    def _name(self, task: Task, thing: Lock | Channel) -> str:
        if self.resources.names.get(thing) is None:
            name = thing.name or name_in([*self._lineage(task.id)][::-1], thing)
            kind = "lock" if isinstance(thing, Lock) else "channel"
            self.resources.follow(thing, str(name), kind)
        return self.resources.names.get(thing) or ""

    def _lineage(self, id: int | None) -> Iterator[object]:
        while id is not None and id in self._scheduler.tasks:
            yield self._scheduler.tasks[id].coroutine
            id = self._builder.tasks[id].parent


def _who(task: Task) -> Who:
    return Who(task.id, task.name)


def _describe(
    thing: Lock | Channel, id: int, name: str
) -> tuple[Resource, Iterable[object]]:
    if isinstance(thing, Lock):
        owner = None if thing.owner is None else thing.owner.id
        return Resource(id, "lock", name or "lock", owner, size=int(bool(owner))), ()
    state = thing.size, thing.capacity, thing.closed
    return Resource(id, "channel", name or "channel", None, (), *state), thing.items
