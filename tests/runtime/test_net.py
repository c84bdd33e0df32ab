import os
import socket
from contextlib import suppress

import pytest
from small_tasks import asker, assert_nothing_left, idler, run, scheduler_with

from coro import (
    Scheduler,
    getpid,
    kill,
    net,
    sleep,
    timeout,
    wait_readable,
    wait_writable,
)


@pytest.fixture
def pair():
    near, far = socket.socketpair()
    with near, far:
        yield near, far


def fill(sock):
    sock.setblocking(False)
    with suppress(BlockingIOError):
        while True:
            sock.send(bytes(65536))


def test_a_large_message_crosses_a_connection_whole():
    message = os.urandom(5_000_000)

    async def server(listener):
        client, _ = await net.accept(listener)
        assert not client.getblocking()
        received = bytearray()
        while data := await net.recv(client, 65536):
            received += data
        await net.close(client)
        return received

    def client(address):
        with socket.socket() as sock:
            yield from net.connect(sock, address)
            yield from net.sendall(sock, message)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        served, _ = run(server(listener), client(listener.getsockname()))
    assert served.result == message


def test_a_refused_connection_raises_in_the_caller():
    with socket.create_server(("127.0.0.1", 0)) as gone:
        address = gone.getsockname()
    with socket.socket() as sock:
        [task] = run(asker(net.connect(sock, address)))
    assert isinstance(task.result, ConnectionRefusedError)


def test_a_reader_and_a_writer_on_one_socket_both_wake(pair):
    near, far = pair
    fill(near)
    scheduler = scheduler_with(wait_readable(near), wait_writable(near))
    reader, writer = scheduler.tasks.values()
    scheduler.run(max_steps=2)
    far.send(b"x")
    scheduler.step()
    assert (reader.state, writer.state) == ("done", "blocked")
    far.setblocking(False)
    with suppress(BlockingIOError):
        while far.recv(1 << 20):
            pass
    scheduler.run()
    assert writer.state == "done"


def test_a_second_reader_is_refused_and_the_first_goes_on(pair):
    near, far = pair
    first, second, _ = run(
        net.recv(near, 9), asker(net.recv(near, 9)), net.sendall(far, b"hi")
    )
    assert first.result == b"hi"
    assert "already waits to read" in str(second.result)


def test_a_socket_that_is_always_ready_lets_the_others_run(pair):
    near, far = pair
    far.send(b"abc")
    log = []

    def reader():
        for _ in range(3):
            log.append((yield from net.recv(near, 1)))

    def writer():
        for _ in range(3):
            log.append((yield from net.sendall(near, b"x")))

    run(reader(), writer())
    assert log == [b"a", None, b"b", None, b"c", None]


def test_a_socket_is_ready_on_time_however_busy_the_others_are(pair):
    near, far = pair
    scheduler = scheduler_with(wait_readable(near), idler(1000))
    reader = scheduler.tasks[1]
    scheduler.run(max_steps=5)
    far.send(b"x")
    scheduler.run(max_steps=5)
    assert reader.state == "done"


def plain_close(sock):
    sock.close()
    yield


@pytest.mark.parametrize("close", [net.close, plain_close])
def test_closing_a_socket_wakes_its_waiters_with_an_error(pair, close):
    near, _ = pair
    fill(near)
    *waiters, _ = run(
        asker(wait_readable(near)), asker(wait_writable(near)), close(near)
    )
    assert [type(task.result) for task in waiters] == [OSError, OSError]
    assert isinstance(run(asker(wait_readable(near)))[0].result, OSError)


def test_a_new_socket_may_reuse_the_number_of_one_closed_in_secret(pair):
    def reuser():
        pair[0].close()
        near, far = socket.socketpair()
        with near, far:
            far.send(b"new")
            return (yield from net.recv(near, 9))

    old, new = run(asker(wait_readable(pair[0])), reuser())
    assert (type(old.result), new.result) == (OSError, b"new")


def test_a_due_timeout_does_not_skip_a_close(pair):
    def closer():
        yield getpid()
        yield from net.close(pair[0])

    run(timeout(0, closer()))
    assert pair[0].fileno() == -1


def test_simulated_time_jumps_while_a_socket_is_silent(pair):
    scheduler = scheduler_with(asker(timeout(3600, net.recv(pair[0], 1))))
    scheduler.run()
    assert scheduler.now == 3600
    assert_nothing_left(scheduler)


def test_waiting_on_a_socket_does_not_spin(pair):
    scheduler = Scheduler()
    scheduler.spawn(asker(timeout(0.05, net.recv(pair[0], 1))))
    waits, wait = [], scheduler.sockets.wait
    scheduler.sockets.wait = lambda patience: waits.append(patience) or wait(patience)
    scheduler.run()
    assert len(waits) < 6


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs a list of descriptors")
def test_no_descriptor_is_left_open_once_the_tasks_have_ended(pair):
    before = set(os.listdir("/dev/fd"))
    scheduler = scheduler_with(wait_readable(pair[0]), kill(1), sleep(1))
    scheduler.run()
    assert set(os.listdir("/dev/fd")) <= before
    assert_nothing_left(scheduler)


def test_close_wakes_the_waiters_at_once_even_on_a_busy_scheduler(pair):
    scheduler = scheduler_with(asker(wait_readable(pair[0])), net.close(pair[0]))
    scheduler.run(max_steps=2)
    assert scheduler.tasks[1].state == "ready"


def test_once_the_writer_has_woken_the_reader_waits_alone(pair):
    scheduler = scheduler_with(wait_readable(pair[0]), wait_writable(pair[0]), idler(9))
    reader, writer, _ = scheduler.tasks.values()
    scheduler.run(max_steps=8)
    assert (reader.state, writer.state) == ("blocked", "done")
    scheduler.kill(reader)
    scheduler.run()
