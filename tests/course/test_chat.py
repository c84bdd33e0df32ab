"""The chat of lesson 20: whom it answers, how much it reads, and how it stops."""

import json
import re
import socket
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from coro.course.own_loop import background, chat, start_chat, stop_chat, web
from coro.languages import speaking

LOOP = "from coro.course import lookup\nLoop = lookup('socket_loop').solution()\n"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a chat, and gives the port that it shows."""
    shown = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(background, "display", lambda data, **_: shown.append(data))
    Path("my_loop.py").write_text(LOOP)

    def start(**options):
        start_chat("my_loop.py", **options)
        return int(re.search(r"//127\.0\.0\.1:(\d+)/", shown[-1]["text/plain"])[1])

    yield start
    stop_chat()
    assert threads() == []


def threads():
    return [thread for thread in threading.enumerate() if thread.name == "chat"]


def post(port, path, body="", **changes):
    host = f"127.0.0.1:{port}"
    headers = {"Host": host, "Origin": f"http://{host}", "Content-Length": len(body)}
    lines = [f"{k}: {v}" for k, v in (headers | changes).items() if v is not None]
    return "\r\n".join([f"POST {path} HTTP/1.1", *lines, "", body]).encode()


def connect(port, request=b""):
    with socket.create_connection(("127.0.0.1", port), timeout=30) as client:
        client.sendall(request)
        return client.makefile("rb")


def status(port, request):
    with connect(port, request) as reply:
        return int(reply.readline().split()[1])


def messages(reply):
    return (json.loads(line) for line in reply if line.startswith(b"{"))


def test_a_tab_gets_earlier_and_new_messages_but_none_that_was_refused(start):
    port = start()
    assert status(port, post(port, "/say", "name=Bo&text=%E4%BD%A0%0A")) == 200
    with connect(port, post(port, "/listen")) as reply:
        tab = messages(reply)
        assert next(tab) == {"you": "Ada", "loop": "my_loop.py"}
        assert next(tab) == {"name": "Bo", "text": "你\n"}
        for path in ("/say", "/listen"):
            for change in (
                {"Origin": "http://other.example"},
                {"Origin": f"http://127.0.0.1:{port + 1}"},
                {"Origin": "null"},
                {"Origin": None},
                {"Host": f"other.example:{port}"},
            ):
                assert status(port, post(port, path, "text=no", **change)) == 403
        assert status(port, post(port, "/say", "name=Cy&text=yes")) == 200
        assert next(tab) == {"name": "Cy", "text": "yes"}


def test_the_page_is_in_the_lessons_language(start):
    port = start()
    for path, words in {"/": '<html lang="zh-CN">', "/js": '"Send": "\\u53d1'}.items():
        request = post(port, path).replace(b"POST", b"GET")
        with speaking("zh"), connect(port, request) as reply:
            assert words in reply.read().decode()


def test_a_bad_or_large_request_is_refused_and_the_chat_goes_on(start):
    port = start()
    for request, expected in [
        (b"hello\r\n\r\n", 400),
        (b"x" * web.MAX_HEAD, 431),
        (post(port, "/say", **{"Content-Length": web.MAX_BODY + 1}), 413),
        (post(port, "/say", **{"Content-Length": -1}), 400),
        (post(port, "/say", "text=+"), 400),
        (post(port, "/my_loop.py"), 404),
        (post(port, "/say", "text=hello"), 200),
    ]:
        assert status(port, request) == expected


def test_a_silent_client_is_dropped(start, monkeypatch):
    monkeypatch.setattr(web, "PATIENCE", 0.01)
    with connect(start()) as reply:
        assert reply.read() == b""


def test_connections_past_the_limit_are_closed(start, monkeypatch):
    monkeypatch.setattr(chat, "MAX_CONNECTIONS", 2)
    port = start()
    with ExitStack() as stack:
        for _ in range(2):
            tab = stack.enter_context(connect(port, post(port, "/listen")))
            assert "you" in next(messages(tab))
        assert stack.enter_context(connect(port)).read() == b""


def test_it_stops_by_itself(start):
    start(minutes=0.001)
    for thread in threads():
        thread.join(30)
    assert threads() == []


def test_a_new_chat_ends_the_old_one_and_its_connections(start):
    port = start()
    with connect(port, post(port, "/listen")) as reply:
        tab = messages(reply)
        next(tab)
        start()
        assert list(tab) == []
    assert len(threads()) == 1


@pytest.mark.parametrize("minutes", [0, -1, float("inf"), float("nan")])
def test_a_chat_with_no_end_is_refused(start, minutes):
    with pytest.raises(ValueError, match="minutes must be"):
        start(minutes=minutes)
