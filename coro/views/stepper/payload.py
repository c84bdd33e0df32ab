"""A trace as the renderer reads it (see `renderer/run.js`)."""

import json
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from coro.observe.messages import say
from coro.observe.trace import Change, Resource, Splice, Stack, Step, Trace
from coro.observe.values.reprs import shorten
from coro.views.palette import task_colour
from coro.views.prose import Names, Part, moment, parts, plain
from coro.views.sentences import (
    has_value,
    is_pipeline,
    sentences,
    time_after,
    unstarted,
    waiting_until,
)
from coro.views.stepper.alarms import Alarm, banners, deadlock, failure, interrupt
from coro.views.stepper.highlight import highlight
from coro.views.stepper.shape import (
    SLOTS_IN_A_CHANNEL,
    Shape,
    card_rows,
    file_names,
    shape_of,
)
from coro.views.stepper.terminal import Terminal

MAX_STEPS = 50_000
MAX_TASKS = 1_000

# Prints are cut to a share of this, so that a flood of them cannot swamp the page.
PRINTED_CHARACTERS = 1_000_000
PRINTED_IN_A_STEP = range(100, 2_000)

State = tuple[int, str, tuple[Part, ...]]  # a task, its state, and what it waits for


class Moment(NamedTuple):
    """The start of a run, or one step. Only what changed is here."""

    sentence: tuple[Part, ...]
    time: str
    changes: tuple[State, ...]
    queue: tuple[Splice, ...]
    printedAfter: str
    task: int | None = None
    before: tuple[State, ...] = ()
    way: str = ""
    stop: str = ""
    wentIn: tuple[str, ...] = ()
    cameOut: tuple[str, ...] = ()
    brief: str = ""
    printed: str = ""
    lines: tuple[tuple[int, int], ...] = ()
    stack: Stack = Stack()
    resources: tuple[Resource, ...] = ()
    values: tuple[tuple[int, str], ...] = ()
    alarms: tuple[Alarm, ...] = ()


def check_size(*, steps: int, tasks: int = 0) -> None:
    for size, limit, noun in (steps, MAX_STEPS, "steps"), (tasks, MAX_TASKS, "tasks"):
        if size > limit:
            raise ValueError(
                f"A stepper shows at most {limit:,} {noun}, not {size:,}. Step "
                "through a smaller run: its tasks will behave in the same way."
            )


def payload(trace: Trace, room_for: Iterable[Shape] = ()) -> dict[str, Any]:
    """All that the renderer needs. Its panes also leave room for `room_for`."""
    check_size(steps=len(trace.steps), tasks=len(trace.tasks))
    names = Names(trace)
    told = sentences(trace)
    shapes = [shape_of(trace), *room_for]
    shape = {measure: max(each[measure] for each in shapes) for measure in shapes[0]}
    longest = max(told, key=lambda sentence: len(plain(sentence)))
    return {
        "tasks": tasks(trace, names),
        "sources": [
            {
                "name": s.function,
                "file": s.file,
                "fileName": name,
                "first": s.first_line,
                "lines": highlight(s.lines),
            }
            for s, name in zip(trace.sources, file_names(trace), strict=True)
        ],
        "moments": pooled(moments(trace, names, told, bool(shape["clock"]))),
        "queue": trace.queue,
        "banners": banners(trace, names),
        "asyncio": trace.asyncio,
        "notes": trace.notes,
        "shape": shape,
        "longest": parts(longest),
    }


def to_json(data: object) -> str:
    """JSON that is safe inside a <script> element."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def tasks(trace: Trace, names: Names) -> list[dict[str, Any]]:
    rows = card_rows(trace)
    fresh = unstarted(trace)
    ranked = any(task.priority for task in trace.tasks)
    numbered = trace.queue != "hidden" or any(s.stop == "call" for s in trace.steps)
    return [
        {
            "id": task.id,
            "name": task.name,
            "label": names.labels[task.id],
            "colour": task_colour(position),
            "facts": [say("task {id}", id=task.id)] * numbered
            + [say("priority {n:g}", n=task.priority)] * ranked,
            "rows": rows[task.id],
            "stack": task.stack,
            "fresh": task.id in fresh,
        }
        for position, task in enumerate(trace.tasks)
    ]


def moments(trace: Trace, names: Names, told: list[str], timed: bool) -> list[Moment]:
    printing = sum(bool(s.printed) + bool(s.printed_after) for s in trace.steps)
    share = PRINTED_CHARACTERS // max(printing, 1)
    share = max(PRINTED_IN_A_STEP.start, min(share, PRINTED_IN_A_STEP.stop))

    terminal = Terminal()

    def shown(printed: str) -> str:
        return printed and cut(terminal.show(printed), share)

    went_in = {
        "start": say("started"),
        "send": say("sent"),
        "throw": say("thrown"),
        "close": say("closed"),
    }
    came_out = {
        "yield": say("yielded"),
        "call": say("system call"),
        "await": say("awaits"),
        "return": say("returned"),
        "raise": say("raised"),
        "resume": say("asks"),
    }
    shown_as = {"blocked": "paused"} if is_pipeline(trace) else {}

    def states(changes: Iterable[Change]) -> tuple[State, ...]:
        return tuple(
            (c.task, shown_as.get(c.state, c.state), parts(waiting_until(c, names)))
            for c in changes
        )

    start = Moment(
        sentence=parts(told[0]),
        time=moment(min((change.time for change in trace.initial), default=0)),
        changes=states(trace.initial),
        queue=(Splice(0, 0, trace.initial_queue),),
        printedAfter=shown(trace.printed_before),
        resources=tuple(map(as_drawn, trace.earlier.resources)),
    )
    found = [start] + [
        Moment(
            sentence=parts(sentence),
            time=moment(time_after(step)) if timed else "",
            changes=states(step.changes),
            queue=step.queue,
            printed=shown(step.printed),
            printedAfter=shown(step.printed_after),
            task=step.task,
            before=states(step.before),
            way=step.way,
            stop=step.stop,
            wentIn=(went_in[step.way], step.sent * (step.way in ("send", "throw"))),
            cameOut=(came_out[step.stop], step.value),
            brief=brief(step),
            lines=step.lines,
            stack=step.stack,
            resources=tuple(map(as_drawn, step.resources)),
            values=step.values,
            alarms=failure(step, names),
        )
        for step, sentence in zip(trace.steps, told[1:], strict=True)
    ]
    found[-1] = found[-1]._replace(alarms=deadlock(trace, names) + found[-1].alarms)
    if signal := trace.signal:
        alarms = interrupt(signal, names) + found[signal.step].alarms
        found[signal.step] = found[signal.step]._replace(alarms=alarms)
    return found


def as_drawn(resource: Resource) -> Resource:
    """A page is shared for what it shows, so it holds no item that has no slot."""
    kind = "channel" if resource.kind == "queue" else resource.kind
    return resource._replace(kind=kind, items=resource.items[:SLOTS_IN_A_CHANNEL])


def cut(printed: str, limit: int) -> str:
    if len(printed) <= limit:
        return printed
    kept = printed[:limit].rpartition("\n")[0] or printed[:limit]
    rest = say("[{n:,} more characters are not shown]", n=len(printed) - len(kept))
    return f"{kept}\n{rest}\n"


def brief(step: Step) -> str:
    """A word for the step's span in the timeline."""
    if step.stop == "yield" and has_value(step.value):
        return shorten(step.value, 24)
    return step.call


def pooled(rows: list[Moment]) -> dict[str, Any]:
    """A table in which each value is written once, since most steps are much alike."""
    pool: dict[Hashable, int] = {}
    places = [[pool.setdefault(value, len(pool)) for value in row] for row in rows]
    return {"fields": Moment._fields, "pool": list(pool), "rows": places}
