"""As much of the end of a long run as a stepper can show."""

from dataclasses import replace
from itertools import islice

from coro.observe.messages import counted
from coro.observe.trace import Trace
from coro.observe.window import renumbered, without_first, without_tasks
from coro.views.stepper.payload import MAX_STEPS, MAX_TASKS

MOST_THAT_RUN = MAX_TASKS * 4 // 5  # which leaves room for tasks that only wait


def excerpt(trace: Trace) -> Trace:
    """The trace itself if it fits, or else the steps up to its signal or its end."""
    if len(trace.steps) <= MAX_STEPS and len(trace.tasks) <= MAX_TASKS:
        return trace
    # A clean-up must not push the signal, and what led to it, out of the stepper.
    if trace.signal and _first_that_fits(trace) > max(0, trace.signal.step - 100):
        steps = trace.steps[: trace.signal.step]
        later = trace.later + len(trace.steps) - len(steps)
        trace = renumbered(replace(trace, steps=steps, later=later), 0)
    return _with_fewer_tasks(without_first(trace, _first_that_fits(trace)))


def _first_that_fits(trace: Trace) -> int:
    ran, earliest = set(), max(0, len(trace.steps) - MAX_STEPS)
    for at in reversed(range(earliest, len(trace.steps))):
        ran.add(trace.steps[at].task)
        if len(ran) > MOST_THAT_RUN:
            return at + 1
    return earliest


def _with_fewer_tasks(trace: Trace) -> Trace:
    """Keep those that run, and then the eldest."""
    kept = set(trace.order)
    changed = (c for s in trace.steps for c in s.before + s.changes)
    idle = {change.task for change in (*trace.initial, *changed)} - kept
    kept.update(islice(sorted(idle), MAX_TASKS - len(kept)))
    if hidden := len(idle - kept):
        note = counted(
            "{n:,} task that takes no step here is left out, from the counts too.",
            "{n:,} tasks that take no step here are left out, from the counts too.",
            hidden,
        )
        trace = replace(trace, notes=(*trace.notes, note))
    return without_tasks(trace, {task.id for task in trace.tasks} - kept)
