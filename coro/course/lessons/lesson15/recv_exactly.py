"""Reading a message of known size from a stream."""

from typing import Any, NamedTuple

from coro import Task
from coro.course.authoring import Exercise, Log, Miss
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


def probe(answer: Any, case: Case, log: Log) -> None:
    with wire.connection() as (client, served):

        def read() -> Steps:
            try:
                return (yield from answer(served, case.size))
            except EOFError:
                return EOFError

        def talk(task: Task) -> Steps:
            yield from wire.drip(client, case.pieces)
            if case.closes:
                client.close()
            yield from wire.finish(task, log, "`recv_exactly` never came to an end.")
            log.value("the outcome", task.result)
            client.close()
            rest = yield from wire.hear(served, 100, log, "The socket went silent.")
            log.value("what is left in the socket", rest, tag="rest")

        wire.converse(read(), talk)


def diagnose(miss: Miss) -> str | None:
    if slip := wire.common_slip(miss):
        return slip
    if miss.kind == "raised":
        return None
    if miss.case.closes:
        if miss.kind == "differs":
            return "Half a message is not a message. Raise `EOFError`."
        return 'After a close, `recv` gives `b""` every time. Test each piece for that.'
    if miss.case.size == 0:
        return "With nothing to read, do not call `recv`. Test before each call."
    if not isinstance(miss.actual, bytes):
        return None
    if len(miss.actual) > miss.case.size or miss.expected_tag == "rest":
        return "You took bytes of the next message. Ask only for what is still missing."
    return "`recv` gives what has arrived so far. Keep asking, and join the pieces."


RECV_EXACTLY = Exercise(
    "recv_exactly",
    code=CODE,
    cases={
        "size 2, and `b'hi'` arrives": Case(2, (b"hi",)),
        "size 5, and `b'he'` arrives, then `b'llo'`": Case(5, (b"he", b"llo")),
        "size 3, and `b'a'` arrives, then `b'bcdef'`": Case(3, (b"a", b"bcdef")),
        "size 4, and the client closes after `b'ab'`": Case(4, (b"ab",), closes=True),
        "size 0, and nothing arrives": Case(0, ()),
        "size 6, and seven bytes arrive one by one": Case(
            6, tuple(bytes([byte]) for byte in b"\x00stream")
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
    `recv` promises at most the size that you ask for, and at least one byte unless the
    other end has closed. So the loop always either gains a byte or raises. Asking only
    for what is missing leaves the next message in the socket for whoever reads it.
    """,
)
