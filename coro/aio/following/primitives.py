"""Following asyncio's locks, semaphores, events and queues."""

import asyncio
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, wraps
from itertools import takewhile
from typing import Any, cast

from coro.aio import private
from coro.aio.following.tasks import Seen, Tasks
from coro.observe.builder import Builder
from coro.observe.facts import Place, ResourceKind, Taker
from coro.observe.frames.ownership import is_shown
from coro.observe.frames.places import place_of, running_in
from coro.observe.frames.variables import variables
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
NOBODY, UNKNOWN = "nobody", "unknown"  # in place of a holder
Find = Callable[[object], str]  # gives the name by which all its users can know it
_QUEUES = asyncio.Queue.join.__code__.co_filename


def kind_of(thing: object) -> ResourceKind | None:
    return _kind_of_class(cast(Any, type(thing)))


@lru_cache
def _kind_of_class(of: Any) -> ResourceKind | None:
    return next((kind for base, kind in KINDS.items() if issubclass(of, base)), None)


class Primitives:
    """Knows the name of each, and who holds each lock, which asyncio does not."""

    def __init__(self, builder: Builder, tasks: Tasks) -> None:
        self._tasks, self._tracer = tasks, builder.tracer
        self._aside = builder.tracer.aside  # calls at full speed, in a traced step
        self.resources = Resources(self._describe, builder.notes, builder.numbers)
        self.labels = self.resources.labels
        self.followed = False  # whether any is
        self.used: dict[int, Any] = {}  # by the program, in this step
        self._holders: ByIdentity[Seen | str] = ByIdentity()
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
            undo.enter_context(private.telling_of_free_places(self._found_a_place))
            yield

    def _listener(self, method: Any, is_ours: Callable[[], bool]) -> Any:
        home, releases = method.__code__.co_filename, method.__name__ == "release"

        @wraps(method)
        def listener(thing: Any, *arguments: Any, **options: Any) -> Any:
            if releases:
                self._released(thing)
            if id(thing) not in self.used:
                caller: Any = sys._getframe(1)
                if caller.f_code.co_filename == _QUEUES != home:
                    pass  # the event that a queue keeps for `join`
                elif self.labels.get(thing) is not None:
                    self.used[id(thing)] = thing
                elif is_ours():
                    while _passes_on(caller, home):
                        caller = caller.f_back
                    if is_shown(caller.f_code.co_filename):
                        self.use(thing)
            return self._aside(method, (thing, *arguments), options)

        return listener

    def holder(self, lock: object) -> Seen | None:
        holder = self._holders.get(lock)
        return holder if isinstance(holder, Seen) else None

    def takers(self, semaphore: object) -> tuple[Taker, ...] | None:
        """Who has acquired it and not released it, if that tells who holds it."""
        if isinstance(takers := self._takers.get(semaphore) or [], str):
            return None
        return tuple(Taker(s.who, place, s.task is None) for s, place in takers)

    def took(self, semaphore: object, seen: Seen, place: Place | None = None) -> None:
        """The task has acquired it: at `place`, or else where it is paused."""
        if (takers := self._takers.get(semaphore)) is None:
            takers = self._takers[semaphore] = []
        if isinstance(takers, list):
            taker = seen.acts_for
            takers.append((taker, place if place and taker is seen else taker.place))

    def _found_a_place(self, semaphore: object, frame: Any) -> None:
        if seen := self._tasks.acting():
            place = place_of(running_in(frame, self._tracer.runs_tasks))
            self.took(semaphore, seen, place)

    def _released(self, thing: object) -> None:
        if not isinstance(thing, asyncio.Semaphore):
            self._holders[thing] = NOBODY
        elif not isinstance(takers := self._takers.get(thing) or [], str):
            acting = self._tasks.acting()
            for at in reversed(range(len(takers))):
                if takers[at][0] is acting:
                    del takers[at]
                    return
            self._takers[thing] = UNKNOWN  # nothing tells whose place has come free

    def use(self, thing: Any) -> None:
        """Note that the running step has to do with it."""
        self.used[id(thing)] = thing
        if isinstance(thing, asyncio.Condition):
            self.use(private.lock_of(thing))
        elif isinstance(thing, asyncio.Lock) and self._holders.get(thing) is None:
            self._holders[thing] = UNKNOWN if asyncio.Lock.locked(thing) else NOBODY

    def use_in(self, coroutine: Any) -> None:
        """Note the use by a task that is nothing but a call such as `queue.get()`."""
        frame = getattr(coroutine, "cr_frame", None)
        if frame is not None and private.is_asyncios(frame):
            if self.labels.get(thing := variables(frame).get("self")) is not None:
                self.use(thing)

    def follow(self, thing: Any, find: Find, otherwise: str = "") -> None:
        """Give it a label, unless it has one, and follow it from now on."""
        if self.labels.get(thing) is not None:
            return
        # A search takes time, and so many would not be shown.
        self._labelled += 1
        name = find(thing) if self._labelled <= 4 * MOST_RESOURCES else ""
        label, kind = self.resources.label(thing, name), kind_of(thing)
        if kind and (kind != "queue" or private.store_of(thing) is not None):
            called = name or otherwise or _word_for(kind)
            self.resources.follow(thing, f"{called} {label.number}")
            self.followed = True
        if isinstance(thing, asyncio.Condition):
            self.follow(private.lock_of(thing), find, name)

    def follow_all(self, find: Find) -> None:
        for thing in list(self.used.values()):  # a thread may add to it
            self.follow(thing, find)

    def changed(self, task: Seen | None) -> tuple[Resource, ...]:
        """Those that have changed, now that this task's step is over."""
        used, self.used = self.used, {}
        for thing in used.values():
            if isinstance(thing, asyncio.Lock) and asyncio.Lock.locked(thing):
                if self._holders.get(thing) == NOBODY:
                    self._holders[thing] = task or UNKNOWN
        return self.resources.changed()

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


def _passes_on(frame: Any, home: str) -> bool:
    """Whether the frame only acts for its caller, as an exit stack does."""
    code = frame.f_code
    if code.co_filename == home:  # but a barrier's lock is its own affair
        return not code.co_qualname.startswith("Barrier.")
    return (
        code.co_name in ("wait_for", "listener")
        or frame.f_globals.get("__name__") == "contextlib"
    )
