"""What a timeline draws, worked out from a trace: spans, marks and arrows."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from coro.observe.trace import ENDED, Change, Trace

Axis = Literal["steps", "time"]


class Span(NamedTuple):
    task: int
    start: float
    end: float


class Mark(NamedTuple):
    task: int
    at: float
    text: str = ""


class Arrow(NamedTuple):
    task: int
    target: int
    at: float


@dataclass
class Layout:
    """Spans by state, marks by "call" or by ending, and arrows by "fork" or "kill"."""

    start: float
    end: float
    spans: dict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    marks: dict[str, list[Mark]] = field(default_factory=lambda: defaultdict(list))
    arrows: dict[str, list[Arrow]] = field(default_factory=lambda: defaultdict(list))


def lay_out(trace: Trace, x: Axis) -> Layout:
    """Place the trace along an axis. On "steps", step n is centred on n."""
    by_time = x == "time"
    origin = 0.5
    if by_time:
        times = [each.time for each in trace.initial]
        origin = min([*times, *(step.start for step in trace.steps[:1])], default=0)
    layout = Layout(origin, origin)
    since: dict[int, tuple[str, float]] = {}

    def enter(task: int, state: str, at: float) -> None:
        layout.end = max(layout.end, at)
        if task in since:
            left, start = since.pop(task)
            if at > start or left == "running":
                layout.spans[left].append(Span(task, start, at))
        if state in ENDED:
            layout.marks[state].append(Mark(task, at))
        else:
            since[task] = state, at

    def apply(changes: tuple[Change, ...], at: float) -> None:
        for change in changes:
            enter(change.task, change.state, change.time if by_time else at)

    apply(trace.initial, origin)
    for number, step in enumerate(trace.steps, start=1):
        start, end = (step.start, step.end) if by_time else (number - 0.5, number + 0.5)
        apply(step.before, start)
        enter(step.task, "running", start)
        apply(step.changes, end)
        if step.stop == "call":
            layout.marks["call"].append(Mark(step.task, (start + end) / 2, step.call))
        for kind, targets in (("fork", step.forked), ("kill", step.killed)):
            layout.arrows[kind] += [Arrow(step.task, each, end) for each in targets]

    if not by_time and trace.outcome == "deadlock":
        layout.end += max(1, len(trace.steps) // 8)  # room to show the endless waits
    elif trace.outcome == "deadlock":
        layout.end += (layout.end - layout.start) / 8 or 1
    for task in list(since):
        enter(task, "ready", layout.end)
    return layout
