"""What lesson 18 says of streams, `async with`, `async for`, queues and its crawler."""

import asyncio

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
        "5 s  1,000 bytes wait in the writer",
    ]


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
