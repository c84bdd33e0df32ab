"""Lesson 20, part 3: the selector."""

import asyncio
import select
import selectors
import socket
import time
from contextlib import ExitStack, suppress
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson20 import timer_loop
from coro.course.lessons.lesson20.probing import has_ended, quiet, raised, uses
from coro.course.lessons.slips import describe_error

SILENT = "whether the task went on while its socket was silent"
WATCHED = "the number of sockets in the selector while the task waits"
WOKEN = "whether the task went on once its socket was ready"
WRITER = "whether a task that waits for `EVENT_WRITE` went on"
AFTER = "the number of sockets in the selector after the wait"
CANCELLED = "the number of sockets in the selector after the cancelled wait"
DEADLOCK = "`wait(None)` with no socket in the selector"


def watched(answer: Any, log: Log) -> Any:
    """A loop that tells of a wrong wait, where a real one would hang or spin."""

    def wait(loop: Any, seconds: float | None) -> None:
        loop.limit = seconds
        answer.wait(loop, seconds)

    def checked_select(timeout: float | None = None) -> Any:
        limit = loop.limit
        log.require(
            limit is None or (timeout is not None and timeout <= limit),
            "`wait` lets `select` wait for longer than `seconds`. Ready callbacks and "
            "timers would then have to wait for a socket.",
        )
        log.require(
            timeout != 0 or limit == 0,
            "`wait` tells `select` not to wait at all, although `seconds` is not 0. "
            "The loop would poll, and keep the processor busy.",
        )
        log.require(
            timeout is not None or loop.selector.get_map(),
            "`select(None)` was called with no socket in the selector, so it would "
            "hang. With no socket, call `super().wait(seconds)` in its place.",
        )
        return real_select(timeout)

    loop = quiet(answer, wait=wait, limit=0)
    real_select, loop.selector.select = loop.selector.select, checked_select
    return loop


async def one_reader(loop: Any, log: Log, near: Any, far: Any) -> None:
    task = loop.create_task(loop.wait_for_socket(near, EVENT_READ))
    log.value(SILENT, await has_ended(task), tag="silent")
    log.value(WATCHED, len(loop.selector.get_map()), tag="watched")
    far.send(b"hello")
    log.value(WOKEN, await has_ended(task), tag="woken")
    log.value(AFTER, len(loop.selector.get_map()), tag="after")


async def one_writer(loop: Any, log: Log, near: Any, far: Any) -> None:
    task = loop.create_task(loop.wait_for_socket(near, EVENT_WRITE))
    log.value(WRITER, await has_ended(task), tag="writer")


async def two_readers(loop: Any, log: Log, near: Any, far: Any) -> None:
    tasks = [loop.create_task(loop.wait_for_socket(s, EVENT_READ)) for s in (near, far)]
    for sender in (near, far):
        sender.send(b"hello")
        ended = [await has_ended(task) for task in tasks]
        log.value("the list that says which of the two tasks went on", ended)


async def both_ready(loop: Any, log: Log, near: Any, far: Any) -> None:
    futures: list[asyncio.Future[object]] = []

    def create_future() -> asyncio.Future[object]:
        futures.append(asyncio.Future(loop=loop))
        return futures[-1]

    loop.create_future = create_future
    tasks = [loop.create_task(loop.wait_for_socket(s, EVENT_READ)) for s in (near, far)]
    await has_ended(tasks[0])
    for sender, receiver in (near, far), (far, near):
        sender.send(b"hello")
        select.select([receiver], [], [], 1)
    loop.wait(0)
    for sock in near, far:
        sock.recv(5)  # Otherwise the next round would find the socket ready again.
    ended = [await has_ended(task) for task in tasks]
    log.value("the number of tasks that this one `wait` wakes", sum(ended), tag="both")
    log.require(
        all(future.result() is None for future in futures if future.done()),
        "The result that a future gets should be `None`.",
    )


async def long_wait(loop: Any, log: Log, near: Any, far: Any) -> None:
    task = loop.create_task(loop.wait_for_socket(near, EVENT_READ))
    await has_ended(task)
    far.send(b"hello")
    loop.wait(60)
    near.recv(5)  # or the next round would find the socket ready a second time
    log.value("whether the task went on after that wait", await has_ended(task))


async def timed_out(loop: Any, log: Log, near: Any, far: Any) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(0.01):
            await loop.wait_for_socket(near, EVENT_READ)
        log.event("the wait for a silent socket ended with no `TimeoutError`")
    log.value(CANCELLED, len(loop.selector.get_map()), tag="cancelled")


async def cancelled_late(loop: Any, log: Log, near: Any, far: Any) -> None:
    task = loop.create_task(loop.wait_for_socket(near, EVENT_READ))
    await has_ended(task)
    far.send(b"hello")
    task.cancel()
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()
    log.value("whether the task ended as cancelled", task.cancelled())


async def no_socket(loop: Any, log: Log, near: Any, far: Any) -> None:
    log.call(DEADLOCK, loop.wait, None, catch=RuntimeError, tag="deadlock")
    loop.selector.select = lambda timeout=None: log.require(
        False,
        "With no socket in the selector, `wait` still called `select`. It should "
        "call `super().wait(seconds)` and then return.",
    )
    start = time.perf_counter()
    loop.wait(0.02)
    log.require(
        time.perf_counter() - start > 0.002,
        "With no socket in the selector, `wait(0.02)` did not wait. It should pass "
        "`seconds` on to `super().wait`.",
    )


def probe(answer: Any, story: Any, log: Log) -> None:
    loop = watched(answer, log)
    with ExitStack() as stack:
        stack.enter_context(loop.selector)
        near, far = map(stack.enter_context, socket.socketpair())
        near.setblocking(False)
        far.setblocking(False)
        loop.run_until_complete(story(loop, log, near, far))


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag
    waiting, waking = uses(miss, "wait_for_socket"), uses(miss, "wait")
    if raised(miss, asyncio.InvalidStateError, "wait") and miss.case is cancelled_late:
        return (
            "Cancelling the task cancelled its future, and a future that is done "
            "cannot get a result. In `wait`, skip such a future."
        )
    if (
        isinstance(miss.error, KeyError)
        and len(miss.source.find("_.unregister(_)")) > 1
    ):
        if miss.source.raised_at(miss.error) in miss.source.find("_.unregister(_)"):
            return (
                "That socket has left the selector already. Your code has `unregister` "
                "in two places, and one is enough: the one that a cancellation reaches."
            )
    if miss.kind != "differs":
        return None
    if tag == "silent":
        return "`wait_for_socket` ended too soon. Does it `await` a new future?"
    if tag == "watched" and "register" not in waiting:
        return "The selector watches only the sockets that you `register` with it."
    if tag == "woken" and "select" not in waking:
        return "`wait` has to ask the selector, with `self.selector.select(seconds)`."
    if tag == "woken" and "set_result" not in waking:
        return "The task stays blocked until its future gets a result: `set_result`."
    if tag == "woken":
        return (
            "The future that the task awaits got no result. Here one socket is "
            "watched, and `seconds` is 0. Follow `wait` line by line for that case: "
            "does it reach `set_result`, and on that same future?"
        )
    if tag == "both":
        return "`select` can give several sockets. Does your loop reach them all?"
    if tag == "writer" and "EVENT_READ" in waiting:
        return "Register the socket for `event`, which is not always `EVENT_READ`."
    if tag == "after" and "unregister" not in waiting | waking:
        return "`unregister` the socket, or the next wait cannot register it again."
    if tag == "cancelled":
        return (
            "A cancelled task gets `CancelledError` at its `await`. Does your code "
            "remove the socket then too? A `finally` block runs in both cases."
        )
    if tag == "deadlock":
        return "With no socket to watch, `ClockLoop`'s `wait` should do the waiting."
    return None


SELECTOR_LOOP = Exercise(
    "selector_loop",
    code="""
    class SelectorLoop(TimerLoop):
        def __init__(self):
            super().__init__()
            self.selector = selectors.DefaultSelector()

        async def wait_for_socket(self, sock, event):
            future = self.create_future()
            self.selector.register(sock, event, data=future)
            try:
                await future
            finally:
                self.selector.unregister(sock)

        def wait(self, seconds):
            if not self.selector.get_map():
                return super().wait(seconds)
            for key, _ in self.selector.select(seconds):
                if not key.data.done():
                    key.data.set_result(None)
    """,
    stub="""
    class SelectorLoop(TimerLoop):
        def __init__(self):
            super().__init__()
            self.selector = selectors.DefaultSelector()

        async def wait_for_socket(self, sock, event): ...

        def wait(self, seconds): ...
    """,
    given={"selectors": selectors, "TimerLoop": timer_loop.TIMER_LOOP.solution()},
    stages={
        "Wake a task": {
            "a task that waits to read": one_reader,
            "a task that waits to write": one_writer,
            "two tasks, whose sockets become readable one by one": two_readers,
            "one `wait`, with two sockets that are readable": both_ready,
            "`wait(60)`, with a socket that is readable": long_wait,
        },
        "Cancel a wait": {
            "a silent socket, inside `asyncio.timeout`": timed_out,
            "a task that is cancelled just as its data arrives": cancelled_late,
        },
        "Wait with no socket": {"a loop that watches no socket": no_socket},
    },
    probe=probe,
    describe=describe_error,
    diagnose=diagnose,
    hints=[
        "`wait_for_socket` makes a future with `self.create_future()`, registers the "
        "socket with `data=future`, and awaits the future.",
        "Put the `await` in a `try`, and `self.selector.unregister(sock)` in its "
        "`finally`.",
        "In `wait`, loop with `for key, _ in self.selector.select(seconds)`. The "
        "future is `key.data`. Unless it is `done()`, call its `set_result(None)`.",
    ],
    why="""
    `fill_queue` already chooses how long to wait, so one call of `select` waits for the
    sockets and for the earliest timer together. `set_result` gives the task's next step
    to `call_soon`.
    """,
)
