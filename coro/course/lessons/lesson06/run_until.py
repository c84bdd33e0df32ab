"""Running a scheduler until one task is done."""

from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson05.through_step import diagnose_loop
from coro.course.lessons.lesson06.built import Scheduler
from coro.course.lessons.lesson06.step_order import describe, noting
from coro.observe import Recorder, Trace
from coro.requests import Steps


class Until(NamedTuple):
    steps: dict[str, int]
    target: str
    done_already: bool = False
    returns_none: bool = False


def no_result(steps: Steps) -> Steps:
    yield from steps


def run_case(answer: Any, case: Until, scheduler: Scheduler, tasks: list[Steps]) -> Any:
    tasks = [no_result(task) if case.returns_none else task for task in tasks]
    spawned = dict(zip(case.steps, map(scheduler.spawn, tasks), strict=True))
    while case.done_already and not spawned[case.target].done:
        scheduler.step()
    return answer(scheduler, spawned[case.target])


def probe(answer: Any, case: Until, log: Log) -> None:
    scheduler = Scheduler()
    tasks = [noting(name, steps, log) for name, steps in case.steps.items()]
    log.value(
        say("the value that you return"), run_case(answer, case, scheduler, tasks)
    )
    ids = [task.id for task in scheduler.ready]
    log.value(say("the list of ids in the ready queue afterwards"), ids)


def trace(answer: Any, case: Until) -> Trace:
    scheduler = Scheduler()
    recorder = Recorder(60, ready=lambda: scheduler.ready)
    tasks = [recorder.watch(noting(name, n), name) for name, n in case.steps.items()]
    run_case(answer, case, scheduler, tasks)
    return recorder.trace


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if source.has("_.spawn(task)"):
        return say("`task` is in the scheduler already, so do not spawn it.")
    if source.has("task = _", "while not task.done: ..."):
        return say(
            "Your loop assigns to `task`, so it loses the one that it was given."
        )
    if not miss.error and source.has("task.step()") and not source.mentions("ready"):
        return say(
            "`task.step()` runs the task without the scheduler, so the queue does not "
            "move. Use only `scheduler.step()`."
        )
    if not miss.error and source.has("_.run()"):
        return say("`run()` goes on to finish all the others. Use `step()` in a loop.")
    if miss.kind == "differs" and miss.actual_tag and not miss.expected_tag:
        return say(
            "It takes a step after the task is done. Do you test `task.done` before "
            "each step, even the first? The result may be `None`, so only `done` tells "
            "you."
        )
    return diagnose_loop(miss, "scheduler.step()")


RUN_UNTIL = Exercise(
    "run_until",
    code="""
    def run_until(scheduler, task):
        while not task.done:
            scheduler.step()
        return task.result
    """,
    cases={
        "until `a`, of 2 steps, beside `b`, of 4": Until({"a": 2, "b": 4}, "a"),
        "until `a`, of 3 steps, alone": Until({"a": 3}, "a"),
        "until `b`, where `a`, `b` and `c` take 1, 3 and 5 steps": Until(
            {"a": 1, "b": 3, "c": 5}, "b"
        ),
        "until `a`, which step 1 has finished already, beside `b`": Until(
            {"a": 1, "b": 2}, "a", done_already=True
        ),
        "until `a`, of 2 steps, which returns `None`, beside `b`, of 4": Until(
            {"a": 2, "b": 4}, "a", returns_none=True
        ),
        "until `b`, where `a`, `b` and `c` take 4, 2 and 4 steps": Until(
            {"a": 4, "b": 2, "c": 4}, "b"
        ),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    trace=trace,
    hints=[
        "`run` is a loop that calls `step`. You need the same loop with another "
        "condition.",
        "Watch the task, but step the scheduler.",
    ],
    why="""
    The scheduler still chooses each turn, so the schedule is the start of the one that
    `run` would give, and a later `run` goes on from there. The loop cannot hang on an
    empty queue: a task that is not done is always in it.
    """,
)
