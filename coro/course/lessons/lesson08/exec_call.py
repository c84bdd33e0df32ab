"""A system call that replaces its caller's generator."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson08.built import GIVEN, GetPid, Scheduler, Wait
from coro.course.lessons.lesson08.scenes import checked, diagnose_call, idle
from coro.requests import Steps


def probe(answer: Any, roles: list[str], log: Log) -> None:
    def program() -> Steps:
        log.event(say("the new generator started"), tag="started")
        log.value(say("the id that the new generator has"), (yield GetPid()))
        return "bread"

    def caller() -> Steps:
        call = checked(answer(new), log)
        answer(idle())  # Each call must keep a generator of its own.
        yield call

    def waiter() -> Steps:
        log.event(say("the other task had its turn"))
        log.value(say("what the waiter gets"), (yield Wait(task)))

    scheduler, old, new = Scheduler(), caller(), program()
    tasks = [scheduler.spawn(old if role == "caller" else waiter()) for role in roles]
    task = tasks[roles.index("caller")]
    for _ in range(task.id - 1):
        scheduler.step()
    blocked = dict(scheduler.blocked)
    scheduler.step()
    log.require(
        inspect.getgeneratorstate(new) != "GEN_CLOSED",
        say(
            "Your code closed the new generator. The old one is `task.coroutine`, "
            "until you replace it."
        ),
    )
    log.require(
        inspect.getgeneratorstate(old) == "GEN_CLOSED",
        say("Close the old generator, so that its `finally` blocks run now."),
    )
    log.require(
        scheduler.last_id == len(tasks),
        say("`spawn` makes another task. Give the caller's own `Task` the generator."),
    )
    log.require(
        scheduler.ready.count(task) <= 1,
        say("The task is in the ready queue twice. `step` puts the caller back."),
    )
    log.require(
        task in scheduler.ready
        and task.id in scheduler.tasks
        and scheduler.blocked == blocked,
        say(
            "The task should stay live and ready, and its waiters should go on "
            "waiting. Change only its generator."
        ),
    )
    scheduler.run()
    log.value(say("the task's result"), task.result)


def diagnose(miss: Miss) -> str | None:
    if "just-started" in str(miss.error):
        return say(
            "The answer goes to whichever generator the task resumes next. That is "
            "the new one, which can be sent only `None`."
        )
    if miss.kind == "differs" and miss.expected_tag == "started":
        return say("The task's next step runs whatever `task.coroutine` then holds.")
    return diagnose_call(miss)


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
        "task 1 makes the call, alone": ["caller"],
        "task 1 makes the call, and task 2 waits for it": ["caller", "waiter"],
        "task 2 makes the call, while task 1 is waiting for it": ["waiter", "caller"],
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
