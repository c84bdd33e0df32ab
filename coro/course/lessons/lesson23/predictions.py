"""The predictions of lesson 23, on what a server's connections do by themselves."""

import asyncio

from coro.course.authoring import Choice, Quiz
from coro.course.network import in_memory

GIVEN = {"asyncio": asyncio, "in_memory": in_memory}

NOBODY_READS = Quiz(
    "nobody_reads",
    given=GIVEN,
    question="The client has stopped reading. What does the server print?",
    program="""
    async def talk(reader, writer):
        await asyncio.sleep(1)
        writer.write(b"news\\n")
        print("written")
        await writer.drain()
        print("drained")

    async def main():
        await asyncio.start_server(talk, "127.0.0.1", 8023)
        reader, writer = await asyncio.open_connection("127.0.0.1", 8023)
        writer.transport.pause_reading()
        await asyncio.sleep(60)

    in_memory(main())
    """,
    choices=[
        Choice(
            "",
            "`write` has no `await`, so it cannot wait. It keeps what it cannot send.",
        ),
        Choice(
            "written",
            "`write` keeps the line in a buffer, and returns. `drain` waits for room, "
            "and this client never makes any.",
        ),
        Choice(
            "written\ndrained",
            "That happens while there is room. In memory, a client that does not read "
            "has no room at all.",
        ),
    ],
)

AFTER_THE_CLOSE = Quiz(
    "after_the_close",
    given=GIVEN,
    question="The server is closed while a client is connected. What is printed?",
    program="""
    async def talk(reader, writer):
        await asyncio.sleep(5)
        writer.write(b"still here")
        writer.close()

    async def main():
        server = await asyncio.start_server(talk, "127.0.0.1", 8023)
        reader, writer = await asyncio.open_connection("127.0.0.1", 8023)
        server.close()
        print(await reader.read())

    in_memory(main())
    """,
    choices=[
        Choice(
            "b''",
            "That would mean that the connection was closed. `server.close()` only "
            "stops new connections.",
        ),
        Choice(
            "CancelledError",
            "Nobody cancels anything. `talk` runs in a task of its own, and the server "
            "does not stop that task.",
        ),
        Choice(
            "b'still here'",
            "`server.close()` only stops new connections. Each old one keeps its task, "
            "until your own code ends it.",
        ),
    ],
)
