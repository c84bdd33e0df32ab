"""Following asyncio's locks, semaphores, events and queues."""

import asyncio
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, wraps
from typing import Any, cast
from weakref import WeakKeyDictionary, ref

from coro.aio import private
from coro.observe.facts import ResourceKind
from coro.observe.naming import name_in
from coro.observe.ownership import is_shown
from coro.observe.resources import MOST_RESOURCES, Resources
from coro.observe.trace import Resource
from coro.observe.variables import variables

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


def kind_of(thing: object) -> ResourceKind | None:
    return _kind_of_class(cast(Any, type(thing)))


@lru_cache
def _kind_of_class(of: Any) -> ResourceKind | None:
    return next((kind for base, kind in KINDS.items() if issubclass(of, base)), None)


class Primitives:
    """Knows the name of each, and who holds each lock, which asyncio does not."""

    def __init__(self, notes: dict[str, None]) -> None:
        self.resources = Resources(self._describe, notes)
        self.named: dict[int, ref[Any]] = {}  # by id, which is quicker to look up
        self.used: dict[int, Any] = {}  # by the program, in this step
        self.owners: WeakKeyDictionary[Any, int] = WeakKeyDictionary()

    @contextmanager
    def listening(self, is_ours: Callable[[], bool]) -> Iterator[None]:
        with ExitStack() as undo:
            for kind, names in USES.items():
                for name in names:
                    base = next(base for base in kind.__mro__ if name in vars(base))
                    method = self._listener(vars(base)[name], is_ours)
                    undo.enter_context(private.replaced(base, name, method))
            yield

    def _listener(self, method: Any, is_ours: Callable[[], bool]) -> Any:
        home, releases = method.__code__.co_filename, method.__name__ == "release"

        @wraps(method)
        def listener(thing: Any, *arguments: Any, **options: Any) -> Any:
            if releases:
                self.owners.pop(thing, None)
            if (known := self.named.get(id(thing))) and known() is thing:
                self.used[id(thing)] = thing
            elif is_ours():
                caller: Any = sys._getframe(1)
                while caller.f_code.co_filename == home or _passes_on(caller):
                    caller = caller.f_back
                if is_shown(caller.f_code.co_filename):
                    self.use(thing)
            return method(thing, *arguments, **options)

        return listener

    def use(self, thing: Any) -> None:
        """Note that the running step has to do with it."""
        if isinstance(thing, asyncio.Condition):
            self.used.setdefault(id(thing), thing)
            thing = private.lock_of(thing)
        self.used.setdefault(id(thing), thing)

    def use_in(self, coroutine: Any) -> None:
        """Note the use by a task that is nothing but a call such as `queue.get()`."""
        frame = getattr(coroutine, "cr_frame", None)
        if frame is not None and private.is_asyncios(frame):
            if (
                kind_of(thing := variables(frame).get("self"))
                and thing in self.resources.names
            ):
                self.use(thing)

    def name(self, thing: Any, coroutines: Callable[[], Iterable[Any]]) -> str:
        """What the program calls it. From now on it is followed."""
        names = self.resources.names
        if thing not in names:
            # A search takes time, and so many would not be shown.
            name = (
                name_in(coroutines(), thing) if len(names) < 4 * MOST_RESOURCES else ""
            )
            if kind := kind_of(thing):
                self.resources.follow(thing, name, kind)
                self.named[id(thing)] = ref(thing)
            else:
                names[thing] = name
            if isinstance(thing, asyncio.Condition):
                if (lock := private.lock_of(thing)) not in names:
                    self.resources.follow(lock, name, "lock")
                    self.named[id(lock)] = ref(lock)
        return names[thing]

    def name_all(self, coroutines: Callable[[], Iterable[Any]]) -> None:
        for key, thing in self.used.items():
            if not (known := self.named.get(key)) or known() is not thing:
                self.name(thing, coroutines)

    def changed(self, task: int, waits_on: object) -> tuple[Resource, ...]:
        """Those that have changed, now that this task's step is over."""
        if self.used:
            for thing in self.used.values():
                self.resources.keep(thing)
                if (
                    isinstance(thing, asyncio.Lock)
                    and thing is not waits_on
                    and thing.locked()
                ):
                    self.owners.setdefault(thing, task)
            self.used.clear()
        return self.resources.changed()

    def _describe(self, thing: Any, id: int, name: str) -> tuple[Resource, Any]:
        kind = kind_of(thing)
        assert kind is not None
        name = name or kind
        if kind == "lock":
            owner = self.owners.get(thing) if thing.locked() else None
            return Resource(id, kind, name, owner, (), int(thing.locked())), ()
        if kind == "semaphore":
            return Resource(id, kind, name, size=private.places_in(thing)), ()
        if kind == "event":
            return Resource(id, kind, name, size=int(asyncio.Event.is_set(thing))), ()
        size, capacity = asyncio.Queue.qsize(thing), max(0, thing.maxsize)
        state = size, capacity, False, private.unfinished_in(thing)
        return Resource(id, kind, name, None, (), *state), private.items_in(thing)


def _passes_on(frame: Any) -> bool:
    """Whether the frame only acts for its caller, as an exit stack does."""
    code = frame.f_code
    return (
        code.co_name in ("wait_for", "listener")
        or frame.f_globals.get("__name__") == "contextlib"
    )
