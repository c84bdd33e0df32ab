"""A network in memory, under asyncio's own `start_server` and `open_connection`."""

import asyncio
import errno
import math
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, TypeVar

from coro import Deadlock
from coro.aio.schedules.program import AsyncProgram
from coro.course.simulation import Endless

Result = TypeVar("Result")

HOST = "127.0.0.1"
MOST_STEPS = 20_000


def in_memory(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """As `simulate`, with streams that need no socket and `to_thread` with no thread.

    A function for a thread runs at once, and its answer comes after the time that it
    gave to `time.sleep`. An error that reached nobody is raised here.
    """
    if not isinstance(coroutine, Coroutine):
        raise TypeError(
            "in_memory() needs a coroutine, as in `in_memory(main())`, but got a "
            f"{type(coroutine).__name__}."
        )

    async def main() -> Result:
        network.install()
        return await coroutine

    with Network().closing() as network:
        run = AsyncProgram(main, "in_memory", math.inf).start()
        try:
            for _ in range(MOST_STEPS):
                if not run.choices:
                    break
                run.take(run.choices[0])
            ending = run.ending()
        finally:
            run.abandon()
    # A server's crash comes last here, and explains why the main task then failed.
    for error in reversed(ending.failures.values()):
        raise error
    if ending.deadlock:
        raise Deadlock("Every task waits, and nothing is left that could wake one.")
    if ending.stopped:
        raise Endless(f"The program had not ended after {MOST_STEPS:,} steps.")
    return ending.outcome  # type: ignore[no-any-return]


class Network:
    """The servers and the connections of one run."""

    def __init__(self) -> None:
        self.servers: dict[int, Server] = {}  # by port
        self.ends: list[End] = []

    def install(self) -> None:
        """Give the running loop this network in place of its sockets."""
        loop = asyncio.get_running_loop()
        vars(loop).update(create_server=self._listen, create_connection=self._connect)

    @contextmanager
    def closing(self) -> Iterator["Network"]:
        """A stream that is dropped while it is open warns, long after its run."""
        try:
            yield self
        finally:
            for end in self.ends:
                end.closing = end.lost = True

    async def _listen(
        self, factory: Any, host: Any = None, port: Any = 0, **options: Any
    ) -> "Server":
        port = int(port or 50_000 + len(self.servers))
        if port in self.servers and self.servers[port].is_serving():
            raise OSError(errno.EADDRINUSE, f"Port {port} is already in use.")
        server = self.servers[port] = Server(factory, host, port)
        server.serving = options.get("start_serving", True)
        return server

    async def _connect(
        self, factory: Any, host: Any = None, port: Any = 0, **options: Any
    ) -> tuple["End", Any]:
        await asyncio.sleep(0)  # A server whose task was just made gets to listen.
        server = self.servers.get(int(port))
        if not (server and server.is_serving()):
            raise ConnectionRefusedError(f"Nothing listens on port {port}.")
        here, there = (HOST, 40_000 + len(self.ends)), (HOST, int(port))
        near, far = End(factory(), here, there), End(server.factory(), there, here)
        near.peer, far.peer, far.on_lost = far, near, server.changed.set
        self.ends += near, far
        server.ends.append(far)
        for end in (far, near):
            end.protocol.connection_made(end)
        await asyncio.sleep(0)
        return near, near.protocol


class Server(asyncio.AbstractServer):
    """As in Python 3.12 and later, `wait_closed` waits for every connection too."""

    def __init__(self, factory: Any, host: Any, port: int) -> None:
        self.factory, self.host = factory, host
        self.sockets = (SimpleNamespace(getsockname=lambda: (host, port)),)
        self.ends: list[End] = []
        self.serving = self.closed = False
        self.changed = asyncio.Event()

    def get_loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    def is_serving(self) -> bool:
        return self.serving and not self.closed

    async def start_serving(self) -> None:
        self.serving = True

    async def serve_forever(self) -> None:
        self.serving = True
        try:
            await self._until(lambda: self.closed)
            raise asyncio.CancelledError
        except asyncio.CancelledError:
            self.close()
            await self.wait_closed()
            raise

    def close(self) -> None:
        self.closed = True
        self.changed.set()

    def close_clients(self) -> None:
        for end in self.ends:
            end.close()

    def abort_clients(self) -> None:
        for end in self.ends:
            end.abort()

    async def wait_closed(self) -> None:
        await self._until(lambda: self.closed and all(end.lost for end in self.ends))

    async def _until(self, holds: Callable[[], bool]) -> None:
        while not holds():
            self.changed.clear()
            await self.changed.wait()


class End(asyncio.Transport):
    """One end of a connection. It is full once it holds a byte that it cannot send."""

    peer: "End"

    def __init__(self, protocol: Any, here: object, there: object) -> None:
        super().__init__({"sockname": here, "peername": there})
        self.protocol = protocol
        self.on_lost: Callable[[], None] = lambda: None
        self.closing = self.lost = False
        self._soon = asyncio.get_running_loop().call_soon
        self._unsent = b""
        self._paused = self._full = self._eof = self._got_eof = False

    def write(self, data: Any) -> None:
        if not isinstance(data, bytes | bytearray | memoryview):
            kind = type(data).__name__
            raise TypeError(f"data argument must be a bytes-like object, not {kind!r}")
        if self._eof:
            raise RuntimeError("Cannot call write() after write_eof()")
        if not self.closing:
            self._unsent += data
            self._send()

    def can_write_eof(self) -> bool:
        return True

    def write_eof(self) -> None:
        self._eof = True
        self._send()

    def get_write_buffer_size(self) -> int:
        return len(self._unsent)

    def get_write_buffer_limits(self) -> tuple[int, int]:
        return 0, 0

    def set_write_buffer_limits(self, high: Any = None, low: Any = None) -> None:
        """The limits stay at 0, so that a test needs no megabytes to fill a buffer."""

    def is_reading(self) -> bool:
        return not (self._paused or self.closing)

    def pause_reading(self) -> None:
        self._paused = True

    def resume_reading(self) -> None:
        self._paused = False
        self.peer._send()

    def is_closing(self) -> bool:
        return self.closing

    def close(self) -> None:
        self.closing = True
        self._send()

    def abort(self) -> None:
        self.lose(None)

    def lose(self, error: Exception | None) -> None:
        """End the connection now, without what is unsent."""
        if not self.lost:
            self.closing = self.lost = True
            self._unsent = b""
            self._soon(self.protocol.connection_lost, error)
            self._soon(self.on_lost)
            self._soon(self.peer._receive, b"")
            self.peer._send()

    def _send(self) -> None:
        if self.lost:
            return
        if self._unsent and self.peer.lost:
            self.lose(ConnectionResetError("Connection reset by peer"))
            return
        if self._unsent and not self.peer._paused:
            self._soon(self.peer._receive, self._unsent)
            self._unsent = b""
        if self._full != bool(self._unsent):
            self._full = not self._full
            protocol = self.protocol
            (protocol.pause_writing if self._full else protocol.resume_writing)()
        if self.closing and not self._unsent:
            self.lose(None)
        elif self._eof and not self._unsent:
            self._soon(self.peer._receive, b"")

    def _receive(self, data: bytes) -> None:
        """No bytes stand for the end of the stream, as they do for a socket."""
        if self.closing or self._got_eof:
            return
        if data:
            self.protocol.data_received(data)
        else:
            self._got_eof = True
            if not self.protocol.eof_received():
                self.close()
