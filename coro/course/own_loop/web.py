"""As much of HTTP, the language of browsers, as the chat needs."""

import asyncio
import re
import socket
from http import HTTPStatus
from typing import NamedTuple

MAX_HEAD = 32_768  # bytes; a browser also sends the cookies of every Jupyter server
MAX_BODY = 4_096
PATIENCE = 5  # seconds for one request to arrive, or one reply to leave

# The page loads nothing from elsewhere, and no other page may put it in a frame.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; "
    "connect-src 'self'; frame-ancestors 'none'"
)


class Refused(Exception):
    def __init__(self, status: HTTPStatus) -> None:
        self.status = status


class Request(NamedTuple):
    method: str
    path: str
    headers: dict[str, str]
    body: bytes


async def read_request(connection: socket.socket) -> Request:
    async with asyncio.timeout(PATIENCE):
        data = b""
        while b"\r\n\r\n" not in data:
            if len(data) == MAX_HEAD:
                raise Refused(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)
            data += await _receive(connection, MAX_HEAD - len(data))
        head, _, body = data.partition(b"\r\n\r\n")
        first, *lines = head.decode("latin-1").split("\r\n")
        fields = (line.partition(":") for line in lines)
        headers = {name.lower(): value.strip() for name, _, value in fields}
        length = headers.get("content-length", "0")
        if first.count(" ") != 2 or not re.fullmatch("[0-9]{1,18}", length):
            raise Refused(HTTPStatus.BAD_REQUEST)
        if (size := int(length)) > MAX_BODY:
            raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        while len(body) < size:
            body += await _receive(connection, size - len(body))
        method, path, _ = first.split(" ")
        return Request(method, path, headers, body[:size])


async def _receive(connection: socket.socket, size: int) -> bytes:
    if data := await asyncio.get_running_loop().sock_recv(connection, size):
        return data
    raise ConnectionError("The browser closed the connection.")


async def send(connection: socket.socket, text: str) -> None:
    async with asyncio.timeout(PATIENCE):
        await asyncio.get_running_loop().sock_sendall(connection, text.encode())


def reply(
    body: str = "", kind: str = "text/plain", status: HTTPStatus = HTTPStatus.OK
) -> str:
    """A reply with no stated length: it ends when the connection closes."""
    return (
        f"HTTP/1.1 {status.value} {status.phrase}\r\n"
        f"Content-Type: {kind}; charset=utf-8\r\n"
        f"Content-Security-Policy: {POLICY}\r\n"
        "X-Content-Type-Options: nosniff\r\n"
        "Cache-Control: no-store\r\n"
        f"Connection: close\r\n\r\n{body}"
    )
