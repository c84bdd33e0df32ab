"""What a task on coro's scheduler waits for, as facts."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from coro.clock import Timer
from coro.gathering import Group
from coro.observe.builder import Builder
from coro.observe.facts import Stuck, Wait, Who
from coro.observe.frames.stacks import chain
from coro.observe.messages import say
from coro.observe.trace import Resource
from coro.observe.values.naming import name_in
from coro.observe.values.reprs import show
from coro.observe.values.resources import Label, Resources
from coro.scheduler import Scheduler
from coro.sync import Channel, Get, Lock, Put, SyncCall
from coro.syscalls import wait_readable, wait_writable
from coro.task import BLOCKED, Task


class Waits:
    """Reads waits, and follows the locks and channels that they are on."""

    def __init__(self, scheduler: Scheduler, builder: Builder) -> None:
        self._scheduler, self._builder = scheduler, builder
        self.resources = Resources(_describe, builder.notes, builder.numbers)

    def notice(self, task: Task, yielded: object) -> None:
        if issubclass(type(yielded), SyncCall):
            self._follow(task, yielded.resource)  # type: ignore[attr-defined]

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
            return self._named(Wait("lock", on="lock"), task, reason)
        if kind in (Get, Put):
            wait = Wait("item" if kind is Get else "room", on="channel")
            return self._named(wait, task, reason.resource)
        if kind in (wait_readable, wait_writable):
            return Wait("readable" if kind is wait_readable else "writable")
        return Wait("other", reason if kind is str else show(reason))

    def stuck(self, task: Task) -> Stuck:
        if task.state is not BLOCKED:
            return Stuck(_who(task), None)
        if isinstance(lock := task.waits_for, Lock) and lock.owner is not None:
            return Stuck(_who(task), self.of(task), _who(lock.owner), lock.owner.ended)
        return Stuck(_who(task), self.of(task))

    def _named(self, wait: Wait, task: Task, thing: Lock | Channel) -> Wait:
        label = self._follow(task, thing)
        if thing.name:  # which is true at every line
            known_as = "" if label.name else label.number
            return wait._replace(name=str(thing.name), known_as=known_as)
        return self.resources.named(wait, thing, chain(task.coroutine)[0])

    def _follow(self, task: Task, thing: Lock | Channel) -> Label:
        if (label := self.resources.labels.get(thing)) is None:
            above = [*self._above(task.id)][::-1]
            name = str(thing.name or name_in(above, thing, task.coroutine))
            label = self.resources.label(thing, name)
            if not (thing.name and label.name):  # which would tell it from all others
                kind = say("lock") if isinstance(thing, Lock) else say("channel")
                name = f"{name or kind} {label.number}"
            self.resources.follow(thing, name)
        return label

    def _above(self, id: int) -> Iterator[object]:
        """The coroutines of its ancestors, or its own if all tasks come from it."""
        tasks, live = self._builder.tasks, self._scheduler.tasks
        parent = tasks[id].parent
        if parent is None and all(t.parent for t in tasks.values() if t.id != id):
            yield live[id].coroutine
        while parent in live:
            yield live[parent].coroutine
            parent = tasks[parent].parent


def _who(task: Task) -> Who:
    return Who(task.id, task.name)


def _describe(
    thing: Lock | Channel, id: int, name: str
) -> tuple[Resource, Iterable[object]]:
    if isinstance(thing, Lock):
        owner = None if thing.owner is None else thing.owner.id
        return Resource(id, "lock", name, owner, size=int(bool(owner))), ()
    state = thing.size, thing.capacity, thing.closed
    return Resource(id, "channel", name, None, (), *state), thing.items
