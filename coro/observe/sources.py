"""Turning whatever a view is given into a Trace."""

from asyncio import Future
from dataclasses import replace
from types import CoroutineType, GeneratorType
from typing import Any

from coro.coroutines import has_ended, name_of
from coro.observe.builder import Flood
from coro.observe.facts import Halt
from coro.observe.messages import say
from coro.observe.on_scheduler.recorder import advice, record
from coro.observe.trace import Trace
from coro.observe.watching import on_asyncio
from coro.observe.watching.recorder import Recorder
from coro.requests import SysCall, mark_used
from coro.scheduler import Scheduler


def as_trace(source: Any, max_steps: int = 10_000) -> Trace:
    """Give a Trace as it is, or record a scheduler or a lone generator."""
    if isinstance(source, Trace):
        return source
    if isinstance(source, Scheduler):
        return record(source, max_steps)
    if isinstance(source, (GeneratorType, CoroutineType)):
        return _record_alone(source, max_steps)
    if isinstance(trace := getattr(source, "trace", None), Trace):
        return trace  # of a Recorder, say, or of a simulation
    raise TypeError(
        "A view needs a Trace, a coro.Scheduler or a generator, but got "
        + advice(source)
    )


class _Alone(Recorder):
    _alone = True


def _record_alone(coroutine: Any, max_steps: int) -> Trace:
    if has_ended(coroutine):
        name = name_of(coroutine)
        raise ValueError(
            f"`{name}` is used up: running or viewing a generator finishes it. Call "
            f"`{name}()` again, or keep the trace of a run: `trace = record(...)`."
        )
    recorder = _Alone(max_steps)
    watched = recorder.watch(coroutine)
    notes: tuple[str, ...] = ()
    earlier, foreign = on_asyncio.tasks(), False
    try:
        with recorder:
            for _ in range(max_steps):
                yielded = watched.send(None)
                if foreign := issubclass(type(yielded), Future):
                    break
                if issubclass(type(yielded), SysCall):
                    mark_used(yielded)
                    unanswered = say(
                        "No scheduler is running this generator, so each of its system "
                        "calls gets None. To have them carried out, spawn it on a "
                        "Scheduler and view that."
                    )
                    notes = (unanswered,)
    except (Exception, Flood) as ending:  # the trace holds it
        foreign = on_asyncio.came_from_asyncio(ending)
    if (started := on_asyncio.tasks() - earlier) or foreign:
        for task in started:
            task.cancel()
        name = name_of(coroutine)
        raise TypeError(
            f"`{name}` uses asyncio, and a view has no asyncio loop to run it on. "
            f"Record it first: `from coro import aio`, and then "
            f"`Stepper(aio.record({name}()))`."
        )
    trace = replace(recorder.trace, notes=notes)
    if trace.halt and trace.halt.kind == "unfinished":
        return replace(trace, halt=Halt("limit", max_steps))
    return trace
