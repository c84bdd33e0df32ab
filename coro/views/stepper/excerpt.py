"""As much of the start of a long run as a stepper can show."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from coro.observe.facts import Halt, Who
from coro.observe.queues import apply_splices, splices
from coro.observe.trace import ENDED, Change, TaskState, Trace
from coro.views.stepper.payload import MAX_STEPS, MAX_TASKS


def excerpt(trace: Trace) -> Trace:
    """The trace itself if it fits, or else its first tasks until another one runs."""
    if len(trace.steps) <= MAX_STEPS and len(trace.tasks) <= MAX_TASKS:
        return trace
    kept = {task.id: task for task in trace.tasks[:MAX_TASKS]}
    states: dict[int, TaskState] = {}

    def ids(tasks: Iterable[int]) -> tuple[int, ...]:
        return tuple(id for id in tasks if id in kept)

    def changes(entered: Iterable[Change]) -> tuple[Change, ...]:
        shown = tuple(change for change in entered if change.task in kept)
        states.update((change.task, change.state) for change in shown)
        return shown

    initial, steps = changes(trace.initial), []
    whole_queue, queue = list(trace.initial_queue), list(ids(trace.initial_queue))
    for step in takewhile(lambda step: step.task in kept, trace.steps[:MAX_STEPS]):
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
    shown = replace(
        trace,
        tasks=tuple(task for id, task in kept.items() if id in states),
        steps=tuple(steps),
        initial=initial,
        initial_queue=ids(trace.initial_queue),
    )
    if len(steps) == len(trace.steps):
        return shown
    left = [Who(id, kept[id].name) for id in states if states[id] not in ENDED]
    return replace(
        shown,
        failures=tuple(each for each in trace.failures if each.step <= len(steps)),
        deadlock=(),
        halt=Halt("unfinished", len(left), tuple(left)) if left else None,
    )
