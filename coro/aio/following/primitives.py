"""Following asyncio's locks, semaphores, events and queues."""

import asyncio
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from itertools import takewhile
from types import FrameType
from typing import Any

from coro.aio import private
from coro.aio.following.tasks import Seen, Tasks
from coro.observe.builder import Builder
from coro.observe.facts import Place, ResourceKind, Taker
from coro.observe.frames.ownership import is_shown
from coro.observe.frames.places import place_of, running_in
from coro.observe.messages import say
from coro.observe.trace import Resource
from coro.observe.values.identity import ByIdentity
from coro.observe.values.reprs import PLAIN
from coro.observe.values.resources import MOST_ITEMS, MOST_RESOURCES, Resources

KINDS: dict[type, ResourceKind] = {
    asyncio.Lock: "lock",
    asyncio.Semaphore: "semaphore",
    asyncio.Event: "event",
    asyncio.Queue: "queue",
}
# A use that does not wait leaves no sign on the loop, so these are listened to.
USES = {
    asyncio.Lock: ("acquire", "release"),
    asyncio.Semaphore: ("acquire", "release"),
    asyncio.Event: ("set", "clear"),
    asyncio.Queue: ("put_nowait", "get_nowait", "task_done"),
    asyncio.Condition: ("__aenter__", "__aexit__", "wait"),
}
UNKNOWN = "unknown"  # in place of a semaphore's takers
Find = Callable[[object], str]  # gives the name by which all its users can know it


def kind_of(thing: object) -> ResourceKind | None:
    for base, kind in KINDS.items():
        if issubclass(type(thing), base):
            return kind
    return None


class Primitives:
    """Knows the name of each, and who holds each lock, which asyncio does not."""

    def __init__(self, builder: Builder, tasks: Tasks) -> None:
        self._tasks, self._tracer = tasks, builder.tracer
        self.resources = Resources(self._describe, builder.notes, builder.numbers)
        self._labels = self.resources.labels
        self.used: dict[int, Any] = {}  # by the program, in this step
        self._holders: ByIdentity[Seen | None] = ByIdentity()
        self._takers: ByIdentity[list[tuple[Seen, Place | None]] | str] = ByIdentity()
        self._labelled = 0

    @contextmanager
    def listening(self, is_ours: Callable[[], bool]) -> Iterator[None]:
        with ExitStack() as undo:
            for kind, names in USES.items():
                for name in names:
                    base = next(base for base in kind.__mro__ if name in vars(base))
                    method = self._listener(vars(base)[name], is_ours)
                    undo.enter_context(private.replaced(base, name, method))
            undo.enter_context(private.telling_of_takes(self._taking))
            yield

    def _listener(self, method: Any, is_ours: Callable[[], bool]) -> Any:
        home = method.__code__.co_filename
        frees_a_place = method.__qualname__ == "Semaphore.release"

        @wraps(method)
        def listener(thing: Any, *arguments: Any, **options: Any) -> Any:
            if frees_a_place:
                self._released(thing)
            if self._labels.get(thing) or (is_ours() and _is_the_programs(home)):
                self.used[id(thing)] = thing
            return self._tracer.aside(method, (thing, *arguments), options)

        return listener

    def holder(self, lock: Any) -> Seen | None:
        return self._holders.get(lock) if asyncio.Lock.locked(lock) else None

    def takers(self, semaphore: object) -> tuple[Taker, ...] | None:
        """Who has acquired it and not released it, if that tells who holds it."""
        if isinstance(takers := self._takers.get(semaphore) or [], str):
            return None
        return tuple(Taker(s.who, place, s.task is None) for s, place in takers)

    def took(self, thing: object, seen: Seen | None, frames: list[FrameType]) -> None:
        """A task has acquired a lock or a semaphore, in these frames."""
        # A task that is only a `lock.acquire()` takes the lock for its parent.
        if seen and seen.parent and all(map(private.is_asyncios, frames)):
            seen = seen.parent
            frames = seen.frames
        if isinstance(thing, asyncio.Lock):
            self._holders[thing] = seen
        elif seen and isinstance(takers := self._takers.get(thing) or [], list):
            takers.append((seen, place_of(frames)))
            self._takers[thing] = takers

    def _taking(self, thing: object, frame: FrameType) -> None:
        frames = list(running_in(frame, self._tracer.runs_tasks))
        self.took(thing, self._tasks.acting(), frames)

    def _released(self, semaphore: object) -> None:
        if isinstance(takers := self._takers.get(semaphore) or [], list):
            acting = self._tasks.acting()
            for at in reversed(range(len(takers))):
                if takers[at][0] is acting:
                    del takers[at]
                    return
            self._takers[semaphore] = UNKNOWN  # nothing tells whose place has come free

    def follow(self, thing: Any, find: Find, otherwise: str = "") -> None:
        """Give it a label, unless it has one, and follow it from now on."""
        if self._labels.get(thing):
            return
        # A search takes time, and so many would not be shown.
        self._labelled += 1
        name = find(thing) if self._labelled <= 4 * MOST_RESOURCES else ""
        label, kind = self.resources.label(thing, name), kind_of(thing)
        if kind and (kind != "queue" or private.store_of(thing) is not None):
            called = name or otherwise or _word_for(kind)
            self.resources.follow(thing, f"{called} {label.number}")
        if isinstance(thing, asyncio.Condition):
            self.follow(private.lock_of(thing), find, name)

    def follow_all(self, find: Find) -> None:
        for thing in list(self.used.values()):  # a thread may add to it
            self.follow(thing, find)

    def changed(self) -> tuple[Resource, ...]:
        """Those that have changed. `used` has kept them alive until now."""
        changed, self.used = self.resources.changed(), {}
        return changed

    def _describe(self, thing: Any, id: int, name: str) -> tuple[Resource, Any]:
        kind = kind_of(thing)
        assert kind is not None
        if kind == "lock":
            held, holder = int(asyncio.Lock.locked(thing)), self.holder(thing)
            return Resource(id, kind, name, holder.id if holder else None, (), held), ()
        if kind == "semaphore":
            return Resource(id, kind, name, size=private.places_in(thing)), ()
        if kind == "event":
            return Resource(id, kind, name, size=int(asyncio.Event.is_set(thing))), ()
        items = private.store_of(thing)
        state = len(items), max(0, thing.maxsize), False, private.unfinished_in(thing)
        if type(items) is list:
            items = _next_out_first(thing, items)
        return Resource(id, kind, name, None, (), *state), items


def _word_for(kind: ResourceKind) -> str:
    return {
        "lock": say("lock"),
        "semaphore": say("semaphore"),
        "event": say("event"),
        "queue": say("queue"),
    }[kind]


def _next_out_first(queue: object, items: list[Any]) -> Iterable[Any]:
    if isinstance(queue, asyncio.LifoQueue):
        return items[: -MOST_ITEMS - 1 : -1]
    if isinstance(queue, asyncio.PriorityQueue):
        with suppress(TypeError):
            items = sorted(items[: 2**MOST_ITEMS], key=_priority)  # the heap's top
    return items


def _priority(item: Any) -> list[Any]:
    """As much of an item as can be compared without running the program's `__lt__`."""
    parts = tuple.__iter__(item) if issubclass(type(item), tuple) else [item]
    return list(takewhile(lambda part: type(part) in PLAIN, parts))


def _is_the_programs(home: str) -> bool:
    """Whether the program has called the listener of a method in the file `home`."""
    frame: Any = sys._getframe(2)
    while _passes_on(frame, home):
        frame = frame.f_back
    return is_shown(frame.f_code.co_filename)


def _passes_on(frame: FrameType, home: str) -> bool:
    """Whether the frame only acts for its caller, as an exit stack does."""
    code = frame.f_code
    if code.co_filename == home:  # but a barrier's lock is its own affair
        return not code.co_qualname.startswith("Barrier.")
    module = frame.f_globals.get("__name__")
    return code.co_name in ("wait_for", "listener") or module == "contextlib"
