"""A server that finds its own messages in the stream."""

import ast
import socket
from typing import Any, NamedTuple

from coro import Task, fork, wait_readable
from coro.course.authoring import Exercise, Log, Miss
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
    silence = "The client waited for its answer, and none came."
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
                yield from wire.patiently(lambda: wait_readable(client), log, silence)
                client.close()
            elif case.kind is not wire.Broken:
                first = yield from wire.hear(client, min(size, 1), log, silence)
                cut = f"The client got `{first!r}`, but the rest never came."
                more = yield from wire.hear(client, size - len(first), log, cut)
                log.value("the answer", first + more)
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


def diagnose_line(miss: Miss) -> str | None:
    """Name what is wrong with the answer to one whole line."""
    if miss.actual == b"ab\n":
        return "That is the line without its last byte. To reverse it, write `[::-1]`."
    if isinstance(miss.actual, bytes) and miss.actual[1:].count(b"\n") > 1:
        return (
            "One line got more than one answer. Is it removed from the bytes that "
            "you keep?"
        )
    if miss.actual == b"abc\n":
        return "The line came back as it was. Do you send the reversed bytes?"
    if isinstance(miss.actual, bytes) and miss.actual.startswith(b"\n"):
        return (
            "The newline was reversed with the line, so it comes first. Reverse only "
            "the bytes before it."
        )
    if not miss.source.has(r'b"\n"', "_.sendall(...)") and miss.kind == "rule":
        return (
            "Is each whole line answered at once, and does the answer end with a "
            "newline? `split` removes it."
        )
    return (
        "The answer should be the line backwards, and then one newline. What do you "
        "send?"
    )


def diagnose(miss: Miss) -> str | None:
    if slip := wire.common_slip(miss) or clues.not_repeated(miss, "_.recv(...)"):
        return slip
    source, pieces = miss.source, miss.case.pieces
    if isinstance(miss.error, ConnectionError):
        return clues.uncaught(miss, ConnectionError) or (
            "Both `recv` and `sendall` can raise `ConnectionError`. Are both "
            "inside your `try`?"
        )
    if miss.kind == "raised":
        if isinstance(miss.error, ValueError) and "unpack" in str(miss.error):
            return (
                "`split` gives one part more than there are newlines, and a piece "
                "can hold any number of them."
            )
        return None
    if miss.expected_tags[miss.index] == "closed":
        if miss.kind != "differs":
            return (
                '`recv` gives `b""` once the client has finished. Does your loop end '
                "then?"
            )
        if not source.mentions("close") and not source.has("connection", ast.withitem):
            return "Your code never closes the connection. Close it before you return."
        return (
            "The connection is still open. Is it closed on every way out, also after "
            "an error?"
        )
    if miss.expected_tag == "rest":
        return (
            "Something more was sent. Bytes after the last newline are not a line, "
            "and get no answer."
        )
    if miss.case.kind is wire.Narrow:
        return wire.short_send(miss)
    if miss.case.company:
        return "Several clients are served at once. Does each task keep its own bytes?"
    if pieces == UNTIDY:
        return "Only a newline is special. Do you remove or decode any other byte?"
    if len(pieces) > 1:
        if isinstance(miss.actual, bytes) and sorted(miss.actual) == sorted(
            miss.expected
        ):
            return (
                "All the bytes came back, but in the wrong order. Does each new "
                "piece go after the unfinished part?"
            )
        return (
            "A line can arrive in pieces. Is the unfinished part kept from one "
            "`recv` to the next, and put in front of the new piece?"
        )
    if pieces[0].count(b"\n") > 1:
        return (
            "One `recv` can hold several lines, and one of these is empty. Does each "
            "of them get its own answer?"
        )
    return diagnose_line(miss)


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
        f"`{UNTIDY[0]!r}`": Case(UNTIDY),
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
