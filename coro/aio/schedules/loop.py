"""An asyncio loop that does nothing by itself, and has no sockets."""

import asyncio
import math
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NoReturn

from coro.aio import private
from coro.aio.running.loop import WatchedLoop
from coro.aio.schedules.offers import Purpose, Timers
from coro.aio.schedules.sets import Generators, Hashes, Numbered, Sets
from coro.aio.sealed import SealedLoop
from coro.clock import TickClock
from coro.observe.facts import Place
from coro.observe.frames.ownership import is_shown
from coro.observe.schedules.gaps import is_machinery, note, place

# The callbacks with which `as_completed` hears that a future is done.
COMPLETIONS = "_on_completion", "_handle_completion"
INSTANT = 1e-9  # seconds; deadlines are rounded to this
LONGEST_JOB = 10_000  # calls of `time.sleep` in one function that is given to a thread


class Refused(SystemExit):
    """Leaves a step at once. To catch it is no use, as the loop keeps its `refusal`."""


class Future(Numbered, asyncio.Future[Any]):
    __module__ = "asyncio"  # so that it is shown as any other is


class Task(Numbered, asyncio.Task[Any]):
    __module__ = "asyncio"

    def __init__(self, coro: Any, *, loop: Any, **options: Any) -> None:
        self.number(loop)  # asyncio hashes a task as it makes it
        super().__init__(coro, loop=loop, **options)


class TimerHandle(asyncio.TimerHandle):
    __slots__ = ()

    def when(self) -> float:
        if not is_machinery(sys._getframe(1).f_code.co_filename):
            note("clock")
        return super().when()


def _new_task(loop: Any, coroutine: Any, **options: Any) -> Task:
    name = options.pop("name", None)
    name = f"Task-{loop.made[Task] + 1}" if name is None else name
    return Task(coroutine, loop=loop, name=name, **options)


class ChosenLoop(SealedLoop):
    """Only collects callbacks and timers. Whoever drives it counts its `passes`."""

    def __init__(self, hashes: Hashes) -> None:
        super().__init__()
        self.sets = Sets(hashes)
        vars(self)["_asyncgens"] = Generators(self.sets)
        self.set_debug(False)
        self.set_task_factory(_new_task)
        self.clock = TickClock(0)
        self.timers = Timers(self.id_of)
        self.ready = private.ready_queue(self)
        self.steps: dict[asyncio.Handle, Any] = {}  # the task of each that has one
        self.tasks: dict[Any, int] = {}  # with their ids
        self._ids: dict[int, int] = {}  # the same, by address
        self._housekeeping: list[Any] = []  # the tasks that have no id
        self.made = {Task: 0, Future: 0}
        self.boxes: set[Any] = set()  # futures of `concurrent.futures` that it has made
        self.passes = 0
        self.readings = 0  # of the clocks of the `time` module
        self.stopping = False
        self._origins: dict[Any, Place | None] = {}  # of tasks with no line to show
        self.lost: BaseException | None = None  # the first error outside any task
        self.refusal: Exception | None = None
        self._unentered: Counter[int] = Counter()  # timeouts, by the pass of each
        self.naps: list[float] | None = None  # of a thread's function, while it runs
        self._asker: Any = None  # the task that last gave a function to a thread
        self._answers: dict[Any, deque[Callable[[], None]]] = {}  # by executor
        self.thread = threading.get_ident()

    def id_of(self, task: Any) -> int:
        # A task's own hash is slow, since it looks at who asks for it.
        if (known := self._ids.get(id(task))) is None:
            known = self._ids[id(task)] = self.tasks[task] = len(self.tasks) + 1
        return known

    def _adopts(self, task: Any) -> bool:
        return not private.is_housekeeping(task) and bool(self.id_of(task))

    def unfinished(self) -> Collection[Any]:
        if sys.version_info >= (3, 12):  # An eager task can begin without our knowing.
            return asyncio.all_tasks(self)
        # `all_tasks` would go through the tasks of earlier runs too.
        return [task for task in [*self.tasks, *self._housekeeping] if not task.done()]

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        if self.sets.finished and getattr(callback, "__name__", "") in COMPLETIONS:
            args = (self.sets.finished.pop(0),)
        handle = super().call_soon(callback, *args, context=context)
        if (task := private.task_stepped_by(callback)) is not None:
            if id(task) in self._ids or self._adopts(task):
                self.steps[handle] = task
        return handle

    def create_task(self, coro: Any, **options: Any) -> Any:
        task = super().create_task(coro, **options)
        if id(task) not in self._ids and not self._adopts(task):
            self._housekeeping.append(task)
        code = getattr(coro, "cr_code", None)
        if (
            code
            and code is not asyncio.sleep.__code__
            and not is_shown(code.co_filename)
        ):
            self._origins[task] = place()
        return task

    def create_future(self) -> Future:
        (future := Future(loop=self)).number(self)
        return future

    def set_task_factory(self, factory: Any) -> None:
        if sys.version_info >= (3, 12) and factory is asyncio.eager_task_factory:
            factory = asyncio.create_eager_task_factory(Task)
        super().set_task_factory(factory or _new_task)

    @property
    def is_eager(self) -> bool:
        """Whether a task may take its first step as it is made."""
        return self.get_task_factory() is not _new_task

    def stop(self) -> None:
        self.stopping = True

    # Time

    def time(self) -> float:
        # To ask for a wait is not to learn the time. But to enter a timeout in a later
        # pass than the one that made it, or to move it, asks whether it has run out.
        use = private.use_of_time(sys._getframe(1))
        if use == "deadline":
            self._unentered[self.passes] += 1
        elif use == "check" and self._unentered[self.passes]:
            self._unentered[self.passes] -= 1
        else:
            note("clock")
        return float(self.clock.now)

    def call_later(self, delay: float, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        when = self.clock.now + (max(delay, INSTANT) if delay > 0 else delay)
        return self._set(when, delay <= 0, *args, **options)

    def call_at(self, when: float, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        instant = when <= self.clock.now
        if not private.is_asyncios(sys._getframe(1)):
            note("clock")
            # A limiter that rounding has left just short of its time asks again.
            if abs(when - self.clock.now) < INSTANT:
                when = self.clock.now + INSTANT
        return self._set(when, instant, *args, **options)

    def _set(
        self, when: float, instant: bool, callback: Any, *args: Any, context: Any = None
    ) -> asyncio.TimerHandle:
        # Rounding makes three sleeps of 0.1 equal to one of 0.3.
        handle = TimerHandle(round(when, 9), callback, args, self, context)
        if when < math.inf:
            purpose = *private.purpose_of(handle), private.woken_by(handle)
            self.timers.add(handle, self.passes, instant, purpose)
        return handle

    def block(self, seconds: float) -> None:
        """Stands for `time.sleep`."""
        if self.naps is None:
            self.clock.wait_until(round(self.clock.now + seconds, 9))
        elif len(self.naps) < LONGEST_JOB:
            self.naps.append(seconds)
        else:
            self.reached_for("a thread that waits for others")

    def may_cancel(self, task: Any, cancel: Callable[[], None]) -> None:
        """Let the schedule call `cancel` at any pause of a task that is new."""
        # An eager task is at its first pause already.
        born = self.passes - bool(getattr(task.get_coro(), "cr_suspended", False))
        handle = TimerHandle(math.inf, cancel, (), self)
        self.timers.add(handle, born, False, ("cancel", task, task))

    # Threads

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:  # type: ignore[override]
        """Run the function now, and let the schedule say when its answer comes."""
        if isinstance(executor, ProcessPoolExecutor):
            self.reached_for("a subprocess")
        self._asker = task = asyncio.current_task(self)
        note("thread", self._origins.get(task))
        future, self.naps = self.create_future(), []
        try:
            with private.outside_the_running_loop(set_again=False):
                answer = partial(future.set_result, func(*args))
        except Exception as error:
            answer = partial(future.set_exception, error)
        finally:
            when, self.naps = round(self.clock.now + sum(self.naps), 9), None

        # A pool of one thread answers in the order in which it was asked.
        in_order = private.has_one_thread(executor)
        answers = self._answers.setdefault(executor, deque()) if in_order else deque()
        answers.append(lambda: None if future.done() else answer())
        purpose: Purpose = "timer", None, None if in_order else future
        if sys._getframe(1).f_code is asyncio.to_thread.__code__ and not in_order:
            purpose = "rouse", task, future  # It is awaited at once, as a sleep is.
        handle = TimerHandle(when, lambda: answers.popleft()(), (), self)
        self.timers.add(handle, self.passes, False, purpose)
        return future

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
        at = place() or self._origins.get(private.current_task() or self._asker)
        self.refuse(beyond_reach(what, at))

    def call_soon_threadsafe(self, callback: Any, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        # The garbage collector closes async generators this way, from any thread.
        if threading.get_ident() == self.thread or callback == self.create_task:
            return self.call_soon(callback, *args, **options)
        self.refusal = self.refusal or beyond_reach("a thread", place())
        return asyncio.Handle(callback, args, self)


class RecordedLoop(ChosenLoop, WatchedLoop):
    """It must be given its `recorder` before its first task."""


def beyond_reach(what: str, at: Place | None) -> RuntimeError:
    """The error for a way out, which the program has tried at this line."""
    who, where = "The program", ""
    if at is not None:
        who = f"`{at.function}`"
        where = f" in line {at.line}" + f" of {at.file}" * bool(at.file)
    return RuntimeError(
        f"{who} uses {what}{where}, and no schedule can choose when that answers. Put "
        "`await asyncio.sleep(1)` in its place, which stands for a wait of any length. "
        "To see one real run, use `aio.record`."
    )
