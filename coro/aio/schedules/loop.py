"""An asyncio loop that does nothing by itself, and has no sockets and no threads."""

import asyncio
import math
import sys
import threading
from collections import Counter
from inspect import CO_COROUTINE
from traceback import walk_stack
from typing import Any, NoReturn

from coro.aio import private
from coro.aio.loop import WatchedLoop
from coro.aio.schedules.timers import Timers
from coro.aio.sealed import SealedLoop
from coro.clock import TickClock
from coro.observe.ownership import is_shown


class Refused(SystemExit):
    """Leaves a step at once. To catch it is no use, as the loop keeps its `refusal`."""


class _Numbered:
    """Hashed by its number, and not by its address.

    A TaskGroup and `asyncio.wait` go through sets of tasks, and two runs of one
    schedule must do so in one order.
    """

    __slots__ = ()  # a future has a `__dict__` of its own kind
    _number: int

    def __init__(
        self: Any, *arguments: Any, loop: "ChosenLoop", **options: Any
    ) -> None:
        self._number = loop.made[type(self)] = loop.made[type(self)] + 1
        super().__init__(*arguments, loop=loop, **options)  # type: ignore[call-arg]

    def __hash__(self) -> int:
        return self._number


class Future(_Numbered, asyncio.Future[Any]):
    __module__ = "asyncio"  # so that it is shown as any other is


class Task(_Numbered, asyncio.Task[Any]):
    __module__ = "asyncio"


def _new_task(loop: Any, coroutine: Any, **options: Any) -> Task:
    name = options.pop("name", None)
    name = f"Task-{loop.made[Task] + 1}" if name is None else name
    return Task(coroutine, loop=loop, name=name, **options)


class ChosenLoop(SealedLoop):
    """Only collects callbacks and timers. Whoever drives it counts its `passes`."""

    def __init__(self) -> None:
        super().__init__()
        self.set_debug(False)
        self.set_task_factory(_new_task)
        self.clock = TickClock(0)
        self.timers = Timers(self.id_of)
        self.ready = private.ready_queue(self)
        self.steps: dict[asyncio.Handle, Any] = {}  # the task of each that has one
        self.tasks: dict[Any, int] = {}  # with their ids
        self.made: Counter[type] = Counter()
        self.passes = 0
        self.stopping = self.reads_clock = False
        self.lost: BaseException | None = None  # the first error outside any task
        self.refusal: Exception | None = None
        self._timeout_made = -1  # in this pass
        self.thread = threading.get_ident()

    def id_of(self, task: Any) -> int:
        return self.tasks.setdefault(task, len(self.tasks) + 1)

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        handle = super().call_soon(callback, *args, context=context)
        task = private.task_stepped_by(callback)
        if task is not None and not private.is_housekeeping(task):
            self.id_of(task)
            self.steps[handle] = task
        return handle

    def create_task(self, coro: Any, **options: Any) -> Any:
        task = super().create_task(coro, **options)
        if not private.is_housekeeping(task):
            self.id_of(task)  # an eager one may never be queued
        return task

    def create_future(self) -> Future:
        return Future(loop=self)

    def set_task_factory(self, factory: Any) -> None:
        if sys.version_info >= (3, 12) and factory is asyncio.eager_task_factory:
            factory = asyncio.create_eager_task_factory(Task)
        super().set_task_factory(factory or _new_task)

    def stop(self) -> None:
        self.stopping = True

    # Time

    def time(self) -> float:
        # To ask for a wait is not to learn the time. But to enter a timeout in a later
        # pass than the one that made it, or to move it, asks whether it has run out.
        use = private.use_of_time(sys._getframe(1))
        if use == "deadline":
            self._timeout_made = self.passes
        elif use != "check" or self._timeout_made != self.passes:
            self.reads_clock = True
        return float(self.clock.now)

    def call_later(self, delay: float, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        return self._set(self.clock.now + delay, delay <= 0, *args, **options)

    def call_at(self, when: float, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        self.reads_clock |= not private.is_asyncios(sys._getframe(1))
        return self._set(when, when <= self.clock.now, *args, **options)

    def _set(
        self, when: float, instant: bool, callback: Any, *args: Any, context: Any = None
    ) -> asyncio.TimerHandle:
        # Rounding makes three sleeps of 0.1 equal to one of 0.3.
        handle = asyncio.TimerHandle(round(when, 9), callback, args, self, context)
        if when < math.inf:
            self.timers.add(handle, self.passes, instant)
        return handle

    # Errors

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if self.lost is None and isinstance(
            error := context.get("exception"), Exception
        ):
            self.lost = error
        if not self.is_closed():
            super().call_exception_handler(context)

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        """Log nothing, since the run's ending has each error that reached nobody."""

    # The world outside

    def refuse(self, error: Exception) -> NoReturn:
        self.refusal = self.refusal or error
        raise Refused

    def reached_for(self, what: str) -> NoReturn:
        self.refuse(beyond_reach(what))

    def call_soon_threadsafe(self, callback: Any, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        # The garbage collector closes async generators this way, from any thread.
        if threading.get_ident() == self.thread or callback == self.create_task:
            return self.call_soon(callback, *args, **options)
        self.refusal = self.refusal or beyond_reach("a thread")
        return asyncio.Handle(callback, args, self)


class RecordedLoop(ChosenLoop, WatchedLoop):
    """It must be given its `watcher` before its first task."""


def beyond_reach(what: str) -> RuntimeError:
    """The error for a way out, which the running code has just tried."""
    codes = (frame.f_code for frame, _ in walk_stack(sys._getframe()))
    own = (c for c in codes if c.co_flags & CO_COROUTINE and is_shown(c.co_filename))
    who = next((f"`{code.co_name}`" for code in own), "The program")
    return RuntimeError(
        f"{who} uses {what}, and no schedule can choose when that answers. Put "
        "`await asyncio.sleep(1)` in its place, which stands for a wait of any length. "
        "To see one real run, use `aio.record`."
    )
