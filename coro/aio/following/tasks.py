"""The tasks of a recorded asyncio program: their ids, their names, their cancellers."""

import sys
from asyncio import TimerHandle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any
from weakref import ref

from coro.aio import private
from coro.observe.facts import Cause, Wait, Who
from coro.observe.frames.stacks import chain
from coro.observe.frames.variables import variables
from coro.observe.trace import Splice
from coro.observe.values.identity import ByIdentity
from coro.observe.values.naming import name_in
from coro.observe.values.reprs import task_name

OUTSIDE = "thread", "process"


@dataclass(slots=True, eq=False)
class Seen:
    """What is known of one task. Once it has ended, it lets go of the real one."""

    id: int
    task: Any
    coroutine: Any
    parent: "Seen | None"
    function: str  # once it has ended, its name
    started: bool = False
    queued: bool = False
    thrown: bool = False  # whether its latest step began with an exception
    main: bool = False
    gathered: bool = False
    timeouts: tuple[TimerHandle, ...] = ()
    wait: Wait | None = None
    primitive: Any = None  # the lock, queue or the like that the wait is on
    cause: Cause | None = None
    cancelled_in: int = 0  # the latest step that asked for it
    joins: Splice = Splice(-1, 0, ())  # how it last joined the queue, to be used again

    @property
    def name(self) -> str:
        return task_name(self.task, self.function) if self.task else self.function

    @property
    def who(self) -> Who:
        return Who(self.id, self.name)

    @property
    def frames(self) -> list[FrameType]:
        """Those in which it is paused, innermost first."""
        return [frame for _, frame in reversed(chain(self.coroutine)[0])]

    def deadline(self, zero: float) -> float | None:
        """When the first of its timeouts will run out."""
        self.timeouts = tuple(filter(private.is_set, self.timeouts))
        return min((round(t.when() - zero, 9) for t in self.timeouts), default=None)

    def shared_name(self, thing: object) -> str:
        """What a global or an ancestor calls it. The main task speaks for itself."""
        line: list[Any] = [self.coroutine] * self.main
        seen = self.parent
        while seen is not None and len(line) < 10:
            line.insert(0, seen.coroutine)
            seen = seen.parent
        return name_in(line, thing, self.coroutine)


class Tasks:
    """`cancelled(seen, cause)` is told of each request to cancel one."""

    def __init__(self, cancelled: Callable[[Seen, Cause], None]) -> None:
        self.live: dict[Any, Seen] = {}
        self.by_id: dict[int, Seen] = {}
        self.running: Seen | None = None
        self.outside: set[Seen] = set()  # that have waited for a thread or a process
        self._known: ByIdentity[Seen] = ByIdentity()  # those that have ended too
        self._count = 0
        self._cancelled = cancelled

    def acting(self) -> Seen | None:
        """The task of this step, unless a thread or an eager task runs just now."""
        running = self.running
        return running if running and private.current_task() is running.task else None

    def add(self, task: Any, coroutine: Any) -> Seen:
        self._count += 1
        function = getattr(coroutine, "__name__", "")
        # An eager task is the current one while it starts, and none is after a step.
        parent = (
            self.running if private.current_task() in (task, None) else self.acting()
        )
        # Or else tasks that each start the next would be remembered for ever.
        while parent and parent.parent and parent.parent.task is None:
            parent.parent = parent.parent.parent
        seen = Seen(self._count, task, coroutine, parent, function)
        # Whoever cancels it, asyncio's C code too, looks the method up on the task.
        task.cancel = partial(self._cancel, seen, ref(task))
        self._known[task] = self.live[task] = self.by_id[seen.id] = seen
        return seen

    def remove(self, seen: Seen) -> None:
        seen.function, seen.timeouts = seen.name, ()
        self.outside.discard(seen)
        del seen.task.cancel, self.live[seen.task], self.by_id[seen.id]
        seen.task = seen.coroutine = seen.primitive = seen.wait = None

    def wait_outside(self) -> bool:
        """Whether any waits for a thread or a process."""
        self.outside = {
            seen for seen in self.outside if seen.wait and seen.wait.kind in OUTSIDE
        }
        return bool(self.outside)

    def among(self, futures: Iterable[Any]) -> list[Who]:
        """Those of the futures that are tasks."""
        return [seen.who for seen in map(self._known.get, futures) if seen]

    def _cancel(
        self, seen: Seen, reference: ref[Any], *arguments: Any, **options: Any
    ) -> bool:
        if (task := reference()) is None:
            return False
        if seen.task is not None:
            self._cancelled(seen, self._cause(sys._getframe(1)))
        return bool(type(task).cancel(task, *arguments, **options))

    def _cause(self, frame: FrameType | None) -> Cause:
        """Go up through asyncio's frames to whoever first asked."""
        acting = self.acting()
        while frame and (private.is_asyncios(frame) or frame.f_code is _CANCEL):
            kind: Any = private.CANCELLERS.get(frame.f_code.co_qualname)
            if kind == "group":
                failed = self.among([variables(frame).get("task")])
                return Cause(kind, failed[0] if failed else None)
            if kind == "wait_for":  # it does so too when it is itself cancelled
                if acting and not acting.thrown:
                    return Cause("timeout")
            elif kind:
                return Cause(kind)
            frame = frame.f_back
        if private.current_task() is None:
            return Cause("callback")
        return Cause("task", acting.who if acting else None)


_CANCEL = Tasks._cancel.__code__
