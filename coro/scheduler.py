"""The scheduler: take a task from the ready queue, run it to its next yield, repeat.

It is the one that you built in lessons 06 to 08. Start at `step`. On a first reading,
skip the lines about `observer`, which records a run, and `_busy`, which is for Ctrl+C.
"""

import math
from collections.abc import Callable
from itertools import count
from typing import Any

from coro import mistakes
from coro.cleanup import Grace
from coro.clock import Clock, RealClock, Timers
from coro.coroutines import Resumable, is_running, name_of
from coro.errors import INTERRUPTS, Cancelled, Failures, cancelling
from coro.policies import Policy, RoundRobin
from coro.requests import Runnable, SysCall, mark_used
from coro.sockets import Sockets
from coro.task import BLOCKED, KILLED, READY, RUNNING, Task, Undo, keep_answer


class Scheduler:
    """Runs tasks one step at a time, in the order that its policy gives."""

    def __init__(
        self,
        policy: Policy | None = None,
        clock: Clock | None = None,
        on_yield: Callable[[Task, Any], object] | None = None,
    ) -> None:
        self.ready: Policy = RoundRobin() if policy is None else policy
        self.clock = RealClock() if clock is None else clock
        self.on_yield = on_yield
        mistakes.check_setup(self.ready, self.clock, on_yield)

        self.tasks: dict[int, Task] = {}  # those that have not ended
        self.current: Task | None = None
        self.failures = Failures()  # the errors that nobody has heard of yet
        self.observer: Callable[[str, Task, Any], None] | None = None
        self.timers, self.sockets = Timers(), Sockets()
        self._ids = count(1)
        self._coroutines: set[Resumable] = set()  # so that none is spawned twice
        self._busy = False  # stays True if Ctrl+C leaves a step half done

    def spawn(
        self, coroutine: Runnable, *, name: str | None = None, priority: float = 0
    ) -> Task:
        """Queue a new task. None of it runs yet."""
        coroutine = mistakes.fresh(coroutine, "spawn", taken=self._coroutines)
        name = name_of(coroutine) if name is None else str(name)
        priority = mistakes.number(priority, "priority")
        task = Task(next(self._ids), coroutine, name, priority)
        self.ready.push(task)
        self.tasks[task.id] = task
        self._coroutines.add(coroutine)
        if self.observer:
            self.observer("spawn", task, None)
        return task

    def step(self) -> bool:
        """Give one task its turn. Return False if no task is left."""
        if not self.wait_for_ready():
            self.failures.report(stuck=self.tasks.values())  # an error, or a deadlock
            return False
        self._busy = True
        task = self.current = self.ready.pop()
        task.state = RUNNING
        if self.observer:
            self.observer("resume", task, None)
        yielded = task.step()
        if task.state is not RUNNING:  # it returned or raised
            self._end(task)
        elif task.held_kill:
            self._answer_killed(task, yielded)
        elif yielded is not None:
            self._answer(task, yielded)
        self.current = None
        self._catch_up()
        if task.state is RUNNING:  # it has neither ended nor blocked
            self.ready.push(task)
            task.state = READY
        self._busy = False
        return True

    def run(self, max_steps: int | None = None) -> None:
        """Step until no task is left, or `max_steps` times."""
        if max_steps is not None:
            mistakes.whole(max_steps, "max_steps", least=0)
        try:
            for _ in count() if max_steps is None else range(max_steps):
                if not self.step():
                    break
        except INTERRUPTS as interruption:
            self.failures.mention(interruption)
            raise
        self.failures.report()

    def carry_out(self, task: Task, yielded: object) -> Any:
        """Carry out a system call and return its answer, or pass on a plain value."""
        if isinstance(yielded, SysCall):
            mark_used(yielded)
            return yielded.handle(task, self)
        mistakes.check_plain(yielded, task)
        if self.on_yield is not None and yielded is not None:
            self.on_yield(task, yielded)
        return None

    def _answer(self, task: Task, yielded: object) -> None:
        """Keep the answer, or the error, for the task's next step."""
        if self.observer:
            self.observer("yield", task, yielded)
        try:
            answer = self.carry_out(task, yielded)
        except Exception as error:
            self.interrupt(task, task.throw_error or error)
        else:
            # A call that returns None may have left its answer with `wake`.
            if task.state is RUNNING and answer is not None:
                task.send_value = answer
            elif task.state is BLOCKED and task.held_kill:  # A killed task never waits.
                self._cancel(task)

    def _end(self, task: Task) -> None:
        """Forget a task that has ended, and tell those that wait for it."""
        error = task.error
        if isinstance(error, (Cancelled, *INTERRUPTS)):  # These are not failures.
            task.state, task.error = KILLED, None
            task.handling = error.__context__
        self.failures.add(task)  # `run` raises its error, unless a waiter gets it.
        if self.observer:
            ending = StopIteration(task.result) if error is None else error
            self.observer("end", task, ending)
        del self.tasks[task.id]
        self._coroutines.remove(task.coroutine)
        task.tell_waiters()
        if not self.tasks:
            self.sockets.close()
        if isinstance(error, INTERRUPTS):
            # Ctrl+C stops the run. If it came in our own code, this step is half done.
            self.current, self._busy = None, mistakes.raised_in_runtime(error)
            raise error

    # Blocking and waking: every call that waits is built on these

    def block(self, task: Task, waits_for: object, undo: Undo | None = None) -> None:
        """Keep the calling task out of the ready queue until someone wakes it.

        `waits_for` completes the words "waits for ..." in reports. If the task is
        killed first, `undo()` must make sure that nobody wakes it later.
        """
        if task.state is not RUNNING:
            raise RuntimeError(f"Only the calling task can block, not {task.label}.")
        task.state, task.waits_for, task.undo = BLOCKED, waits_for, undo

    def wake(
        self,
        task: Task,
        value: object = None,
        *,
        error: BaseException | None = None,
        undo: Undo | None = None,
    ) -> None:
        """Answer a task's call with a value or an error, and queue it if it is blocked.

        If it is killed before the answer arrives, `undo()` takes the answer back.
        """
        if task.state is BLOCKED:
            task.state, task.waits_for = READY, None
            self.ready.push(task)
            if self.observer:
                self.observer("wake", task, None)
        elif task.state is not RUNNING:
            raise RuntimeError(
                f"Cannot wake {task.label}, which is {task.state}. If it was killed "
                "while blocked, give block() an `undo` that takes it off your list."
            )
        task.send_value, task.throw_error, task.undo = value, error, undo

    # Time and sockets, which wake a task when no other task does (lessons 11 and 15)

    @property
    def now(self) -> float:
        """The clock's time, from 0."""
        return self.clock.now

    def wait_for_ready(self) -> bool:
        """Wait until some task is ready. Return False if none ever will be."""
        if self._busy:
            raise mistakes.cannot_step(self.current)
        while not self.ready:
            if not self.timers.heap and not self.sockets.waiting:
                return False
            deadline = self.timers.heap[0][0] if self.timers.heap else math.inf
            if not self.sockets.waiting:
                self.clock.wait_until(deadline)
            elif seconds := self.clock.seconds_until(deadline):
                self.sockets.wait(seconds)
            elif not self.sockets.wait(0):  # A simulated clock jumps if none is ready.
                self.clock.wait_until(deadline)
            self._busy = True
            self._catch_up(idle=True)
            self._busy = False
        return True

    def _catch_up(self, idle: bool = False) -> None:
        """Wake those whose wait is over. Done after each step, so that none is late."""
        if self.clock.tick and not idle:
            self.clock.wait_until(self.clock.after(0))
        if self.timers.heap:
            self.timers.ring(self.clock.now)
        if self.sockets.waiting and not self.sockets.poll() and idle:
            self.sockets.evict_closed()

    # Killing: where yours calls close(), this raises an exception (lesson 12)

    def find(self, task_or_id: Task | int) -> Task | None:
        """The task, if it is this scheduler's and has not ended."""
        task = self.tasks.get(mistakes.id_of(task_or_id))
        return None if isinstance(task_or_id, Task) and task is not task_or_id else task

    def kill(self, task_or_id: Task | int) -> bool:
        """Have `Cancelled` raised in a task. False if there is no such live task."""
        task = self.find(task_or_id)
        if task is None:
            return False
        if self.observer:
            self.observer("kill", task, None)
        mistakes.excuse(task.coroutine)
        if task.state is BLOCKED:
            self._cancel(task)
        # A task that is about to get Cancelled needs no second one.
        elif not isinstance(task.throw_error, Cancelled):
            # The kill is held back while the task runs, is owed an answer, or cleans
            # up. `_answer_killed` then looks again at each of its yields.
            task.held_kill = task.held_kill or Grace()
            must_run = is_running(task.coroutine) or task.undo is keep_answer
            if not must_run and not task.held_kill.covers(task.coroutine):
                self._cancel(task)
        return True

    def _answer_killed(self, task: Task, yielded: object) -> None:
        """Answer a killed task while it cleans up, and cancel it once it does not."""
        if task.held_kill and not task.held_kill.covers(task.coroutine):
            self._cancel(task)
            if isinstance(yielded, SysCall):
                # A cancelled task starts nothing new, so its call is not carried out.
                mistakes.excuse(yielded)
                if self.observer:
                    self.observer("yield", task, yielded)
                return
        if yielded is not None:
            self._answer(task, yielded)

    def _cancel(self, task: Task) -> None:
        """Hold the kill back no longer: the task's next step gets `Cancelled`."""
        task.held_kill = None
        cancelled = cancelling(task.coroutine)
        # They share the list, so that a `gather` can add the errors of its children.
        task.cut_short = [*task.cut_short, *(cancelled.cut_short or ())]
        cancelled.cut_short = task.cut_short
        self.interrupt(task, cancelled)

    def interrupt(self, task: Task, error: BaseException) -> None:
        """Undo a task's call, and have `error` raised at its yield on its next turn."""
        undo, task.undo = task.undo, None
        if task.state is BLOCKED:
            self.wake(task)
        task.send_value, task.throw_error = None, error
        if undo is not None:
            undo()
