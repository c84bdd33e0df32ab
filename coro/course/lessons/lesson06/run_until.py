"""Running a scheduler until one task is done."""

from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson06.built import Scheduler
from coro.course.lessons.lesson06.step_order import describe, noting, who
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
    log.value("the value that you return", run_case(answer, case, scheduler, tasks))
    ids = [task.id for task in scheduler.ready]
    log.value("the list of ids in the ready queue afterwards", ids, tag="queue")


def trace(answer: Any, case: Until) -> Trace:
    scheduler = Scheduler()
    recorder = Recorder(60, ready=lambda: scheduler.ready)
    tasks = [recorder.watch(noting(name, n), name) for name, n in case.steps.items()]
    run_case(answer, case, scheduler, tasks)
    return recorder.trace


def diagnose(miss: Miss) -> str | None:
    wanted, seen = who(miss.expected_tag), who(miss.actual_tag)
    if miss.case.returns_none and (seen or miss.kind == "endless"):
        return "A task can end with `None` as its result. Only `done` says it ended."
    if miss.kind == "endless":
        return "Does your loop call `scheduler.step()`, and look at `task.done` anew?"
    if miss.kind == "raised":
        return None
    if miss.expected_tag == "queue" or (wanted and seen):
        return (
            "`task.step()` goes behind the scheduler's back: the queue does not move. "
            "Let `scheduler.step()` choose."
        )
    if seen and miss.case.done_already:
        return "The task was done before you began. Look before the first step too."
    if seen:
        return "The task is done, so stop there. `run()` would finish all the others."
    if wanted:
        return "You stopped too soon. A task may need any number of turns."
    return "Return the task's `result`."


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
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    trace=trace,
    hints=[
        "`run` is a loop round `step`. You need the same loop with another condition.",
        "Watch the task, but step the scheduler.",
    ],
    why="""
    The scheduler still chooses each turn, so the schedule is the start of the one that
    `run` would give, and a later `run` goes on from there. The loop cannot spin on an
    empty queue: a task that is not done is always in it.
    """,
)
