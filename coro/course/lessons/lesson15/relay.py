"""The heart of a proxy: bytes both ways at once."""

import socket
from typing import Any, NamedTuple

from coro import Task
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson15 import wire
from coro.requests import Steps

CODE = """
import socket

import coro


def relay(left, right):
    def pump(source, target):
        while data := (yield from coro.net.recv(source, 1024)):
            yield from coro.net.sendall(target, data)
        target.shutdown(socket.SHUT_WR)

    yield from coro.gather(pump(left, right), pump(right, left))
"""

END = b""
ENDS = (("left", END), ("right", END))
OTHER = {"left": "right", "right": "left"}


class Case(NamedTuple):
    moves: tuple[tuple[str, bytes], ...]
    narrow: bool = False


def probe(answer: Any, case: Case, log: Log) -> None:
    with (
        wire.connection(case.narrow) as (left_client, left),
        wire.connection(case.narrow) as (right_client, right),
    ):
        clients = {"left": left_client, "right": right_client}

        def talk(task: Task) -> Steps:
            for side, data in case.moves:
                log.require(
                    not task.ended, "`relay` returned before both had finished."
                )
                if data:
                    yield from wire.drip(clients[side], [data])
                else:
                    clients[side].shutdown(socket.SHUT_WR)
                did = f"sent `{data!r}`" if data else "finished"
                silence = f"The {side} client {did}, but the other never heard of it."
                hearing = wire.hear(clients[OTHER[side]], len(data) or 1, log, silence)
                log.value(f"what the {OTHER[side]} client gets", (yield from hearing))
            yield from wire.finish(task, log, "Both finished, but `relay` went on.")

        wire.converse(answer(left, right), talk)


def diagnose(miss: Miss) -> str | None:
    if slip := wire.common_slip(miss):
        return slip
    done = [data for _, data in miss.case.moves[: miss.index]]
    if isinstance(miss.error, OSError) or END in done:
        return (
            "When one end finishes, the other may have more to say. Shut down only "
            "that direction, close nothing, and wait for both."
        )
    if miss.kind != "rule":
        return None
    if miss.expected_all[miss.index] == END:
        return "The end must be passed on too, with `shutdown(socket.SHUT_WR)`."
    if miss.case.narrow:
        return "`send` may take only part of the data. Use `coro.net.sendall`."
    return (
        "While you wait for one socket, the other has data. Each direction needs a "
        "task of its own, and `relay` must wait for both."
    )


RELAY = Exercise(
    "relay",
    code=CODE,
    cases={
        "the right client speaks first, then the left; both finish": Case(
            (("right", b"hello"), ("left", b"hi"), *ENDS)
        ),
        "the left client speaks twice, then the right; both finish": Case(
            (("left", b"a"), ("left", b"b"), ("right", b"c"), *ENDS[::-1])
        ),
        "the left client asks and finishes, and only then the right answers": Case(
            (("left", b"time?"), ("left", END), ("right", b"noon"), ("right", END))
        ),
        "long messages, through sockets whose buffers are nearly full": Case(
            (("left", b"a long question"), ("right", b"a long answer"), *ENDS), True
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "You cannot know who speaks next, and a task waits for one socket at a time.",
        "Write `pump(source, target)` for one direction. It is `echo` with two sockets "
        "and a `shutdown` at the end.",
        "Run two pumps, one each way, with `coro.gather`.",
    ],
    why="""
    The two directions have nothing to do with each other, so each is a task, and each
    reads like blocking code. One task reads a socket while the other writes to it,
    which `coro` allows. A pump reads no more until it has sent what it has, so a slow
    receiver holds back a fast sender: back-pressure, across two connections.
    """,
)
