"""Taking turns, with only so many tasks under way."""

import inspect
from collections import deque
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson06.built import Scheduler
from coro.course.lessons.lesson06.step_order import describe, names, noting, who
from coro.observe import Recorder, Trace


class Limited(NamedTuple):
    steps: dict[str, int]
    limit: int


def probe(answer: Any, case: Limited, log: Log) -> None:
    answer([noting(name, n, log) for name, n in case.steps.items()], case.limit)


def trace(answer: Any, case: Limited) -> Trace:
    recorder = Recorder(60)
    tasks = [recorder.watch(noting(name, n), name) for name, n in case.steps.items()]
    answer(tasks, case.limit)
    return recorder.trace


def diagnose(miss: Miss) -> str | None:
    if inspect.isgeneratorfunction(miss.answer):
        return "With a `yield` in it, `run_limited` runs nothing when it is called."
    if isinstance(miss.error, IndexError):
        return "The list can run out before the queue is full."
    if isinstance(miss.error, StopIteration):
        return "`next` raises `StopIteration` when a generator ends. Catch it."
    if miss.kind == "missing":
        return "Go on while any generator is in the queue or has yet to join it."
    if miss.kind != "differs":
        return None
    wanted, seen = who(miss.expected_tag), who(miss.actual_tag)
    so_far = names(miss.expected_tags[: miss.index])
    under_way = {name for name in so_far if so_far.count(name) < miss.case.steps[name]}
    if seen not in so_far and len(under_way) == miss.case.limit:
        return f"`{seen}` started with no place free. Let one in only when one ends."
    if seen not in so_far:
        return (
            f"`{seen}` jumped the queue. A newcomer comes from the front of the list, "
            "and joins the back of the queue."
        )
    if wanted not in so_far:
        return (
            f"There was room for `{wanted}`. Fill each place as soon as it is free, "
            "without waiting for the others or for the end of the round."
        )
    return "Those that are under way must keep taking turns, in the same order."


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
    says whether a place is free. Topping it up before each step fills a place the
    moment a task ends, and `spawn` puts the newcomer at the back. Running the list in
    batches would leave places empty while the slowest of each batch finished.
    """,
)
