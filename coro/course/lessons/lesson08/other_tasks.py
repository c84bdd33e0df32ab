"""A system call that only looks."""

import ast
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson08.built import GIVEN
from coro.course.lessons.lesson08.scenes import Scene, diagnose_call, perform


def probe(answer: Any, scene: Scene, log: Log) -> None:
    ids, queue = perform(answer(), scene, log)
    log.value("the answer", ids)
    log.value("the ready queue", queue)


def diagnose(miss: Miss) -> str | None:
    if told := diagnose_call(miss):
        return told
    if "instances of 'Task'" in str(miss.error):
        return "That line sorts or compares `Task` objects. Use their ids."
    if miss.kind != "differs":
        return None
    if miss.index:
        return "`Others` only looks. It should leave the ready queue as it is."
    if miss.actual is None:
        if miss.source.has("return _.sort()"):
            return "`sort()` returns `None`. Use `sorted`, which returns the list."
        if miss.source.has("return _.remove(_)"):
            return "`remove` returns `None`. Call it first, and then return the list."
        return "The answer is what `handle` returns. What does it return in this case?"
    if not isinstance(miss.actual, list):
        return "The answer should be a list."
    if not all(isinstance(each, int) for each in miss.actual):
        return "Answer with ids, not with `Task` objects or anything else."
    if miss.case.caller in miss.actual:
        if not miss.source.has("task.id") and not miss.source.has(ast.Compare):
            return "The caller is in the table too. Leave out `task.id`."
        return (
            "The caller is in your answer. Look at your test: does it keep the others, "
            "and compare an id with the caller's id, or a task with the caller?"
        )
    if sorted(miss.actual) == miss.expected:
        return "The right ids, in the wrong order. Put the smallest first."
    if set(miss.actual) == set(miss.case.ready) and not miss.source.mentions("tasks"):
        return (
            "A blocked task is live, but not in the queue. Look in `scheduler.tasks`."
        )
    if set(miss.actual) < set(miss.expected):
        return (
            "Some live tasks are missing. Which does your loop or your test leave out?"
        )
    return "Each live task's id must be there once. Where do your numbers come from?"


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
        "task 2 asks; the queue holds 5, 1, 3": Scene(2, (5, 1, 3)),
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
