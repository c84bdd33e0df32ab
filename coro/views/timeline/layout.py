"""What a timeline draws, worked out from a trace: spans, marks and arrows."""

from collections import defaultdict
from typing import Literal, NamedTuple

from coro.observe import wording
from coro.observe.trace import ENDED, Change, Outcome, Trace

Axis = Literal["steps", "time"]
Window = tuple[float, float]

Span = tuple[int, float, float]  # a task, and where its state starts and ends
Mark = tuple[int, float, str]  # a task, a place, and the name of its call if any
Arrow = tuple[int, int, float]  # a task, its target, and a place


class Layout(NamedTuple):
    """All that is drawn. It can go through JSON, and be drawn elsewhere."""

    tasks: list[tuple[int, str]]  # ids and names
    steps: int
    clock: str
    outcome: Outcome
    problem: str
    asyncio: bool
    x: Axis
    start: float
    end: float
    spans: dict[str, list[Span]]  # by state
    marks: dict[str, list[Mark]]  # by "call", or by ending
    arrows: dict[str, list[Arrow]]  # by "fork" or "kill"

    @property
    def headline(self) -> str:
        """What went wrong, if anything did, as plain text."""
        return wording.headline(self.outcome, self.problem).replace("`", "")


def lay_out(trace: Trace, x: Axis) -> Layout:
    """Place the trace along an axis. On "steps", step n is centred on n."""
    by_time = x == "time"
    origin = 0.5
    if by_time:
        times = [each.time for each in trace.initial]
        origin = min([*times, *(step.start for step in trace.steps[:1])], default=0)
    last = origin
    spans: dict[str, list[Span]] = defaultdict(list)
    marks: dict[str, list[Mark]] = defaultdict(list)
    arrows: dict[str, list[Arrow]] = defaultdict(list)
    since: dict[int, tuple[str, float]] = {}

    def enter(task: int, state: str, at: float) -> None:
        nonlocal last
        last = max(last, at)
        if task in since:
            left, start = since.pop(task)
            if at > start or left == "running":
                spans[left].append((task, start, at))
        if state in ENDED:
            marks[state].append((task, at, ""))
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
            marks["call"].append((step.task, (start + end) / 2, step.call))
        for kind, targets in (("fork", step.forked), ("kill", step.killed)):
            arrows[kind] += [(step.task, each, end) for each in targets]

    if not by_time and trace.deadlock:
        last += max(1, len(trace.steps) // 8)  # room to show the endless waits
    elif trace.deadlock:
        last += (last - origin) / 8 or 1
    for task in list(since):
        enter(task, "ready", last)
    return Layout(
        tasks=[(task.id, task.name) for task in trace.tasks],
        steps=len(trace.steps),
        clock=trace.clock,
        outcome=trace.outcome,
        problem=trace.problem,
        asyncio=trace.asyncio,
        x=x,
        start=origin,
        end=last,
        spans=spans,
        marks=marks,
        arrows=arrows,
    )
