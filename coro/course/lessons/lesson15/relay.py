"""The heart of a proxy: bytes both ways at once."""

import ast
import socket
from typing import Any, NamedTuple

from coro import Task
from coro.course.authoring import Exercise, Log, Miss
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


class Case(NamedTuple):
    moves: tuple[tuple[str, bytes], ...]
    kind: type[socket.socket] = socket.socket


def probe(answer: Any, case: Case, log: Log) -> None:
    with (
        wire.connection(case.kind) as (left_client, left),
        wire.connection(case.kind) as (right_client, right),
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
            closed = sum(sock.fileno() < 0 for sock in (left, right))
            log.value("the number of sockets that `relay` closes", closed, tag="closed")

        wire.converse(answer(left, right), talk)


def diagnose_sockets(miss: Miss) -> str | None:
    """Name a call that is given the wrong socket."""
    source = miss.source
    for function in source.find(ast.FunctionDef):
        read = {
            ast.unparse(call.args[0]) for call in source.find("_.recv(_, _)", function)
        }
        if len(read) != 1:
            continue
        (name,) = read
        if node := clues.first(miss, f"_.sendall({name}, _)", inside=function):
            return (
                f"{clues.at(node)} sends the data back to the socket that it came from."
            )
        if node := clues.first(miss, f"{name}.shutdown(_)", inside=function):
            return (
                f"{clues.at(node)} shuts down the socket that you read from. It is "
                "the other client that must be told."
            )
    for call in ("_(left, right)", "_(right, left)"):
        if len(source.find(call)) == 2:
            return (
                "Both calls go the same way, as in "
                f"{clues.at(clues.first(miss, call))}. Swap the sockets in one."
            )
    if node := clues.first(miss, "_.SHUT_RD", "_.SHUT_RDWR"):
        return (
            f'{clues.at(node)} stops the reading. "I will send no more" is `SHUT_WR`.'
        )
    return None


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if (
        slip := wire.common_slip(miss)
        or diagnose_sockets(miss)
        or clues.not_repeated(miss, "_.recv(...)")
    ):
        return slip
    if miss.actual_tag == "closed":
        return "The sockets belong to the caller, who closes them."
    moves = [data for _, data in miss.case.moves[: miss.index]]
    if (miss.error or END in moves) and (node := clues.first(miss, "_.close(...)")):
        return (
            f"{clues.at(node)} ends both directions, but the other client may have "
            "more to say. Use `shutdown`, and close nothing."
        )
    for loop in source.find(ast.While):
        for line in loop.body:
            if isinstance(line, ast.Expr) and source.has("_.shutdown(_)", line):
                return (
                    f"{clues.at(line)} is inside the loop, so it runs after the first "
                    "piece. Check its indentation."
                )
    if miss.kind != "rule":
        return None
    if miss.case.kind is wire.Narrow:
        return wire.short_send(miss)
    if not source.mentions("gather", "fork"):
        return (
            "While you wait for one socket, the other has data. Each direction needs "
            "a task of its own."
        )
    if source.mentions("fork") and not source.mentions("wait", "gather"):
        return (
            "`relay` forks, but never waits. It must return only when both "
            "directions have ended."
        )
    waits = [ast.unparse(call) for call in source.find("_.wait(_)")]
    if len(set(waits)) < len(waits):
        return f"`{waits[0]}` is there twice. Wait for each of the two tasks."
    if miss.index >= len(miss.case.moves):
        return 'Does each direction leave its loop when `recv` gives `b""`?'
    if miss.expected_all[miss.index] == END:
        if not source.mentions("shutdown"):
            return "The end must be passed on too, with `shutdown(socket.SHUT_WR)`."
        return 'Does your `shutdown` run when `recv` gives `b""`?'
    return (
        "Are both directions running, each in its own task, and does `relay` wait "
        "for both?"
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
