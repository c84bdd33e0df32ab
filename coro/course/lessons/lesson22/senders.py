"""The versions of `send_all` that a learner's test must tell apart."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

Send = Callable[[str], Awaitable[Any]]


def start(send: Send, addresses: list[str], limit: int = 2) -> list[asyncio.Task[Any]]:
    places = asyncio.Semaphore(limit)

    async def send_one(address: str) -> Any:
        async with places:
            return await send(address)

    return [asyncio.create_task(send_one(address)) for address in addresses]


async def stop(tasks: list[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def results(tasks: list[asyncio.Task[Any]]) -> list[Any]:
    try:
        return await asyncio.gather(*tasks)
    finally:
        await stop(tasks)


async def one_by_one(send: Send, addresses: list[str]) -> list[Any]:
    return [await send(address) for address in addresses]


async def two_at_once(send: Send, addresses: list[str]) -> list[Any]:
    return await results(start(send, addresses))


async def in_order_of_arrival(send: Send, addresses: list[str]) -> list[Any]:
    arrived = []

    async def send_and_note(address: str) -> None:
        arrived.append(await send(address))

    await two_at_once(send_and_note, addresses)
    return arrived


async def three_at_once(send: Send, addresses: list[str]) -> list[Any]:
    return await results(start(send, addresses, limit=3))


async def hides_an_error(send: Send, addresses: list[str]) -> list[Any]:
    try:
        return await two_at_once(send, addresses)
    except ConnectionError:
        return []


async def goes_on_after_an_error(send: Send, addresses: list[str]) -> list[Any]:
    tasks = start(send, addresses)
    try:
        return await asyncio.gather(*tasks)
    except asyncio.CancelledError:
        await stop(tasks)
        raise


async def goes_on_when_cancelled(send: Send, addresses: list[str]) -> list[Any]:
    tasks = start(send, addresses)
    if tasks:
        await asyncio.wait(tasks)
    return await results(tasks)
