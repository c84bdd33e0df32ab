"""Corrections to a Recorder's trace, for what it could learn only later."""

from dataclasses import replace

from coro.observe.trace import Change, Trace


def with_endings(trace: Trace, dropped: dict[int, int]) -> Trace:
    """Show each dropped task as killed in the step after which it went missing."""
    steps = list(trace.steps)
    for id, index in dropped.items():
        step = steps[index]
        changes = tuple(
            Change(id, "killed", change.time) if change.task == id else change
            for change in step.changes
        )
        killed = (*step.killed, id) if step.stop == "call" else step.killed
        steps[index] = step._replace(changes=changes, killed=killed)
    return replace(trace, steps=tuple(steps))


def without_tasks(trace: Trace, ids: set[int]) -> Trace:
    """Leave out watched coroutines that turned out to be no tasks."""
    if not ids:
        return trace

    def others(changes: tuple[Change, ...]) -> tuple[Change, ...]:
        return tuple(change for change in changes if change.task not in ids)

    steps = (
        step._replace(
            changes=others(step.changes),
            forked=tuple(id for id in step.forked if id not in ids),
        )
        for step in trace.steps
    )
    tasks = tuple(task for task in trace.tasks if task.id not in ids)
    return replace(
        trace, tasks=tasks, steps=tuple(steps), initial=others(trace.initial)
    )
