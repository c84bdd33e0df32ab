"""A system call that only looks."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson08.built import GIVEN
from coro.course.lessons.lesson08.scenes import Scene, diagnose_call, perform


def probe(answer: Any, scene: Scene, log: Log) -> None:
    ids, queue = perform(answer(), scene, log)
    log.require(
        queue == list(scene.ready),
        say("`Others` only looks. It should leave the ready queue as it is."),
    )
    log.value(say("the answer"), ids)


def diagnose(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return diagnose_call(miss)
    if node := clues.first(miss, "return _.sort()", "return _.remove(_)"):
        return say(
            "In {piece}, `{method}` returns `None`. Call it first, and then return "
            "the list.",
            piece=clues.at(node),
            method=node.value.func.attr,
        )
    if not isinstance(miss.actual, list):
        return say("The answer is what `handle` returns. Is that always a list?")
    if miss.case.caller in miss.actual:
        return say(
            "The caller is in your answer. Do you keep only the ids that differ from "
            "`task.id`?"
        )
    if miss.case.blocked and miss.actual == sorted(miss.case.ready):
        return say("A blocked task is live too, though it is not in the ready queue.")
    return None


OTHER_TASKS = Exercise(
    "other_tasks",
    code="""
    class Others(SysCall):
        def handle(self, task, scheduler):
            return sorted(id for id in scheduler.tasks if id != task.id)
    """,
    given=GIVEN,
    cases={
        "task 1, alone": Scene(1),
        "task 2 asks; 1 and 4 are ready": Scene(2, (1, 4)),
        "task 2 asks; the queue holds 5, 8, 1": Scene(2, (5, 8, 1)),
        "task 3 asks; 7 is ready, and 1 is blocked": Scene(3, (7,), (1,)),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`handle` is given the caller as `task`. What it returns is the answer.",
        "The scheduler has two collections of tasks. Which holds the blocked ones too?",
    ],
    why="""
    `scheduler.tasks` holds every live task, whether it is ready, blocked or making
    this very call, so only the caller has to be left out. The ready queue would miss
    the blocked ones. The answer is a new list, so the caller can do anything with it,
    and the scheduler's table does not change.
    """,
)
