"""Driving a loop as `asyncio.run` would, but for a choice of when each timer rings.

A loop works in passes. Each runs the callbacks that were ready when it began, and then
the timers that were due. So the only choices are at the end of a pass: which of the
timers from earlier passes ring there, and in what order.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from coro.aio import private
from coro.aio.schedules.loop import ChosenLoop, Ready
from coro.aio.schedules.offers import Timer, oldest_first, which_of
from coro.aio.winding_up import GRACE_PASSES, WindUp
from coro.observe.schedules.lookout import watched
from coro.observe.schedules.runs import Choice, Meaning, Pick, Run, first

NO_TASK, MAIN = 0, 1  # ids
GO_ON = ("on",)  # the choice to go on, when no task is in the ready queue
MOST_SILENT_PASSES = 100  # of callbacks alone, before they count as a step


class Driver(Run):
    """Call it only while the loop counts as running.

    After `patience` choices, the first choice is always to end the oldest wait, so that
    a task that ticks or polls for ever cannot keep the others from their end.
    """

    def __init__(self, loop: ChosenLoop, main: Any, patience: float) -> None:
        self._loop, self._patience = loop, patience
        self.choices = ()
        self._offers: dict[Choice, Timer] = {}  # the choices that ring a timer
        self._at_rest = False  # whether only a cancellation could still happen
        self._left = 0  # callbacks in this pass
        self._taken = 0
        self._escaped: BaseException | None = None  # what would leave `asyncio.run`
        self._exited = NO_TASK  # the task that raised it

        self._needless: set[int] = set()
        self._repeats_from = math.inf
        self._could_wait: int | None = None  # the choice that began this pass
        self._roused: tuple[Any, ...] = ()  # tasks, by the latest rings in a row
        self._last_in_pass: tuple[Any, ...] = ()  # those of them that have yet to run

        self._main = loop.create_task(main)
        self._stages = _as_asyncio_run(loop, self._main)
        self._stage: Any = None  # the future that the loop runs until; None at the end
        self._next_stage()
        self._look_ahead()

    @property
    def deadlock(self) -> bool:
        return self._at_rest and not self.choices

    def meaning(self, choice: Choice) -> Meaning:
        plain = choice == self.choices[0]
        if timer := self._offers.get(choice):
            return Meaning(timer.kind, timer.task, plain, which_of(choice))
        return Meaning("run", choice if isinstance(choice, int) else None, plain)

    def take(self, choice: Choice, pick: Pick = first) -> bool:
        """Make one of `choices` happen, and all that follows without a choice."""
        if choice not in self.choices:
            return False
        self.choices = ()  # If this fails, the run is over.
        if self._at_rest and choice == GO_ON:
            return True
        self._at_rest, self._loop.sets.pick = False, pick
        try:
            if choice in self._offers:
                self._ring(self._offers[choice])
            else:
                if not self._left:
                    self._begin_pass()
                while self._left and not self._run_next():
                    pass
            self._taken += 1
            self._look_ahead()
        finally:
            self._loop.sets.pick = first
        return True

    # Passes

    def _look_ahead(self) -> None:
        """Go on to the next choice."""
        loop = self._loop
        last = loop.passes + MOST_SILENT_PASSES
        self._offers = {}
        while loop.passes < last:
            while self._left and loop.ready[0][0] is None:
                self._run_next()
            if self._left or self._stage is None:
                break
            if self._is_idle(loop.ready):
                self._wait()
                return
            if (soonest := self._offer()) is None:
                self._begin_pass()
            elif soonest.has_length:
                break
            elif len(self._offers) == 1:
                self._ring(soonest)
                self._offers = {}
            else:
                self.choices = (*self._offers,)
                return
        if self._stage is None:
            return
        # At the end of a stage, a cancel may yet put a task in the queue.
        go_on: Choice = GO_ON
        for task, _, _ in loop.ready:
            if task is not None:
                go_on = task
                break
        self.choices = go_on, *self._offers
        if self._taken >= self._patience and self._any_wait():
            oldest, *others = self._offers
            self.choices = oldest, go_on, *others

    def _offer(self) -> Timer | None:
        """Make an offer of each timer that can ring, and give the first."""
        self._offers = self._loop.timers.offers(self._loop.passes)
        if self._taken >= self._patience:
            self._offers = oldest_first(self._offers)
        for name in self._offers:
            return self._offers[name]
        return None

    def _any_wait(self) -> bool:
        return any(timer.kind != "cancel" for timer in self._offers.values())

    def _is_idle(self, next_pass: Iterable[Ready]) -> bool:
        """Whether, after this pass, nothing of note happens until a wait ends."""
        for task, _, arguments in next_pass:
            if task is not None or not private.only_counts(*arguments):
                return False
        return not self._loop.stopping and not self._loop.timers.any_instant()

    def _wait(self) -> None:
        loop = self._loop
        while loop.ready:
            _, function, arguments = loop.ready.popleft()
            function(*arguments)
        # With another pick from a set, the loop might not be idle by now.
        if self._could_wait is not None and not loop.sets.has_picked:
            self._needless.add(self._could_wait)
        self._could_wait = None
        loop.passes += 1
        soonest = self._offer()
        self._at_rest = soonest is None or soonest.kind == "cancel"
        self.choices = (*self._offers,)
        if soonest and self._at_rest:
            # Nobody has to cancel it, so to go on is to be in a deadlock.
            self.choices = GO_ON, *self._offers

    def _begin_pass(self) -> None:
        loop = self._loop
        loop.sets.has_picked = False
        self._could_wait = self._taken if self._offers else None
        for timer in self._offers.values():
            if timer.kind != "rouse":
                self._could_wait = None
        self._last_in_pass, self._roused = self._roused, ()
        if loop.stopping:
            self._could_wait, self._last_in_pass = None, ()
            self._next_stage()
        loop.passes += 1
        self._left = 0 if self._stage is None else len(loop.ready)

    def _run_next(self) -> bool:
        """Run the front of the ready queue, and say whether it was a task's step."""
        loop = self._loop
        task, function, arguments = loop.ready.popleft()
        self._left -= 1
        if task is None and private.calls_only_asyncio(*arguments):
            function(*arguments)
        else:
            self._run(function, arguments)
        if 0 < self._left <= len(self._last_in_pass):
            if self._is_idle(islice(loop.ready, self._left, None)):
                sleepers = map(loop.tasks.get, self._last_in_pass[-self._left :])
                if not any(map(private.must_cancel, sleepers)):
                    self._repeats_from = min(self._repeats_from, self._taken)
        return task is not None

    def _ring(self, timer: Timer) -> None:
        timer.is_over = True
        if timer.kind != "cancel":
            self._loop.clock.wait_until(timer.deadline)
        self._could_wait = None
        self._roused = (*self._roused, timer.task) if timer.kind == "rouse" else ()
        if timer.kind == "timer":
            self._run(private.run_handle, (timer,))
        else:  # The callback is asyncio's own, so it need not be watched.
            private.run_handle(timer)

    def _run(self, function: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        loop = self._loop
        try:
            watched(function, *arguments)
        except SystemExit as ending:
            # It leaves the pass at once, and no timer rings before the next stage.
            if self._escaped is None:
                self._escaped = ending
                for id, task in loop.tasks.items():
                    if private.error_of(task) is ending:
                        self._exited = id
            self._last_in_pass, self._could_wait, self._left = (), None, 0
            if loop.refusal is None:
                self._next_stage()
        if loop.refusal is not None:
            raise loop.refusal

    def matters(self, step: int) -> bool:
        """Whether another choice at this step could lead to anything new.

        A sleeper runs last in the pass after the one in which its sleep ends. If the
        loop has nothing else to do by then, the sleep might as well have ended once the
        loop was idle. A run can see that of the sleeps that it did not end. It can also
        see it of one that it did end, and from there on it repeats a plainer run.
        """
        return step <= self._repeats_from and step not in self._needless

    def _next_stage(self) -> None:
        if self._stage is not None:
            private.run_until(self._stage, False)
            if not self._stage.done() and self._escaped is None:
                self._escaped = RuntimeError("The program stopped the loop.")
        self._loop.stopping = False
        self._stage = next(self._stages, None)
        if self._stage is not None:
            private.run_until(self._stage, True)


def _as_asyncio_run(loop: ChosenLoop, main: Any) -> Iterator[Any]:
    """The future that ends each stage of a run."""
    yield main
    if left := sorted(loop.unfinished(), key=loop.id_of):
        loop.cancel_for_shutdown(loop.sets.order_of(left))
        yield _all_ended(left)
    if loop.ready or loop.timers.offers() or private.has_generators(loop):
        yield loop.create_task(loop.shutdown_asyncgens())
        yield loop.create_task(loop.shutdown_default_executor())
    loop.report_unheard_futures()


def _all_ended(tasks: list[Any]) -> Any:
    """As `gather`, which would count as hearing of their errors."""
    ended, left = tasks[0].get_loop().create_future(), set(tasks)

    def count(task: object) -> None:
        left.remove(task)
        if not left:
            ended.set_result(None)

    for task in tasks:
        task.add_done_callback(count)
    return ended


def wind_up(loop: ChosenLoop) -> None:
    """End the tasks that are left, so that none cleans up during a later run."""
    winding = WindUp()
    while winding.again(left := loop.unfinished()) and left:
        _drain(loop)
    if private.has_generators(loop):
        loop.create_task(loop.shutdown_asyncgens())
        _drain(loop)
        wind_up(loop)


def _drain(loop: ChosenLoop) -> None:
    for _ in range(GRACE_PASSES):
        for _ in range(len(loop.ready)):
            _, function, arguments = loop.ready.popleft()
            with suppress(SystemExit):
                function(*arguments)
        if not loop.ready:
            break
