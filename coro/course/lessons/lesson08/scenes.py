"""Making a learner's system call on a scheduler in a given state."""

import inspect
from typing import Any, NamedTuple

from coro.course.authoring import Log, Miss
from coro.course.lessons.lesson08.built import Scheduler, Task
from coro.requests import Steps, is_syscall


class Scene(NamedTuple):
    """A scheduler at the moment of a call, by task id."""

    caller: int
    ready: tuple[int, ...] = ()
    blocked: tuple[int, ...] = ()
    argument: int = 0


def checked(call: Any, log: Log) -> Any:
    log.require(is_syscall(call), "Only a subclass of `SysCall` is carried out.")
    log.require(
        not inspect.isgeneratorfunction(call.handle),
        "`handle` is a plain method that the scheduler calls, so it cannot yield.",
    )
    return call


def diagnose_call(miss: Miss) -> str | None:
    """The mistakes that any system call can make with the scheduler."""
    error = miss.error
    if isinstance(error, NotImplementedError):
        return "The class has no `handle` of its own. Is the `def` inside the class?"
    if not isinstance(error, AttributeError) or not error.name:
        return None
    if type(error.obj) is int:
        return "That is an id, not a task. The keys of `scheduler.tasks` are the ids."
    if error.name in ("close", "send", "throw") and isinstance(error.obj, Task):
        return f"`{error.name}` is a method of the task's generator, `task.coroutine`."
    for name, holder in ("scheduler", Scheduler()), ("task", Task(0, idle())):
        if hasattr(holder, error.name) and error.obj is not None:
            return f"`{error.name}` belongs to a {name}, and that object is not one."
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
        scheduler.tasks == tasks,
        "The call changed `scheduler.tasks`, but no task has started or ended.",
    )
    log.require(
        sorted(task.id for task in scheduler.blocked) == sorted(scene.blocked),
        "The call changed `scheduler.blocked`, but no wait has begun or ended.",
    )
    return caller.send_value, [task.id for task in scheduler.ready][:-1]
