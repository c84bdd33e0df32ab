"""`Recorder`: watch generators that something else drives, such as a learner's loop."""

import inspect
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, Self

from coro import mistakes
from coro.coroutines import has_ended, is_new, is_running, name_of
from coro.observe.builder import Builder, Capture, past_limit
from coro.observe.trace import ENDED, Change, Outcome, TaskInfo, TaskState, Trace, Way
from coro.observe.watching.standin import StandIn
from coro.observe.watching.their_queue import TheirQueue


class Recorder:
    """Records the generators that it watches, whoever runs them.

    `ready` gives the driver's ready queue, next to run first. `clock` gives its time,
    if that is simulated. In a `with` block, prints between steps are recorded too.
    """

    def __init__(
        self,
        max_steps: int = 10_000,
        *,
        ready: Callable[[], Iterable[Any]] | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self._max_steps = mistakes.whole(max_steps, "max_steps", least=0)
        for name, function in (("ready", ready), ("clock", clock)):
            if function is not None and not callable(function):
                attribute = "now" if name == "clock" else name
                raise TypeError(
                    f"{name} must be a function, so that it can be read at each step. "
                    f"Did you mean `{name}=lambda: scheduler.{attribute}`?"
                )
        self._builder = Builder("real" if clock is None else "simulated")
        self._clock = clock
        self._zero: float | None = None
        self._queue = TheirQueue(ready, self._builder, self._drive)
        self._list_names: dict[int, str | None] = {}
        self._running: list[StandIn] = []  # several, if one drives another
        self._failures: dict[int, BaseException] = {}
        self._blocks: list[ExitStack] = []
        self._left_block = False

    def watch(
        self, coroutine: Any, name: str | None = None, *, stack: str | None = None
    ) -> Any:
        """Return a stand-in to run in the coroutine's place.

        If it is a trampoline, `stack` names the local list that holds its generators.
        """
        inner = mistakes.as_coroutine(coroutine, "watch")
        if type(inner) is StandIn and inner._drive == self._drive:
            return inner
        if has_ended(inner):
            raise mistakes.used_up(inner, "watch", "finished")
        if stack is not None:
            _check_local(inner, stack)
        builder = self._builder
        if builder.full:
            return inner

        id, draft = len(builder.tasks) + 1, builder.draft
        self._list_names[id] = stack
        first = builder.stacks.take(inner, stack)
        if name is None:
            name = name_of(inner)
            if stack is not None and first.frames:
                name = builder.stacks.sources[first.frames[0].source].function
        parent = draft.task if builder.stepping or draft.stop == "call" else None
        if parent is not None:
            draft.forked.append(id)
        builder.tasks[id] = TaskInfo(id, str(name), parent, 0, first)
        builder.change(Change(id, self._queue.resting, self._now()))
        self._queue.stale = True
        return StandIn(id, inner, self._drive, self._dropped)

    @property
    def trace(self) -> Trace:
        """What it has seen so far."""
        builder = self._builder
        if not builder.stepping and not builder.full:
            self._queue.sample(self._now)
        dropped = self._queue.dropped()
        live = [
            id
            for id, state in builder.states.items()
            if state not in ENDED and id not in dropped
        ]
        outcome: Outcome = "stopped"
        if builder.full:
            problem = past_limit(self._max_steps)
        elif not live:
            outcome, problem = "finished", ""
        else:
            names = ", ".join(map(builder.label, live[:3]))
            names += f" and {len(live) - 3:,} more" if len(live) > 3 else ""
            problem = f"{names} had not ended"
            if self._queue.known and builder.steps and not builder.queue:
                outcome = "deadlock"
                problem = f"the ready queue is empty, but {problem}"
        trace = builder.trace(self._queue.kind, self._failures, outcome, problem)
        return _with_endings(trace, dropped)

    def __enter__(self) -> Self:
        self._blocks.append(ExitStack())
        self._blocks[-1].enter_context(self._capturing(sys.stdout))
        return self

    def __exit__(self, *exception: object) -> None:
        self._blocks.pop().close()
        if not self._builder.full:
            self._queue.sample(self._now)
        self._left_block = True

    @contextmanager
    def _capturing(self, shown: Any) -> Iterator[None]:
        if self._is_capturing:
            yield
            return
        previous, capture = sys.stdout, Capture(self._builder, shown)
        sys.stdout = capture
        try:
            yield
        finally:
            if sys.stdout is capture:  # else the task has redirected it, and keeps it
                sys.stdout = previous

    @property
    def _is_capturing(self) -> bool:
        stream = sys.stdout
        while isinstance(stream, Capture):
            if stream.builder is self._builder:
                return True
            stream = stream.shown
        return False

    def _now(self) -> float:
        if self._clock is not None:
            return self._clock() if self._zero is not None else 0
        return 0 if self._zero is None else time.perf_counter() - self._zero

    def _drive(self, watched: StandIn, way: Way, sent: Any) -> Any:
        """Do what the driver asks of a stand-in, as one step of the trace."""
        inner, builder = watched.inner, self._builder
        action = getattr(inner, way)
        arguments = () if way == "close" else (sent,)
        if way == "send" and is_new(inner):
            way = "start"
        refused = is_running(inner) or (way == "start" and sent is not None)
        if builder.full or refused or has_ended(inner):
            return action(*arguments)
        if way == "close" and self._closed_by_a_scheduler():
            try:
                with self._capturing(sys.stdout):
                    return action()
            finally:
                self._kill(watched.id)
        if builder.steps >= self._max_steps and not self._running:
            self._queue.sample(self._now, watched.id)
            builder.full = True
            return action(*arguments)

        with self._capturing(sys.stdout):
            self._begin(watched, way, sent)
            try:
                yielded = action(*arguments)
            except BaseException as ending:
                self._end(watched, ending=ending)
                raise
            self._end(watched, yielded, sent if way == "close" else None)
            return yielded

    def _closed_by_a_scheduler(self) -> bool:
        """Such a close is the result of another task's step, not a step of its own."""
        builder = self._builder
        return self._queue.known or builder.stepping or builder.draft.stop == "call"

    def _begin(self, watched: StandIn, way: Way, sent: object) -> None:
        builder = self._builder
        if self._zero is None:
            self._zero = time.perf_counter()
        self._left_block = False
        if self._running:
            builder.draft.stop = "resume"
            builder.draft.value = builder.tasks[watched.id].name
            self._leave(self._running[-1], "blocked", builder.label(watched.id))
        else:
            self._queue.sample(self._now, watched.id)
        self._running.append(watched)
        self._open(watched, way, sent)

    def _open(self, watched: StandIn, way: Way, sent: object) -> None:
        if way == "throw":  # someone has passed this error on, so it is not lost
            self._failures = {k: e for k, e in self._failures.items() if e is not sent}
        self._builder.begin(watched.id, self._now(), way, sent)

    def _end(
        self,
        watched: StandIn,
        yielded: object = None,
        ending: BaseException | None = None,
    ) -> None:
        builder = self._builder
        if builder.full:  # the limit came while this one was driving another
            self._running.pop()
            return
        state, waits_for = self._queue.resting, ""
        if ending is None:
            builder.yielded(yielded)
            if inspect.isawaitable(yielded) and hasattr(yielded, "add_done_callback"):
                state, waits_for = "blocked", "an asyncio future"
                builder.draft.value = "<Future>"
        else:
            state = _final_state(ending)
            if not has_ended(watched.inner):
                state = self._queue.resting  # it ignored a close, and lives on
            elif state == "failed":
                self._failures[watched.id] = ending
            builder.ended(ending, failed=state == "failed")
        self._leave(self._running.pop(), state, waits_for)

        if not self._running:
            return
        if builder.steps >= self._max_steps:
            builder.full = True
        elif ending is None:
            self._open(self._running[-1], "send", yielded)
        else:
            self._open(self._running[-1], "throw", ending)

    def _leave(self, watched: StandIn, state: TaskState, waits_for: str) -> None:
        builder, draft = self._builder, self._builder.draft
        builder.stop_tracing()
        draft.end = self._now()
        draft.stack = builder.stacks.take(watched.inner, self._list_names[watched.id])
        builder.change(Change(watched.id, state, draft.end, waits_for))
        builder.stepping = False
        self._queue.stale = True

    def _kill(self, id: int) -> None:
        builder = self._builder
        if builder.states[id] not in ENDED and not builder.full:
            if builder.stepping or builder.draft.stop == "call":
                builder.draft.killed.append(id)
            builder.change(Change(id, "killed", self._now()))

    def _dropped(self, id: int) -> None:
        # After the block, a stand-in goes only because its whole scheduler has gone.
        if not self._left_block:
            self._kill(id)


def _check_local(trampoline: Any, name: object) -> None:
    code = getattr(trampoline, "gi_code", None) or trampoline.cr_code
    if name not in (*code.co_varnames, *code.co_cellvars):
        raise ValueError(
            f"stack must name a list inside the trampoline, but `{code.co_name}` has "
            f"no local variable called {name!r}."
        )


def _final_state(ending: BaseException) -> TaskState:
    if isinstance(ending, StopIteration):
        return "done"
    # GeneratorExit and every loop's kind of Cancelled stand outside Exception.
    return "failed" if isinstance(ending, Exception) else "killed"


def _with_endings(trace: Trace, dropped: dict[int, int]) -> Trace:
    """Show each dropped task as killed in the step after which it went missing."""
    steps = list(trace.steps)
    for id, index in dropped.items():
        step = steps[index]
        changes = tuple(
            Change(id, "killed", change.time) if change.task == id else change
            for change in step.changes
        )
        killed = (*step.killed, id) if step.stop == "call" else step.killed
        steps[index] = replace(step, changes=changes, killed=killed)
    return replace(trace, steps=tuple(steps))
