"""Connections for an answer to use, and the client at their other end."""

import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from coro import Scheduler, Task, net, sleep, timeout
from coro.course.authoring import Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.slips import slip
from coro.requests import Request, Steps


class Trickle(socket.socket):
    """A socket whose data arrives three bytes at a time."""

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        return super().recv(min(size, 3), flags)


class Narrow(socket.socket):
    """A socket with room for three bytes. Once it is full, a sender must wait."""

    full = False

    def fileno(self) -> int:
        self.full = False  # Every wait for a socket asks for its number.
        return super().fileno()

    def send(self, data: Any, flags: int = 0, /) -> int:
        if self.full:
            raise BlockingIOError("there was no room for any of the data")
        self.full = len(data) > 3
        return super().send(data[:3], flags)

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        if self.send(data, flags) < len(data):
            raise BlockingIOError("there was no room for all of the data")


class Broken(socket.socket):
    """A socket whose connection breaks just before it sends."""

    def send(self, data: Any, flags: int = 0, /) -> int:
        raise BrokenPipeError("the client has gone")


@contextmanager
def connection(
    kind: type[socket.socket] = socket.socket,
) -> Iterator[tuple[socket.socket, socket.socket]]:
    """The client's end and the answer's end, both non-blocking."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as client,
    ):
        with kind(fileno=listener.accept()[0].detach()) as served:
            for end in (client, served):
                end.setblocking(False)
                # Otherwise the system holds small pieces back, and joins them.
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            yield client, served


def converse(answer: Steps, client: Callable[[Task], Steps], log: Log) -> None:
    """Run the answer and a client, who is given the answer's task."""
    scheduler = Scheduler()
    with closing(scheduler.sockets):
        task = scheduler.spawn(answer)
        for _ in range(100):
            if scheduler.ready:
                scheduler.step()
        polls = say(
            "Nothing has arrived, but your code keeps taking turns. It must wait for "
            "the socket, as `coro.net.recv` does."
        )
        log.require(not scheduler.ready, polls)
        talking = scheduler.spawn(client(task))
        while not talking.ended and task.error is None:
            scheduler.step()
    if error := task.error or talking.error:
        raise error


def drip(sock: socket.socket, pieces: Iterable[bytes]) -> Steps:
    """Send each piece, and leave the reader enough turns to take it by itself."""
    for piece in pieces:
        yield from net.sendall(sock, piece)
        yield sleep(0.002)
        for _ in range(20):
            yield


def patiently(call: Callable[[], Request]) -> Steps:
    """Give the call's result, or None if it gets no answer."""
    # Many short waits, since a pause of the whole machine can use up only one of them.
    for _ in range(20):
        with suppress(TimeoutError):
            return (yield from timeout(0.05, call()))


def hear(sock: socket.socket, size: int) -> Steps:
    """Give `size` bytes or more; or fewer, if the other end finishes or is silent."""
    heard = b""
    while len(heard) < size and (
        data := (yield from patiently(lambda: net.recv(sock, 4096)))
    ):
        heard += data
    return heard


def finish(task: Task, log: Log, complaint: str) -> Steps:
    """Wait for the answer to end."""
    for _ in range(200):
        if task.ended:
            return
        yield sleep(0.005)
    log.require(task.ended, complaint, tag="unfinished")


def common_slip(miss: Miss) -> str | None:
    """The mistakes that any of these exercises can meet."""
    error, said = miss.error, str(miss.error)
    if isinstance(error, BlockingIOError):
        return say(
            "The socket's own methods do not wait. Use `coro.net.recv` and "
            "`coro.net.sendall`, which block the task until the socket is ready."
        )
    if miss.case.kind is Narrow and miss.source.has("_.send(_)"):
        return say("`send` may take only part of the data. Use `coro.net.sendall`.")
    mixed = isinstance(error, TypeError) and "bytes" in said and "str" in said
    if mixed or (not error and clues.first(miss, "_ == ''", "_ != ''")):
        return say(
            "Your code mixes a string with bytes. A socket gives and takes bytes, "
            'which are written with a `b`, as in `b""`.'
        )
    return clues.not_waited_for(miss, "_.recv(_, _)", "yield from") or slip(miss)
