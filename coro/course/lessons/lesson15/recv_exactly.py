"""Reading a message of known size from a stream."""

import socket
from typing import Any, NamedTuple

from coro import Task
from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson15 import wire
from coro.requests import Steps

CODE = """
import coro


def recv_exactly(sock, size):
    data = b""
    while len(data) < size:
        piece = yield from coro.net.recv(sock, size - len(data))
        if not piece:
            raise EOFError(f"got {len(data)} of {size} bytes")
        data += piece
    return data
"""


class Case(NamedTuple):
    size: int
    pieces: tuple[bytes, ...]
    closes: bool = False
    kind: type[socket.socket] = socket.socket


def probe(answer: Any, case: Case, log: Log) -> None:
    with wire.connection(case.kind) as (client, served):

        def read() -> Steps:
            try:
                result = yield from answer(served, case.size)
            except EOFError:
                return EOFError
            returned = result is EOFError or isinstance(result, EOFError)
            log.require(not returned, say("You return the `EOFError`. Use `raise`."))
            return result

        def talk(task: Task) -> Steps:
            if not case.size:
                yield from [None] * 20
                log.require(task.ended, say("`recv_exactly` waited."))
            yield from wire.drip(client, case.pieces)
            if case.closes:
                client.close()
            yield from wire.finish(task, log, say("`recv_exactly` never ended."))
            log.value(say("the outcome"), task.result, tag="outcome")
            closed = say("You closed the socket, but the caller still needs it.")
            log.require(served.fileno() >= 0, closed)
            client.close()
            rest = yield from wire.hear(served, 100)
            log.value(say("what is left in the socket"), rest, tag="rest")

        wire.converse(read(), talk, log)


def diagnose(miss: Miss) -> str | None:
    expected, actual = miss.expected, miss.actual
    if told := wire.common_slip(miss) or clues.wrong_total(miss, b""):
        return told
    if miss.expected_tag is None:
        return None
    if miss.expected_all[0] is EOFError:
        return say(
            'After a close, `recv` gives `b""` every time. Do you test each new piece '
            "for that, and then raise `EOFError`?"
        )
    if miss.expected_tag == "unfinished" and miss.source.has("_.recv(...)", Loop):
        return say(
            "All the bytes were sent, but your loop goes on. Does it count every byte "
            "of each piece, and stop at `size`?"
        )
    if actual is EOFError:
        return say(
            "You raised `EOFError`, but the whole message was sent. Only an empty "
            "piece means a close, and a short one does not. Is that what you test? And "
            'does the loop stop at `size` bytes? A `recv` of 0 bytes gives `b""` too.'
        )
    if not isinstance(actual, bytes | bytearray):
        return None
    if miss.expected_tag == "rest" or len(actual) > len(expected):
        return say(
            "You took too many bytes, or kept some twice. Does each `recv` ask only "
            "for what is still missing, and does each call start with nothing?"
        )
    if actual and expected.startswith(actual):
        return say(
            "The end is missing. `recv` gives only what has arrived so far. Does a "
            "loop go on until you have `size` bytes, and is each byte counted once?"
        )
    return None


RECV_EXACTLY = Exercise(
    "recv_exactly",
    code=CODE,
    cases={
        "size 2, and `b'hi'` arrives": Case(2, (b"hi",)),
        "size 5, and `b'he'` arrives, then `b'llo'`": Case(5, (b"he", b"llo")),
        "size 3, and `b'a'` arrives, then `b'bcdef'`": Case(3, (b"a", b"bcdef")),
        "size 3, and the client closes after `b'ab'`": Case(3, (b"ab",), closes=True),
        "size 4, and the client closes at once": Case(4, (), closes=True),
        "size 0, and nothing arrives": Case(0, ()),
        "size 6, and five bytes arrive one by one, then two together": Case(
            6, (b"\n", b"0", b"\x00", b"\xff", b"a", b" !")
        ),
        "size 90; the client sends 90 bytes and closes, and each `recv` gives 3": Case(
            90, (bytes(range(90)),), True, wire.Trickle
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Keep what you have so far, and loop while it is shorter than `size`.",
        "Each `recv` should ask for `size - len(data)` bytes. An empty piece means "
        "that no more will ever come.",
    ],
    why="""
    `recv` gives at most the size that you ask for. It gives at least one byte, unless
    the other end has closed the connection. So each round of the loop either adds a
    byte or raises. Because you ask only for what is missing, the next message stays in
    the socket.
    """,
)
