"""Locks and channels, built outside the scheduler on its `block` and `wake`."""

import reprlib
from bisect import insort
from collections import OrderedDict, deque
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any, Generic, TypeVar

from coro import mistakes
from coro.errors import ChannelClosed
from coro.requests import SysCall
from coro.scheduler import Scheduler
from coro.task import Task, keep_answer


class Lock:
    """Held by one task at a time, and handed on in the order of asking."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name
        self.owner: Task | None = None
        # An OrderedDict is a queue that anyone can leave at no cost.
        self._waiting: OrderedDict[Task, Scheduler] = OrderedDict()

    def acquire(self) -> SysCall:
        """Take the lock, once it is free. Use it after `yield from` or `await`."""
        return Acquire(self)

    def release(self) -> None:
        """Hand the lock to the task that has waited longest. This is a plain call."""
        if self.owner is None:
            raise RuntimeError(
                f"Cannot release {self.label}, which nobody holds. Is there a "
                "`yield from` (or `await`) before its acquire()? Or did a task that "
                "did not hold it release it?"
            )
        self.owner = None
        if self._waiting:
            self._give(*self._waiting.popitem(last=False))

    def _give(self, task: Task, scheduler: Scheduler) -> None:
        self.owner = task
        scheduler.wake(task, undo=partial(self._take_back, task))

    def _take_back(self, task: Task) -> None:
        if self.owner is task:
            self.release()

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *exception: object) -> None:
        self.release()

    @property
    def label(self) -> str:
        """How messages name it."""
        return "a lock" if self.name is None else f"lock `{self.name}`"

    def __str__(self) -> str:
        if self.owner is None:
            return self.label
        ended = ", which has ended" if self.owner.ended else ""
        return f"{self.label}, held by {self.owner.label}{ended}"

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name}"
        state = "free" if self.owner is None else f"held by {self.owner.name}"
        return f"<Lock{name}: {state}>"


class Channel:
    """A queue between tasks, which holds up to `capacity` items."""

    def __init__(self, capacity: int = 1, name: str | None = None) -> None:
        self.capacity = mistakes.whole(capacity, "capacity", least=1)
        self.name = name
        self.closed = False
        # Items are numbered, so that one that comes back returns to its place.
        self._items: deque[tuple[int, Any]] = deque()
        self._numbers = count()
        self._getters: OrderedDict[Task, Scheduler] = OrderedDict()
        self._putters: OrderedDict[Task, tuple[Scheduler, Any]] = OrderedDict()

    def put(self, item: object) -> SysCall:
        """Add an item, once there is room. Use it after `yield from` or `await`."""
        return Put(self, item)

    def get(self) -> SysCall:
        """Take the oldest item, once there is one. Use it as you use `put`."""
        return Get(self)

    def close(self) -> None:
        """Take no more items. Those inside can still be got. This is a plain call."""
        self.closed = True
        waiting = [*self._getters.items()]
        waiting += [(task, scheduler) for task, (scheduler, _) in self._putters.items()]
        self._getters.clear()
        self._putters.clear()
        for task, scheduler in waiting:
            scheduler.wake(task, error=self._closed_error())

    def _add(self, item: object) -> None:
        self._insert((next(self._numbers), item))

    def _give(self, task: Task, scheduler: Scheduler) -> None:
        entry = self._items.popleft()
        scheduler.wake(task, entry[1], undo=partial(self._insert, entry))
        if self._putters and self.size < self.capacity:
            putter, (its_scheduler, item) = self._putters.popitem(last=False)
            its_scheduler.wake(putter, undo=keep_answer)
            self._add(item)

    def _insert(self, entry: tuple[int, Any]) -> None:
        # An item that comes back may overfill the channel, but it must not be lost.
        insort(self._items, entry)
        if self._getters:
            self._give(*self._getters.popitem(last=False))

    def _closed_error(self) -> ChannelClosed:
        name = "the channel" if self.name is None else self.label
        return ChannelClosed(f"{name} is closed")

    @property
    def label(self) -> str:
        """How messages name it."""
        return "a channel" if self.name is None else f"channel `{self.name}`"

    @property
    def items(self) -> Iterator[Any]:
        """The items inside, with the next one out first."""
        return (item for _, item in self._items)

    @property
    def size(self) -> int:
        """How many items are inside."""
        return len(self._items)

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name}"
        closed = ", closed" if self.closed else ""
        return f"<Channel{name}: {self.size} of {self.capacity}{closed}>"


Resource = TypeVar("Resource", Lock, Channel)


class SyncCall(SysCall, Generic[Resource]):
    """A call on a lock or a channel."""

    _word = "yield from"

    def __init__(self, resource: Resource, item: object = None) -> None:
        self.resource: Resource = resource
        self.item = item

    @property
    def __name__(self) -> str:
        return type(self).__qualname__.lower()

    def __repr__(self) -> str:
        subject = self.resource.name or type(self.resource).__name__.lower()
        item = reprlib.repr(self.item) if isinstance(self, Put) else ""
        return f"{subject}.{self.__name__}({item})"


class Acquire(SyncCall[Lock]):
    def handle(self, task: Task, scheduler: Scheduler) -> None:
        lock = self.resource
        if lock.owner is None:
            lock._give(task, scheduler)
        else:
            lock._waiting[task] = scheduler
            scheduler.block(task, lock, partial(lock._waiting.pop, task))


class Put(SyncCall[Channel]):
    def handle(self, task: Task, scheduler: Scheduler) -> None:
        channel = self.resource
        if channel.closed:
            raise channel._closed_error()
        if channel.size < channel.capacity:
            channel._add(self.item)
            task.undo = keep_answer
        else:
            channel._putters[task] = scheduler, self.item
            scheduler.block(task, self, partial(channel._putters.pop, task))

    def __str__(self) -> str:
        return f"room in {self.resource.label}"


class Get(SyncCall[Channel]):
    def handle(self, task: Task, scheduler: Scheduler) -> None:
        channel = self.resource
        if channel._items:
            channel._give(task, scheduler)
        elif channel.closed:
            raise channel._closed_error()
        else:
            channel._getters[task] = scheduler
            scheduler.block(task, self, partial(channel._getters.pop, task))

    def __str__(self) -> str:
        return f"an item from {self.resource.label}"
