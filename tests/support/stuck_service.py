"""A service with one task for each request, a heartbeat and an open connection.

Its arguments are the number of requests, and "leaks" or "mended".
"""

import asyncio
import sys

REQUESTS, LEAKS = int(sys.argv[1]), sys.argv[2] == "leaks"
slots = asyncio.Semaphore(2)
served = 0


async def handle(number):
    global served
    await slots.acquire()
    await asyncio.sleep(0)
    if LEAKS and number in (100, REQUESTS - 10):
        return
    served += 1
    slots.release()


async def heartbeat():
    earlier = None
    while served != earlier:
        earlier = served
        for _ in range(20):
            await asyncio.sleep(0.01)
    print("idle", flush=True)
    while True:
        await asyncio.sleep(0.01)


async def listen(reader, writer):
    await reader.read()


async def main():
    server = await asyncio.start_server(listen, "127.0.0.1", 0)
    _, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
    beating = asyncio.create_task(heartbeat())
    for first in range(0, REQUESTS, 10):
        await asyncio.gather(*(handle(first + n) for n in range(10)))
    await beating


asyncio.run(main())
