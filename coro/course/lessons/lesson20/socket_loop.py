"""Lesson 20, part 4: asyncio's three socket methods."""

import asyncio
import select
import selectors
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson20 import selector_loop
from coro.course.lessons.lesson20.probing import has_ended, quiet, still_yields

MESSAGE = b"hello, world"


class Narrow(socket.socket):
    """Takes five bytes each time that the loop has waited for it."""

    sent = b""
    room = 0
    is_broken = False

    def send(self, data: Any, flags: int = 0, /) -> int:
        if self.is_broken:
            raise BrokenPipeError("the connection is broken")
        if not self.room:
            raise BlockingIOError("the socket's buffer is full")
        taken, self.room = bytes(data[: self.room]), 0
        self.sent += taken
        return len(taken)

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        while data:
            data = data[self.send(data) :]


class Reset(socket.socket):
    has_raised = False  # An answer may read in another way, such as `recv_into`.

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        self.has_raised = True
        raise ConnectionResetError("the connection is broken")


async def waiting(task: Any, log: Log) -> Any:
    log.require(
        not await has_ended(task),
        say("The call ended while its socket was silent. It must first wait for it."),
    )
    return task


async def receiving(loop: Any, log: Log) -> None:
    near, far = socket.socketpair()
    with near, far:
        near.setblocking(False)
        task = await waiting(loop.create_task(loop.sock_recv(near, 5)), log)
        far.sendall(b"Hi")
        select.select([near], [], [], 1)
        log.require(
            await has_ended(task),
            say("Two bytes had arrived, but the call with size 5 went on waiting."),
        )
        far.sendall(b"hello, Bo")
        far.close()
        got = [await task] + [await loop.sock_recv(near, 5) for _ in range(3)]
        log.value(say("the list of what four calls with size 5 gave"), got)


@contextmanager
def narrow_socket() -> Iterator[Narrow]:
    near, far = socket.socketpair()
    with Narrow(fileno=near.detach()) as narrow, far:
        yield narrow


async def sent_by(loop: Any, message: bytes) -> bytes:
    with narrow_socket() as narrow:
        task = loop.create_task(loop.sock_sendall(narrow, message))
        while not await has_ended(task) and len(narrow.sent) <= len(message):
            pass
        return narrow.sent[: len(message) + 3]


async def sending(loop: Any, log: Log) -> None:
    log.value(say("what was sent"), await sent_by(loop, MESSAGE), tag="sent")


async def sending_twice(loop: Any, log: Log) -> None:
    both = asyncio.gather(sent_by(loop, MESSAGE), sent_by(loop, b"good night"))
    log.value(say("what was sent"), await both)


async def breaking(loop: Any, log: Log) -> None:
    with narrow_socket() as narrow, suppress(ConnectionError):
        narrow.is_broken = True
        task = loop.create_task(loop.sock_sendall(narrow, MESSAGE))
        for _ in range(3):
            await has_ended(task)
        log.require(False, say("The error of `send` did not reach the caller."))


async def reset(loop: Any, log: Log) -> None:
    near, far = socket.socketpair()
    far.close()
    with Reset(fileno=near.detach()) as broken, suppress(ConnectionError):
        task = loop.create_task(loop.sock_recv(broken, 5))
        for _ in range(3):
            await has_ended(task)
        lost = say("The error of `recv` did not reach the caller.")
        log.require(not broken.has_raised, lost)


async def accepting(loop: Any, log: Log) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        task = await waiting(loop.create_task(loop.sock_accept(listener)), log)
        with socket.create_connection(listener.getsockname(), timeout=5) as client:
            pair = await task
            log.require(
                isinstance(pair, tuple | list)
                and list(pair[1:]) == [client.getsockname()]
                and isinstance(pair[0], socket.socket)
                and pair[0] is not listener,
                say(
                    "Return both things that `listener.accept()` gives, in that order."
                ),
            )
            with pair[0] as connection:
                log.require(
                    not connection.getblocking(),
                    say(
                        "The new connection is a blocking socket, so it can stall "
                        "every task. Call `setblocking(False)` on it."
                    ),
                )


def probe(answer: Any, story: Any, log: Log) -> None:
    async def wait_for_socket(loop: Any, sock: Any, event: int) -> None:
        sends = isinstance(sock, Narrow)
        log.require(
            event == (EVENT_WRITE if sends else EVENT_READ),
            say(
                "`wait_for_socket` takes the socket, and then `selectors.EVENT_WRITE` "
                "to send, or `selectors.EVENT_READ` to receive or to accept."
            ),
        )
        if sends:
            sock.room = 5
        await answer.wait_for_socket(loop, sock, event)

    loop = quiet(answer, wait_for_socket=wait_for_socket)
    with loop.selector:
        loop.run_until_complete(story(loop, log))


def diagnose(miss: Miss) -> str | None:
    source, tag = miss.source, miss.expected_tag if miss.kind == "differs" else None
    if isinstance(miss.error, BlockingIOError):
        if (line := source.raised_at(miss.error)) in source.find("_.sendall(_)"):
            return say(
                "A socket's own `sendall` raises when the buffer is full. Use `send` "
                "in a loop, and wait each time."
            )
        return say(
            "The socket was not ready for {call}. Is there an `await "
            "self.wait_for_socket(...)` before it, each time that it runs?",
            call=clues.at(line),
        )
    if tag == "sent" and MESSAGE.startswith(miss.actual):
        return say(
            "Each `send` may take only a few bytes. The rest must follow. Does your "
            "loop go on until none is left?"
        )
    if tag == "sent":
        return say(
            "`send` returns the number of bytes that it took. Does the next `send` get "
            "exactly the bytes after all those that have gone out?"
        )
    return still_yields(miss)


SOCKET_LOOP = Exercise(
    "socket_loop",
    code="""
    class Loop(SelectorLoop):
        async def sock_recv(self, sock, size):
            await self.wait_for_socket(sock, selectors.EVENT_READ)
            return sock.recv(size)

        async def sock_sendall(self, sock, data):
            while data:
                await self.wait_for_socket(sock, selectors.EVENT_WRITE)
                data = data[sock.send(data) :]

        async def sock_accept(self, listener):
            await self.wait_for_socket(listener, selectors.EVENT_READ)
            connection, address = listener.accept()
            connection.setblocking(False)
            return connection, address
    """,
    given={
        "selectors": selectors,
        "SelectorLoop": selector_loop.SELECTOR_LOOP.solution(),
    },
    stages={
        "Receive": {
            '`b"Hi"` arrives late, then `b"hello, Bo"`, and no more': receiving,
            "a `recv` that raises `ConnectionResetError`": reset,
        },
        "Send": {
            '`b"hello, world"`, when each `send` takes 5 bytes': sending,
            "two tasks that send at once, each on its own socket": sending_twice,
            "a `send` that raises `BrokenPipeError`": breaking,
        },
        "Accept": {"a client that connects late": accepting},
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Each method first waits, with `await self.wait_for_socket(sock, event)`, and "
        "then makes the plain call on the socket.",
        "`sent = sock.send(data)` says how many bytes went out. Go on with "
        "`data[sent:]` until nothing is left, and wait before each `send`.",
    ],
    why="""
    These are `recv`, `sendall` and `accept` from lesson 15, with `await` in place of
    `yield`. Each waits until its call would not block, and then makes it.
    """,
)
