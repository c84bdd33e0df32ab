"""Making a learner's system call on a scheduler in a given state."""

import inspect
from collections import deque
from typing import Any, NamedTuple

from coro.course.authoring import Log, Miss, say
from coro.course.lessons.lesson08.built import Scheduler, Task
from coro.requests import Steps, is_syscall


class Scene(NamedTuple):
    """A scheduler at the moment of a call, by task id."""

    caller: int
    ready: tuple[int, ...] = ()
    blocked: tuple[int, ...] = ()
    argument: int = 0


def checked(call: Any, log: Log) -> Any:
    log.require(is_syscall(call), say("Only a subclass of `SysCall` is carried out."))
    log.require(
        not inspect.isgeneratorfunction(call.handle),
        say("`handle` is a plain method that the scheduler calls, so it cannot yield."),
    )
    return call


def diagnose_call(miss: Miss) -> str | None:
    """The mistakes that any system call can make with the scheduler."""
    match miss.error:
        case AttributeError(obj=int()):
            return say(
                "An id was used as a task. `scheduler.ready` holds tasks, and "
                "`scheduler.tasks` gives the task for each id."
            )
        case AttributeError(obj=Task(), name="close" | "send" | "throw" as name):
            return say("`{name}` is a method of `task.coroutine`.", name=name)
    return None


def idle() -> Steps:
    yield


def perform(call: Any, scene: Scene, log: Log) -> tuple[Any, list[int]]:
    """Make the call in that scene. Gives the answer, and the other ids in line."""

    def ask() -> Steps:
        yield checked(call, log)

    scheduler = Scheduler()
    for id in sorted((scene.caller, *scene.ready, *scene.blocked)):
        scheduler.tasks[id] = Task(id, ask() if id == scene.caller else idle())
    tasks = dict(scheduler.tasks)
    scheduler.last_id = max(tasks)
    caller = tasks[scene.caller]
    scheduler.ready += [caller, *(tasks[id] for id in scene.ready)]
    scheduler.blocked = {tasks[id]: caller for id in scene.blocked}
    scheduler.step()
    log.require(
        isinstance(scheduler.ready, deque),
        say("`scheduler.ready` must stay a `deque`, since `step` calls its `popleft`."),
    )
    log.require(
        scheduler.tasks == tasks,
        say("The call changed `scheduler.tasks`, but no task has started or ended."),
    )
    log.require(
        sorted(task.id for task in scheduler.blocked) == sorted(scene.blocked),
        say("The call changed `scheduler.blocked`, but no wait has begun or ended."),
    )
    return caller.send_value, [task.id for task in scheduler.ready][:-1]
