"""All that we need of asyncio's private names, so that a new Python breaks one file."""

import asyncio
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from inspect import getclosurevars
from traceback import FrameSummary, format_list
from types import BuiltinMethodType, FrameType, MethodType, SimpleNamespace
from typing import Any, Literal

from coro.observe.facts import WaitKind

_FOLDER = os.path.dirname(asyncio.__file__)

# The functions in which a task waits: what for, and the local variable that tells more.
_WAITS: dict[str, tuple[WaitKind, str]] = {
    "sleep": ("sleep", "h"),
    "Lock.acquire": ("lock", "self"),
    "Semaphore.acquire": ("semaphore", "self"),
    "Event.wait": ("event", "self"),
    "Condition.wait": ("condition", "self"),
    "Barrier.wait": ("barrier", "self"),
    "Queue.get": ("item", "self"),
    "Queue.put": ("room", "self"),
    "Queue.join": ("join", "self"),
    "TaskGroup.__aexit__": ("group", "self"),
    "_wait": ("tasks", "fs"),
    "_cancel_and_wait": ("task", "fut"),
    "as_completed.<locals>._wait_for_one": ("tasks", ""),
    "_AsCompletedIterator._wait_for_one": ("tasks", ""),
    "to_thread": ("thread", "func"),
    "Process.wait": ("process", ""),
    "Process.communicate": ("process", ""),
    "BaseEventLoop.subprocess_exec": ("process", ""),
    "BaseEventLoop.subprocess_shell": ("process", ""),
    "StreamReader._wait_for_data": ("readable", "self"),
    "StreamWriter.drain": ("writable", "self"),
    "StreamWriter.wait_closed": ("socket", ""),
    "Server.serve_forever": ("socket", ""),
    "Server.wait_closed": ("socket", ""),
    "BaseEventLoop.create_connection": ("socket", ""),
    "BaseEventLoop.create_server": ("socket", ""),
    "BaseEventLoop._create_connection_transport": ("socket", ""),
}
if sys.version_info < (3, 12):  # later, it runs the coroutine in the caller's task
    _WAITS["wait_for"] = ("task", "fut")

TASKS = asyncio.Task, vars(asyncio.tasks)["_PyTask"]
_END_SLEEP = vars(asyncio.futures)["_set_result_unless_cancelled"]
_STEPS = {"task_wakeup", "__step", "__wakeup"}

# The functions that cancel a task on the program's behalf.
CANCELLERS = {
    "Timeout._on_timeout": "timeout",
    "_cancel_and_wait": "wait_for",
    "TaskGroup._on_task_done": "group",
    "TaskGroup.__aexit__": "group",
    "_cancel_all_tasks": "shutdown",
    "Runner._on_sigint": "interrupt",
    "Handle._run": "callback",
}


@contextmanager
def outside_the_running_loop(*, set_again: bool = True) -> Iterator[None]:
    """Let a second loop run where one is running already, as in a notebook's cell.

    `set_again` makes the first the thread's loop again, as `asyncio.run` unsets it.
    """
    loop = asyncio._get_running_loop()
    if loop is None:
        try:
            yield
        finally:
            # A check can stop a learner's own loop before its `finally` does this.
            asyncio._set_running_loop(None)
        return
    # From Python 3.14 a thread has one current task, whichever loop it is on.
    if task := asyncio.current_task(loop):
        asyncio.tasks._leave_task(loop, task)
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
        if set_again:
            asyncio.set_event_loop(loop)
        if task:
            asyncio.tasks._enter_task(loop, task)


running_loop = asyncio._get_running_loop
# `signal.getsignal` is too slow for each pass of a loop.
handler_of: Callable[[int], Any] = vars(signal)["_signal"].getsignal


def current_task() -> asyncio.Task[Any] | None:
    """The task whose code is running in this thread, if one is."""
    loop = running_loop()
    return asyncio.current_task(loop) if loop else None


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    """Give a class or a module another attribute for a while."""
    original = vars(owner).get(name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if original is None:
            delattr(owner, name)
        else:
            setattr(owner, name, original)


@contextmanager
def with_no_loop_set() -> Iterator[None]:
    """Start as a new process does, and then give the thread its loop back."""
    # Until Python 3.16 a policy holds that loop, and None stands for a new, usual one.
    names = vars(asyncio.events)
    with ExitStack() as undo:
        undo.callback(names.update, _event_loop_policy=names.get("_event_loop_policy"))
        names.update(_event_loop_policy=None)
        if sys.version_info >= (3, 14):  # earlier, to ask for the loop is to make one
            earlier = None
            with suppress(RuntimeError):
                earlier = asyncio.get_event_loop()
            undo.callback(asyncio.set_event_loop, earlier)
            asyncio.set_event_loop(None)
        yield


def make_loops_with(factory: Callable[[], asyncio.AbstractEventLoop]) -> None:
    """From now on, have `asyncio.run` and its kin use these loops."""
    vars(asyncio.events).update(new_event_loop=factory, _event_loop_policy=None)
    vars(asyncio).update(new_event_loop=factory)


@contextmanager
def telling_of_unawaited(tell: Callable[[Any], None]) -> Iterator[None]:
    """Hear of each coroutine that is dropped unstarted, even with warnings off."""

    def warn(coroutine: Any) -> None:
        tell(coroutine)
        # To call the original would have this frame take the blame.
        text = f"coroutine '{coroutine.__qualname__}' was never awaited\n"
        if origin := coroutine.cr_origin:
            text += "Coroutine created at (most recent call last)\n"
            text += "".join(format_list([FrameSummary(*at) for at in origin[::-1]]))
        warnings.warn(text.rstrip("\n"), RuntimeWarning, stacklevel=2, source=coroutine)

    with replaced(warnings, "_warn_unawaited_coroutine", warn):
        yield


# Frames


def is_asyncios(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(_FOLDER)


def wait_in(frame: FrameType) -> tuple[WaitKind, str] | None:
    """What a task that is parked in this frame of asyncio's waits for."""
    name = frame.f_code.co_qualname
    return ("socket", "") if ".sock_" in name else _WAITS.get(name)


def refusal_in(frame: FrameType) -> Literal["no loop", "nested"] | None:
    """Why asyncio raised a RuntimeError in this frame, if it would not run a loop."""
    name = frame.f_code.co_name.lstrip("_") if is_asyncios(frame) else ""
    if name == "get_event_loop":
        return "no loop"
    return "nested" if name == "check_running" else None


# Tasks and futures


def task_stepped_by(callback: Any) -> Any:
    """The task, if the callback is one that runs a task's next step."""
    kind = type(callback)
    if kind is BuiltinMethodType or kind is MethodType:
        is_step = getattr(callback, "__name__", "") in _STEPS
    else:
        is_step = kind.__name__ == "TaskStepMethWrapper"
    return callback.__self__ if is_step else None


def is_housekeeping(task: asyncio.Task[Any]) -> bool:
    """Whether it is one of the two with which `asyncio.run` closes its loop."""
    return getattr(task.get_coro(), "__qualname__", "") in (
        "BaseEventLoop.shutdown_asyncgens",
        "BaseEventLoop.shutdown_default_executor",
    )


def _callback(future: Any, name: str) -> Any:
    found = (callback for callback, _ in getattr(future, "_callbacks", None) or ())
    return next((c for c in found if getattr(c, "__name__", "") == name), None)


def is_main(task: asyncio.Task[Any]) -> bool:
    """Whether the loop runs until this task is complete."""
    return _callback(task, "_run_until_complete_cb") is not None


def is_for_a_thread(future: object) -> bool:
    return _callback(future, "_call_check_cancel") is not None


def awaited_by(task: Any) -> Any:
    """The future on which it is blocked."""
    return task._fut_waiter


def unshielded(future: Any) -> Any:
    """What `shield` was given, if this future came from it."""
    callback = _callback(future, "_outer_done_callback")
    return future if callback is None else getclosurevars(callback).nonlocals["inner"]


def gathered_by(future: Any) -> list[Any] | None:
    is_gather = type(future).__name__ == "_GatheringFuture"
    return future._children if is_gather else None


def members(group: Any) -> list[Any]:
    """The futures of a TaskGroup, or in a set."""
    return list(getattr(group, "_tasks", group) or ())


def must_cancel(task: Any) -> bool:
    """Whether its next step begins with a CancelledError, whatever wakes it."""
    return bool(task._must_cancel)


# A task can await any object that acts as a future, so these expect nothing of one.


def thrown_into(task: Any, woken_by: object) -> BaseException | None:
    """The exception with which a step begins, once this future has woken the task."""
    was_cancelled = getattr(woken_by, "_state", None) == "CANCELLED"
    if not was_cancelled and not task._must_cancel:
        return error_of(woken_by)
    message = getattr(woken_by if was_cancelled else task, "_cancel_message", None)
    return asyncio.CancelledError(*[message] * (message is not None))


def error_of(future: object) -> BaseException | None:
    """The exception of a future that is done. To ask for it would count as hearing."""
    return getattr(future, "_exception", None)


def result_of(future: object) -> Any:
    return getattr(future, "_result", None)


def as_step_of(task: Any, callback: Any) -> Any:
    """If the callback is slow, debug mode then names the task."""
    callback.__self__ = task
    return callback


def is_unheard(future: Any) -> bool:
    """Whether nothing has asked for its exception yet."""
    return bool(future._log_traceback)


def being_handed_on(loop: Any) -> set[int]:
    """The id of each argument of a callback that is ready to run."""
    return {id(each) for handle in list(loop._ready) for each in handle._args or ()}


# Locks and queues


def telling_of_takes(
    tell: Callable[[Any, FrameType], None],
) -> AbstractContextManager[None]:
    """Hear whenever `acquire` takes a lock, or a semaphore's place that was free."""
    base = vars(asyncio.locks)["_ContextManagerMixin"]

    def set_attribute(thing: Any, name: str, value: Any) -> None:
        if (caller := sys._getframe(1)).f_code.co_name == "acquire":
            if name == "_locked" or (name == "_value" and value < thing._value):
                tell(thing, caller)
        super(base, thing).__setattr__(name, value)

    return replaced(base, "__setattr__", set_attribute)


def places_in(semaphore: Any) -> int:
    return int(semaphore._value)


def lock_of(condition: Any) -> Any:
    return condition._lock


def store_of(queue: Any) -> Any:
    """What holds a queue's items, or None if a subclass keeps them its own way."""
    store = vars(queue).get("_queue")
    return store if type(store) in (deque, list, set) else None


def unfinished_in(queue: Any) -> int:
    return int(queue._unfinished_tasks)


def is_pipe(stream: Any) -> bool:
    """Whether a reader or a writer is a process's, and not a socket's."""
    return stream._transport is not None and bool(
        stream._transport.get_extra_info("pipe")
    )


# Loops


class LoopWithoutSelector(asyncio.BaseEventLoop):
    """Fills in what asyncio leaves to its loops for sockets."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = SimpleNamespace(select=self.wait, get_map=dict)

    def wait(self, seconds: float | None) -> None:
        """Called once in each pass. `None` means that there is no timer to wait for."""
        raise NotImplementedError

    def _process_events(self, events: object) -> None:
        pass

    def _write_to_self(self) -> None:
        pass


def next_deadline(loop: Any) -> float:
    return float(loop._scheduled[0].when() if loop._scheduled else "inf")


def has_sockets(loop: Any) -> bool:
    """Whether it watches any besides its own, with which threads wake it."""
    if sys.platform == "win32":
        return len(loop._selector._cache) > 1
    return len(loop._selector.get_map()) > 1


def has_signal_handlers(loop: Any) -> bool:
    return bool(getattr(loop, "_signal_handlers", None))


def hook_waiting(loop: Any, wait: Callable[[Any, float | None], Any]) -> None:
    """Have each pass call `wait(select, timeout)` in place of `select(timeout)`."""
    select = loop._selector.select
    loop._selector.select = lambda timeout=None: wait(select, timeout)


def set_resolution(loop: Any, seconds: float) -> None:
    """Timers that are due within this long ring now."""
    loop._clock_resolution = seconds


# Driving a loop by hand


def set_running(loop: Any) -> None:
    """All that `run_forever` does before its first pass."""
    sys.set_asyncgen_hooks(loop._asyncgen_firstiter_hook, loop._asyncgen_finalizer_hook)
    loop._thread_id = threading.get_ident()
    asyncio._set_running_loop(loop)


def run_pass(loop: Any) -> None:
    loop._run_once()


@contextmanager
def as_running(loop: Any) -> Iterator[None]:
    """All that `run_forever` does, but for running anything."""
    hooks = sys.get_asyncgen_hooks()
    try:
        set_running(loop)
        yield
    finally:
        asyncio._set_running_loop(None)
        loop._thread_id = None
        sys.set_asyncgen_hooks(*hooks)


def run_until(future: Any, wanted: bool) -> None:
    """Have its loop stop once it is done, as `run_until_complete` does, or not."""
    change = future.add_done_callback if wanted else future.remove_done_callback
    change(vars(asyncio.base_events)["_run_until_complete_cb"])


def ready_queue(loop: Any) -> deque[asyncio.Handle]:
    return loop._ready  # type: ignore[no-any-return]


def run_handle(handle: Any) -> None:
    if not handle._cancelled:
        handle._run()


def run_front(handle: Any) -> None:
    """Take this handle from the front of its loop's queue, and run it."""
    handle._loop._ready.popleft()
    run_handle(handle)


def has_generators(loop: Any) -> bool:
    """Whether an async generator has begun on it, and may need to be closed."""
    return bool(loop._asyncgens)


def _own_name(handle: Any) -> str:
    """The name of its callback, if that is a function of asyncio's."""
    code = getattr(handle._callback, "__code__", None)
    return code.co_name if code and code.co_filename.startswith(_FOLDER) else ""


def calls_only_asyncio(handle: Any) -> bool:
    """Whether it only tells `gather`, or the loop, that a future is done."""
    return _own_name(handle) in ("_done_callback", "_run_until_complete_cb")


def purpose_of(timer: Any) -> tuple[Literal["rouse", "timeout", "timer"], Any, Any]:
    """What a timer that is being set is for, and for which task.

    The third is the future that it completes, if that is all that it does.
    """
    task = asyncio.current_task(timer._loop)
    if timer._callback is _END_SLEEP:
        return "rouse" if task else "timer", task, timer._args[0]
    name = _own_name(timer)
    future = timer._args[0] if name == "_release_waiter" else None
    if task and name in ("_on_timeout", "_release_waiter", "_handle_timeout"):
        owner = getattr(timer._callback, "__self__", None)
        return "timeout", getattr(owner, "_task", task), future
    return "timer", None, future


def limited_by(timer: Any) -> Any:
    """The task whose waits a timer that is being set will cut short, if any."""
    is_a_limit = _own_name(timer) in ("_on_timeout", "_release_waiter")
    return purpose_of(timer)[1] if is_a_limit else None


def is_set(timer: Any) -> bool:
    return bool(timer._scheduled) and not timer.cancelled()


def only_counts(handle: Any) -> bool:
    """Whether it only tells `gather` or a TaskGroup of a success, and not the last."""
    callback, name = handle._callback, _own_name(handle)
    if name == "_done_callback":
        place = callback.__code__.co_freevars.index("outer")
        others = callback.__closure__[place].cell_contents._children
    elif name == "_on_task_done":
        others = callback.__self__._tasks
    else:
        return False
    ended = handle._args[0]
    failed = ended.cancelled() or error_of(ended) is not None
    return not failed and not all(other.done() for other in others)


def use_of_time(frame: FrameType) -> Literal["deadline", "check", "other"]:
    """Why this frame reads the loop's time: to make a timeout, or to enter one."""
    if is_asyncios(frame) and frame.f_code.co_name == "timeout":
        return "deadline"
    entering = is_asyncios(frame) and frame.f_back and is_asyncios(frame.f_back)
    return "check" if entering and frame.f_code.co_name == "reschedule" else "other"


# The method by which a lock or a queue takes the running loop as its own.
BINDS_TO_A_LOOP = vars(asyncio.mixins)["_LoopBoundMixin"], "_get_loop"


def has_one_thread(executor: object) -> bool:
    return getattr(executor, "_max_workers", None) == 1


def loop_of(primitive: Any) -> Any:
    return primitive._loop
