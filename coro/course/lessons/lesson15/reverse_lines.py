"""A server that finds its own messages in the stream."""

import ast
import socket
from typing import Any, NamedTuple

from coro import Task, fork, wait_readable
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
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
    kind: type[socket.socket] = socket.socket
    company: bool = False  # another client sends half a line after the first piece


def probe(answer: Any, case: Case, log: Log) -> None:
    size = b"".join(case.pieces).rfind(b"\n") + 1
    with (
        wire.connection(case.kind) as (client, served),
        wire.connection() as (other, also_served),
    ):

        def talk(task: Task) -> Steps:
            yield from wire.drip(client, case.pieces[:1])
            if case.company:
                yield fork(answer(also_served))
                yield from wire.drip(other, [b"xy"])
            yield from wire.drip(client, case.pieces[1:])
            if case.vanishes:
                # Closing a socket that holds unread data resets the connection.
                yield from wire.patiently(lambda: wait_readable(client))
                client.close()
            elif case.kind is not wire.Broken:
                heard = yield from wire.hear(client, size)
                log.value(say("what the client gets"), heard)
                client.shutdown(socket.SHUT_WR)
            yield from wire.finish(
                task, log, say("The client left, but your task went on.")
            )
            still_open = say("Your task ended, and left the connection open.")
            log.require(served.fileno() < 0, still_open)
            if not case.vanishes:
                rest = yield from wire.hear(client, 100)
                log.value(say("what is sent after the last answer"), rest, tag="rest")

        wire.converse(answer(served), talk, log)


def _compares_a_number(miss: Miss) -> str | None:
    for loop in miss.source.find(ast.For):
        name = getattr(getattr(loop, "target", None), "id", None)
        if name and miss.source.has(rf"{name} == b'\n'", loop):
            return say(
                "A `for` loop over bytes gives numbers, and no number is equal to a "
                "bytes value. The number of a newline is 10."
            )
    return None


def diagnose_answer(miss: Miss) -> str | None:
    """Compare what the client got with what it should get."""
    case, expected, actual = miss.case, miss.expected, miss.actual
    if case.company or case.pieces == UNTIDY:
        return None
    if actual.startswith(expected) or miss.expected_tag == "rest":
        return say(
            "There are more answers than whole lines. The bytes after the last newline "
            "are not a line, even if there are none. Do you leave them out, and forget "
            "each line once it is answered?"
        )
    if len(case.pieces) > 1:
        return say(
            "A line can arrive in pieces. Are the bytes after the last newline, and "
            "only those, kept from one `recv` to the next, and put in front of the new "
            "piece?"
        )
    if 0 < actual.count(b"\n") < expected.count(b"\n"):
        return say(
            "One `recv` can hold several lines, and one of these is empty. Does each "
            "of them get its own answer, in order?"
        )
    if not actual and miss.source.mentions("splitlines"):
        return say("The last part that `splitlines` gives can be a whole line too.")
    if not actual:
        return _compares_a_number(miss)
    if actual.startswith(b"\n") and expected.count(b"\n") == 1:
        return say("The newline comes first. Reverse only the bytes before it.")
    if b"\n" not in actual:
        return say("The answer must end with a newline. `split` removes it.")
    return None


def diagnose(miss: Miss) -> str | None:
    if told := wire.common_slip(miss) or clues.not_repeated(miss, "_.recv(...)"):
        return told
    if isinstance(miss.error, ConnectionError):
        return clues.uncaught(miss, ConnectionError)
    return diagnose_answer(miss) if miss.kind == "differs" else None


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
        r"`b'a'`, `b'b'`, then `b'c\n'`": Case((b"a", b"b", b"c\n")),
        r"`b'ab'`, then `b'c\n'`; in between, another client sends `b'xy'`": Case(
            (b"ab", b"c\n"), company=True
        ),
        r"`b' a\r\xff \n'`": Case(UNTIDY),
        r"`b'abc\nde'`, and then the client vanishes": Case((b"abc\nde",), True),
        r"`b'a long line\n'`, to a server whose buffer is nearly full": Case(
            (b"a long line\n",), kind=wire.Narrow
        ),
        r"`b'abc\n'`, and the connection breaks as the answer is sent": Case(
            (b"abc\n",), kind=wire.Broken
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
    The pieces that `recv` gives do not follow the lines, so each is first joined to
    what was left over. `split` then gives all the whole lines, and a last part that is
    empty or unfinished. That part is kept in a local variable, so each client's task
    has its own, and it lasts from one step to the next.
    """,
)
