"""What a blocked asyncio task waits for, read from the end of its chain of awaits."""

import asyncio
import math
from itertools import takewhile
from types import FunctionType
from typing import Any
from weakref import WeakSet

from coro.aio import private
from coro.aio.following.tasks import Tasks
from coro.observe.facts import Wait, WaitKind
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


def awaited(task: asyncio.Task[Any], links: list[Link]) -> tuple[WaitKind, Any]:
    """The kind of its wait, and the real thing, such as a lock or some futures."""
    frames = (frame for _, frame in reversed(links))
    unshown = list(takewhile(lambda f: not is_shown(f.f_code.co_filename), frames))
    kind: WaitKind = "task"
    thing, package = private.awaited_by(task), ""
    for frame in reversed(unshown):
        if not private.is_asyncios(frame):
            name = frame.f_globals.get("__name__", "").split(".")[0]
            package = package or ("" if name in ("contextlib", "types") else name)
        elif known := private.wait_in(frame):
            kind, thing = known[0], variables(frame).get(known[1])
            # A condition's waiter that has been notified waits for the lock.
            if kind != "condition":
                break
    if kind == "task":
        kind, thing = _on_future(private.unshielded(thing))
    elif kind in ON_TASKS:
        thing = private.members(thing)
    # A library's own locks and futures would tell the reader nothing.
    if package and kind not in (*OUTSIDE, *ON_TASKS):
        return "library", package
    return kind, thing


def _on_future(future: Any) -> tuple[WaitKind, Any]:
    if isinstance(future, private.TASKS):
        return "task", [future]
    if (children := private.gathered_by(future)) is not None:
        return "gather", children
    if private.is_for_a_thread(future):
        return "process" if future in IN_PROCESSES else "thread", None
    return "future", future


def as_fact(
    kind: WaitKind, thing: Any, links: list[Link], tasks: Tasks, zero: float
) -> Wait:
    """A wait on anything but a primitive, for a trace whose time starts at `zero`."""
    if kind == "sleep" and (until := thing.when()) < math.inf:
        return Wait(kind, until=round(until - zero, 9))
    if kind in ON_TASKS:
        pending = [future for future in thing if not future.done()]
        if not (named := tasks.among(pending)) and pending:
            inner, _ = _on_future(pending[0])
            return Wait(inner if inner in OUTSIDE else "future")
        return Wait(kind, tasks=tuple(sorted(named)[:MOST_NAMED]))
    if kind == "future":
        return Wait(kind, name_at_line(innermost(links), thing))
    if kind == "library":
        return Wait(kind, thing)
    if kind == "thread" and type(thing) is FunctionType:
        return Wait(kind, thing.__name__)
    if kind in ("readable", "writable") and private.is_pipe(thing):
        return Wait("process")
    return Wait(kind)
