"""What a blocked asyncio task waits for, read from the end of its chain of awaits."""

import asyncio
import math
from collections.abc import Callable, Iterable
from types import FrameType, FunctionType
from typing import Any
from weakref import WeakSet

from coro.aio import private
from coro.aio.following.primitives import kind_of
from coro.aio.following.tasks import Awaited
from coro.observe.facts import Wait, WaitKind, Who
from coro.observe.frames.ownership import is_shown
from coro.observe.frames.stacks import Link
from coro.observe.frames.variables import variables
from coro.observe.values.naming import innermost, name_at_line

MOST_NAMED = 4
ON_TASKS = ("task", "tasks", "gather", "group")
ON_PRIMITIVES = (
    "lock",
    "semaphore",
    "event",
    "condition",
    "barrier",
    "item",
    "room",
    "join",
)
OUTSIDE = ("sleep", "readable", "writable", "socket", "thread", "process")
# The futures of jobs in process pools, which look just like those of threads.
IN_PROCESSES: WeakSet[Any] = WeakSet()


def awaited(task: asyncio.Task[Any], links: list[Link]) -> Awaited:
    frames: list[FrameType] = []  # those below the program's own
    for _, frame in reversed(links):
        if is_shown(frame.f_code.co_filename):
            break
        frames.insert(0, frame)
    package, found = "", None
    for frame in frames:
        if not private.is_asyncios(frame):
            name = frame.f_globals.get("__name__", "").split(".")[0]
            package = package or ("" if name in ("contextlib", "types") else name)
        elif known := private.wait_in(frame):
            found = _in_frame(known[0], variables(frame).get(known[1]), links)
            # A condition's waiter that has been notified waits for the lock.
            if found.kind != "condition":
                break
    if found is None:
        found = _on_future(private.unshielded(private.awaited_by(task)), links)
    # A library's own locks and futures would tell the reader nothing.
    if package and found.kind not in (*OUTSIDE, *ON_TASKS):
        return Awaited("library", name=package)
    return found


def _in_frame(kind: WaitKind, thing: Any, links: list[Link]) -> Awaited:
    if kind == "sleep":
        return Awaited(kind, thing.when())
    if kind == "task":
        return _on_future(private.unshielded(thing), links)
    if kind in ON_TASKS:
        return Awaited(kind, private.members(thing))
    if kind == "thread":
        return Awaited(kind, name=thing.__name__ if type(thing) is FunctionType else "")
    if kind in ("readable", "writable"):
        return Awaited("process" if private.is_pipe(thing) else kind)
    return Awaited(kind, thing)


def _on_future(future: Any, links: list[Link]) -> Awaited:
    if isinstance(future, private.TASKS):
        return Awaited("task", [future])
    if (children := private.gathered_by(future)) is not None:
        return Awaited("gather", children)
    if (kind := _kind_of_future(future)) != "future":
        return Awaited(kind)
    return Awaited("future", name=name_at_line(innermost(links), future))


def _kind_of_future(future: Any) -> WaitKind:
    if not private.is_for_a_thread(future):
        return "future"
    return "process" if future in IN_PROCESSES else "thread"


def as_fact(
    found: Awaited, zero: float, who: Callable[[Iterable[Any]], list[Who]]
) -> Wait:
    kind, thing, _ = found
    if kind == "sleep":
        return Wait(kind, until=None if thing == math.inf else round(thing - zero, 9))
    if kind in ON_TASKS:
        pending = [future for future in thing if not future.done()]
        if not (tasks := who(pending)) and pending:
            return Wait(_kind_of_future(pending[0]))
        return Wait(kind, tasks=tuple(sorted(tasks)[:MOST_NAMED]))
    if kind in ON_PRIMITIVES:
        return Wait(kind, on=kind_of(thing))
    return Wait(kind, found.name)
