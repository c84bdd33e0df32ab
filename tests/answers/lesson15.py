import socket
from contextlib import suppress

import coro
from answers import right, slip, wrong
from coro import net


@right("recv_exactly")
def byte_by_byte(sock, size):
    data = bytearray()
    for _ in range(size):
        yield coro.wait_readable(sock)
        if not (byte := sock.recv(1)):
            raise EOFError
        data += byte
    return bytes(data)


@wrong("recv_exactly", "in no loop")
def one_recv(sock, size):
    return (yield from net.recv(sock, size))


@wrong("recv_exactly", "bytes of the next message")
def asks_for_too_much(sock, size):
    data = b""
    while len(data) < size:
        data += yield from net.recv(sock, size)
    return data[:size]


@wrong("recv_exactly", "test each new piece")
def misses_the_end(sock, size):
    data = b""
    while len(data) < size:
        data += yield from net.recv(sock, size - len(data))
    return data


@wrong("recv_exactly", "own methods do not wait")
def does_not_wait(sock, size):
    data = b""
    while len(data) < size:
        data += sock.recv(size - len(data))
        yield
    return data


def answer_lines(connection, send=net.sendall):
    line = b""
    while byte := (yield from net.recv(connection, 1)):
        if byte == b"\n":
            yield from send(connection, line + byte)
            line = b""
        else:
            line = byte + line


@right("reverse_lines")
def a_byte_at_a_time(connection):
    with suppress(ConnectionError):
        yield from answer_lines(connection)
    yield from net.close(connection)


@wrong("reverse_lines", "can arrive in pieces")
def each_piece_is_a_line(connection):
    with connection:
        while data := (yield from net.recv(connection, 1024)):
            yield from net.sendall(connection, data.strip()[::-1] + b"\n")


@wrong("reverse_lines", "several lines")
def one_line_for_each_piece(connection):
    data = b""
    with connection:
        while piece := (yield from net.recv(connection, 1024)):
            data += piece
            if b"\n" in data:
                line, data = data.split(b"\n", 1)
                yield from net.sendall(connection, line[::-1] + b"\n")


@wrong("reverse_lines", "catches `ConnectionError`")
def trusts_the_client(connection):
    with connection:
        yield from answer_lines(connection)


@wrong("reverse_lines", "never closes")
def leaves_it_open(connection):
    yield from answer_lines(connection)


def send_once(sock, data):
    yield coro.wait_writable(sock)
    sock.send(data)


@wrong("reverse_lines", "only part of the data")
def ignores_a_short_send(connection):
    with connection, suppress(ConnectionError):
        yield from answer_lines(connection, send_once)


def copy(source, target, send=net.sendall):
    while data := (yield from net.recv(source, 64)):
        yield from send(target, data)


def copy_and_finish(source, target, send=net.sendall):
    yield from copy(source, target, send)
    target.shutdown(socket.SHUT_WR)


@right("relay")
def fork_one_direction(left, right):
    task = yield coro.fork(copy_and_finish(right, left))
    yield from copy_and_finish(left, right)
    yield coro.wait(task)


@wrong("relay", "task of its own")
def one_direction_first(left, right):
    yield from copy_and_finish(left, right)
    yield from copy_and_finish(right, left)


@wrong("relay", "must be passed on too")
def keeps_the_end_to_itself(left, right):
    yield from coro.gather(copy(left, right), copy(right, left))


@wrong("relay", "may have more to say")
def closes_at_the_first_end(left, right):
    def copy_and_close(source, target):
        yield from copy(source, target)
        yield from net.close(target)

    yield from coro.gather(copy_and_close(left, right), copy_and_close(right, left))


@wrong("relay", "only part of the data")
def relays_with_short_sends(left, right):
    yield from coro.gather(
        copy_and_finish(left, right, send_once), copy_and_finish(right, left, send_once)
    )


@wrong("reverse_lines", "Only a newline is special")
def strips_each_line(connection):
    unfinished = b""
    with connection, suppress(ConnectionError):
        while data := (yield from net.recv(connection, 1024)):
            *lines, unfinished = (unfinished + data).split(b"\n")
            for line in lines:
                yield from net.sendall(connection, line.strip()[::-1] + b"\n")


slip("recv_exactly", "< size", "<= size", "all the bytes already")
slip("recv_exactly", "data += piece", "data = piece + data", "wrong order")
slip("recv_exactly", "not piece", "not data", "still open")
slip("reverse_lines", "line[::-1]", "line", "came back as it was")
slip("reverse_lines", "line[::-1]", "data[::-1]", "newline was reversed")
slip("relay", "sendall(target", "sendall(source", "sends the data back")
slip("relay", "pump(right, left)", "pump(left, right)", "the same way")
slip(
    "relay", "        target.shutdown", "            target.shutdown", "inside the loop"
)


@wrong("relay", "is there twice")
def waits_twice_for_one(left, right):
    def pump(source, target):
        while data := (yield from coro.net.recv(source, 1024)):
            yield from coro.net.sendall(target, data)
        target.shutdown(socket.SHUT_WR)

    one = yield coro.fork(pump(left, right))
    yield coro.fork(pump(right, left))
    yield coro.wait(one)
    yield coro.wait(one)


slip(
    "reverse_lines",
    'unfinished = b""',
    'global unfinished\n    unfinished = b""',
    "keep its own bytes",
)
slip(
    "recv_exactly",
    "if not piece:",
    "if not piece + data: return data\n        if not piece:",
    "before the whole message",
)
slip(
    "reverse_lines",
    '*lines, unfinished = (unfinished + data).split(b"\\n")',
    '*lines, unfinished = (unfinished * (b"\\n" in data) + data).split(b"\\n")',
    "can arrive in pieces",
)
slip(
    "reverse_lines",
    "ConnectionError",
    "ConnectionResetError",
    "catches `ConnectionError`",
)
slip(
    "relay",
    "pump(right, left))",
    "pump(right, left))\n    left.close()",
    "belong to the caller",
)
