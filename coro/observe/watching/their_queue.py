"""Reading a learner's ready queue between steps, and what it says of their tasks."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from coro.observe.builder import Builder
from coro.observe.facts import Wait
from coro.observe.frames.tracebacks import error_line
from coro.observe.messages import say
from coro.observe.queues import splices
from coro.observe.trace import ENDED, Change, Queue, TaskState, Trace
from coro.observe.watching.standin import find_stand_in


class TheirQueue:
    """A task in the queue is ready, and a live one outside it is blocked."""

    def __init__(
        self,
        ready: Callable[[], Iterable[Any]] | None,
        now: Callable[[], float],
        builder: Builder,
        callbacks: object,
    ) -> None:
        self._ready, self._now, self._builder = ready, now, builder
        self._callbacks = callbacks  # tells this recorder's stand-ins from another's
        self.latest: dict[int, Change] = {}  # of each task
        self._missing: dict[int, int] = {}  # task: the step after which it vanished
        self.order: list[int] = []  # as the latest step left it
        self._sampled = -1, self.order  # that step's number, and the queue before it
        self.stale = False
        self.kind: Queue = "hidden" if ready is None else "ordered"

    @property
    def known(self) -> bool:
        return self.kind != "hidden"

    @property
    def resting(self) -> TaskState:
        """The state of a task between steps, until a sample says otherwise."""
        return "ready" if self.known else "paused"

    def change(self, change: Change) -> None:
        self.latest[change.task] = change
        self._builder.draft.changes.append(change)

    def is_live(self, id: int) -> bool:
        return self.latest[id].state not in ENDED

    def sample(self, about_to_run: int | None = None) -> None:
        """Note the queue as the latest step left it."""
        if self._ready is None or not self.known or not (self.stale or about_to_run):
            return
        self.stale = False
        builder, draft = self._builder, self._builder.draft
        try:
            queue = self._read(self._ready(), about_to_run)
        except Exception as error:  # the program must not suffer for being watched
            note = say(
                "The ready queue is hidden: `ready` gave {error}",
                error=error_line(error),
            )
            builder.notes[note], self.kind = None, "hidden"
            return
        # The scheduler has already taken the next task out, from the front.
        if about_to_run is not None and about_to_run not in queue:
            queue.insert(0, about_to_run)

        was_queued, queued = set(self.order), set(queue)
        if about_to_run in was_queued and about_to_run != draft.task:
            ahead = self.order[: self.order.index(about_to_run)]
            if queued.intersection(ahead) - {draft.task}:
                self.kind = "unordered"  # it overtook, so this is no order of running
        changed = {change.task for change in draft.changes}
        for id in sorted({draft.task, *was_queued, *queued, *changed} - {0}):
            state = self.latest[id].state
            if id in queued:
                self._missing.pop(id, None)
                if state == "blocked":
                    self.change(Change(id, "ready", self._now()))
            elif state == "ready":
                self._note_absent(id, id in was_queued)
        # If the clock has jumped to wake a task, the step is shown as of that time.
        if builder.clock == "simulated" and any(
            c.time > draft.end for c in draft.changes
        ):
            builder.refresh()
        if self._sampled[0] != builder.steps:
            self._sampled = builder.steps, self.order
        self.order = list(filter(self.is_live, queue))
        draft.queue = list(splices(self._sampled[1], self.order))

    def _note_absent(self, id: int, was_queued: bool) -> None:
        builder, draft = self._builder, self._builder.draft
        now, wait = self._now(), Wait("queueing")
        if id == draft.task:
            now = draft.end
            draft.changes[:] = [each for each in draft.changes if each.task != id]
            if draft.stop == "call":
                wait = Wait("answer", draft.value)
        elif was_queued and builder.steps:
            self._missing[id] = builder.steps - 1
        self.change(Change(id, "blocked", now, wait))

    def _read(self, items: Iterable[Any], about_to_run: int | None) -> list[int]:
        found = [find_stand_in(item) for item in items]
        if found and not self._builder.steps and not any(found):
            if any(id != about_to_run for id in self.latest):
                raise LookupError("no item in it holds a watched generator")
        ours = (each for each in found if each is not None)
        return list(dict.fromkeys(s.id for s in ours if s.callbacks is self._callbacks))

    def dropped(self) -> dict[int, int]:
        """The tasks that left the queue without running, and never came back."""
        missing = self._missing.items()
        return {id: at for id, at in missing if self.latest[id].state == "blocked"}

    def with_endings(self, trace: Trace) -> Trace:
        """Show each dropped task as killed in the step after which it went missing."""
        steps = list(trace.steps)
        for id, index in self.dropped().items():
            step = steps[index]
            changes = tuple(
                Change(id, "killed", change.time) if change.task == id else change
                for change in step.changes
            )
            killed = (*step.killed, id) if step.stop == "call" else step.killed
            steps[index] = step._replace(changes=changes, killed=killed)
        return replace(trace, steps=tuple(steps))
