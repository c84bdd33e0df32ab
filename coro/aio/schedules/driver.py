"""Driving a loop as `asyncio.run` would, but for a choice of when each timer rings.

A loop works in passes. Each runs the callbacks that were ready when it began, and then
the timers that were due. So the only choices are at the end of a pass: which of the
timers from earlier passes ring there, and in what order.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from coro.aio import private
from coro.aio.schedules.loop import ChosenLoop
from coro.aio.schedules.offers import Offer, Timer
from coro.aio.winding_up import GRACE_PASSES, WindUp
from coro.observe.schedules.lookout import watched
from coro.observe.schedules.runs import Choice, Pick, first

GO_ON = ("on",)  # the choice to go on, when no task is in the ready queue
MOST_SILENT_PASSES = 100  # of callbacks alone, before they count as a step


class Driver:
    """Call it only while the loop counts as running.

    `shutting_down()` is called before the tasks that outlive `main` are cancelled.
    After `patience` choices, the first choice is always to end the oldest wait, so that
    a task that ticks or polls for ever cannot keep the others from their end.
    """

    def __init__(
        self,
        loop: ChosenLoop,
        main: Any,
        shutting_down: Callable[[], object],
        patience: float,
    ) -> None:
        self._loop, self._patience = loop, patience
        self._pick: Pick = first
        loop.sets.pick = self._picking
        self._at_rest = False  # whether only a cancellation could still happen
        self.main = loop.create_task(main)
        self._stages = self._as_asyncio_run(shutting_down)
        self._stage: Any = None  # the future that the loop runs until; None at the end
        self._left = 0  # callbacks in this pass
        self.choices: list[Choice] = []
        self.offers: dict[Choice, Offer] = {}
        self.next_task: Any = None  # whose step the first choice is, if it is a step
        self.taken = 0
        self.escaped: BaseException | None = None  # what would leave `asyncio.run`

        self._needless: set[int] = set()
        self._repeats_from: int | None = None
        self._could_wait: int | None = None  # the choice that began this pass
        self._roused: list[Any] = []  # by the latest rings in a row
        self._last_in_pass: list[Any] = []  # those of them that have yet to run

        self._next_stage()
        self._look_ahead()

    @property
    def deadlock(self) -> bool:
        return not self.choices and self._stage is not None

    def take(self, choice: Choice, pick: Pick) -> None:
        """Make one of `choices` happen, and all that follows without a choice."""

        if self._at_rest and choice == GO_ON:
            self.offers, self.choices = {}, []
            return
        self._at_rest = False
        self._pick = pick
        try:
            if choice in self.offers:
                self._ring(self.offers[choice][0])
            else:
                if not self._left:
                    self._begin_pass()
                while self._left and not self._run_next():
                    pass
            self.taken += 1
            self._look_ahead()
        finally:
            self._pick = first

    def _picking(self, members: int) -> int:
        # With another pick, the loop might not be idle after this pass.
        self._could_wait = None
        return self._pick(members)

    # Passes

    def _look_ahead(self) -> None:
        loop = self._loop
        self.offers, self.choices, self.next_task = {}, [], None
        last = loop.passes + MOST_SILENT_PASSES
        while loop.passes < last:
            while self._left and loop.ready[0] not in loop.steps:
                self._run_next()
            if self._stage is None or self._left:
                break
            if self._is_idle():
                self._wait()
                return
            soonest = self._offer()
            if soonest is None:
                self._begin_pass()
            elif soonest.has_length:
                break
            elif len(self.offers) == 1:
                self._ring(soonest)
                self.offers, self.choices = {}, []
            else:
                return
        if self._stage is not None:
            # At the end of a stage, a cancel may yet put a task in the queue.
            self.next_task = next(iter(loop.steps.values()), None)
            go_on = GO_ON if self.next_task is None else loop.id_of(self.next_task)
            overdue = self.taken >= self._patience and self._any_wait()
            self.choices.insert(int(overdue), go_on)

    def _offer(self) -> Timer | None:
        """Make a choice of each timer that can ring, and give the first."""
        loop = self._loop
        self.offers = loop.timers.offers(loop.passes, self.taken >= self._patience)
        self.choices = list(self.offers)
        return self.offers[self.choices[0]][0] if self.offers else None

    def _any_wait(self) -> bool:
        return any(timer.kind != "cancel" for timer, _ in self.offers.values())

    def _is_idle(self) -> bool:
        """Whether, after this pass, nothing of note happens until a wait ends."""
        loop = self._loop
        for handle in islice(loop.ready, self._left, None):
            if handle in loop.steps or not private.only_counts(handle):
                return False
        return not loop.stopping and not loop.timers.any_instant()

    def _wait(self) -> None:
        loop = self._loop
        while loop.ready:
            self._run(loop.ready.popleft())
        if self._could_wait is not None:
            self._needless.add(self._could_wait)
        self._could_wait = None
        loop.passes += 1
        if (soonest := self._offer()) and soonest.kind == "cancel":
            # Nobody has to cancel it, so to go on is to be in a deadlock.
            self._at_rest = True
            self.choices.insert(0, GO_ON)

    def _begin_pass(self) -> None:
        loop = self._loop
        self._could_wait = self.taken if self.offers else None
        for timer, _ in self.offers.values():
            if timer.kind != "rouse":
                self._could_wait = None
        self._last_in_pass, self._roused = self._roused, []
        if loop.stopping:
            self._could_wait, self._last_in_pass = None, []
            self._next_stage()
        loop.passes += 1
        self._left = 0 if self._stage is None else len(loop.ready)

    def _run_next(self) -> bool:
        """Run the front of the ready queue, and say whether it was a task's step."""
        loop = self._loop
        handle = loop.ready.popleft()
        self._left -= 1
        is_step = loop.steps.pop(handle, None) is not None
        self._run(handle)
        if 0 < self._left <= len(self._last_in_pass) and self._repeats_from is None:
            sleepers = self._last_in_pass[-self._left :]
            if self._is_idle() and not any(map(private.must_cancel, sleepers)):
                self._repeats_from = self.taken
        return is_step

    def _ring(self, timer: Timer) -> None:
        self._loop.timers.remove(timer)
        if timer.kind != "cancel":
            self._loop.clock.wait_until(timer.deadline)
        self._could_wait = None
        self._roused = [*self._roused, timer.task] if timer.kind == "rouse" else []
        if timer.kind == "timer":
            self._run(timer.handle)
        else:  # The callback is asyncio's own, so it need not be watched.
            private.run_handle(timer.handle)

    def _run(self, handle: asyncio.Handle) -> None:
        loop = self._loop
        try:
            watched(private.run_handle, handle)
        except SystemExit as ending:
            # It leaves the pass at once, and no timer rings before the next stage.
            self.escaped = self.escaped or ending
            self._last_in_pass, self._could_wait, self._left = [], None, 0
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
        repeats = self._repeats_from is not None and step > self._repeats_from
        return not repeats and step not in self._needless

    # From start to end

    def _as_asyncio_run(self, shutting_down: Callable[[], object]) -> Iterator[Any]:
        loop = self._loop
        yield self.main
        if left := sorted(loop.unfinished(), key=loop.id_of):
            shutting_down()
            for task in loop.sets.order_of(left):
                task.cancel()
            yield _all_ended(left)
        if loop.ready or loop.timers.pending() or private.has_generators(loop):
            yield loop.create_task(loop.shutdown_asyncgens())
            yield loop.create_task(loop.shutdown_default_executor())

    def _next_stage(self) -> None:
        if self._stage is not None:
            private.run_until(self._stage, False)
            if not self._stage.done() and self.escaped is None:
                self.escaped = RuntimeError("The program stopped the loop.")
        self._loop.stopping = False
        self._stage = next(self._stages, None)
        if self._stage is not None:
            private.run_until(self._stage, True)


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
            with suppress(SystemExit):
                private.run_handle(loop.ready.popleft())
        if not loop.ready:
            break
