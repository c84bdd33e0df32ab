"""Reading a message of known size from a stream."""

from typing import Any, NamedTuple

from coro import Task
from coro.course.authoring import Exercise, Log, Miss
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


def probe(answer: Any, case: Case, log: Log) -> None:
    with wire.connection() as (client, served):

        def read() -> Steps:
            try:
                result = yield from answer(served, case.size)
            except EOFError:
                return EOFError
            log.require(
                result is not EOFError and not isinstance(result, EOFError),
                "You return the `EOFError`. Use `raise`.",
            )
            return result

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
    if slip := wire.common_slip(miss) or clues.wrong_total(miss, b""):
        return slip
    source, size = miss.source, miss.case.size
    if isinstance(miss.error, ValueError) and "negative" in str(miss.error):
        return (
            "You ask for a negative number of bytes. What is missing is `size` minus "
            "what you have, in that order."
        )
    if (
        miss.kind == "raised"
        or source.has("return EOFError")
        or source.has("return EOFError(...)")
    ):
        return None
    if node := clues.first(miss, "while len(_) <= size: ...", "while _ >= 0: ..."):
        return f"{clues.at(node)} goes on when you have all the bytes already."
    if not source.has("_.recv(_, 1)") and (
        node := clues.first(miss, "_ -= 1", "_ += 1")
    ):
        return f"{clues.at(node)} counts pieces. One piece can hold many bytes."
    if miss.case.closes:
        if node := clues.first(miss, "_ is None", "_ == None"):
            return f'{clues.at(node)} is never true. After a close, `recv` gives `b""`.'
        if miss.kind == "differs":
            return (
                "The connection was closed before the whole message came. That must "
                "raise `EOFError`."
            )
        return (
            'After a close, `recv` gives `b""` every time. Do you test each new '
            "piece for that?"
        )
    if size == 0:
        return (
            "With a size of 0 there is nothing to read. Do you test before the first "
            "`recv`?"
        )
    if miss.actual is EOFError:
        return (
            "You raised `EOFError`, but the connection was still open. Only an empty "
            "piece from `recv` means that it is closed. Which value do you test?"
        )
    if miss.kind != "differs":
        return (
            "All the bytes had arrived, but your code went on waiting. Is each piece "
            "added to what you have, and does the loop's test see that?"
        )
    if not isinstance(miss.actual, bytes | bytearray):
        return "The result should be the bytes, joined into one. What do you return?"
    if len(miss.actual) > size or miss.expected_tag == "rest":
        return (
            "You took bytes of the next message. Does each `recv` ask only for what "
            "is still missing?"
        )
    if sorted(miss.actual) == sorted(miss.expected):
        return "The pieces are in the wrong order. Each new piece goes at the end."
    if told := clues.not_repeated(miss, "_.recv(...)"):
        return f"`recv` gives only what has arrived so far. {told}"
    if miss.actual and miss.expected.endswith(miss.actual):
        return "That is only the last piece. Do you return all the pieces, joined?"
    return "The result is too short. Does your loop go on until it has `size` bytes?"


RECV_EXACTLY = Exercise(
    "recv_exactly",
    code=CODE,
    cases={
        "size 2, and `b'hi'` arrives": Case(2, (b"hi",)),
        "size 5, and `b'he'` arrives, then `b'llo'`": Case(5, (b"he", b"llo")),
        "size 3, and `b'a'` arrives, then `b'bcdef'`": Case(3, (b"a", b"bcdef")),
        "size 4, and the client closes after `b'ab'`": Case(4, (b"ab",), closes=True),
        "size 4, and the client closes at once": Case(4, (), closes=True),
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
    `recv` gives at most the size that you ask for. It gives at least one byte, unless
    the other end has closed the connection. So each round of the loop either adds a
    byte or raises. Because you ask only for what is missing, the next message stays in
    the socket.
    """,
)
