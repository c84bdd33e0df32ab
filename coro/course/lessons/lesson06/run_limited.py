"""Taking turns, with only so many tasks under way."""

import ast
from collections import deque
from typing import NamedTuple

from coro.course.authoring import Exercise, Miss, say
from coro.course.lessons.lesson06.built import Scheduler
from coro.course.lessons.lesson06.step_order import describe, probe, queue_slip, trace


class Limited(NamedTuple):
    steps: dict[str, int]
    limit: int


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if (
        isinstance(miss.error, AttributeError)
        and miss.error.name in ("send", "step")
        and source.mentions("Scheduler")
        and isinstance(source.raised_at(miss.error), ast.Call)
    ):
        return say(
            "A scheduler runs tasks. `spawn` takes one generator, makes a `Task` of it "
            "and puts that in the queue. Do you give it each generator?"
        )
    if told := queue_slip(miss):
        return told
    # A step that is lost upsets the order too, but for other reasons than these.
    if miss.kind != "differs" or len(miss.actual_tags) != len(miss.expected_tags):
        return None
    wanted, seen = miss.expected_tag, miss.actual_tag
    so_far = miss.expected_tags[: miss.index]
    under_way = {name for name in so_far if so_far.count(name) < miss.case.steps[name]}
    if seen not in so_far and len(under_way) == miss.case.limit:
        return say(
            "`{name}` started with no place free. When is there room?", name=seen
        )
    let_in = {*so_far, *list(miss.case.steps)[: miss.case.limit]}
    at_the_front = source.mentions("appendleft", "insert")
    if at_the_front and wanted in let_in and seen not in let_in:
        return say("`{name}` is new, so it must join the back of the queue.", name=seen)
    if wanted not in so_far and source.has("_.run()"):
        return say(
            "`run()` finishes all its tasks first. Fill each place as soon as it is "
            "free."
        )
    if seen in so_far and miss.index < miss.case.limit:
        return say("The first `limit` must all start before any has a second step.")
    return None


RUN_LIMITED = Exercise(
    "run_limited",
    code="""
    def run_limited(generators, limit):
        waiting = deque(generators)
        scheduler = Scheduler()
        while waiting or scheduler.ready:
            while waiting and len(scheduler.ready) < limit:
                scheduler.spawn(waiting.popleft())
            scheduler.step()
    """,
    given={"Scheduler": Scheduler, "deque": deque},
    cases={
        "`a` and `b`, of 2 steps each, with a limit of 1": Limited({"a": 2, "b": 2}, 1),
        "an empty list": Limited({}, 2),
        "`a` and `b`, of 2 steps each, with a limit of 3": Limited({"a": 2, "b": 2}, 3),
        "`a`, `b` and `c`, of 1, 3 and 2 steps, with a limit of 2": Limited(
            {"a": 1, "b": 3, "c": 2}, 2
        ),
        "`a` to `f`, of 4, 1, 3, 1, 2 and 3 steps, with a limit of 3": Limited(
            {"a": 4, "b": 1, "c": 3, "d": 1, "e": 2, "f": 3}, 3
        ),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    trace=trace,
    hints=[
        "Keep two lines: the ready queue, and the generators that wait to be let in.",
        "Between steps, `len(scheduler.ready)` is the number of tasks under way.",
        "Before each `scheduler.step()`, spawn from the waiting line while there is "
        "room. Stop when both lines are empty.",
    ],
    why="""
    Between steps, every task that is under way is in the ready queue, so its length
    says whether a place is free. Filling it before each step fills a place the
    moment a task ends, and `spawn` puts the newcomer at the back. Running the list in
    batches would leave places empty while the slowest of each batch finished.
    """,
)
