"""An `async def` function as a program whose schedule is chosen."""

import asyncio
import copy
import inspect
import io
import math
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from dataclasses import replace
from typing import Any

from coro.aio import private
from coro.aio.following.recorder import AsyncioRecorder
from coro.aio.schedules.driver import Driver, wind_up
from coro.aio.schedules.fence import Fence
from coro.aio.schedules.loop import ChosenLoop, RecordedLoop
from coro.aio.schedules.reading import as_chosen
from coro.aio.schedules.sets import Hashes
from coro.coroutines import is_new, name_of
from coro.observe.facts import Cause, Failure, Halt, Stuck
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
NO_TASK, MAIN = 0, 1  # ids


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

    def start(self, *, recorded: bool = False) -> "AsyncRun":
        return AsyncRun(
            self._coroutine(), self._fence, self._hashes, self.patience, recorded
        )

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


class AsyncRun:
    """A fresh loop, with the main task in its queue."""

    def __init__(
        self, main: Any, fence: Fence, hashes: Hashes, patience: float, recorded: bool
    ) -> None:
        self._fence = fence
        self._recorder: AsyncioRecorder | None = None
        self._held = ExitStack()
        self._loop = loop = RecordedLoop(hashes) if recorded else ChosenLoop(hashes)
        if isinstance(loop, RecordedLoop):
            self._recorder = loop.recorder = AsyncioRecorder(sys.maxsize, loop.clock)
            # A stepper may be dropped half way, and nothing tells us.
            self._close: Any = weakref.finalize(self, _close_quietly, loop)
        else:
            # To enter is slow, and a search runs nothing else until it abandons this.
            self._held.enter_context(_inside(loop))
            self._held.enter_context(fence.up(loop))
        try:
            with self._running():
                self._driver = Driver(
                    loop, main, self._blame_shutdown(self._recorder), patience
                )
        except BaseException:
            self.abandon()
            raise
        self.choices: list[Choice] = self._driver.choices

    @staticmethod
    def _blame_shutdown(recorder: AsyncioRecorder | None) -> Callable[[], None]:
        def blame() -> None:
            for seen in recorder.tasks.live.values() if recorder else ():
                seen.cause = seen.cause or Cause("shutdown")

        return blame

    def _running(self) -> Any:
        return self._watched(self._recorder) if self._recorder else nullcontext()

    @contextmanager
    def _watched(self, recorder: AsyncioRecorder) -> Iterator[None]:
        with _inside(self._loop), self._fence.up(self._loop), recorder.attached():
            yield

    @property
    def names(self) -> dict[int, str]:
        """Of every task so far, by id."""
        return {
            id: task_name(task, getattr(task.get_coro(), "__name__", ""))
            for task, id in self._loop.tasks.items()
        }

    def meaning(self, choice: Choice) -> Meaning:
        plain = choice == self.choices[0]
        if offer := self._driver.offers.get(choice):
            timer, which = offer
            return Meaning(timer.kind, self._id(timer.task), plain, which)
        return Meaning("run", self._id(self._driver.next_task), plain)

    def _id(self, task: Any) -> int | None:
        if task is None:
            return None
        if self._recorder and (known := self._recorder.tasks.among([task])):
            return known[0].id
        return self._loop.id_of(task)

    def stuck(self) -> tuple[Stuck, ...]:
        """What each task of a recorded run waits for."""
        assert self._recorder is not None
        return self._recorder.stuck()

    def matters(self, step: int) -> bool:
        return self._driver.matters(step)

    def take(self, choice: Choice, pick: Pick = first) -> bool:
        if choice not in self.choices:
            return False
        self.choices = []  # if this fails, the run is over
        if isinstance(self._loop, RecordedLoop):
            with self._running():
                self._driver.take(choice, pick)
                self._loop.find_eager_tasks()
                if self._driver.deadlock:
                    self._loop.recorder.stop(None)
        else:
            self._driver.take(choice, pick)
        if self._recorder is None or self._recorder.recording:
            self.choices = self._driver.choices
        return True

    def _escaped(self) -> BaseException | None:
        """What `asyncio.run` would raise."""
        main = self._driver.main
        if self._driver.escaped is not None or not main.done():
            return self._driver.escaped
        return asyncio.CancelledError() if main.cancelled() else private.error_of(main)

    def unheard(self) -> dict[int, Any]:
        """The errors that nothing has asked for so far, by task."""
        return {
            id: private.error_of(task)
            for task, id in self._loop.tasks.items()
            if task is not self._driver.main and private.is_unheard(task)
        }

    def ending(self) -> Ending:
        loop, driver, stopped = self._loop, self._driver, bool(self._driver.choices)
        failures: dict[int, Any] = {MAIN: self._escaped(), NO_TASK: loop.lost}
        # Until the run is over, something may yet ask for a task's error.
        failures |= {} if stopped else self.unheard()
        failures = {id: error for id, error in failures.items() if error is not None}
        ending = Ending(failures, driver.deadlock, stopped)
        if ending.finished:
            return ending._replace(outcome=driver.main.result())
        return ending

    def trace(self, halt: Halt) -> Trace:
        assert self._recorder is not None
        steps, escaped = self._recorder.builder.steps, self._driver.escaped
        trace = self._recorder.trace(
            None if escaped else self._escaped(),
            halt._replace(number=steps) if self.choices else None,
        )
        failures = [Failure(None, error_line(escaped), steps)] if escaped else []
        failures += [
            each
            for each in trace.failures
            if not self.choices or each.task is None or each.task.id == MAIN
        ]
        return as_chosen(replace(trace, failures=tuple(failures)))

    def abandon(self) -> None:
        if self._recorder is not None:
            with self._fence.up(self._loop):
                self._close()
        elif not self._loop.is_closed():
            try:
                with self._held:
                    wind_up(self._loop)
            finally:
                self._loop.close()


@contextmanager
def _inside(loop: ChosenLoop) -> Iterator[None]:
    loop.thread = threading.get_ident()
    with private.outside_the_running_loop(set_again=False), private.as_running(loop):
        yield


def _close_quietly(loop: RecordedLoop) -> None:
    """The garbage collector may call this at any time, so it puts up no fence."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        with _inside(loop):
            loop.recorder.close()
            wind_up(loop)
        loop.close()
