"""A server that finds its own messages in the stream."""

import socket
from typing import Any, NamedTuple

from coro import Task, wait_readable
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson15 import wire
from coro.requests import Steps

CODE = r"""
from contextlib import suppress

import coro


def reverse_lines(connection):
    unfinished = b""
    with connection, suppress(ConnectionError):
        while data := (yield from coro.net.recv(connection, 1024)):
            *lines, unfinished = (unfinished + data).split(b"\n")
            for line in lines:
                yield from coro.net.sendall(connection, line[::-1] + b"\n")
"""


UNTIDY = (b" a\r\xff \n",)


class Case(NamedTuple):
    pieces: tuple[bytes, ...]
    vanishes: bool = False
    narrow: bool = False


def probe(answer: Any, case: Case, log: Log) -> None:
    size = b"".join(case.pieces).rfind(b"\n") + 1
    silence = "The client waited for the rest of its answer, and none came."
    with wire.connection(case.narrow) as (client, served):

        def talk(task: Task) -> Steps:
            yield from wire.drip(client, case.pieces)
            if case.vanishes:
                # Closing a socket that holds unread data resets the connection.
                yield from wire.patiently(lambda: wait_readable(client), log, silence)
                client.close()
            else:
                log.value(
                    "the answer", (yield from wire.hear(client, size, log, silence))
                )
                client.shutdown(socket.SHUT_WR)
            yield from wire.finish(task, log, "The client left, but your task went on.")
            log.value(
                "whether `connection` is closed", served.fileno() < 0, tag="closed"
            )
            if not case.vanishes:
                rest = yield from wire.hear(client, 100, log, silence)
                log.value(
                    "what is sent after the client has finished", rest, tag="rest"
                )

        wire.converse(answer(served), talk)


def diagnose(miss: Miss) -> str | None:
    if slip := wire.common_slip(miss):
        return slip
    if isinstance(miss.error, ConnectionError):
        return "A client that vanishes is no fault of yours. Catch `ConnectionError`."
    if miss.kind == "raised":
        return None
    if miss.expected_tag == "closed":
        if miss.kind == "differs":
            return "Each open socket costs the server something. Close it as you leave."
        return '`recv` gives `b""` once the client has finished. Leave your loop then.'
    if miss.expected_tag == "rest":
        return "Bytes with no newline after them are not a line. Drop them."
    pieces = miss.case.pieces
    if miss.case.narrow:
        return "`send` may take only part of the data. Use `coro.net.sendall`."
    if pieces == UNTIDY:
        return "Only a newline is special. Treat each byte before it like any other."
    if len(pieces) > 1:
        return "A line can arrive in pieces. Keep the unfinished part for next time."
    if pieces[0].count(b"\n") > 1:
        return "One `recv` can hold several lines, even empty ones. Answer them all."
    return "Reverse the line without its newline, then put a newline at the end."


REVERSE_LINES = Exercise(
    "reverse_lines",
    code=CODE,
    cases={
        r"the client sends `b'abc\n'`": Case((b"abc\n",)),
        r"`b'ab'`, then `b'c\n'`": Case((b"ab", b"c\n")),
        r"`b'one\n\ntwo\n'`, all at once": Case((b"one\n\ntwo\n",)),
        r"`b'on'`, `b'e\ntw'`, `b'o\nthr'`, and no more": Case(
            (b"on", b"e\ntw", b"o\nthr")
        ),
        f"`{UNTIDY[0]!r}`": Case(UNTIDY),
        r"`b'abc\nde'`, and then the client vanishes": Case((b"abc\nde",), True),
        r"`b'a long line\n'`, to a server whose buffer is nearly full": Case(
            (b"a long line\n",), narrow=True
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start from `echo`. Between two calls of `recv`, remember the bytes that are "
        "not yet a whole line.",
        r"`b'one\ntw'.split(b'\n')` is `[b'one', b'tw']`. Every part but the last is a "
        "whole line, and the last is the start of the next.",
    ],
    why="""
    The pieces that `recv` gives have nothing to do with lines, so each is first joined
    to what was left over. `split` then gives all the whole lines, and a last part that
    is empty or unfinished. That part lives in a local variable: each client's task has
    its own, and the scheduler keeps it for you between steps.
    """,
)
