"""Lesson 15's own servers, against clients that share no code with them."""

import asyncio
import gc
import queue
import random
import socket
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from lesson_code import run_lesson

from coro.course import check, lookup

CLIENTS = 200
PATIENCE = 60

each_server = pytest.mark.parametrize("serve", ["event_loop_server", "coro_server"])


@pytest.fixture(scope="module")
def lesson():
    lesson = run_lesson("15")
    lesson.namespace["PATIENCE"] = PATIENCE
    return lesson


@pytest.fixture
def many_descriptors():
    """macOS starts a process with room for 256, and each client takes two."""
    if sys.platform == "win32":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def open_sockets():
    sockets = (
        each for each in gc.get_objects() if issubclass(type(each), socket.socket)
    )
    return {sock for sock in sockets if sock.fileno() >= 0}


@contextmanager
def nothing_left_behind():
    gc.collect()
    sockets, threads = open_sockets(), set(threading.enumerate())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ResourceWarning)
        yield
        assert open_sockets() <= sockets
        gc.collect()
    assert [str(w.message) for w in caught if w.category is ResourceWarning] == []
    assert set(threading.enumerate()) <= threads


@contextmanager
def serving(lesson, serve, clients):
    with nothing_left_behind(), ThreadPoolExecutor(1) as pool:
        with lesson.listen() as listener:
            server = pool.submit(getattr(lesson, serve), listener, clients)
            yield listener.getsockname()
            server.result(PATIENCE)


def message(number):
    return random.Random(number).randbytes(3_000)


def vanishes(number):
    return number % 5 == 0


@each_server
def test_200_asyncio_streams_at_once(lesson, many_descriptors, serve):
    async def client(address, number, all_served):
        data = message(number)
        reader, writer = await asyncio.open_connection(*address)
        writer.write(data[:10])
        echoed = await reader.readexactly(10)
        await all_served.wait()
        if vanishes(number):
            writer.write(data[10:2_000])
            writer.transport.abort()
        else:
            writer.write(data[10:])
            writer.write_eof()
            echoed += await reader.read()
            writer.close()
        await writer.wait_closed()
        return echoed

    async def crowd(address):
        all_served = asyncio.Barrier(CLIENTS)
        async with asyncio.timeout(PATIENCE):
            clients = [client(address, n, all_served) for n in range(CLIENTS)]
            return await asyncio.gather(*clients)

    with serving(lesson, serve, CLIENTS) as address:
        echoes = asyncio.run(crowd(address))
    assert echoes == [message(n)[: 10 if vanishes(n) else None] for n in range(CLIENTS)]


@each_server
def test_200_blocking_sockets_at_once(lesson, many_descriptors, serve):
    with serving(lesson, serve, CLIENTS) as address, ExitStack() as stack:
        clients = []
        for number in range(CLIENTS):
            client = stack.enter_context(socket.create_connection(address, PATIENCE))
            client.sendall(message(number)[:1_500])
            assert client.recv(1) == message(number)[:1]
            clients.append(client)
        for number, client in enumerate(clients):
            if vanishes(number):
                client.close()  # with its echo unread, which resets the connection
            else:
                client.sendall(message(number)[1_500:])
                client.shutdown(socket.SHUT_WR)
        for number, client in reversed(list(enumerate(clients))):
            if not vanishes(number):
                with client.makefile("rb") as stream:
                    assert stream.read() == message(number)[1:]


@each_server
def test_a_client_that_never_reads_holds_up_nobody_else(lesson, serve):
    with serving(lesson, serve, 2) as address:
        with socket.create_connection(address, timeout=0.2) as flooder:
            with pytest.raises(TimeoutError):
                for _ in range(10_000):
                    flooder.sendall(bytes(65_536))
            with socket.create_connection(address, PATIENCE) as other:
                other.sendall(b"?")
                assert other.recv(1) == b"?"


def test_the_lessons_sendall_outlasts_a_full_buffer(lesson):
    data, heard = random.Random(0).randbytes(20_000_000), bytearray()

    def speak(sock):
        with sock:
            yield from lesson.sendall(sock, data)

    def listen(sock):
        with sock:
            while piece := (yield from lesson.recv(sock, 1 << 20)):
                heard.extend(piece)

    with lesson.listen() as listener:
        loop = lesson.EventLoop()
        speaker = lesson.connect(listener)
        speaker.setblocking(False)
        loop.spawn(speak(speaker))
        loop.spawn(listen(listener.accept()[0]))
        loop.run(PATIENCE)
    assert heard == data


def test_by_hand_only_the_second_wake_brings_the_task_back(lesson):
    assert lesson.printed("spawn(hear(").splitlines() == [
        "step         ready: 0  in the selector: 1",
        "wake         ready: 0  in the selector: 1",
        "send, wake   ready: 1  in the selector: 0",
        "    the task gets b'hello'",
    ]


def test_silent_clients_wait_in_the_selector_while_bo_is_served(lesson):
    assert lesson.printed("spawn(visitor(").splitlines() == [
        "Bo gets b'hello'",
        "the loop has ready: 0  in the selector: 51",
    ]


def test_the_lesson_and_its_checks_leave_no_socket_or_thread():
    def quitter(*arguments):
        yield

    with nothing_left_behind():
        run_lesson("15")
        for name in ("recv_exactly", "reverse_lines", "relay"):
            assert check(name, lookup(name).solution()).passed
            assert not check(name, quitter).passed


def test_the_link_leads_to_a_page_and_the_server_stops_by_itself(lesson, monkeypatch):
    printed, clock = queue.Queue(), SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setitem(lesson.namespace, "print", lambda text, **_: printed.put(text))
    monkeypatch.setitem(lesson.namespace, "time", clock)
    with nothing_left_behind(), ThreadPoolExecutor(1) as pool, ExitStack() as stack:
        server = pool.submit(lesson.serve_pages, PATIENCE)
        link = urlsplit(printed.get(timeout=PATIENCE).removeprefix("Open "))
        assert link.hostname == "127.0.0.1"
        address = link.hostname, link.port
        silent = stack.enter_context(socket.create_connection(address, PATIENCE))
        browser = HTTPConnection(*address, timeout=PATIENCE)
        browser.request("GET", link.path, headers={"Cookie": "private"})
        with browser.getresponse() as page:
            assert page.headers["Content-Type"] == "text/plain"
            assert page.read().endswith(b"You said: GET /hello HTTP/1.1")
        clock.monotonic = lambda: PATIENCE
        silent.shutdown(socket.SHUT_WR)  # This wakes the loop, if it still waits.
        server.result(PATIENCE)
        assert silent.recv(1) == b""


def test_a_page_server_that_nobody_visits_stops_at_its_deadline(lesson, capsys):
    with nothing_left_behind():
        lesson.serve_pages(0.01)
    assert capsys.readouterr().out.endswith("The server has stopped.\n")


def test_at_its_deadline_the_loop_closes_a_task_that_still_waits(lesson):
    near, far = socket.socketpair()
    with far:
        loop = lesson.EventLoop()
        loop.spawn(lesson.echo(near))
        loop.step()
        loop.run(0.01)
    assert near.fileno() == -1


def test_only_the_event_loop_answers_bo(lesson):
    assert lesson.printed("ada_and_bo(blocking_server") == "Bo gets nothing.\n"
    assert lesson.printed("ada_and_bo(event_loop_server") == "Bo gets b'hello'\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows may buffer a whole send")
@pytest.mark.parametrize("blocking", [True, False])
def test_only_a_blocking_send_waits_until_all_its_bytes_have_gone_in(blocking):
    data = bytes(5_000_000)
    near, far = socket.socketpair()
    with far, far.makefile("rb") as stream, ThreadPoolExecutor(1) as pool, near:
        near.setblocking(blocking)
        if blocking:
            pool.submit(stream.read)
        assert (near.send(data) == len(data)) is blocking
