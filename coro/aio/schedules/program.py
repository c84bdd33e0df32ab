"""An `async def` function as a program whose schedule is chosen."""

import asyncio
import copy
import inspect
import io
import math
import threading
import warnings
import weakref
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace
from typing import Any

from coro.aio import private
from coro.aio.following.recorder import AsyncioRecorder
from coro.aio.schedules.driver import MAIN, NO_TASK, Driver, wind_up
from coro.aio.schedules.fence import Fence
from coro.aio.schedules.loop import ChosenLoop, RecordedLoop
from coro.aio.schedules.reading import as_chosen
from coro.aio.schedules.sets import Hashes
from coro.coroutines import is_new, name_of
from coro.observe.facts import Failure, Halt, Stuck
from coro.observe.frames.tracebacks import error_line
from coro.observe.schedules.lookout import watched
from coro.observe.schedules.runs import (
    HASHES,
    Choice,
    Ending,
    Meaning,
    Pick,
    Program,
    first,
)
from coro.observe.trace import Trace
from coro.observe.values.reprs import task_name

Main = Callable[[], Coroutine[Any, Any, Any]]


class AsyncProgram(Program):
    """What `asyncio.run(main())` runs. `caller` is named in errors.

    After `patience` choices, a run's plain choice is the fair one.
    """

    def __init__(self, main: Main, caller: str, patience: float = math.inf) -> None:
        self._main, self._caller, self.patience = main, caller, patience
        self.name = name_of(getattr(main, "func", main))
        self._check()
        self._fence = Fence(main, self._shared)
        self._hashes = Hashes()

    def _check(self) -> None:
        main: Any = self._main
        if inspect.iscoroutine(main):
            if is_new(main):
                main.close()
            raise TypeError(
                f"{self._caller}() runs `{self.name}` afresh for each schedule, so it "
                f"needs the function itself. Drop the call: pass `{self.name}`, not "
                f"`{self.name}()`."
            )
        if not callable(main):
            raise self._not_async(f"got a {type(main).__name__}")
        try:
            inspect.signature(main).bind()
        except TypeError:
            raise self._not_async(f"`{self.name}` needs arguments") from None

    def _not_async(self, problem: str) -> TypeError:
        return TypeError(
            f"{self._caller}() needs an `async def` function with no arguments, but "
            f"{problem}. Put the whole program in `async def main()`, and pass `main`. "
            "For a `setup(scheduler)`, use `coro.observe`."
        )

    def _coroutine(self) -> Any:
        if not inspect.iscoroutine(made := watched(self._main)):
            raise self._not_async(f"`{self.name}()` gave a {type(made).__name__}")
        return made

    def prepare(self, undo: ExitStack) -> None:
        self._fence.put_in_place(undo)

    def start(self, *, recorded: bool = False) -> "AsyncRun":
        main, fence = self._coroutine(), self._fence
        if recorded:
            return RecordedRun(RecordedLoop(self._hashes), main, fence, self.patience)
        return AsyncRun(ChosenLoop(self._hashes), main, fence, self.patience)

    def other_hashes(self) -> list[Choice]:
        return [(HASHES, *order) for order in self._hashes.others()]

    def with_hashes(self, entry: Any) -> "AsyncProgram":
        other = copy.copy(self)
        other._hashes = Hashes(entry[1:])
        return other

    def not_repeatable(self, difference: str) -> RuntimeError:
        return RuntimeError(
            f"`{self.name}` does not repeat itself: {difference}. Make all that the "
            f"tasks change (lists, caches, locks) inside `{self.name}`, and give any "
            "randomness a seed. Keep coroutines in a list, since a set of them has "
            "another order in each run."
        )

    def _shared(self, kind: str) -> RuntimeError:
        return self.not_repeatable(f"its {kind} is left from another run")


class AsyncRun(Driver):
    """A run on a fresh loop. To enter that is slow, so it stays there until its end."""

    def __init__(self, loop: Any, main: Any, fence: Fence, patience: float) -> None:
        self._loop, self._fence, self._held = loop, fence, ExitStack()
        self._tasks: dict[int, Any] = loop.tasks  # A closed loop lets go of them.
        try:
            self._enter()
            super().__init__(loop, main, patience)
        except BaseException:
            self.abandon()
            raise

    def _enter(self) -> None:
        _go_inside(self._loop, self._held)
        self._fence.put_round(self._loop, self._held)

    @property
    def names(self) -> dict[int, str]:
        """Of every task so far, by id."""
        return {
            id: task_name(task, getattr(task.get_coro(), "__name__", ""))
            for id, task in self._tasks.items()
        }

    def _error(self) -> BaseException | None:
        """What `asyncio.run` would raise."""
        main = self._main
        if self._escaped is not None or not main.done():
            return self._escaped
        return asyncio.CancelledError() if main.cancelled() else private.error_of(main)

    def unheard(self) -> dict[int, Any]:
        """The errors that nothing has asked for so far, by task."""
        return {
            id: private.error_of(task)
            for id, task in self._tasks.items()
            if task is not self._main and private.is_unheard(task)
        }

    def ending(self) -> Ending:
        stopped = self._stage is not None and not self.deadlock
        raiser = MAIN if self._escaped is None else self._exited
        failures: dict[int, Any] = {raiser: self._error()}
        failures.setdefault(NO_TASK, self._loop.lost)
        # Until the run is over, something may yet ask for a task's error.
        failures |= {} if stopped else self.unheard()
        failures = {id: error for id, error in failures.items() if error is not None}
        if failures or self._stage is not None:
            return Ending(failures, self.deadlock, stopped)
        return Ending({}, False, False, self._main.result())

    def abandon(self) -> None:
        try:
            with self._held:
                wind_up(self._loop)
        finally:
            self._loop.close()


class RecordedRun(AsyncRun):
    """Other code runs between its choices, so it enters its loop for each."""

    _loop: RecordedLoop

    def __init__(self, loop: Any, main: Any, fence: Fence, patience: float) -> None:
        self._recorder: AsyncioRecorder = loop.recorder
        # A stepper may be dropped half way, and nothing tells us.
        self._close = weakref.finalize(self, _close_quietly, loop)
        super().__init__(loop, main, fence, patience)
        self._held.close()

    def _enter(self) -> None:
        super()._enter()
        self._held.enter_context(self._recorder.attached())

    def meaning(self, choice: Choice) -> Meaning:
        """With the recorder's id for the task."""
        meaning = super().meaning(choice)
        tasks = [] if meaning.task is None else [self._tasks[meaning.task]]
        known = self._recorder.tasks.among(tasks)
        return meaning._replace(task=known[0].id) if known else meaning

    def stuck(self) -> tuple[Stuck, ...]:
        """What each task waits for."""
        return self._recorder.stuck()

    def take(self, choice: Choice, pick: Pick = first) -> bool:
        if choice not in self.choices:
            return False
        with self._held:
            self._enter()
            super().take(choice, pick)
            self._loop.find_eager_tasks()
            if self.deadlock:
                self._recorder.stop(None)
        if not self._recorder.recording:
            self.choices = ()
        return True

    def trace(self) -> Trace:
        steps, escaped = self._recorder.builder.steps, self._escaped
        trace = self._recorder.trace(
            None if escaped else self._error(),
            Halt("schedule", steps) if self.choices else None,
        )
        raiser = self._recorder.tasks.among([self._tasks.get(self._exited)])
        who = raiser[0] if raiser else None
        failures = [Failure(who, error_line(escaped), steps)] if escaped else []
        failures += [
            each
            for each in trace.failures
            if not self.choices or each.task is None or each.task.id == MAIN
        ]
        return as_chosen(replace(trace, failures=tuple(failures)))

    def abandon(self) -> None:
        self._held.close()
        with self._held:
            self._fence.put_round(self._loop, self._held)
            self._close()


def _go_inside(loop: ChosenLoop, held: ExitStack) -> None:
    loop.thread = threading.get_ident()
    if private.running_loop() is not None:
        held.enter_context(private.outside_the_running_loop(set_again=False))
    held.enter_context(private.as_running(loop))


def _close_quietly(loop: RecordedLoop) -> None:
    """The garbage collector may call this at any time, so it puts up no fence."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        with ExitStack() as held:
            _go_inside(loop, held)
            loop.recorder.close()
            wind_up(loop)
        loop.close()
