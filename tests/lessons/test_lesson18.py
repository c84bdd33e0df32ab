"""What lesson 18 says of streams, `async with`, `async for`, queues and its crawler."""

import asyncio
import socket

import pytest
from lesson_code import run_lesson

CLOSED_IN_A_HURRY = "1 s  b'line 1\\n'\n1.5 s  closed\n1.5 s  too slow\n"


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("18")


def test_only_a_context_manager_closes_in_a_hurry(lesson):
    assert "closed" not in lesson.printed("in_a_hurry(careless())")
    assert lesson.printed("in_a_hurry(close_by_hand())") == CLOSED_IN_A_HURRY
    assert lesson.printed("in_a_hurry(careful())") == CLOSED_IN_A_HURRY


def test_with_takes_the_plain_methods_and_refuses_the_async_ones(lesson):
    assert lesson.printed("class Door") == "open\nin the room\nclosed\n"
    with pytest.raises(TypeError, match="context manager"), lesson.Opened(2):
        pass


def test_the_second_client_does_not_wait_for_the_first(lesson):
    assert lesson.printed("server.sockets").startswith("asked for many")


@pytest.mark.parametrize("request_", [b"", b"\n", b"1.5\n", b"\xff\n"])
def test_the_server_answers_a_bad_request_and_hangs_up(lesson, request_):
    async def client():
        reader, writer = await asyncio.open_connection(*lesson.ADDRESS)
        writer.write(request_)
        writer.write_eof()
        assert await reader.read() == b"please send a number\n"

    lesson.try_client(client())


def test_async_for_does_what_the_loop_by_hand_does(lesson):
    whole = "1 s  line 1\n2 s  line 2\n2 s  closed\n"
    assert lesson.printed("def loop_by_hand") == whole
    assert lesson.printed("def whole_download") == whole


def test_only_drain_keeps_the_unsent_bytes_few(lesson):
    assert lesson.printed("def flood").splitlines() == [
        "0 s  1,000,000 bytes wait in the writer",
        "1.5 s  too slow",
        "1.5 s  1,000 bytes wait in the writer",
    ]


def test_a_real_writer_holds_64_kb_before_drain_waits():
    async def main():
        near, far = socket.socketpair()
        with far:
            _, writer = await asyncio.open_connection(sock=near)
            _, most = writer.transport.get_write_buffer_limits()
            writer.close()
            await writer.wait_closed()
        return most

    assert asyncio.run(main()) == 64 * 1024


@pytest.mark.parametrize(("maxsize", "kilobytes"), [(2, 128), (0, 500)])
def test_only_a_limited_queue_slows_the_sender_of_a_long_log(
    lesson, maxsize, kilobytes
):
    sent = []

    async def long_log(reader, writer):
        for number in range(500):
            writer.write(b"x" * 1023 + b"\n")
            await writer.drain()
            sent.append(number)
            await asyncio.sleep(0.001)
        await lesson.hang_up(writer)

    async def never_saves():
        queue = asyncio.Queue(maxsize)
        reader, _ = await asyncio.open_connection(*lesson.ADDRESS)
        async for line in reader:
            await queue.put(line)

    lesson.try_client(lesson.in_a_hurry(never_saves()), long_log)
    assert len(sent) == pytest.approx(kilobytes, abs=5)


def test_a_limit_keeps_the_queue_short_and_costs_no_time(lesson):
    assert lesson.printed("copy(maxsize=0)").splitlines() == [
        "29 s  closed",
        "the queue held [1, 1, 2, 3, 3, 4, 5, 5]",
        "29 s  closed",
        "the queue held [1, 1, 2, 2, 2, 2, 2, 2]",
    ]


def test_break_leaves_the_connection_open_and_aclosing_does_not(lesson):
    assert lesson.printed("def peek").endswith("\n61 s  closed\n")
    assert lesson.printed("def tidy_peek").endswith("\n1 s  closed\n")


def test_the_crawler_keeps_its_limit_and_fetches_each_page_once(lesson):
    assert lesson.site.most_at_once == 3
    assert sorted(each.url for each in lesson.site.requests) == sorted(lesson.pages)


def test_a_server_that_shouts_gives_the_promised_line(lesson, capsys):
    async def shout(reader, writer):
        writer.write((await reader.readline()).upper())
        await writer.drain()
        await lesson.hang_up(writer)

    lesson.try_client(lesson.get_log(*lesson.ADDRESS, "hello"), shout)
    assert capsys.readouterr().out == "asked for hello, got b'HELLO\\n'\n"


def test_the_crawl_keeps_the_error_of_each_page_that_it_skips():
    lesson = run_lesson("18", until="def fetch_or_skip")
    assert lesson.failed
    for url, error in lesson.failed.items():
        assert isinstance(error, Exception) and lesson.pages[url] == []
