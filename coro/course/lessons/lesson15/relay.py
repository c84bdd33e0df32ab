"""The heart of a proxy: bytes both ways at once."""

import ast
import socket
from select import select
from typing import Any, NamedTuple

from coro import Task, net
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues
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
WAYS_OUT = (ast.Return, ast.Break, ast.Raise)


class Case(NamedTuple):
    moves: tuple[tuple[str, bytes], ...]
    kind: type[socket.socket] = socket.socket


def probe(answer: Any, case: Case, log: Log) -> None:
    with (
        wire.connection(case.kind) as (left_client, left),
        wire.connection(case.kind) as (right_client, right),
    ):
        clients = {"left": left_client, "right": right_client}
        told: set[str] = set()  # These clients have heard of the end already.

        def hear(side: str, data: bytes) -> Steps:
            """Require that what one client has sent reaches the other."""
            listener = clients[OTHER[side]]
            heard = yield from wire.patiently(lambda: net.recv(listener, 1))
            if data:
                lost = say(
                    "The client of `{side}` sent {data}, but the other got nothing.",
                    side=side,
                    data=quote(data),
                )
            else:
                lost = say(
                    "The client of `{side}` finished, but the other was not told.",
                    side=side,
                )
            came_back = side not in told and select([clients[side]], [], [], 0)[0]
            tag = "back" if came_back else "data" if data else None
            log.require(heard is not None, lost, tag=tag)
            heard += yield from wire.hear(listener, len(data) - 1)
            log.value(say("what the client of `{side}` gets", side=OTHER[side]), heard)

        def talk(task: Task) -> Steps:
            early = say("`relay` returned before both clients had finished.")
            for side, data in case.moves:
                log.require(not task.ended, early, tag="early")
                if data:
                    yield from wire.drip(clients[side], [data])
                else:
                    clients[side].shutdown(socket.SHUT_WR)
                    told.add(OTHER[side])
                yield from hear(side, data)
            yield from wire.finish(
                task, log, say("Both finished, but `relay` went on.")
            )
            closed = say("`relay` closed a socket.")
            log.require(min(left.fileno(), right.fileno()) >= 0, closed)

        wire.converse(answer(left, right), talk, log)


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag
    if told := wire.common_slip(miss) or clues.not_repeated(miss, "_.recv(...)"):
        return told
    if tag == "early" and not miss.source.mentions("wait", "gather"):
        return say("A forked task goes on by itself. Nothing in `relay` waits for it.")
    if tag == "back":
        return say(
            "It went back to the client that it came from. Do `sendall` and `shutdown` "
            "both get the other socket, and not the one that you read?"
        )
    if tag == "data" or "waits to read" in str(miss.error):
        return say(
            "Each direction needs a task of its own. Are the sockets swapped in one? "
            "Do both start before you wait for either, and does each send what it gets?"
        )
    closer = clues.first(miss, "_.close(...)")
    if closer and isinstance(miss.error, OSError | ValueError | None):
        return say(
            "Does {piece} close a socket? That ends both directions, and only the "
            "caller may do it. Use `shutdown`.",
            piece=clues.at(closer),
        )
    if isinstance(miss.error, OSError) and any(
        miss.source.has("_.shutdown(...)", inside=loop)
        and not any(miss.source.has(out, inside=loop) for out in WAYS_OUT)
        for loop in miss.source.find("while True: ...")
    ):
        return say(
            'The loop goes on after `shutdown`, and `recv` gives `b""` again and '
            "again. What ends that loop?"
        )
    return None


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
            (("left", b"a long question"), ("right", b"a long answer"), *ENDS),
            wire.Narrow,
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
    The two directions do not depend on each other, so each is a task, and each reads
    like blocking code. One task reads a socket while the other writes to it, which
    `coro` allows. A pump reads no more until it has sent what it has. So a slow
    receiver slows down a fast sender: that is back-pressure, across two connections.
    """,
)
