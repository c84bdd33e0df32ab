import selectors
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


@wrong("recv_exactly", "The end is missing")
def one_recv(sock, size):
    return (yield from net.recv(sock, size))


@wrong("recv_exactly", "too many bytes")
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


@wrong("reverse_lines", "left the connection open")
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


@wrong("relay", "was not told")
def keeps_the_end_to_itself(left, right):
    yield from coro.gather(copy(left, right), copy(right, left))


@wrong("relay", "only the caller may")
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


@wrong("reverse_lines", None)
def strips_each_line(connection):
    unfinished = b""
    with connection, suppress(ConnectionError):
        while data := (yield from net.recv(connection, 1024)):
            *lines, unfinished = (unfinished + data).split(b"\n")
            for line in lines:
                yield from net.sendall(connection, line.strip()[::-1] + b"\n")


slip("recv_exactly", "< size", "<= size", "whole message was sent")
slip("recv_exactly", "data += piece", "data = piece + data", None)
slip("recv_exactly", "not piece", "not data", "whole message was sent")
slip("reverse_lines", "line[::-1]", "line", None)
slip("reverse_lines", "line[::-1]", "data[::-1]", "newline comes first")
slip("relay", "sendall(target", "sendall(source", "back to the client")
slip("relay", "pump(right, left)", "pump(left, right)", "task of its own")
slip(
    "relay",
    "        target.shutdown",
    "            target.shutdown",
    None,
)


@wrong("relay", "returned before both")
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
    None,
)
slip(
    "recv_exactly",
    "if not piece:",
    "if not piece + data: return data\n        if not piece:",
    "test each new piece",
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
    "only the caller may",
)

slip("recv_exactly", "raise EOFError", "return EOFError", "Use `raise`")
slip("recv_exactly", "data += piece", "last = data + piece", "every byte")
slip("relay", "yield from coro.net.recv", "coro.net.recv", "no `yield from` before it")
slip("recv_exactly", "not piece", "piece == ''", "mixes a string")
slip("recv_exactly", "return data", "return len(data)", None)
slip("recv_exactly", "return data", "return piece", None)
slip("recv_exactly", "return data", "return data.strip()", None)
slip("recv_exactly", "return data", "sock.close()\n    return data", "still needs it")
slip("recv_exactly", "not piece", "len(piece) < size", "whole message was sent")
slip(
    "recv_exactly",
    'data = b""',
    'yield coro.wait_readable(sock)\n    data = b""',
    None,
)


@wrong("recv_exactly", "whole message was sent")
def sleeps_until_all_has_come(sock, size):
    if not size:
        return b""
    yield coro.sleep(0.1)
    data = yield from net.recv(sock, size)
    if len(data) < size:
        raise EOFError
    return data


SPLIT = r'*lines, unfinished = (unfinished + data).split(b"\n")'
slip("reverse_lines", r' + b"\n")', ")", "must end with a newline")
slip("reverse_lines", "in lines", "in [*lines, unfinished]", "more answers than")
slip(
    "reverse_lines",
    SPLIT,
    r'line, unfinished = (unfinished + data).split(b"\n"); lines = [line]',
    None,
)
slip(
    "reverse_lines",
    "line[::-1]",
    "line.decode()[::-1].encode()",
    None,
)
slip("reverse_lines", "            for line", "        for line", None)
slip(
    "reverse_lines",
    "while data := (",
    "while True:\n            data = (",
    "1024)):",
    "1024))",
    None,
)


@wrong("reverse_lines", None)
def guards_only_the_sending(connection):
    def send(sock, data):
        with suppress(ConnectionError):
            yield from net.sendall(sock, data)

    with connection:
        yield from answer_lines(connection, send)


slip("relay", "target.shutdown", "source.shutdown", "back to the client")
slip("relay", "SHUT_WR", "SHUT_RDWR", None)
slip("relay", "(target, data)", "(target, data[::-1])", None)
slip(
    "relay",
    "while data := (",
    "while True:\n            data = (",
    "1024)):",
    "1024))",
    "        target.shutdown",
    "            if not data: target.shutdown",
    "What ends that loop",
)
slip(
    "relay",
    "while data := (",
    "while True:\n          if data := (",
    "        target.shutdown",
    "          else: target.shutdown",
    "What ends that loop",
)


@wrong("relay", "returned before both")
def forks_and_returns(left, right):
    yield coro.fork(copy_and_finish(left, right))
    yield coro.fork(copy_and_finish(right, left))


@wrong("relay", None)
def forks_and_sleeps_for_ever(left, right):
    yield from forks_and_returns(left, right)
    while True:
        yield coro.sleep(1)


slip(
    "reverse_lines",
    "            for line",
    "            connection.close()\n            for line",
    None,
)


@wrong("reverse_lines", "gives numbers")
def compares_each_byte_with_bytes(connection):
    line = []
    with connection:
        while data := (yield from coro.net.recv(connection, 1024)):
            for byte in data:
                if byte == b"\n":
                    yield from coro.net.sendall(connection, bytes(line[::-1]) + b"\n")
                    line = []
                else:
                    line.append(byte)


slip(
    "relay",
    "import socket",
    "import socket\nfrom contextlib import suppress",
    "target.shutdown(socket.SHUT_WR)",
    "with suppress(OSError):\n            target.shutdown(socket.SHUT_RD)",
    "was not told",
)
slip(
    "recv_exactly",
    'data = b""',
    'data = b""\n    got = 0',
    "size - len(data))",
    "size)\n        got += len(piece)",
    "return data",
    "return data[:got]",
    "too many bytes",
)


slip(
    "recv_exactly",
    'data = b""',
    'data = piece = b""',
    "size - len(data)",
    "size - len(piece)",
    "too many bytes",
)
slip("recv_exactly", "+= piece", "+= piece.decode().encode()", None)
slip("recv_exactly", "len(data) < size", "size", "size - len(data)", "9", "every byte")
slip("reverse_lines", r'split(b"\n")', "splitlines()", "a whole line too")
slip(
    "recv_exactly",
    "piece = yield from coro.net.recv(sock, size - len(data))",
    "try: piece = sock.recv(size - len(data))\n"
    "        except BlockingIOError: yield; continue",
    "keeps taking turns",
)


def sendall_of_the_lesson(sock, data):
    while data:
        yield sock, selectors.EVENT_WRITE
        data = data[sock.send(data) :]


@wrong("reverse_lines", "own methods do not wait")
def sends_for_another_scheduler(connection):
    with connection, suppress(ConnectionError):
        yield from answer_lines(connection, sendall_of_the_lesson)


def send_in_parts(sock, data):
    while data:
        yield coro.wait_writable(sock)
        data = data[sock.send(data) :]


@right("relay")
def waits_for_room_itself(left, right):
    yield from coro.gather(
        copy_and_finish(left, right, send_in_parts),
        copy_and_finish(right, left, send_in_parts),
    )


@wrong("relay", None)
def kills_the_other_direction(left, right):
    task = yield coro.fork(copy_and_finish(right, left))
    yield from copy_and_finish(left, right)
    yield coro.kill(task)
