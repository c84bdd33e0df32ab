"""Lesson 20, part 4: asyncio's three socket methods."""

import selectors
import socket
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson20 import selector_loop
from coro.course.lessons.lesson20.probing import has_ended, quiet, raised, uses
from coro.course.lessons.slips import describe_error

MESSAGE = b"hello, world"
RECEIVED = "the result of `sock_recv(sock, 5)`"
SENT = "what was sent"
PAIR = "whether `sock_accept` returns a connection and an address"
BLOCKS = "whether the new connection is a blocking socket"
CALLS = {"sock_recv": "recv", "sock_sendall": "send", "sock_accept": "accept"}


class Narrow(socket.socket):
    """Takes five bytes each time that the loop has waited for it."""

    sent = b""
    room = 0

    def send(self, data: Any, flags: int = 0, /) -> int:
        if not self.room:
            raise BlockingIOError("the socket's buffer is full")
        taken, self.room = bytes(data[: self.room]), 0
        self.sent += taken
        return len(taken)

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        while data:
            data = data[self.send(data) :]


async def receiving(loop: Any, log: Log) -> None:
    near, far = socket.socketpair()
    with near, far:
        near.setblocking(False)
        task = loop.create_task(loop.sock_recv(near, 5))
        log.value("whether `sock_recv` ended before data came", await has_ended(task))
        far.sendall(b"hello, Bo")
        far.close()
        log.value(RECEIVED, await task, tag="received")
        for _ in range(2):
            log.value(RECEIVED, await loop.sock_recv(near, 5), tag="received")


async def sending(loop: Any, log: Log) -> None:
    near, far = socket.socketpair()
    with Narrow(fileno=near.detach()) as narrow, far:
        task = loop.create_task(loop.sock_sendall(narrow, MESSAGE))
        while not await has_ended(task) and len(narrow.sent) <= len(MESSAGE):
            pass
        log.value(SENT, narrow.sent[: len(MESSAGE) + 3], tag="sent")


async def accepting(loop: Any, log: Log) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        task = loop.create_task(loop.sock_accept(listener))
        log.value("whether `sock_accept` ended too soon", await has_ended(task))
        with socket.create_connection(listener.getsockname(), timeout=5) as client:
            match await task:
                case (socket.socket() as connection, address):
                    with connection:
                        log.value(PAIR, address == client.getsockname(), tag="pair")
                        log.value(BLOCKS, connection.getblocking(), tag="blocks")
                case _:
                    log.value(PAIR, False, tag="pair")


def probe(answer: Any, story: Any, log: Log) -> None:
    async def wait_for_socket(loop: Any, sock: Any, event: int) -> None:
        if story is sending:
            log.require(event == EVENT_WRITE, "To send, wait for `EVENT_WRITE`.")
            sock.room = 5
        else:
            log.require(
                event == EVENT_READ, "To receive or to accept, wait for `EVENT_READ`."
            )
        await answer.wait_for_socket(loop, sock, event)

    loop = quiet(answer, wait_for_socket=wait_for_socket)
    with loop.selector:
        loop.run_until_complete(story(loop, log))


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag
    if any("wait_for_socket' was never awaited" in text for text in miss.warnings):
        return "`wait_for_socket` is an `async def`. Without `await` it does nothing."
    for method, call in CALLS.items():
        if raised(miss, BlockingIOError, method):
            if call == "send" and "sendall" in uses(miss, method):
                return (
                    "A socket's own `sendall` raises when the buffer is full. Use "
                    "`send` in a loop, and wait each time."
                )
            return f"The socket was not ready. Does a wait come before each `{call}`?"
    if miss.kind != "differs":
        return None
    if tag == "received" and miss.actual is None:
        return "Return the bytes that `recv` gives."
    if tag == "sent" and miss.actual == MESSAGE[:5]:
        return "`send` took only five bytes, and returned 5. The rest must follow."
    if tag == "sent" and miss.actual == MESSAGE[:5] * 3:
        return "The same bytes went out again. Keep only those that `send` left."
    if tag == "pair":
        return "Return both things that `listener.accept()` gives, in the same order."
    if tag == "blocks":
        return "The new connection needs `setblocking(False)`, or it can stall tasks."
    return None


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
        "Receive": {'`b"hello, Bo"` arrives late, and nothing follows it': receiving},
        "Send": {'`b"hello, world"`, when each `send` takes 5 bytes': sending},
        "Accept": {"a client that connects late": accepting},
    },
    probe=probe,
    describe=describe_error,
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
