"""Turning whatever a view is given into a Trace."""

import io
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from types import CoroutineType, GeneratorType
from typing import Any

from coro.coroutines import has_ended, name_of
from coro.observe.builder import past_limit
from coro.observe.listener import advice, record
from coro.observe.trace import Trace
from coro.observe.watching.recorder import Recorder
from coro.requests import SysCall, mark_used
from coro.scheduler import Scheduler

UNANSWERED = (
    "No scheduler is running this generator, so each of its system calls gets None. "
    "To have them carried out, spawn it on a Scheduler and view that."
)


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


def _record_alone(coroutine: Any, max_steps: int) -> Trace:
    if has_ended(coroutine):
        name = name_of(coroutine)
        raise ValueError(
            f"`{name}` is used up: running or viewing a generator finishes it. Call "
            f"`{name}()` again, or keep the trace of a run: `trace = record(...)`."
        )
    recorder = Recorder(max_steps)
    watched = recorder.watch(coroutine)
    notes: tuple[str, ...] = ()
    # The trace holds the prints, and the exception with which it ends.
    with redirect_stdout(io.StringIO()), suppress(Exception):
        for _ in range(max_steps):
            if isinstance(yielded := watched.send(None), SysCall):
                mark_used(yielded)
                notes = (UNANSWERED,)
    trace = replace(recorder.trace, notes=notes)
    if trace.outcome == "stopped":
        return replace(trace, problem=past_limit(max_steps))
    return trace
