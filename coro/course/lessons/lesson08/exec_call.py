"""A system call that replaces its caller's generator."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson08.built import GIVEN, GetPid, Scheduler, Wait
from coro.course.lessons.lesson08.scenes import checked, diagnose_call
from coro.requests import Steps


def probe(answer: Any, neighbour: bool, log: Log) -> None:
    def new() -> Steps:
        log.event("the new generator started")
        log.value("the id that the new generator has", (yield GetPid()), tag="id")
        return "bread"

    def old() -> Steps:
        yield checked(answer(new()), log)
        log.event("the old generator went on")

    def waiter() -> Steps:
        log.event("the other task had its turn")
        log.value("what the waiter gets", (yield Wait(task)))

    scheduler, first = Scheduler(), old()
    task = scheduler.spawn(first)
    if neighbour:
        scheduler.spawn(waiter())
    scheduler.step()
    closed = inspect.getgeneratorstate(first) == "GEN_CLOSED"
    log.value("the old generator", "closed" if closed else "paused", tag="old")
    log.require(
        scheduler.ready.count(task) <= 1,
        "The task is in the ready queue twice. `step` puts the caller back by itself.",
    )
    scheduler.run()
    log.value("the task's result", task.result)


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if told := diagnose_call(miss):
        return told
    if "just-started" in str(miss.error):
        return (
            "The answer goes to whichever generator the task resumes next. That is the "
            "new one, which can be sent only `None`."
        )
    if miss.kind not in ("differs", "missing"):
        return None
    closes = source.find("task.coroutine.close()")
    swaps = source.find("task.coroutine = _")
    if closes and swaps and swaps[0].lineno < closes[0].lineno:
        return "You replace the generator first, so `close` closes the new one."
    if source.has("self.coroutine.close()"):
        return "`self.coroutine` is the new generator. The old one is the task's."
    if source.has("_.spawn(...)"):
        return "`spawn` makes another task. Give the caller's own `Task` the generator."
    if miss.actual_tag == "old":
        if not source.has("_.close()"):
            return "Close the old generator, so that its `finally` blocks run now."
        return "The old generator is still open. Which one does your code close?"
    if not source.has("_.coroutine = _", source.function("handle")) or source.has(
        "self.coroutine = _", source.function("handle")
    ):
        return "The task never gets the new generator. Assign it to `task.coroutine`."
    if source.mentions("done", "end", "blocked", "ready"):
        return (
            "The task has not ended, and stays where it is. Change only its generator."
        )
    return "Does `task.coroutine` get the new generator, with none of it run yet?"


EXEC_CALL = Exercise(
    "exec_call",
    code="""
    class Exec(SysCall):
        def __init__(self, coroutine):
            self.coroutine = coroutine

        def handle(self, task, scheduler):
            task.coroutine.close()
            task.coroutine = self.coroutine
    """,
    given=GIVEN,
    cases={
        "task 1 makes the call, alone": False,
        "task 1 makes the call, and task 2 waits for it": True,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "The id, the place in the table and the waiters all belong to the `Task`. Only "
        "one of its attributes has to change.",
        "Close `task.coroutine`, then replace it. What may the first `send` to a "
        "generator carry?",
    ],
    why="""
    A task and its generator are two things. The scheduler and the waiters hold the
    `Task`, so none of them notices when its generator is swapped. `handle` returns
    `None` because the answer is sent to the new generator, which has not started. As in
    Unix, an `exec` that works never comes back to its caller.
    """,
)
