"""Plain tests of other people's libraries. test_released_races.py runs them."""

import asyncio
from contextlib import nullcontext

from coro import aio


def test_a_writer_has_the_lock_to_itself():
    from aiorwlock import RWLock

    async def main():
        lock, inside = RWLock(), []

        async def write():
            await asyncio.sleep(1)
            async with lock.writer_lock:
                inside.append(1)
                await asyncio.sleep(1)
                assert inside.pop() and not inside

        await asyncio.gather(write(), write(), write())

    aio.verify(main)


def test_a_cancelled_waiter_leaves_the_lock_usable():
    from aiorwlock import RWLock

    async def main():
        lock = RWLock()

        async def write():
            async with lock.writer_lock:
                await asyncio.sleep(1)

        await asyncio.gather(write(), aio.cancel_anywhere(write()))
        await write()

    aio.verify(main)


def test_a_cache_can_be_cleared_at_any_time():
    from async_lru import alru_cache

    async def main():
        @alru_cache
        async def fetch():
            return await asyncio.sleep(1, "page")

        task = asyncio.create_task(fetch())
        await asyncio.sleep(0.5)
        fetch.cache_clear()
        assert await task == "page"

    aio.verify(main)


def test_a_timeout_leaves_no_cancellation_behind():
    from async_timeout import timeout

    async def main():
        try:
            async with timeout(5):
                await asyncio.sleep(1)
        except TimeoutError:
            assert asyncio.current_task().cancelling() == 0

    aio.verify(main)


def shop(guard):
    from fastapi import FastAPI, HTTPException
    from httpx import ASGITransport, AsyncClient

    app = FastAPI()

    @app.post("/buy")
    async def buy(delay: float):
        await asyncio.sleep(delay)  # Signs the buyer in.
        async with app.state.guard:
            if not app.state.seats:
                raise HTTPException(409)
            await asyncio.sleep(0.001)  # Takes the payment.
            app.state.seats -= 1

    async def main():
        app.state.seats, app.state.guard = 1, guard()
        async with AsyncClient(transport=ASGITransport(app)) as client:
            # With the delays as they stand, no two buyers meet.
            urls = [f"http://shop/buy?delay={delay}" for delay in (0.1, 0.2, 0.3)]
            replies = await asyncio.gather(*map(client.post, urls))
        assert sorted(reply.status_code for reply in replies) == [200, 409, 409]

    return main


def test_a_shop_without_a_lock():
    aio.verify(shop(nullcontext))


def test_a_shop_with_a_lock():
    aio.verify(shop(asyncio.Lock))
