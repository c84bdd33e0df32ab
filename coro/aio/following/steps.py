"""Writing down each step of an asyncio task, and what it did to the others."""

import asyncio
from collections.abc import Callable
from time import monotonic
from types import TracebackType
from typing import Any

from coro.aio import private
from coro.aio.following import waits
from coro.aio.following.crossings import ending_of, is_left_behind, what_goes_in
from coro.aio.following.deadlocks import circle_through
from coro.aio.following.errors import Errors
from coro.aio.following.globals import Globals
from coro.aio.following.primitives import Primitives, kind_of
from coro.aio.following.tasks import OUTSIDE, Seen, Tasks
from coro.clock import TickClock
from coro.observe.builder import Builder
from coro.observe.facts import Cause, Failure, Remark, Wait, Who
from coro.observe.frames.stacks import Link, chain
from coro.observe.messages import say
from coro.observe.trace import Change, Splice, TaskInfo

_LEAVES_THE_FRONT = Splice(0, 1, ())
_new = tuple.__new__  # twice as quick as calling a NamedTuple


class StepWriter:
    """Calls `on_ending` if a task exits, and `on_ctrl_c` if Ctrl+C cancels one."""

    def __init__(
        self,
        clock: TickClock | None,
        show: bool,
        on_ending: Callable[[BaseException, Who], None],
        on_ctrl_c: Callable[[], None],
    ) -> None:
        self._clock, self._show = clock, show
        self._on_ending, self._on_ctrl_c = on_ending, on_ctrl_c
        self.time: Callable[[], float] = monotonic  # what the loops go by
        if clock is not None:
            start = clock.now
            self.time = lambda: clock.now - start
        self.zero = self.time()
        kind: Any = "real" if clock is None else "simulated"
        self.builder = Builder(kind, show=show, stop_floods=not show)
        self.builder.tracer.on_error = self._raised
        self.tasks = Tasks(self._cancelled)
        self.builder.is_acting = self.tasks.acting
        self.primitives = Primitives(self.builder, self.tasks)
        self.errors = Errors()
        self._globals = Globals()
        self.builder.stacks.on_function = self._globals.follow
        self.main_failure: Failure | None = None
        self._unlisted: dict[int, Seen] = {}  # asyncio names a task after making it
        self._changes: list[Change] = []
        self._queue: list[int] = []
        self._splices: list[Splice] = []

    def queued(self, task: asyncio.Task[Any]) -> Seen | None:
        """The task's next step has joined the ready queue."""
        seen = self.tasks.live.get(task) or self.adopt(task, task.get_coro())
        if seen is None:
            return None
        if seen is not self.tasks.running and seen.id not in self._unlisted:
            now = self.time() - self.zero
            self._changes.append(_new(Change, (seen.id, "ready", now, None)))
        seen.queued = True
        if seen.joins.at != len(self._queue):
            seen.joins = _new(Splice, (len(self._queue), 0, (seen.id,)))
        self._splices.append(seen.joins)
        self._queue.append(seen.id)
        return seen

    def adopt(self, task: asyncio.Task[Any], coroutine: Any) -> Seen | None:
        """Start to follow a task, if it is new and the program's."""
        if task in self.tasks.live or private.is_housekeeping(task):
            return None
        seen = self.tasks.add(task, coroutine)
        self._unlisted[seen.id] = seen
        return seen

    def begin(self, seen: Seen, woken_by: Any) -> None:
        builder = self.builder
        if self._unlisted:
            self._list_new_tasks()
        if not builder.steps:
            self.settle()
        if self.errors.all:
            self.errors.poll(None, builder.steps)
        way, sent = what_goes_in(seen, woken_by)
        if not seen.started:
            seen.main = private.is_main(seen.task)
        if self._queue[0] == seen.id:
            del self._queue[0]
            self._splices.append(_LEAVES_THE_FRONT)
        else:  # the loop that held those before it was closed
            self._splices.append(Splice(self._queue.index(seen.id), 1, ()))
            self._queue.remove(seen.id)

        draft = builder.begin(seen.id, self.time() - self.zero, way, sent)
        seen.started, seen.queued, self.tasks.running = True, False, seen
        if self._changes:
            draft.before, self._changes = tuple(self._changes), []
        if way == "throw" and isinstance(sent, asyncio.CancelledError):
            cancelled = self.tasks.among([woken_by])
            draft.cause = seen.cause or (
                Cause("awaited", *cancelled) if cancelled else None
            )
        if self.errors.all:
            self.errors.arrived(sent, seen.id, builder.steps, way == "throw", woken_by)
        if way == "send" and seen.wait and seen.wait.kind == "semaphore":
            self.primitives.took(seen.primitive, seen, seen.frames)
        seen.cause = seen.primitive = seen.wait = None
        seen.thrown = way == "throw"

    def finish(self, seen: Seen, seconds: float) -> None:
        builder, draft, task = self.builder, self.builder.draft, seen.task
        if builder.halt:
            self.forgive_a_flood()
        if self._clock is not None:
            self._clock.wait_until(self._clock.after(0))
        now = self.time() - self.zero
        links = [] if task.done() else chain(seen.coroutine)[0]
        if self.primitives.used:
            self.primitives.follow_all(seen.shared_name)
        task.get_loop().find_eager_tasks()
        if self._unlisted:
            self._list_new_tasks()
        if self.errors.all:
            self.errors.poll(seen.id, builder.steps)
        if seconds and not builder.halt:
            draft.remarks += (Remark("blocking", seconds=round(seconds, 1)),)
        if task.done():
            own = self._ended(seen, now)
        else:
            draft.stop, draft.value = "await", ""
            own = self._state(seen, links, now)
        builder.finish(now, builder.stacks.take(seen.id, links))
        self._changes.insert(0, own)
        self.settle()
        self.tasks.running = None
        draft.resources = self.primitives.changed()
        if self._globals.followed:
            draft.resources += self._globals.changed()
        if own.wait is not None and own.wait.kind in ("lock", "task"):
            if circle := circle_through(seen, self.tasks, self.primitives):
                draft.remarks += (Remark("circle", tasks=circle),)

    def forgive_a_flood(self) -> None:
        """What reaches the screen may be the program's results, so it must go on."""
        if self._show and self.builder.halt and self.builder.halt.kind == "flood":
            note = say("Some prints are left out, since there were too many to keep.")
            self.builder.halt = self.builder.notes[note] = None

    def _state(self, seen: Seen, links: list[Link], now: float) -> Change:
        if seen.queued:
            return _new(Change, (seen.id, "ready", now, None))
        kind, thing = waits.awaited(seen.task, links)
        if kind in waits.ON_PRIMITIVES:
            self.primitives.follow(thing, seen.shared_name)
            wait, seen.primitive = Wait(kind, on=kind_of(thing)), thing
            seen.wait = self.primitives.resources.named(wait, thing, links)
        else:
            seen.wait = waits.as_fact(kind, thing, links, self.tasks, self.zero)
        if kind == "gather":
            for child in filter(None, map(self.tasks.live.get, thing)):
                child.gathered = True
        if seen.wait.kind in OUTSIDE:
            self.tasks.outside.add(seen)
        if seen.timeouts:
            seen.wait = seen.wait._replace(deadline=seen.deadline(self.zero))
        return _new(Change, (seen.id, "blocked", now, seen.wait))

    def _ended(self, seen: Seen, now: float) -> Change:
        builder, task = self.builder, seen.task
        builder.tasks[seen.id] = builder.tasks[seen.id]._replace(name=seen.name)
        state, error = ending_of(task)
        if seen is self.tasks.running:
            ending = StopIteration(private.result_of(task)) if error is None else error
            builder.ended(ending, failed=state == "failed")
        if isinstance(error, (KeyboardInterrupt, SystemExit)):
            self._on_ending(error, seen.who)
        elif error is not None and seen.main:
            self.main_failure = builder.failure(seen.id, error)
        elif error is not None and state == "failed":
            self.errors.failed(task, builder.failure(seen.id, error), seen.gathered)
        self.errors.ended(seen.id, error)
        self.tasks.remove(seen)
        if seen.main and error is None:
            self.main_failure = None
            left = filter(is_left_behind, self.tasks.live.values())
            if tasks := tuple(each.who for each in left):
                builder.draft.remarks += (Remark("abandoned", tasks=tasks),)
        return Change(seen.id, state, now)

    def _list_new_tasks(self) -> None:
        builder, now = self.builder, self.time() - self.zero
        new, self._unlisted = list(self._unlisted.values()), {}
        for seen in new:
            parent = seen.parent.id if seen.parent else None
            stack = builder.stacks.take(seen.id, *chain(seen.coroutine))
            builder.tasks[seen.id] = TaskInfo(seen.id, seen.name, parent, 0, stack)
            if seen.parent and seen.parent is self.tasks.running:
                builder.draft.forked.append(seen.id)
        eager = [
            s
            for s in new
            if not s.queued or getattr(s.coroutine, "cr_suspended", False)
        ]
        if eager and builder.stepping:
            tasks = tuple(builder.who(seen.id) for seen in eager)
            builder.draft.remarks += (Remark("eager", tasks=tasks),)
        for seen in eager:
            seen.started = True
        for seen in new:
            if seen.task.done():
                self._changes.append(self._ended(seen, now))
            else:
                self._changes.append(self._state(seen, chain(seen.coroutine)[0], now))

    def settle(self) -> None:
        """Put what has happened since into the latest step."""
        if self._unlisted:
            self._list_new_tasks()
        builder = self.builder
        builder.draft.changes += self._changes
        builder.draft.queue += self._splices
        self._changes, self._splices = [], []

    def refresh_waits(self) -> None:
        """Of the tasks that one awaits some may have ended, and a deadline can move."""
        for seen in list(self.tasks.live.values()):
            if seen.wait and (seen.wait.kind in waits.ON_TASKS or seen.timeouts):
                self._state(seen, chain(seen.coroutine)[0], 0)

    def _raised(self, error: BaseException, link: TracebackType | None) -> None:
        if self.errors.all and self.tasks.running:
            self.errors.arrived(error, self.tasks.running.id, self.builder.steps, True)
        self.builder.raised(error, link)

    def _cancelled(self, seen: Seen, cause: Cause) -> None:
        seen.cause = seen.cause or cause
        first = seen.cancelled_in < self.builder.steps
        seen.cancelled_in = self.builder.steps
        if cause.kind == "interrupt":
            self._on_ctrl_c()
        elif first and self.tasks.acting():
            # A TaskGroup cancels its own task again, only to pass a cancellation on.
            if seen is not self.tasks.running or cause.kind != "group":
                self.builder.draft.killed.append(seen.id)
