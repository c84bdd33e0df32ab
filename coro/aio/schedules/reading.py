"""Making a chosen run's Trace say only what is true of waits of unknown length."""

from dataclasses import replace

from coro.observe.messages import say
from coro.observe.trace import Change, Step, Trace


def as_chosen(trace: Trace) -> Trace:
    """Keep a sleeper's deadline only if its sleep was over by then.

    No step takes time here, so none is said to have kept the loop.
    """
    later: dict[int, float] = {}  # when each task next changes its state
    notes = dict.fromkeys(trace.notes)
    stretched = say("In this schedule, a sleep lasts longer than the program asks.")

    def checked(changes: tuple[Change, ...]) -> tuple[Change, ...]:
        kept = []
        for change in reversed(changes):
            woke, later[change.task] = later.get(change.task), change.time
            if change.wait and change.until is not None:
                if woke is None or woke > change.until:
                    change = change._replace(wait=change.wait._replace(until=None))
                    notes.update({} if woke is None else {stretched: None})
            kept.append(change)
        return tuple(reversed(kept))

    steps: list[Step] = []
    for step in reversed(trace.steps):
        changes, before = checked(step.changes), checked(step.before)
        remarks = tuple(each for each in step.remarks if each.kind != "blocking")
        steps.append(step._replace(changes=changes, before=before, remarks=remarks))
    return replace(trace, steps=tuple(reversed(steps)), notes=tuple(notes))
