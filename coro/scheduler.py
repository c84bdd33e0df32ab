"""The scheduler: take a task from the ready queue, run it to its next yield, repeat."""

from collections.abc import Callable
from itertools import count
from typing import Any

from coro import mistakes
from coro.clock import Clock, RealClock, Timers
from coro.coroutines import Resumable, name_of
from coro.errors import Cancelled, Failures, deadlock
from coro.policies import Policy, RoundRobin
from coro.requests import Request, SysCall, mark_used
from coro.sockets import Sockets
from coro.task import (
    BLOCKED,
    DONE,
    FAILED,
    KILLED,
    READY,
    RUNNING,
    Task,
    Undo,
)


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
        self.timers = Timers()
        self.sockets = Sockets()
        self.failures = Failures()
        # The one hook for recording: it is told (what happened, to whom, with what).
        self.observer: Callable[[str, Task, Any], None] | None = None
        self._ids = count(1)
        self._coroutines: set[Resumable] = set()

    @property
    def now(self) -> float:
        """The clock's time, from 0."""
        return self.clock.now

    # Starting and killing

    def spawn(
        self,
        coroutine: Resumable | Request,
        *,
        name: str | None = None,
        priority: float = 0,
    ) -> Task:
        """Queue a new task. None of it runs yet."""
        coroutine = mistakes.fresh(coroutine, "spawn")
        if coroutine in self._coroutines:
            raise mistakes.used_up(coroutine, "spawn", "been spawned")
        mistakes.number(priority, "priority")
        name = name_of(coroutine) if name is None else str(name)

        task = Task(next(self._ids), coroutine, name, priority)
        self.ready.push(task)
        self.tasks[task.id] = task
        self._coroutines.add(coroutine)
        if self.observer:
            self.observer("spawn", task, None)
        return task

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
        self.interrupt(task, Cancelled())
        return True

    # The loop

    def run(self, max_steps: int | None = None) -> None:
        """Step until no task is left, or `max_steps` times."""
        if max_steps is not None:
            mistakes.whole(max_steps, "max_steps", least=0)
        try:
            for _ in count() if max_steps is None else range(max_steps):
                if not self.step():
                    break
        except (KeyboardInterrupt, SystemExit) as interruption:
            self.failures.mention(interruption)
            raise
        self.failures.report()

    def step(self) -> bool:
        """Run one task to its next yield or its end. False if no task is left."""
        if self.current is not None:
            raise RuntimeError(
                f"{self.current.label} tried to run the scheduler that is running it. "
                "To let the other tasks run, yield."
            )
        if not self.ready and not self.idle():
            self.failures.report()
            if self.tasks:
                raise deadlock(self.tasks.values())
            return False

        task = self.current = self.ready.pop()
        task.state = RUNNING
        try:
            if self.observer:
                self.observer("resume", task, None)
            value, error = task.send_value, task.throw_error
            task.send_value = task.throw_error = task.undo = None
            try:
                if error is None:
                    yielded = task.coroutine.send(value)
                else:
                    yielded = task.coroutine.throw(error)
            except BaseException as ending:
                del error  # its traceback holds this frame, which would make a cycle
                self._end(task, ending)
            else:
                if yielded is not None:
                    self._serve(task, yielded)

            self.current = None
            if self.clock.tick:
                self.clock.wait_until(self.clock.after(0))
            # Checking after every step keeps busy tasks from making others late.
            if self.timers.heap:
                self.timers.ring(self.clock.now)
            if self.sockets.waiting:
                self.sockets.poll(0)
        finally:
            self.current = None
            if task.state is RUNNING:
                self.ready.push(task)
                task.state = READY
        return True

    def _serve(self, task: Task, yielded: object) -> None:
        """Deal with what a task yielded. What goes wrong is raised in that task."""
        if self.observer:
            self.observer("yield", task, yielded)
        own_kill = task.throw_error
        try:
            answer = self.carry_out(task, yielded)
        except Exception as error:
            self.interrupt(task, error)
        else:
            if answer is not None and task.state is RUNNING:
                task.send_value = answer
        if own_kill is not None:  # it called scheduler.kill on itself in this step
            self.interrupt(task, own_kill)

    def carry_out(self, task: Task, yielded: object) -> Any:
        """Carry out a system call and return its answer, or pass on a plain value."""
        if isinstance(yielded, SysCall):
            mark_used(yielded)
            return yielded.handle(task, self)
        mistakes.check_plain(yielded, task)
        if self.on_yield is not None and yielded is not None:
            self.on_yield(task, yielded)
        return None

    def _end(self, task: Task, ending: BaseException) -> None:
        if isinstance(ending, StopIteration):
            task.state, task.result = DONE, ending.value
        elif isinstance(ending, (Cancelled, KeyboardInterrupt, SystemExit)):
            task.state = KILLED
        else:
            task.state, task.error = FAILED, ending
            self.failures[task] = ending
        if self.observer:
            self.observer("end", task, ending)

        del self.tasks[task.id]
        self._coroutines.remove(task.coroutine)
        if task.waiters:
            for waiter in list(task.waiters):
                if waiter in task.waiters:  # telling one can kill another
                    task.waiters.pop(waiter)(task)
        if not self.tasks:
            self.sockets.close()
        if isinstance(ending, (KeyboardInterrupt, SystemExit)):
            raise ending

    def idle(self) -> bool:
        """Wait, using no CPU, until some task is ready. False if none ever will be."""
        while not self.ready:
            if self.sockets.waiting:
                patience = self.clock.seconds_until(self.timers.next_deadline)
                if self.sockets.poll(patience) or self.sockets.evict_closed():
                    continue
                if patience == 0:
                    self.clock.wait_until(self.timers.next_deadline)
            elif self.timers.heap:
                self.clock.wait_until(self.timers.next_deadline)
            else:
                return False
            self.timers.ring(self.clock.now)
        return True

    # Waiting: every call that waits is built on these three

    def block(self, task: Task, waits_for: object, undo: Undo | None = None) -> None:
        """Keep the calling task out of the ready queue until someone wakes it.

        `waits_for` completes the words "waits for ..." in reports. If the task is
        interrupted first, `undo()` must make sure that nobody wakes it later.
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

        If it is interrupted before the answer arrives, `undo()` takes the answer back.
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

    def interrupt(self, task: Task, error: BaseException) -> None:
        """Undo a task's call, and have `error` raised at its yield on its next turn."""
        undo, task.undo = task.undo, None
        if task.state is BLOCKED:
            self.wake(task)
        task.send_value, task.throw_error = None, error
        if undo is not None:
            undo()
