"""Checks on what learners hand us, with errors that guess what they meant."""

import inspect
import math
import reprlib
import traceback
from collections.abc import Container
from numbers import Real
from types import CoroutineType, GeneratorType
from typing import Any

from coro import coroutines, requests
from coro.coroutines import Resumable, name_of
from coro.requests import Helper, Request, mark_used
from coro.task import Task

_CAN_RUN = GeneratorType, CoroutineType, Request


def as_coroutine(thing: Any, caller: str) -> Resumable:
    """Return a generator or coroutine, or one that makes a call such as `sleep(1)`."""
    if isinstance(thing, (GeneratorType, CoroutineType)):
        return thing
    if isinstance(thing, Request):
        steps: Any = iter(thing)
        steps.__name__ = name_of(thing)
        return steps  # type: ignore[no-any-return]
    name = name_of(thing)
    if inspect.isasyncgen(thing) or inspect.isasyncgenfunction(thing):
        problem = (
            f"`{name}`, an `async def` with a `yield` in it. Remove the `async`, or "
            "write `await sleep(0)` in place of the `yield`."
        )
    elif callable(thing):
        problem = f"the function `{name}`. Did you mean `{name}()`?"
    elif isinstance(thing, Task):
        problem = f"{thing.label}, which is a task already. Did you mean `wait(task)`?"
    elif isinstance(thing, (list, tuple)) and thing and isinstance(thing[0], _CAN_RUN):
        problem = f"a {name}. Pass its items one by one."
    else:
        problem = (
            f"{reprlib.repr(thing)}. If that is what your function returned, it has "
            "run to its end: it has no `yield` in it, or you have waited for it."
        )
    raise TypeError(f"{caller}() needs a generator, but got {problem}")


def fresh(thing: object, caller: str, taken: Container[Resumable] = ()) -> Resumable:
    """Return `thing` as a coroutine, if it is one that has not started."""
    coroutine = as_coroutine(thing, caller)
    if coroutine in taken:
        raise used_up(coroutine, caller, "been spawned")
    if coroutines.has_ended(coroutine):
        raise used_up(coroutine, caller, "finished")
    if not coroutines.is_new(coroutine):
        raise used_up(coroutine, caller, "started")
    return coroutine


def used_up(coroutine: Resumable, caller: str, how: str) -> ValueError:
    """The error for a generator that is handed over a second time."""
    name = name_of(coroutine)
    return ValueError(
        f"{caller}() needs a new generator, but `{name}` has already {how}. A "
        f"generator runs only once: call `{name}()` again for another."
    )


def excuse(thing: Any, depth: int = 8) -> None:
    """Keep quiet about the requests handed to a coroutine that will now never start."""
    if isinstance(thing, Request):
        mark_used(thing)
        excuse(list(vars(thing).values()), depth)
    elif isinstance(thing, (list, tuple)) and depth:
        for item in thing:
            excuse(item, depth - 1)
    elif isinstance(thing, (GeneratorType, CoroutineType)) and coroutines.is_new(thing):
        excuse(list(coroutines.frame_of(thing).f_locals.values()), depth)


def check_plain(value: object, task: Task) -> None:
    """Refuse a yielded value that looks as if it was meant to do something."""
    name = name_of(value)
    if isinstance(value, (GeneratorType, CoroutineType, Helper)):
        if isinstance(value, Helper):
            mark_used(value)
        problem = (
            f"`{name}(...)` itself, which does not run it. Did you mean "
            f"`yield from {name}(...)`, or `await` in an `async def`?"
        )
    elif callable(value):
        is_generator = inspect.isgeneratorfunction(value)
        problem = (
            f"the function `{name}`, and the scheduler calls nothing but system calls. "
            f"Did you mean `{'yield from' if is_generator else 'yield'} {name}()`?"
        )
    elif inspect.isawaitable(value):
        problem = (
            f"a {type(value).__name__} that belongs to another event loop, such as "
            "asyncio's. Use coro's own calls: `coro.sleep`, not `asyncio.sleep`."
        )
    elif requests.is_syscall(value):
        problem = (
            f"a `{name}`, built on your own SysCall class and not on `coro.SysCall`. "
            "Run it on your own scheduler, or use coro's calls, as in `coro.getpid()`."
        )
    else:
        return
    raise TypeError(f"{task.label} yielded {problem}")


def number(value: Any, name: str, least: float = -math.inf) -> float:
    """Return `value`, if it is a number no smaller than `least`."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, but got {reprlib.repr(value)}.")
    if value != value or value < least:  # Only nan differs from itself.
        bound = "a number" if least == -math.inf else f"{least} or more"
        raise ValueError(f"{name} must be {bound}, but got {value!r}.")
    return value  # type: ignore[return-value]


def whole(value: object, name: str, least: int) -> int:
    """Return `value`, if it is a whole number no smaller than `least`."""
    if not isinstance(value, int):
        shown = reprlib.repr(value)
        raise TypeError(f"{name} must be a whole number, but got {shown}.")
    number(value, name, least)
    return value


def check_has(thing: object, name: str, *attributes: str) -> None:
    """Refuse a policy or clock that is a class, or that lacks part of its job."""
    if isinstance(thing, type):
        raise TypeError(
            f"{name} must be an object, but got the class `{thing.__name__}`. "
            f"Did you mean `{name}={thing.__name__}()`?"
        )
    if missing := [each for each in attributes if not hasattr(thing, each)]:
        raise TypeError(
            f"{name} must have {', '.join(attributes)}, but the {name_of(thing)} "
            f"that you gave has no {' or '.join(missing)}."
        )


def check_setup(policy: Any, clock: object, on_yield: object) -> None:
    """Check a new scheduler's arguments."""
    check_has(policy, "policy", "push", "pop", "__len__")
    check_has(clock, "clock", "now", "tick", "after", "wait_until")
    if len(policy):
        raise ValueError(
            "policy still holds another scheduler's tasks. Give each scheduler a new "
            "one."
        )
    if on_yield is not None and not callable(on_yield):
        raise TypeError("on_yield must be a function that takes (task, value).")


def cannot_step(current: Task | None) -> RuntimeError:
    if current is not None and coroutines.is_running(current.coroutine):
        return RuntimeError(
            f"{current.label} tried to run the scheduler that is running it. To let "
            "the other tasks run, yield."
        )
    return RuntimeError(
        "This scheduler cannot go on, since its last step is half done. If an "
        "interrupt or an error stopped it there, make a new Scheduler."
    )


def raised_in_runtime(error: BaseException) -> bool:
    """Whether it came in the middle of our code, and not of the task's own."""
    ours = True
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__package__") == __package__:
            ours = True
        elif frame.f_code.co_flags & coroutines.RESUMABLE:
            ours = False
    return ours


def id_of(task_or_id: object) -> int:
    """The id of a task, or the id itself."""
    if isinstance(task_or_id, Task):
        return task_or_id.id
    if isinstance(task_or_id, int):
        return task_or_id
    raise TypeError(
        f"task_or_id must be a Task or its id, but got a {type(task_or_id).__name__}. "
        "`spawn` and `yield fork(...)` give you the Task."
    )
