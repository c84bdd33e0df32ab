"""Lesson 20, part 3: the selector."""

import asyncio
import select
import selectors
import socket
import time
from contextlib import ExitStack, suppress
from functools import partial
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson20 import timer_loop
from coro.course.lessons.lesson20.probing import has_ended, quiet, still_yields


def watched(answer: Any, log: Log) -> Any:
    """A loop that tells of a wrong wait, where a real one would hang or spin."""

    def wait(loop: Any, seconds: float | None) -> None:
        loop.limit = seconds
        answer.wait(loop, seconds)

    def checked_select(timeout: float | None = None) -> Any:
        limit = loop.limit
        log.require(
            limit is None or (timeout is not None and timeout <= limit),
            say(
                "`wait` lets `select` wait for longer than `seconds`. Ready "
                "callbacks and timers would then have to wait for a socket."
            ),
        )
        log.require(
            timeout != 0 or limit == 0,
            say(
                "`wait` tells `select` not to wait at all, although `seconds` is not "
                "0. The loop would poll, and keep the processor busy."
            ),
        )
        log.require(
            timeout is not None or loop.selector.get_map(),
            say(
                "`select(None)` was called with no socket in the selector, so it would "
                "hang. If `self.selector.get_map()` is empty, call "
                "`super().wait(seconds)` in its place."
            ),
        )
        return real_select(timeout)

    loop = quiet(answer, wait=wait, limit=0)
    real_select, loop.selector.select = loop.selector.select, checked_select
    return loop


async def waiting(loop: Any, log: Log, sock: Any) -> Any:
    """A task that waits to read from a silent socket."""
    task = loop.create_task(loop.wait_for_socket(sock, EVENT_READ))
    early = say("The socket was silent, but the task went on.")
    log.require(not await has_ended(task), early)
    return task


async def goes_on(task: Any, log: Log) -> None:
    stuck = say("The socket was ready, but the task did not go on.")
    log.require(await has_ended(task), stuck)


def count_sockets(loop: Any, log: Log, tag: str | None = None) -> None:
    count = len(loop.selector.get_map())
    log.value(say("the number of sockets in the selector"), count, tag=tag)


async def one_reader(loop: Any, log: Log, near: Any, far: Any) -> None:
    task = await waiting(loop, log, near)
    count_sockets(loop, log)
    far.send(b"hello")
    await goes_on(task, log)
    count_sockets(loop, log, "left")


async def one_writer(loop: Any, log: Log, near: Any, far: Any) -> None:
    await goes_on(loop.create_task(loop.wait_for_socket(near, EVENT_WRITE)), log)


async def two_readers(loop: Any, log: Log, near: Any, far: Any) -> None:
    tasks = [await waiting(loop, log, sock) for sock in (near, far)]
    for sender in (near, far):
        sender.send(b"hello")
        ended = [n for n, task in enumerate(tasks, 1) if await has_ended(task)]
        log.value(say("the list of tasks that have gone on"), ended)


async def both_ready(
    loop: Any, log: Log, near: Any, far: Any, cancel: bool = False
) -> None:
    tasks = [await waiting(loop, log, sock) for sock in (near, far)]
    for sender, receiver in (near, far), (far, near):
        sender.send(b"hello")
        select.select([receiver], [], [], 1)
    if cancel:
        # Its socket became ready first, so the selector tends to give it first.
        tasks.pop().cancel()
    loop.wait(0)
    for sock in near, far:
        sock.recv(5)  # Otherwise the next round would find the socket ready again.
    ended = [await has_ended(task) for task in tasks]
    log.value(say("the number of tasks that this `wait` wakes"), sum(ended))


async def long_wait(loop: Any, log: Log, near: Any, far: Any) -> None:
    for seconds in 60, None:
        task = await waiting(loop, log, near)
        far.send(b"hello")
        loop.wait(seconds)
        near.recv(5)  # Otherwise the next round would find the socket ready again.
        await goes_on(task, log)


async def timed_out(loop: Any, log: Log, near: Any, far: Any) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(0.01):
            await loop.wait_for_socket(near, EVENT_READ)
        log.require(False, say("The cancellation was lost. What catches it?"))
    count_sockets(loop, log, "left")


async def cancelled_late(
    loop: Any, log: Log, near: Any, far: Any, woken: bool = False
) -> None:
    task = await waiting(loop, log, near)
    far.send(b"hello")
    if woken:
        loop.wait(60)
        near.recv(5)  # Otherwise the next round would find the socket ready again.
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
    log.require(task.cancelled(), say("The cancellation was lost. What catches it?"))


async def no_socket(loop: Any, log: Log, near: Any, far: Any) -> None:
    log.call(say("`wait(None)`"), loop.wait, None, catch=RuntimeError)
    loop.selector.select = lambda timeout=None: log.require(
        False,
        say(
            "With no socket in the selector, `wait` still called `select`. It should "
            "call `super().wait(seconds)` and then return."
        ),
    )
    start = time.perf_counter()
    loop.wait(0.02)
    log.require(
        time.perf_counter() - start > 0.002,
        say("With no socket in the selector, `wait(0.02)` did not wait."),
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
    error, removals = miss.error, miss.source.find("_.unregister(_)")
    if isinstance(error, asyncio.InvalidStateError) and miss.case is cancelled_late:
        return say(
            "Cancelling the task cancelled its future, and a future that is done "
            "cannot get a result. In `wait`, skip such a future."
        )
    removed_twice = len(removals) > 1 and miss.source.raised_at(error) in removals
    if removed_twice and isinstance(error, KeyError):
        return say(
            "That socket has left the selector already. Your code has `unregister` "
            "in two places, and one is enough: the one that a cancellation reaches."
        )
    missing = error.name if isinstance(error, AttributeError) else None
    if missing in ("data", "done", "set_result"):
        return say(
            "`self.selector.select` gives pairs of a key and its events. `key.data` is "
            "what you gave to `register` as `data`. That must be the future, which "
            "then gets `set_result(None)`."
        )
    if miss.kind == "differs" and miss.expected_tag == "left":
        return say(
            "`unregister` the socket however the wait ends. A cancelled task gets "
            "`CancelledError` at its `await`, and a `finally` block runs then too."
        )
    return still_yields(miss)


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
            "`wait(60)` and `wait(None)`, with a socket that is readable": long_wait,
        },
        "Cancel a wait": {
            "a silent socket, inside `asyncio.timeout`": timed_out,
            "a task that is cancelled just as its data arrives": cancelled_late,
            "a task that is cancelled just after `wait` has woken it": partial(
                cancelled_late, woken=True
            ),
            "one `wait`, with two readable sockets and one cancelled task": partial(
                both_ready, cancel=True
            ),
        },
        "Wait with no socket": {"a loop that watches no socket": no_socket},
    },
    probe=probe,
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
