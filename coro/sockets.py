"""The sockets that tasks wait on, and the selector that watches them."""

import errno
import selectors
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from socket import socket

from coro.clock import LONGEST_NAP

Wake = Callable[..., None]  # called with nothing, or with `error=`


class Sockets:
    """For each socket, whom to wake when it can be read and when it can be written."""

    def __init__(self) -> None:
        self.waiting: dict[int, tuple[socket, dict[int, Wake]]] = {}

    @cached_property
    def _selector(self) -> selectors.BaseSelector:
        return selectors.DefaultSelector()

    def add(self, sock: socket, event: int, wake: Wake) -> Callable[[], object]:
        """Wake someone once, on `event`. Returns the way to undo that."""
        fd = sock.fileno()
        if fd < 0:
            raise _closed()
        if fd in self.waiting and self.waiting[fd][0].fileno() != fd:
            self.evict(fd)  # The system has reused the number of a closed socket.
        if fd not in self.waiting:
            self._selector.register(fd, event)
            self.waiting[fd] = sock, {event: wake}
        elif event in self.waiting[fd][1]:
            verb = "read from" if event == selectors.EVENT_READ else "write to"
            raise RuntimeError(
                f"Another task already waits to {verb} this socket. Let one task do "
                "it, and share the data through a Channel."
            )
        else:
            self._selector.modify(fd, selectors.EVENT_READ | selectors.EVENT_WRITE)
            self.waiting[fd][1][event] = wake
        return lambda: self._remove(fd, event)

    def _remove(self, fd: int, event: int) -> Wake:
        sock, wakers = self.waiting[fd]
        wake = wakers.pop(event)
        if wakers and sock.fileno() == fd:
            self._selector.modify(fd, next(iter(wakers)))
        else:
            self.evict(fd)
        return wake

    def evict(self, fd: int) -> None:
        """Forget a socket, and give an error to whoever still waits on it."""
        if fd in self.waiting:
            self._selector.unregister(fd)
            for wake in self.waiting.pop(fd)[1].values():
                wake(error=_closed())

    def wait(self, timeout: float) -> bool:
        """Wait a little, and say whether some socket is ready or has been closed."""
        with suppress(OSError):  # `poll` meets it again, and deals with it.
            if not self._selector.select(min(timeout, LONGEST_NAP)):
                return bool(self._gone())
        return True

    def poll(self) -> bool:
        """Wake those whose socket is ready, and say whether there were any."""
        try:
            events = self._selector.select(0)
        except OSError:  # This is how select() answers to a closed socket.
            if not self._gone():
                raise
            self.evict_closed()
            return True
        for key, ready in events:
            for event in (selectors.EVENT_READ, selectors.EVENT_WRITE):
                if ready & event and key.fd in self.waiting:
                    self._remove(key.fd, event)()
        return bool(events)

    def _gone(self) -> list[int]:
        return [fd for fd, (sock, _) in self.waiting.items() if sock.fileno() != fd]

    def evict_closed(self) -> None:
        """Evict the sockets that someone closed without telling the scheduler."""
        for fd in self._gone():
            self.evict(fd)

    def close(self) -> None:
        """Give back the selector's own descriptor."""
        if "_selector" in vars(self):
            vars(self).pop("_selector").close()


def _closed() -> OSError:
    return OSError(errno.EBADF, "The socket was closed")
