"""A part of a run as a trace of its own: its later steps, or some of its tasks."""

from collections.abc import Container, Iterable
from dataclasses import replace

from coro.observe.queues import apply_splices, splices
from coro.observe.trace import ENDED, Change, Earlier, Frame, Stack, Trace


def without_first(trace: Trace, count: int) -> Trace:
    """Fold its first steps into its start, and drop the tasks that ended in them."""
    if not count:
        return trace
    tasks = {task.id: task for task in trace.tasks}
    stacks = {task.id: task.stack for task in trace.tasks}
    states = {change.task: change for change in trace.initial}
    resources = {resource.id: resource for resource in trace.earlier.resources}
    remarks = {remark.kind: (who, remark) for who, remark in trace.earlier.remarks}
    queue, values = list(trace.initial_queue), dict[int, str]()
    for step in trace.steps[:count]:
        stacks[step.task] = step.stack
        for change in step.before + step.changes:
            states[change.task] = change
        for resource in step.resources:
            resources[resource.id] = resource
        for remark in step.remarks:
            remarks.setdefault(remark.kind, (tasks[step.task].who, remark))
        values.update(step.values)
        apply_splices(queue, step.queue)
    now, live = trace.steps[count - 1].end, []
    for id, change in states.items():
        if change.state in ENDED:
            del tasks[id]
        else:
            frames = tuple(_fresh(frame, values) for frame in stacks[id].frames)
            tasks[id] = tasks[id]._replace(stack=Stack(frames, stacks[id].depth))
            live.append(change._replace(time=now))
    forgotten = trace.earlier.steps + count
    later = replace(
        trace,
        tasks=tuple(tasks.values()),
        steps=trace.steps[count:],
        initial=tuple(live),
        initial_queue=tuple(queue),
        printed_before="",
        earlier=Earlier(forgotten, (*resources.values(),), (*remarks.values(),)),
    )
    return renumbered(later, count)


def without_tasks(trace: Trace, gone: Container[int]) -> Trace:
    """Leave out these tasks, which must have taken no step."""
    if not gone:
        return trace

    def ids(tasks: Iterable[int]) -> tuple[int, ...]:
        return tuple(id for id in tasks if id not in gone)

    def changes(entered: Iterable[Change]) -> tuple[Change, ...]:
        return tuple(change for change in entered if change.task not in gone)

    whole_queue, steps = list(trace.initial_queue), []
    queue = list(ids(whole_queue))
    for step in trace.steps:
        apply_splices(whole_queue, step.queue)
        earlier, queue = queue, list(ids(whole_queue))
        steps.append(
            step._replace(
                before=changes(step.before),
                changes=changes(step.changes),
                forked=ids(step.forked),
                killed=ids(step.killed),
                queue=splices(earlier, queue),
            )
        )
    return replace(
        trace,
        tasks=tuple(task for task in trace.tasks if task.id not in gone),
        steps=tuple(steps),
        initial=changes(trace.initial),
        initial_queue=ids(trace.initial_queue),
    )


def renumbered(trace: Trace, by: int) -> Trace:
    """Count from a later step. What lies outside the trace goes to its nearer end."""

    def number(step: int) -> int:
        return max(0, min(step - by, len(trace.steps)))

    failures = tuple(each._replace(step=number(each.step)) for each in trace.failures)
    signal = trace.signal and trace.signal._replace(step=number(trace.signal.step))
    return replace(trace, failures=failures, signal=signal)


def _fresh(frame: Frame, values: dict[int, str]) -> Frame:
    """With what other tasks have done to its locals since it paused."""
    named = list(frame.locals)
    for place, number in frame.shared:
        named[place] = named[place][0], values.get(number, named[place][1])
    return frame._replace(locals=tuple(named))
