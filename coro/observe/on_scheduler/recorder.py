"""`record`: run one of coro's schedulers, and keep what happened."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import CoroutineType, GeneratorType
from typing import Any, Literal

from coro import mistakes
from coro.clock import TickClock
from coro.coroutines import is_new, name_of
from coro.observe.builder import Builder, Flood
from coro.observe.facts import Failure, Halt
from coro.observe.frames.stacks import chain
from coro.observe.on_scheduler.waits import Waits
from coro.observe.queues import splices
from coro.observe.trace import Change, Queue, Splice, Stack, TaskInfo, Trace, Way
from coro.scheduler import Scheduler
from coro.task import BLOCKED, FAILED, Task
from coro.timeouts import unwrap

MOST_TASKS = 10_000  # at the start
# The ready queue is listed after every step, but not one too long for any stepper.
LONGEST_QUEUE = 1_000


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
    recording = SchedulerRecorder(scheduler)
    with recording.attached():
        for _ in range(max_steps):
            if recording.flooded or not scheduler.wait_for_ready():
                break
            recording.step()
    trace = recording.trace("limit")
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


class SchedulerRecorder:
    """Listens on a scheduler's one hook."""

    def __init__(self, scheduler: Scheduler) -> None:
        if len(scheduler.tasks) > MOST_TASKS:
            raise ValueError(
                f"A recording can start with {MOST_TASKS:,} tasks at most, and this "
                f"scheduler has {len(scheduler.tasks):,}. Record a smaller run."
            )
        self._scheduler = scheduler
        simulated = isinstance(scheduler.clock, TickClock)
        self._builder = builder = Builder("simulated" if simulated else "real")
        self._waits = Waits(scheduler, builder)
        self._queue: list[int] = []
        self._order: Queue = "ordered"
        self._touched: dict[Task, None] = {}  # since the last note of changes
        self._running: Task | None = None
        self._failures: dict[int, Failure] = {}
        with builder.numbers.in_use():
            for task in (*scheduler.failures, *scheduler.tasks.values()):
                self._add(task)
        for task, error in scheduler.failures.items():
            self._failures[task.id] = builder.failure(task.id, error)
        builder.draft.changes = self._changes()
        builder.draft.queue = self._queue_edits()

    @contextmanager
    def attached(self) -> Iterator[None]:
        self._scheduler.observer = self._hear
        try:
            with self._builder.attached():
                yield
        finally:
            self._scheduler.observer = None

    @property
    def flooded(self) -> bool:
        """Whether a task has been stopped for printing without end."""
        return self._builder.halt is not None

    def step(self) -> None:
        """Take one step. Some task must be ready."""
        with suppress(Flood):
            self._scheduler.step()
        builder, task, self._running = self._builder, self._running, None
        assert task is not None
        builder.pause()
        builder.finish(self._scheduler.now, self._stack(task))
        draft = builder.draft
        draft.changes = self._changes()
        draft.resources = self._waits.resources.changed()
        draft.queue = self._queue_edits()

    def _hear(self, event: str, task: Task, value: Any) -> None:
        builder = self._builder
        if event == "resume":
            self._begin(task)
        elif event == "yield":
            builder.yielded(value)
            self._waits.notice(task, unwrap(value))
        elif event == "end":
            builder.ended(value, failed=task.state is FAILED)
            if (error := self._scheduler.failures.get(task)) is not None:
                self._failures[task.id] = builder.failure(task.id, error)
        elif event == "spawn":
            self._add(task)
        elif event == "wake":
            self._touched[task] = None
        elif event == "kill" and self._running is not None:
            builder.draft.killed.append(task.id)

    def _begin(self, task: Task) -> None:
        before = self._changes()
        way: Way = "start" if is_new(task.coroutine) else "send"
        sent = task.send_value
        if task.throw_error is not None:
            way, sent = "throw", task.throw_error
        self._running, self._touched = task, {task: None}
        draft = self._builder.begin(task.id, self._scheduler.now, way, sent)
        draft.before = tuple(before)
        self._builder.tracer.start()

    def _add(self, task: Task) -> None:
        builder, parent = self._builder, None
        if self._scheduler.current is not None:
            parent = self._scheduler.current.id
            builder.draft.forked.append(task.id)
        info = TaskInfo(task.id, task.name, parent, task.priority, self._stack(task))
        builder.tasks[task.id] = info
        self._touched[task] = None

    def _stack(self, task: Task) -> Stack:
        return self._builder.stacks.take(task.id, *chain(task.coroutine))

    def _queue_edits(self) -> list[Splice]:
        policy = self._scheduler.ready
        if isinstance(policy, Iterable) and len(policy) <= LONGEST_QUEUE:
            if self._order == "ordered":
                earlier, self._queue = self._queue, [task.id for task in policy]
                return list(splices(earlier, self._queue))
        self._order = "unordered"
        return []

    def _changes(self) -> list[Change]:
        now = self._scheduler.now
        changes = [self._change(task, now) for task in self._touched]
        self._touched = {}
        return changes

    def _change(self, task: Task, now: float) -> Change:
        if task.state is BLOCKED:
            return Change(task.id, "blocked", now, self._waits.of(task))
        # A task that has just been picked to run was ready until now.
        state: Any = task.state.value if task.ended else "ready"
        return Change(task.id, state, now)

    def trace(self, why: Literal["limit", "schedule"]) -> Trace:
        """The trace so far, and why it ends if the run could go on."""
        scheduler = self._scheduler
        failures = [self._failures[task.id] for task in scheduler.failures]
        going = scheduler.ready or scheduler.timers.heap or scheduler.sockets.waiting
        if going or self.flooded:
            halt = Halt(why, self._builder.steps)
            return self._builder.trace(self._order, failures, halt=halt)
        stuck = map(self._waits.stuck, scheduler.tasks.values())
        return self._builder.trace(self._order, failures, stuck)
