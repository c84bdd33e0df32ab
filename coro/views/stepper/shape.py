"""Which panes a trace needs, and how much room each needs at its fullest.

The renderer sizes itself from this once, so that nothing moves from step to step.
"""

from collections import Counter
from itertools import chain

from coro.observe.trace import Resource, Stack, TaskState, Trace
from coro.views.prose import Names, plain
from coro.views.sentences import has_value, is_pipeline, waiting_until

CARD_COLUMNS = 56  # how many characters fit across a task's card on a laptop
ALARM_ROWS = 9
SLOTS_IN_A_CHANNEL = 6  # as `renderer/waiting.js` draws

Shape = dict[str, float]


def shape_of(trace: Trace) -> Shape:
    """A pane whose measure is 0 or False has nothing to say, and is left out."""
    steps = trace.steps
    listings = [source.lines or ("",) for source in trace.sources]
    cards = sum(rows + 0.5 for rows in card_rows(trace).values())
    alarm = bool(trace.deadlock or trace.signal) or any(
        step.traceback for step in steps
    )
    crossing = any(has_value(step.sent) or has_value(step.value) for step in steps)
    most = fullest(trace)
    names = Names(trace)
    changes = chain(trace.initial, *(step.changes for step in steps))
    waits = (waiting_until(c, names) for c in changes if c.state == "blocked")
    things = [*trace.earlier.resources, *(r for s in steps for r in s.resources)]
    variables = [r for r in things if r.kind == "global"]
    resources = Counter({r.id: r.kind for r in things}.values())
    headings = sum(map(bool, file_names(trace)))
    lanes = len(trace.tasks) > 1 or most["blocked"] or crossing
    return {
        "steps": len(steps),
        "crossing": crossing,
        "clock": clock_matters(trace),
        # These are in rows.
        "code": sum(len(lines) + 0.5 for lines in listings) - 0.5 + headings,
        "cards": max(cards, ALARM_ROWS * alarm),
        "lanes": len(trace.tasks) if lanes else 0,
        "output": len(trace.output.removesuffix("\n").split("\n")) * bool(trace.output),
        # These are the most items that a strip has at once.
        "ready": most["ready"] if trace.queue != "hidden" else 0,
        "blocked": 0 if is_pipeline(trace) else most["blocked"],
        "locks": resources["lock"],
        "semaphores": resources["semaphore"],
        "events": resources["event"],
        "channels": resources["channel"] + resources["queue"],
        "globals": resources["global"],
        # These are the longest texts of their kinds, in characters.
        "columns": max((len(line) for lines in listings for line in lines), default=0),
        "variable": max((len(r.name + r.items[0]) for r in variables), default=0),
        "label": max(map(len, names.labels.values()), default=0),
        "wait": max((len(plain(wait, "")) for wait in waits), default=0),
        "resource": max((length(r) for r in things if r.kind != "global"), default=0),
    }


def file_names(trace: Trace) -> list[str]:
    """One for each source. The name of the only file would tell nothing."""
    has_several = len({source.file for source in trace.sources}) > 1
    return [source.file_name * has_several for source in trace.sources]


def length(resource: Resource) -> int:
    if resource.kind not in ("channel", "queue"):
        return len(resource.name)
    slots = min(resource.capacity or resource.size or 1, SLOTS_IN_A_CHANNEL)
    contents = slots * (max(map(len, resource.items), default=1) + 2)
    return (
        len(resource.name) + contents + len(", 10 not done") * bool(resource.unfinished)
    )


def fullest(trace: Trace) -> Counter[TaskState]:
    """The most tasks that are in each state at one moment."""
    states: dict[int, TaskState] = {}
    now: Counter[TaskState] = Counter()
    most: Counter[TaskState] = Counter()
    for changes in (trace.initial, *(s.before + s.changes for s in trace.steps)):
        for change in changes:
            if change.task in states:
                now[states[change.task]] -= 1
            states[change.task] = change.state
            now[change.state] += 1
        most |= now
    return most


def card_rows(trace: Trace) -> dict[int, int]:
    """About how many rows each task's card takes at its tallest."""
    files = file_names(trace)

    def rows(stack: Stack) -> int:
        widths = (
            len(trace.sources[frame.source].function) * (stack.depth > 1)
            + len(f" line {frame.line}")
            + len(files[frame.source])
            + sum(len(name) + len(value) + 5 for name, value in frame.locals)
            for frame in stack.frames
        )
        return 1 + sum(1 + width // CARD_COLUMNS for width in widths)

    tallest = {task.id: rows(task.stack) for task in trace.tasks}
    for step in trace.steps:
        tallest[step.task] = max(tallest[step.task], rows(step.stack))
    return tallest


def clock_matters(trace: Trace) -> bool:
    """Whether the time tells the reader anything that the step's number does not."""
    waits = (c.wait for step in trace.steps for c in step.changes if c.wait)
    if any((wait.until, wait.deadline) != (None, None) for wait in waits):
        return True
    return trace.clock == "simulated" and any(
        step.end not in (0, number) for number, step in enumerate(trace.steps, 1)
    )
