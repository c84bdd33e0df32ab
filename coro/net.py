"""Socket operations that block only the calling task.

Use each after `yield from` or `await`. Each makes its socket non-blocking, and ends the
step at least once, so that a busy socket cannot starve the other tasks.
"""

import os
import socket
from typing import Any

from coro.requests import Steps, helper
from coro.scheduler import Scheduler
from coro.syscalls import SocketCall, wait_readable, wait_writable
from coro.task import Task

__all__ = ["accept", "close", "connect", "recv", "sendall"]


@helper
def accept(sock: socket.socket) -> Steps:
    """Wait for a client, and give (its socket, its address)."""
    while True:
        yield wait_readable(_nonblocking(sock))
        try:
            client, address = sock.accept()
        except (BlockingIOError, ConnectionAbortedError):
            continue  # The client gave up before we got to it.
        return _nonblocking(client), address


@helper
def connect(sock: socket.socket, address: Any) -> Steps:
    """Connect to an address. Looking up a host's name blocks every task."""
    try:
        _nonblocking(sock).connect(address)
    except BlockingIOError:
        pass  # It has begun. The socket is writable once it has succeeded or failed.
    yield wait_writable(sock)
    if code := sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
        raise OSError(code, os.strerror(code))
    sock.getpeername()  # This raises if it never began, as when a backlog is full.


@helper
def recv(sock: socket.socket, size: int) -> Steps:
    """Wait for data, and give up to `size` bytes, or b"" once the peer has closed."""
    _nonblocking(sock)
    yield  # On a busy server, data often arrives while the others take their turns.
    while True:
        try:
            return sock.recv(size)
        except BlockingIOError:
            pass
        yield wait_readable(sock)


@helper
def sendall(sock: socket.socket, data: bytes) -> Steps:
    """Send all of the data, waiting for room as often as it takes."""
    _nonblocking(sock)
    rest = memoryview(data).cast("B")
    yield  # There is nearly always room, so it gives up the turn without asking.
    while True:
        try:
            rest = rest[sock.send(rest) :]
        except BlockingIOError:
            pass
        if not rest:
            return
        yield wait_writable(sock)


class close(SocketCall):
    """Close a socket, and raise OSError in the tasks that wait on it."""

    _word = "yield from"

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        scheduler.sockets.evict(self.sock.fileno())
        self.sock.close()


def _nonblocking(sock: socket.socket) -> socket.socket:
    if not isinstance(sock, socket.socket):
        raise TypeError(f"sock must be a socket, but got {sock!r}.")
    sock.setblocking(False)
    return sock
