"""`Recorder`: watch generators that something else drives, such as a learner's loop."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from types import GeneratorType
from typing import Any, Self

from coro import mistakes
from coro.coroutines import frame_of, has_ended, is_new, is_running, name_of
from coro.observe.builder import Builder
from coro.observe.facts import Failure, Halt, Stuck, Wait
from coro.observe.frames.stacks import chain, chain_of_list
from coro.observe.frames.tracebacks import error_line
from coro.observe.frames.variables import variables
from coro.observe.messages import say
from coro.observe.trace import Change, Stack, TaskInfo, TaskState, Trace, Way
from coro.observe.watching.on_asyncio import Strangers
from coro.observe.watching.standin import Callbacks, StandIn
from coro.observe.watching.their_queue import TheirQueue
from coro.observe.window import without_tasks


class Recorder:
    """Records the generators that it watches, whoever runs them.

    `ready` gives the driver's ready queue, next to run first. `clock` gives its time,
    if that is simulated. In a `with` block, prints between steps are recorded too.
    """

    _alone = False  # nothing but the recording runs the program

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
        self._builder = Builder(
            "real" if clock is None else "simulated",
            show=not self._alone,
            stop_floods=self._alone,
        )
        self._clock = clock
        self._zero: float | None = None
        self._callbacks = Callbacks(self._drive, self._awaited, self._dropped)
        self._queue = TheirQueue(ready, self._now, self._builder, self._callbacks)
        self._strangers = Strangers()
        self._callees: set[int] = set()  # watched, but only awaited by another task
        self._list_names: dict[int, str | None] = {}
        self._running: list[StandIn] = []  # several, if one drives another
        # Each with its error's id: to keep the error would be to keep its frames.
        self._failures: list[tuple[int, Failure]] = []
        self._blocks: list[ExitStack] = []
        self._left_block = False

    def watch(
        self, coroutine: Any, name: str | None = None, *, stack: str | None = None
    ) -> Any:
        """Return a stand-in to run in the coroutine's place.

        If it is a trampoline, `stack` names the local list that holds its generators.
        """
        inner = mistakes.as_coroutine(coroutine, "watch")
        if type(inner) is StandIn and inner.callbacks is self._callbacks:
            return inner
        if has_ended(inner):
            raise mistakes.used_up(inner, "watch", "finished")
        if stack is not None:
            _check_local(inner, stack)
        builder = self._builder
        if builder.halt:
            return inner

        id, draft = len(builder.tasks) + 1, builder.draft
        self._list_names[id] = stack
        self._strangers.excuse_the_caller()
        with builder.numbers.in_use():
            first = self._stack(id, inner)
        if name is None:
            name = name_of(inner)
            if stack is not None and first.frames:
                name = [*builder.stacks.sources][first.frames[0].source].function
        parent = draft.task if builder.stepping or draft.stop == "call" else None
        if parent is not None:
            draft.forked.append(id)
        builder.tasks[id] = TaskInfo(id, str(name), parent, 0, first)
        self._queue.change(Change(id, self._queue.resting, self._now()))
        self._queue.stale = True
        return StandIn(id, inner, self._callbacks)

    @property
    def trace(self) -> Trace:
        """What it has seen so far."""
        builder, queue = self._builder, self._queue
        if not builder.stepping and not builder.halt:
            queue.sample()
        dropped = queue.dropped()
        live = [id for id in builder.tasks if queue.is_live(id) and id not in dropped]
        stuck, halt = [], None
        if live and queue.known and builder.steps and not queue.order:
            if not builder.halt:
                stuck = [Stuck(builder.who(id), queue.latest[id].wait) for id in live]
        elif live:
            halt = Halt("unfinished", len(live), tuple(map(builder.who, live[:3])))
        failures = [failure for _, failure in self._failures]
        trace = builder.trace(queue.kind, failures, stuck, halt)
        return without_tasks(queue.with_endings(trace), self._callees)

    def __enter__(self) -> Self:
        self._blocks.append(ExitStack())
        self._blocks[-1].enter_context(self._builder.attached())
        return self

    def __exit__(self, *exception: object) -> None:
        self._blocks.pop().close()
        if not self._builder.halt:
            self._queue.sample()
        self._left_block = True

    def _stack(self, id: int, coroutine: Any) -> Stack:
        stacks, name = self._builder.stacks, self._list_names[id]
        if name is None or has_ended(coroutine):
            return stacks.take(id, *chain(coroutine))
        stacks.hide(frame_of(coroutine).f_code)
        return stacks.take(id, *chain_of_list(_trampoline_list(coroutine, name)))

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
        if builder.halt or refused or has_ended(inner) or watched.id in self._callees:
            return action(*arguments)
        if way == "close" and self._closed_by_a_scheduler():
            builder.stacks.shared.release(watched.id)
            try:
                with builder.tap.listening():
                    return action()
            finally:
                self._kill(watched.id)
        if builder.steps >= self._max_steps and not self._running:
            self._queue.sample(watched.id)
            builder.halt = Halt("limit", self._max_steps)
            return action(*arguments)

        with builder.attached():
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
            wait = Wait("task", tasks=(builder.who(watched.id),))
            self._leave(self._running[-1], "blocked", wait)
        else:
            self._queue.sample(watched.id)
        self._running.append(watched)
        self._open(watched, way, sent)

    def _open(self, watched: StandIn, way: Way, sent: Any) -> None:
        if way == "throw":  # someone has passed this error on, so it is not lost
            self._failures = [
                (error, failure)
                for error, failure in self._failures
                if (error, failure.error) != (id(sent), error_line(sent))
            ]
        self._builder.begin(watched.id, self._now(), way, sent)
        self._builder.tracer.start()

    def _end(
        self,
        watched: StandIn,
        yielded: object = None,
        ending: BaseException | None = None,
    ) -> None:
        builder = self._builder
        if not builder.stepping:  # the limit came while this one was driving another
            self._running.pop()
            return
        state, wait = self._queue.resting, None
        if ending is None:
            builder.yielded(yielded)
            if issubclass(type(yielded), asyncio.Future):
                state, wait = "blocked", Wait("future")
        else:
            state = _final_state(ending)
            if not has_ended(watched.inner):
                state = self._queue.resting  # it ignored a close, and lives on
            elif state == "failed":
                self._failures.append((id(ending), builder.failure(watched.id, ending)))
            builder.ended(ending, failed=state == "failed")
        self._leave(self._running.pop(), state, wait)
        self._look_for_strangers()

        if not self._running:
            return
        if builder.halt or builder.steps >= self._max_steps:
            builder.halt = builder.halt or Halt("limit", self._max_steps)
        elif ending is None:
            self._open(self._running[-1], "send", yielded)
        else:
            self._open(self._running[-1], "throw", ending)

    def _look_for_strangers(self) -> None:
        builder = self._builder
        # Listing the tasks takes time, so among many it is done less often.
        due = builder.steps % (1 + len(builder.tasks) // 50) == 0
        if due and self._strangers.any_new():
            note = say(
                "Some asyncio tasks were not watched, so their steps and prints are "
                "missing here. To see every task, use `coro.aio.record(main())`."
            )
            builder.notes[note] = None

    def _leave(self, watched: StandIn, state: TaskState, wait: Wait | None) -> None:
        builder = self._builder
        builder.pause()
        builder.finish(self._now(), self._stack(watched.id, watched.inner))
        self._queue.change(Change(watched.id, state, builder.draft.end, wait))
        self._queue.stale = True

    def _kill(self, id: int) -> None:
        builder = self._builder
        if self._queue.is_live(id) and not builder.halt:
            if builder.stepping or builder.draft.stop == "call":
                builder.draft.killed.append(id)
            self._queue.change(Change(id, "killed", self._now()))

    def _awaited(self, watched: StandIn) -> None:
        """An `await` is a call, so inside a watched task it makes no other."""
        if self._running and is_new(watched.inner):
            self._callees.add(watched.id)
            self._queue.latest[watched.id] = Change(watched.id, "done", 0)
            self._builder.stacks.shared.release(watched.id)

    def _dropped(self, id: int) -> None:
        self._builder.stacks.shared.release(id)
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


def _trampoline_list(trampoline: Any, name: str) -> list[Any]:
    """A learner's stack. Some keep the current generator beside the list, not in it."""
    named = variables(frame_of(trampoline))
    generators = list(named.get(name, ()))
    for value in named.values():
        live = type(value) in (GeneratorType, StandIn) and not has_ended(value)
        if live and value not in generators:
            generators.append(value)
    return generators
