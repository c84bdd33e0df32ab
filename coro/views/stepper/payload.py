"""A trace as the renderer reads it (see `renderer/run.js`)."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import asdict
from itertools import cycle
from typing import Any, NamedTuple

from coro.observe.reprs import shorten
from coro.observe.trace import Change, Resource, Splice, Stack, Step, Trace, count
from coro.views.palette import TASK_COLOURS
from coro.views.prose import Names, Part, moment, parts, plain
from coro.views.sentences import has_value, is_pipeline, sentences, time_after, waiting
from coro.views.stepper.highlight import highlight
from coro.views.stepper.shape import Shape, card_rows, shape_of

MAX_STEPS = 50_000
MAX_TASKS = 1_000

# Prints are cut to a share of this, so that a flood of them cannot swamp the page.
PRINTED_CHARACTERS = 1_000_000
PRINTED_IN_A_STEP = range(100, 2_000)

WENT_IN = {"start": "started", "send": "sent", "throw": "thrown", "close": "closed"}
CAME_OUT = {
    "yield": "yielded",
    "call": "system call",
    "return": "returned",
    "raise": "raised",
    "resume": "asks",
}

State = tuple[int, str, tuple[Part, ...]]  # a task, its state, and what it waits for
Alarm = tuple[str, str, tuple[tuple[Part, ...], ...]]  # a kind, a heading, and lines


class Moment(NamedTuple):
    """The start of a run, or one step. Only what changed is here."""

    sentence: tuple[Part, ...]
    time: str
    changes: tuple[State, ...]
    queue: tuple[Splice, ...]
    printedAfter: str
    task: int | None = None
    before: tuple[State, ...] = ()
    wentIn: tuple[str, ...] = ()
    cameOut: tuple[str, ...] = ()
    brief: str = ""
    printed: str = ""
    lines: tuple[tuple[int, int], ...] = ()
    stack: Stack = Stack()
    resources: tuple[Resource, ...] = ()
    alarm: Alarm | None = None


def check_size(*, steps: int, tasks: int = 0) -> None:
    for size, limit, noun in (steps, MAX_STEPS, "step"), (tasks, MAX_TASKS, "task"):
        if size > limit:
            raise ValueError(
                f"A stepper shows at most {count(limit, noun)}, not {size:,}. Step "
                "through a smaller run: its tasks will behave in the same way."
            )


def payload(trace: Trace, room_for: Shape | None = None) -> dict[str, Any]:
    """All that the renderer needs. Its panes also leave room for `room_for`."""
    check_size(steps=len(trace.steps), tasks=len(trace.tasks))
    names = Names(trace)
    told = sentences(trace)
    shape = shape_of(trace) | room_for if room_for else shape_of(trace)
    longest = max(told, key=lambda sentence: len(plain(sentence)))
    return {
        "tasks": tasks(trace, names),
        "sources": [
            {"name": s.function, "first": s.first_line, "lines": highlight(s.lines)}
            for s in trace.sources
        ],
        "moments": pooled(moments(trace, names, told, shape.clock)),
        "queue": trace.queue,
        "problem": problem(trace, names),
        "notes": trace.notes,
        "shape": asdict(shape) | {"longest": parts(longest)},
    }


def to_json(data: object) -> str:
    """JSON that is safe inside a <script> element."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def tasks(trace: Trace, names: Names) -> list[dict[str, Any]]:
    rows = card_rows(trace)
    ranked = any(task.priority for task in trace.tasks)
    numbered = trace.queue != "hidden" or any(s.stop == "call" for s in trace.steps)
    return [
        {
            "id": task.id,
            "label": names.labels[task.id],
            "colour": colour,
            "facts": [f"task {task.id}"] * numbered
            + [f"priority {task.priority:g}"] * ranked,
            "rows": rows[task.id],
            "stack": task.stack,
        }
        for task, colour in zip(trace.tasks, cycle(TASK_COLOURS))
    ]


def moments(trace: Trace, names: Names, told: list[str], timed: bool) -> list[Moment]:
    printing = sum(bool(s.printed) + bool(s.printed_after) for s in trace.steps)
    share = PRINTED_CHARACTERS // max(printing, 1)
    share = max(PRINTED_IN_A_STEP.start, min(share, PRINTED_IN_A_STEP.stop))

    words = {"blocked": "paused"} if is_pipeline(trace) else {}

    def states(changes: Iterable[Change]) -> tuple[State, ...]:
        return tuple(
            (c.task, words.get(c.state, c.state), parts(waiting(c, names)))
            for c in changes
        )

    start = Moment(
        sentence=parts(told[0]),
        time=moment(min((change.time for change in trace.initial), default=0)),
        changes=states(trace.initial),
        queue=(Splice(0, 0, trace.initial_queue),),
        printedAfter=cut(trace.printed_before, share),
    )
    found = [start] + [
        Moment(
            sentence=parts(sentence),
            time=moment(time_after(step)) if timed else "",
            changes=states(step.changes),
            queue=step.queue,
            printedAfter=cut(step.printed_after, share),
            task=step.task,
            before=states(step.before),
            wentIn=(WENT_IN[step.way], step.sent * (step.way in ("send", "throw"))),
            cameOut=(CAME_OUT[step.stop], step.value),
            brief=brief(step),
            printed=cut(step.printed, share),
            lines=step.lines,
            stack=step.stack,
            resources=step.resources,
            alarm=failure(step, names),
        )
        for step, sentence in zip(trace.steps, told[1:], strict=True)
    ]
    if trace.outcome == "deadlock":
        found[-1] = found[-1]._replace(alarm=deadlock(trace, names))
    return found


def cut(printed: str, limit: int) -> str:
    if len(printed) <= limit:
        return printed
    kept = printed[:limit].rpartition("\n")[0] or printed[:limit]
    return f"{kept}\n[{len(printed) - len(kept):,} more characters are not shown]\n"


def brief(step: Step) -> str:
    """A word for the step's span in the timeline."""
    if step.stop == "yield" and has_value(step.value):
        return shorten(step.value, 24)
    return step.call


def failure(step: Step, names: Names) -> Alarm | None:
    if not step.traceback:
        return None
    lines = tuple((line,) for line in step.traceback.splitlines())
    return "traceback", f"{names.labels[step.task]} failed", lines


def deadlock(trace: Trace, names: Names) -> Alarm:
    first, *waits = names.marked(trace.problem).splitlines()
    return "waits", "Deadlock", tuple(parts(line.strip()) for line in waits or [first])


def problem(trace: Trace, names: Names) -> dict[str, Any] | None:
    """What the stepper says before all else, and the step at which it shows."""
    if trace.outcome == "finished":
        return None
    at = len(trace.steps)
    words = names.marked(shorten(trace.problem.splitlines()[0], 300))
    if trace.outcome == "deadlock":
        text = "This run ends in a deadlock."
    elif trace.outcome == "failed":
        # A failure that a waiter received is no problem, and so is not named.
        failures = (
            number
            for number, step in enumerate(trace.steps, 1)
            if step.traceback and names.task(step.task) in words
        )
        at, text = next(failures, at), f"This run has an error: {words}"
    else:
        text = f"This run is not complete: {words}"
    return {"outcome": trace.outcome, "text": parts(text), "step": at}


def pooled(rows: list[Moment]) -> dict[str, Any]:
    """A table in which each value is written once, since most steps are much alike."""
    pool: dict[Hashable, int] = {}
    places = [[pool.setdefault(value, len(pool)) for value in row] for row in rows]
    return {"fields": Moment._fields, "pool": list(pool), "rows": places}
