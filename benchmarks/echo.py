"""An echo server on each loop, under 100 clients from another process, on loopback."""

import asyncio
import selectors
import socket
import subprocess
import sys

import coro
from coro import net

CLIENTS, ROUNDS, MESSAGE = 100, 300, bytes(100)


def clients(port):
    """Each client sends its next message once the last has come back."""
    selector = selectors.DefaultSelector()
    for _ in range(CLIENTS):
        sock = socket.create_connection(("127.0.0.1", port))
        selector.register(sock, selectors.EVENT_READ, [ROUNDS])
        sock.sendall(MESSAGE)
    while selector.get_map():
        for key, _ in selector.select():
            sock, left = key.fileobj, key.data
            assert sock.recv(len(MESSAGE), socket.MSG_WAITALL) == MESSAGE
            left[0] -= 1
            if left[0]:
                sock.sendall(MESSAGE)
            else:
                selector.unregister(sock)
                sock.close()


def on_coro(listener):
    def echo(sock):
        with sock:
            while data := (yield from net.recv(sock, 4096)):
                yield from net.sendall(sock, data)

    def server():
        for _ in range(CLIENTS):
            sock, _ = yield from net.accept(listener)
            yield coro.fork(echo(sock))

    scheduler = coro.Scheduler()
    scheduler.spawn(server())
    scheduler.run()


async def on_asyncio(listener):
    async def echo(reader, writer):
        while data := await reader.read(4096):
            writer.write(data)
            await writer.drain()
        writer.close()
        finished.put_nowait(None)

    finished = asyncio.Queue()
    async with await asyncio.start_server(echo, sock=listener, backlog=CLIENTS):
        for _ in range(CLIENTS):
            await finished.get()


async def on_trio(listener):
    import trio

    async def echo(stream):
        async with stream:
            async for data in stream:
                await stream.send_all(data)

    accepter = trio.SocketListener(trio.socket.from_stdlib_socket(listener))
    async with accepter, trio.open_nursery() as nursery:
        for _ in range(CLIENTS):
            nursery.start_soon(echo, await accepter.accept())


def serve(server):
    with socket.create_server(("127.0.0.1", 0), backlog=CLIENTS) as listener:
        port = str(listener.getsockname()[1])
        with subprocess.Popen([sys.executable, __file__, port]) as process:
            server(listener)
    assert process.returncode == 0


def work():
    # Imported here, so that the clients' process starts without them.
    import trio
    from workloads import ASYNCIO_RUNNERS

    servers = {"coro": on_coro, "Trio": lambda sock: trio.run(on_trio, sock)}
    for name, run in ASYNCIO_RUNNERS.items():
        servers[name] = lambda sock, run=run: run(on_asyncio(sock))
    return {name: lambda each=each: serve(each) for name, each in servers.items()}


if __name__ == "__main__":
    clients(int(sys.argv[1]))
