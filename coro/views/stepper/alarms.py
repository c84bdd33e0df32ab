"""What went wrong in a run: the banners above a stepper, and the alarms at a step."""

from typing import Any

from coro.observe import wording
from coro.observe.facts import Signal
from coro.observe.messages import say
from coro.observe.trace import Step, Trace
from coro.views import standstill
from coro.views.prose import Names, Part, parts

Alarm = tuple[str, str, tuple[tuple[Part, ...], ...]]  # a kind, a heading, and lines

# The remarks that deserve a banner. The first of each kind gets one.
MISTAKES = ("blocking", "unawaited", "abandoned", "circle", "dropped")


def failure(step: Step, names: Names) -> tuple[Alarm, ...]:
    if not step.traceback:
        return ()
    lines = tuple((line,) for line in step.traceback.splitlines())
    task = names.labels[step.task]
    if any(c.task == step.task and c.state == "failed" for c in step.changes):
        heading = say("{task} failed", task=task)
    else:
        heading = say("{task} was stopped while it dealt with an error", task=task)
    return (("traceback", heading, lines),)


def deadlock(trace: Trace, names: Names) -> tuple[Alarm, ...]:
    if not trace.deadlock:
        return ()
    lines = wording.deadlock(trace.deadlock) + wording.circle(trace.deadlock)
    waits = tuple(parts(names.marked(line)) for line in lines)
    return (("waits", say("Deadlock"), waits),)


def interrupt(signal: Signal, names: Names) -> tuple[Alarm, ...]:
    waits = tuple(parts(names.marked(line)) for line in standstill.at_signal(signal))
    return (("waits", say("When it was interrupted"), waits),)


def findings(trace: Trace) -> list[tuple[str, str, int]]:
    """Each thing to say before all else: its kind, its words, and where it shows."""
    found: list[tuple[str, str, int]] = []
    if trace.failures:
        first = trace.failures[0]
        words = say("This run has an error: {error}", error=wording.failure(first))
        found.append(("failed", words, first.step))
    if trace.deadlock:
        found.append(
            ("deadlock", say("This run ends in a deadlock."), len(trace.steps))
        )
    halt, signal = trace.halt, trace.signal
    is_halted_by_it = bool(signal and halt and halt.kind == "interrupt")
    if signal and not is_halted_by_it:
        words = say("This run was interrupted, and the program handled that itself.")
        found.append(("interrupted", words, signal.step))
    if halt:
        words = say("This run is not complete: {why}", why=wording.halt(halt))
        if signal and is_halted_by_it:
            found.append(("interrupted", words, signal.step))
        else:
            found.append(("stopped", words, len(trace.steps)))
    return found + mistakes(trace)


def mistakes(trace: Trace) -> list[tuple[str, str, int]]:
    unseen = set(MISTAKES) - ({"circle"} if trace.deadlock else set())
    found: list[tuple[str, str, int]] = []
    for who, remark in trace.earlier.remarks:
        if remark.kind in unseen:
            unseen.remove(remark.kind)
            words = say(
                "In an earlier step of {task}: {mistake}",
                task=wording.task(who),
                mistake=wording.remark(remark),
            )
            found.append(("mistake", words, 0))
    for number, step in enumerate(trace.steps, start=1):
        for remark in step.remarks:
            if remark.kind in unseen:
                unseen.remove(remark.kind)
                found.append(("mistake", wording.remark(remark), number))
    return found


def banners(trace: Trace, names: Names) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "text": parts(names.marked(words)), "step": step}
        for kind, words, step in findings(trace)
    ]
