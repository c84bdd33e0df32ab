"""asyncio's ready queue and timers, in a loop that has no way to the world outside."""

import asyncio
from typing import Any, NoReturn

from coro.aio import private

# The methods of a loop that it refuses, by how their names begin.
REACH_OUTSIDE = {
    "a thread": ("run_in_executor",),
    "a subprocess": ("subprocess_",),
    "a pipe": ("connect_read_pipe", "connect_write_pipe"),
    "a signal": ("add_signal_handler",),
    "a socket": (
        *("sock_", "getaddrinfo", "getnameinfo", "sendfile", "start_tls"),
        *("create_connection", "create_server", "create_datagram", "create_unix_"),
        *("connect_accepted_socket", "add_reader", "add_writer"),
    ),
}


class SealedLoop(private.LoopWithoutSelector):
    """A subclass says how it waits, and what to tell a program that reaches outside."""

    def reached_for(self, what: str) -> NoReturn:
        """Raise an error. `what` is a key of REACH_OUTSIDE."""
        raise NotImplementedError


def _refusing(what: str) -> Any:
    def refuse(loop: SealedLoop, *arguments: object, **options: object) -> NoReturn:
        __tracebackhide__ = True
        loop.reached_for(what)

    return refuse


for _what, _starts in REACH_OUTSIDE.items():
    for _name in dir(asyncio.AbstractEventLoop):
        if _name.startswith(_starts):
            setattr(SealedLoop, _name, _refusing(_what))
