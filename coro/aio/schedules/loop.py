"""An asyncio loop that does nothing by itself, and has no sockets."""

import asyncio
import math
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache, partial
from typing import Any, NoReturn
from weakref import ref

from coro.aio import private
from coro.aio.following.recorder import AsyncioRecorder
from coro.aio.running.loop import WatchedLoop
from coro.aio.schedules.offers import Timer, Timers
from coro.aio.schedules.sets import Generators, Hashes, Numbered, Sets
from coro.aio.sealed import SealedLoop
from coro.clock import TickClock
from coro.observe.facts import Cause, Place
from coro.observe.frames.ownership import is_shown
from coro.observe.schedules.gaps import note, place
from coro.observe.schedules.runs import Kind

# The callbacks with which `as_completed` hears that a future is done.
COMPLETIONS = "_on_completion", "_handle_completion"
INSTANT = 1e-9  # seconds; deadlines are rounded to this
LONGEST_JOB = 10_000  # calls of `time.sleep` in one function that is given to a thread

# The id of the task whose step it is, if it is a step; a function; and its arguments.
Ready = tuple[int | None, Callable[..., None], tuple[Any, ...]]


class Refused(SystemExit):
    """Leaves a step at once. To catch it is no use, as the loop keeps its `refusal`."""


class Future(Numbered, asyncio.Future[Any]):
    __slots__ = ("key",)
    __module__ = "asyncio"  # so that it is shown as any other is

    def set_exception(self, exception: Any, /) -> None:
        super().set_exception(exception)
        # A stream asks for its own futures' errors, but only when it is freed.
        if sys._getframe(1).f_globals is not vars(asyncio.streams):
            loop: Any = self.get_loop()
            loop.failed_futures.append(ref(self))


class Task(Numbered, asyncio.Task[Any]):
    __slots__ = ("key",)
    __module__ = "asyncio"

    def __init__(self, coro: Any, *, loop: Any, **options: Any) -> None:
        self.key = loop.tasks_made = loop.tasks_made + 1  # asyncio hashes it at once
        super().__init__(coro, loop=loop, **options)


@lru_cache(1_000, typed=True)  # Each run has the same deadlines, and `round` is slow.
def _rounded(seconds: float) -> float:
    """This makes three sleeps of 0.1 equal to one of 0.3."""
    return round(seconds, 9)


def _new_task(loop: Any, coroutine: Any, name: Any = None, **options: Any) -> Task:
    name = f"Task-{loop.tasks_made + 1}" if name is None else name
    return Task(coroutine, loop=loop, name=name, **options)


class ChosenLoop(SealedLoop):
    """Only collects callbacks and timers. Whoever drives it counts its `passes`."""

    # Python is slow to find the attributes of an object that has over 30 in its dict.
    __slots__ = (
        *("sets", "clock", "timers", "ready", "tasks", "_ids", "_housekeeping"),
        *("tasks_made", "_futures_made", "passes", "stopping", "refusal", "_is_plain"),
        *("lost", "failed_futures", "thread"),
    )

    def __init__(self, hashes: Hashes) -> None:
        super().__init__()
        self.sets = Sets(hashes)
        self._asyncgens = Generators(self.sets)
        self.set_debug(False)
        self._is_plain = True  # whether it is open, and neither debugged nor recorded
        self.set_task_factory(_new_task)
        self.clock = TickClock(0)
        self.timers = Timers()
        self.ready: deque[Ready] = deque()
        self.tasks: dict[int, Any] = {}  # by id
        self._ids: dict[int, int] = {}  # by address, since a task's own hash is slow
        self._housekeeping: list[Any] = []  # the tasks that have no id
        self.tasks_made = self._futures_made = 0
        self.boxes: set[Any] = set()  # futures of `concurrent.futures` that it has made
        self.passes = 0
        self.readings = 0  # of the clocks of the `time` module
        self.starts: dict[object, int] = {}  # what each of those shows at first
        self.stopping = False
        self._origins: dict[Any, Place | None] = {}  # of tasks with no line to show
        self.lost: BaseException | None = None  # the first error outside any task
        self.failed_futures: list[ref[Future]] = []
        self.refusal: Exception | None = None
        self._unentered: list[int] = []  # timeouts, as the pass that made each
        self.naps: list[float] | None = None  # of a thread's function, while it runs
        self._asker: Any = None  # the task that last gave a function to a thread
        self._answers: dict[Any, deque[Callable[[], None]]] = {}  # by executor
        self.thread = threading.get_ident()

    def id_of(self, task: Any) -> int:
        if (address := id(task)) not in self._ids:
            self._ids[address] = len(self.tasks) + 1
            self.tasks[self._ids[address]] = task
        return self._ids[address]

    def _adopt(self, task: Any) -> int | None:
        return None if private.is_housekeeping(task) else self.id_of(task)

    def unfinished(self) -> Collection[Any]:
        if sys.version_info >= (3, 12):  # An eager task can begin without our knowing.
            return asyncio.all_tasks(self)
        # `all_tasks` would go through the tasks of earlier runs too.
        return [t for t in [*self.tasks.values(), *self._housekeeping] if not t.done()]

    def set_debug(self, enabled: bool) -> None:
        super().set_debug(enabled)
        # Each future and each handle asks this, and a built-in answers much sooner.
        self.get_debug = bool(enabled).__bool__  # type: ignore[method-assign]
        self._is_plain = False

    def close(self) -> None:
        super().close()
        # With no circle of references left, a run is freed at once.
        self.tasks, self._housekeeping, self.timers = {}, [], Timers()
        self._selector: Any = None
        self.ready.clear()
        self._is_plain = False

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        if self.sets.finished and getattr(callback, "__name__", "") in COMPLETIONS:
            args = (self.sets.finished.pop(0),)
        task, step = private.task_stepped_by(callback), None
        if task is not None:
            step = self._ids.get(id(task)) or self._adopt(task)
        if step and self._is_plain and context is not None:
            # Nobody keeps the handle of a step, and to make one takes time.
            self.ready.append((step, context.run, (callback, *args)))
            return None
        handle = super().call_soon(callback, *args, context=context)
        self.ready.append((step, private.run_front, (handle,)))
        return handle

    def create_task(self, coro: Any, **options: Any) -> Any:
        if options or self.is_eager:
            task = super().create_task(coro, **options)
        else:
            task = _new_task(self, coro)  # This is all that asyncio would do.
        if id(task) not in self._ids and not self._adopt(task):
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
        self._futures_made += 1
        future = Future(loop=self)
        future.key = -self._futures_made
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

    def cancel_for_shutdown(self, tasks: list[Any]) -> None:
        for task in tasks:
            task.cancel()

    # Time

    def time(self) -> float:
        # To ask for a wait is not to learn the time. But to enter a timeout in a later
        # pass than the one that made it, or to move it, asks whether it has run out.
        use = private.use_of_time(sys._getframe(1))
        if use == "deadline":
            self._unentered.append(self.passes)
        elif use == "check" and self._unentered[-1:] == [self.passes]:
            self._unentered.pop()
        else:
            note("clock")
        return float(self.clock.now)

    def call_later(  # type: ignore[override]
        self, delay: float, callback: Any, *args: Any, context: Any = None
    ) -> Timer:
        when = self.clock.now + (INSTANT if 0 < delay < INSTANT else delay)
        return self._set(when, delay <= 0, callback, args, context)

    def call_at(  # type: ignore[override]
        self, when: float, callback: Any, *args: Any, context: Any = None
    ) -> Timer:
        instant = when <= self.clock.now
        if not private.is_asyncios(sys._getframe(1)):
            note("clock")
            # A limiter that rounding has left just short of its time asks again.
            if abs(when - self.clock.now) < INSTANT:
                when = self.clock.now + INSTANT
        return self._set(when, instant, callback, args, context)

    def _set(
        self,
        when: float,
        instant: bool,
        callback: Any,
        args: tuple[Any, ...] = (),
        context: Any = None,
        purpose: tuple[Kind, Any, Any] | None = None,
    ) -> Timer:
        """`purpose` is the kind, task and future of a timer that is our own."""
        when = _rounded(when)
        timer = Timer(when, callback, args, self, context)
        timer.deadline, timer.has_length, timer.born = when, not instant, self.passes
        if purpose or when < math.inf:
            kind, task, future = purpose or private.purpose_of(timer)
            self.timers.add(timer, kind, task and self.id_of(task), future)
        return timer

    def block(self, seconds: float) -> None:
        """Stands for `time.sleep`."""
        if self.naps is None:
            self.clock.wait_until(_rounded(self.clock.now + seconds))
        elif len(self.naps) < LONGEST_JOB:
            self.naps.append(seconds)
        else:
            self.reached_for("a thread that waits for others")

    def may_cancel(self, task: Any, cancel: Callable[[], None]) -> None:
        """Let the schedule call `cancel` at any pause of a task that is new."""
        timer = self._set(math.inf, False, cancel, purpose=("cancel", task, task))
        if getattr(task.get_coro(), "cr_suspended", False):
            timer.born -= 1  # An eager task is at its first pause already.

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
            when, self.naps = self.clock.now + sum(self.naps), None

        # A pool of one thread answers in the order in which it was asked.
        in_order = private.has_one_thread(executor)
        answers = self._answers.setdefault(executor, deque()) if in_order else deque()
        answers.append(lambda: None if future.done() else answer())
        purpose: Any = "timer", None, None if in_order else future
        if sys._getframe(1).f_code is asyncio.to_thread.__code__ and not in_order:
            purpose = "rouse", task, future  # It is awaited at once, as a sleep is.
        self._set(when, False, lambda: answers.popleft()(), purpose=purpose)
        return future

    # Errors

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if self.lost is None and isinstance(error, Exception):
            self.lost = error
        if not self.is_closed():
            super().call_exception_handler(context)

    def report_unheard_futures(self) -> None:
        """asyncio does so when it frees one, which may wait for the collector."""
        for reference in self.failed_futures:
            if (future := reference()) and private.is_unheard(future):
                message = "Future exception was never retrieved"
                self.call_exception_handler(
                    {"message": message, "exception": future.exception()}
                )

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
    """The same, with a recorder."""

    def __init__(self, hashes: Hashes) -> None:
        super().__init__(hashes)
        self.recorder = AsyncioRecorder(sys.maxsize, self.clock)
        self._is_plain = False

    def cancel_for_shutdown(self, tasks: list[Any]) -> None:
        for seen in self.recorder.tasks.live.values():
            seen.cause = seen.cause or Cause("shutdown")
        super().cancel_for_shutdown(tasks)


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
