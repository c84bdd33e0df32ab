"""A chat for browser tabs. It is plain asyncio, so it runs on asyncio's loop too."""

import asyncio
import json
import socket
from collections import deque
from contextlib import suppress
from http import HTTPStatus
from itertools import chain, count
from pathlib import Path
from urllib.parse import parse_qsl

from coro.course.own_loop.web import Refused, Request, read_request, reply, send
from coro.languages import LANGUAGES, language_now, with_words

MAX_CONNECTIONS = 50
MAX_MESSAGES = 100  # kept for a new tab, and kept waiting for a slow one
QUIET_SECONDS = 2

PAGE = Path(__file__).with_name("chat.html").read_text("utf-8")
SCRIPT = Path(__file__).with_name("chat.js").read_text("utf-8")


class Chat:
    def __init__(self, listener: socket.socket, served_by: str) -> None:
        self.listener, self.served_by = listener, served_by
        self.host = "{}:{}".format(*listener.getsockname())
        self.origin = f"http://{self.host}"
        self.names = chain(["Ada", "Bo", "Cy"], map("Guest {}".format, count(4)))
        self.history: deque[str] = deque(maxlen=MAX_MESSAGES)
        self.tabs: set[asyncio.Queue[str]] = set()
        self.connections: set[socket.socket] = set()

    async def serve(self, seconds: float, stop: socket.socket) -> None:
        """Serve for so many seconds, or until the other end of `stop` is closed."""
        self.listener.setblocking(False)
        stop.setblocking(False)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
                    accepting = group.create_task(self.accept_all())
                    await asyncio.get_running_loop().sock_recv(stop, 1)
                    accepting.cancel()
        finally:
            # A task that is cancelled before its first step cannot close its own.
            for connection in self.connections:
                connection.close()

    async def accept_all(self) -> None:
        """Start one task for each connection."""
        loop = asyncio.get_running_loop()
        async with asyncio.TaskGroup() as group:
            while True:
                with suppress(BlockingIOError, ConnectionError):
                    connection, _ = await loop.sock_accept(self.listener)
                    if len(self.connections) < MAX_CONNECTIONS:
                        self.connections.add(connection)
                        group.create_task(self.visit(connection))
                    else:
                        connection.close()

    async def visit(self, connection: socket.socket) -> None:
        # A browser that vanishes or is too slow ends its own task, and no other.
        with connection, suppress(OSError):
            try:
                await self.answer(await read_request(connection), connection)
            except Refused as refusal:
                status = refusal.status
                await send(connection, reply(status.phrase, status=status))
            finally:
                self.connections.remove(connection)

    async def answer(self, request: Request, connection: socket.socket) -> None:
        # Any page in the browser can send requests here, but the browser tells us
        # which address the page asked for (Host), and whose page it is (Origin).
        if request.headers.get("host") != self.host:
            raise Refused(HTTPStatus.FORBIDDEN)
        form = dict(parse_qsl(request.body.decode(errors="replace")))
        if request.method == "GET" and request.path == "/":
            page = PAGE.replace("LANGUAGE", LANGUAGES[language_now()].tag)
            await send(connection, reply(page, "text/html"))
        elif request.method == "GET" and request.path == "/js":
            await send(connection, reply(with_words(SCRIPT, "page"), "text/javascript"))
        elif request.method != "POST" or request.path not in ("/say", "/listen"):
            raise Refused(HTTPStatus.NOT_FOUND)
        elif request.headers.get("origin") != self.origin:
            raise Refused(HTTPStatus.FORBIDDEN)
        elif request.path == "/listen":
            await self.listen(connection, form.get("name") or next(self.names))
        else:
            if not form.get("text", "").strip():
                raise Refused(HTTPStatus.BAD_REQUEST)
            self.say(form.get("name", "Someone"), form["text"])
            await send(connection, reply())

    def say(self, name: str, text: str) -> None:
        """Put a message in the queue of every tab."""
        message = json.dumps({"name": name, "text": text}) + "\n"
        self.history.append(message)
        for queue in list(self.tabs):
            if queue.full():
                self.tabs.remove(queue)  # its task ends, and the tab says so
            else:
                queue.put_nowait(message)

    async def listen(self, connection: socket.socket, name: str) -> None:
        """Send one tab the messages so far, and then each new one."""
        queue: asyncio.Queue[str] = asyncio.Queue(MAX_MESSAGES)
        self.tabs.add(queue)
        welcome = json.dumps({"you": name, "loop": self.served_by}) + "\n"
        try:
            await send(connection, reply(welcome + "".join(self.history)))
            while queue in self.tabs:
                try:
                    async with asyncio.timeout(QUIET_SECONDS):
                        message = await queue.get()
                except TimeoutError:
                    message = "\n"  # only by sending do we learn that a tab is closed
                await send(connection, message)
        finally:
            self.tabs.discard(queue)
