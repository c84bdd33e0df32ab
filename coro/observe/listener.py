"""`record`: run one of coro's schedulers, and keep what happened."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from types import CoroutineType, GeneratorType
from typing import Any

from coro import mistakes
from coro.clock import TickClock, Timer
from coro.coroutines import is_new, name_of
from coro.errors import deadlock, describe_wait
from coro.observe.builder import Builder, Capture, past_limit
from coro.observe.resources import Resources
from coro.observe.trace import Change, Outcome, TaskInfo, Trace, Way
from coro.scheduler import Scheduler
from coro.sync import Lock, SyncCall
from coro.task import BLOCKED, FAILED, Task
from coro.timeouts import unwrap

MOST_TASKS = 10_000  # at the start: the queue is compared after every step


def record(scheduler: Scheduler, max_steps: int = 10_000) -> Trace:
    """Run the scheduler. Prints, task errors and a deadlock go into the trace."""
    if not isinstance(scheduler, Scheduler):
        raise TypeError(f"record() needs a coro.Scheduler, but got {advice(scheduler)}")
    mistakes.whole(max_steps, "max_steps", least=0)
    if not (scheduler.tasks or scheduler.failures or scheduler.timers.heap):
        raise ValueError(
            "This scheduler has no tasks: either none was spawned, or running or "
            "viewing it has used them up. To view one run twice, keep its trace: "
            "`trace = record(scheduler)`."
        )
    recording = Recording(scheduler)
    with recording.attached():
        for _ in range(max_steps):
            if not scheduler.idle():
                break
            recording.step()
    trace = recording.trace(past_limit(max_steps))
    for task in list(scheduler.failures):
        scheduler.failures.claim(task)
    return trace


def advice(source: object) -> str:
    name = name_of(source)
    if callable(source):
        return f"the function or class `{name}`. Did you mean `{name}()`?"
    if isinstance(source, (GeneratorType, CoroutineType)):
        return f"the generator `{name}`. Spawn it on a Scheduler, and pass that."
    if hasattr(source, "run") or hasattr(source, "step"):
        return (
            f"a {name} of your own. To see it run, wrap each of its generators with "
            "`recorder.watch(...)` from a `Recorder`, and view `recorder.trace`."
        )
    return f"a {name}. To see generators that your own code runs, use a `Recorder`."


class Recording:
    """Listens on a scheduler's one hook."""

    def __init__(self, scheduler: Scheduler) -> None:
        if len(scheduler.tasks) > MOST_TASKS:
            raise ValueError(
                f"A recording can start with {MOST_TASKS:,} tasks at most, and this "
                f"scheduler has {len(scheduler.tasks):,}. Record a smaller run."
            )
        self._scheduler = scheduler
        simulated = isinstance(scheduler.clock, TickClock)
        self._builder = Builder("simulated" if simulated else "real")
        self._resources = Resources(self._builder)
        self._ordered = isinstance(scheduler.ready, Iterable)
        self._unstarted: set[Task] = set()
        self._touched: dict[Task, None] = {}  # since the last note of changes
        self._running: Task | None = None
        for task in (*scheduler.failures, *scheduler.tasks.values()):
            self._add(task)
        self._builder.draft.changes = self._changes()
        self._builder.queue = self._queue()

    @contextmanager
    def attached(self) -> Iterator[None]:
        self._scheduler.observer = self._hear
        try:
            with redirect_stdout(Capture(self._builder)):
                yield
        finally:
            self._builder.tracer.stop()
            self._scheduler.observer = None

    def step(self) -> None:
        """Take one step. Some task must be ready."""
        self._scheduler.step()
        builder, task, self._running = self._builder, self._running, None
        assert task is not None
        draft = builder.draft
        builder.stop_tracing()
        draft.end = self._scheduler.now
        draft.stack = builder.stacks.take(task.coroutine)
        draft.changes = self._changes()
        draft.resources = self._resources.changed()
        builder.queue = self._queue()
        builder.stepping = False

    def _hear(self, event: str, task: Task, value: Any) -> None:
        builder = self._builder
        if event == "resume":
            self._begin(task)
        elif event == "yield":
            builder.yielded(value)
            if isinstance(call := unwrap(value), SyncCall):
                self._resources.follow(call.resource)
        elif event == "end":
            builder.ended(value, failed=task.state is FAILED)
        elif event == "spawn":
            self._add(task)
        elif event == "wake":
            self._touched[task] = None
        elif event == "kill" and self._running is not None:
            builder.draft.killed.append(task.id)

    def _begin(self, task: Task) -> None:
        before = self._changes()
        way: Way = "start" if task in self._unstarted else "send"
        sent = task.send_value
        if task.throw_error is not None:
            way, sent = "throw", task.throw_error
        self._unstarted.discard(task)
        self._running, self._touched = task, {task: None}
        self._builder.begin(task.id, self._scheduler.now, way, sent)
        self._builder.draft.before = before

    def _add(self, task: Task) -> None:
        builder, parent = self._builder, None
        if self._scheduler.current is not None:
            parent = self._scheduler.current.id
            builder.draft.forked.append(task.id)
        stack = builder.stacks.take(task.coroutine)
        info = TaskInfo(task.id, task.name, parent, task.priority, stack)
        builder.tasks[task.id] = info
        self._touched[task] = None
        if is_new(task.coroutine):
            self._unstarted.add(task)

    def _changes(self) -> list[Change]:
        if not self._touched:
            return []
        now = self._scheduler.now
        changes = [_change(task, now) for task in self._touched]
        self._touched = {}
        return changes

    def _queue(self) -> list[int]:
        ready: Any = self._scheduler.ready
        return [task.id for task in ready] if self._ordered else []

    def trace(self, why_stopped: str) -> Trace:
        """The trace so far. `why_stopped` is its problem if the run could go on."""
        scheduler = self._scheduler
        outcome: Outcome = "finished"
        problem = ""
        if scheduler.ready or scheduler.timers.heap or scheduler.sockets.waiting:
            outcome, problem = "stopped", why_stopped
        elif scheduler.tasks:
            outcome, problem = "deadlock", str(deadlock(scheduler.tasks.values()))
        failures = {task.id: error for task, error in scheduler.failures.items()}
        queue: Any = "ordered" if self._ordered else "unordered"
        return self._builder.trace(queue, failures, outcome, problem)


def _change(task: Task, now: float) -> Change:
    if task.state is not BLOCKED:
        # A task that has just been picked to run was ready until now.
        state: Any = task.state.value if task.ended else "ready"
        return Change(task.id, state, now)
    reason = task.waits_for
    if isinstance(reason, Timer):
        until = None if reason.deadline == math.inf else reason.deadline
        return Change(task.id, "blocked", now, str(reason), until)
    # A lock's owner changes while others wait, so it is recorded with the lock.
    text = reason.label if isinstance(reason, Lock) else describe_wait(reason)
    return Change(task.id, "blocked", now, text)
